package dev.trifold.spi;

/** Thresholds that a table of a few dozen files crosses. */
public final class SmallThresholds {
  public static final Thresholds ALL = new Thresholds(3, 600, 4, 4, 2000, 1, 5, 3, 1, 5, 30, 3, 2);

  private SmallThresholds() {}
}
