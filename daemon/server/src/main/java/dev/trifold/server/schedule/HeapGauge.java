package dev.trifold.server.schedule;

import java.util.function.DoubleSupplier;

/**
 * Tells when the heap is as good as full. Java throws only once nothing at all is left, and can
 * collect for minutes before that, while no thread of the daemon gets on.
 */
public final class HeapGauge {
  private static final double SUSPECT_ABOVE = 0.85;
  private static final double FULL_ABOVE = 0.8;

  private final DoubleSupplier shareInUse;
  private final Runnable collect;

  /**
   * Makes a gauge.
   *
   * @param shareInUse from 0 to 1, garbage included
   * @param collect frees all that can be freed
   */
  public HeapGauge(DoubleSupplier shareInUse, Runnable collect) {
    this.shareInUse = shareInUse;
    this.collect = collect;
  }

  public static HeapGauge ofThisProcess(WarmSyncs warm) {
    Runtime java = Runtime.getRuntime();
    return new HeapGauge(
        () -> (double) (java.totalMemory() - java.freeMemory()) / java.maxMemory(),
        () -> {
          warm.clear();
          System.gc();
        });
  }

  /** Cheap, unless the heap looks full: only a collection can tell that from garbage. */
  boolean isFull() {
    if (shareInUse.getAsDouble() <= SUSPECT_ABOVE) {
      return false;
    }
    collect.run();
    return shareInUse.getAsDouble() > FULL_ABOVE;
  }
}
