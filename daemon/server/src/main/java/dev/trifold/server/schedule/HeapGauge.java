package dev.trifold.server.schedule;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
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
   * @param shareInUse from 0 to 1
   * @param collect frees all that can be freed
   */
  public HeapGauge(DoubleSupplier shareInUse, Runnable collect) {
    this.shareInUse = shareInUse;
    this.collect = collect;
  }

  public static HeapGauge ofThisProcess(WarmSyncs warm) {
    return new HeapGauge(
        HeapGauge::shareAfterCollection,
        () -> {
          warm.clear();
          System.gc();
        });
  }

  /**
   * What the last collections left, so that garbage does not count. Each pool may have shrunk
   * since.
   */
  private static double shareAfterCollection() {
    long used = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage left = pool.getCollectionUsage();
      if (pool.getType() == MemoryType.HEAP && left != null) {
        used += Math.min(left.getUsed(), pool.getUsage().getUsed());
      }
    }
    return (double) used / Runtime.getRuntime().maxMemory();
  }

  /** Cheap, unless the heap looks full: then the caches go, and it is asked again. */
  boolean isFull() {
    if (shareInUse.getAsDouble() <= SUSPECT_ABOVE) {
      return false;
    }
    collect.run();
    return shareInUse.getAsDouble() > FULL_ABOVE;
  }
}
