package dev.trifold.server.schedule;

import java.util.ArrayList;
import java.util.List;

/** Bounds the large syncs in the heap. Those of a stalled store count only against that store. */
final class BulkPermits {
  private final int limit;
  private final List<StoreHealth> holders = new ArrayList<>();
  private final List<StoreHealth> waiters = new ArrayList<>();

  BulkPermits(int limit) {
    this.limit = limit;
  }

  synchronized void acquire(StoreHealth store) throws InterruptedException {
    waiters.add(store);
    try {
      while (!isFreeFor(store)) {
        wait();
      }
      holders.add(store);
    } finally {
      waiters.remove(store);
    }
  }

  /** Never overtakes a sync that waits for the same permit. */
  synchronized boolean tryAcquire(StoreHealth store) {
    return isFreeFor(store) && waiters.stream().noneMatch(this::isFreeFor) && holders.add(store);
  }

  synchronized void release(StoreHealth store) {
    holders.remove(store);
    notifyAll();
  }

  /** Has the waiters look again, since a holder's store may have stalled. */
  synchronized void recheck() {
    notifyAll();
  }

  private boolean isFreeFor(StoreHealth store) {
    return holders.stream().filter(held -> held.equals(store) || !held.isStalled()).count() < limit;
  }
}
