package dev.trifold.job;

import dev.trifold.error.Text;
import dev.trifold.sync.Copied;
import java.util.List;
import java.util.Locale;

/** Numbers of bytes as people read them. */
public final class ByteSizes {
  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private ByteSizes() {}

  /** In powers of 1,000, such as {@code 3.4 MB}. */
  public static String format(long bytes) {
    if (bytes < 1000) {
      return Text.count(bytes, "byte");
    }
    int unit = 0;
    double amount = bytes / 1000.0;
    while (amount >= 999.95) {
      amount /= 1000;
      unit++;
    }
    return String.format(Locale.ROOT, "%.1f %s", amount, UNITS.get(unit));
  }

  /** Such as {@code 3 files (1.2 GB)}. */
  public static String format(Copied copied) {
    return Text.count(copied.files(), "file")
        + (copied.files() == 0 ? "" : " (" + format(copied.bytes()) + ")");
  }
}
