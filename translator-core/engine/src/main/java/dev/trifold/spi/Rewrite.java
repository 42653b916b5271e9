package dev.trifold.spi;

import java.util.Locale;

/** Which data files a target that can share them replaces by corrected copies. */
public enum Rewrite {
  NEVER,
  /** Those that the named readers would misread or throw on. */
  NEEDED,
  /** All that are not as the format's own writers make them. */
  ALL;

  /** As it stands on the command line, in the config and in the target. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
