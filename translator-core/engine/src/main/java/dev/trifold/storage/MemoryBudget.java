package dev.trifold.storage;

import dev.trifold.error.TrifoldException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * The share of the heap that decoded footers and the pages of copies may take, in all syncs of this
 * process together. Work waits for its turn, and what needs more than the whole runs alone.
 */
public final class MemoryBudget {
  public static final MemoryBudget OF_THE_HEAP =
      new MemoryBudget(Runtime.getRuntime().maxMemory() / 3);

  private static final int UNIT = 1 << 20;

  private final int units;
  private final Semaphore free;

  MemoryBudget(long bytes) {
    this.units = (int) Math.min(bytes / UNIT, Integer.MAX_VALUE);
    this.free = new Semaphore(units, true);
  }

  /** Runs work that holds so many bytes. Less than a megabyte never waits. Calls must not nest. */
  public <T> T holding(long bytes, Supplier<T> work) {
    int needed = (int) Math.min(units, bytes / UNIT);
    if (needed <= 0) {
      return work.get();
    }
    try {
      free.acquire(needed);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.stopped();
    }
    try {
      return work.get();
    } finally {
      free.release(needed);
    }
  }
}
