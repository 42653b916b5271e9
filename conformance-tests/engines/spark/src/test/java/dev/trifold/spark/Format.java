package dev.trifold.spark;

import java.util.Locale;

/** A target, as {@code --to} names it. */
enum Format {
  ICEBERG,
  HUDI,
  HUDI_MIRROR;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
