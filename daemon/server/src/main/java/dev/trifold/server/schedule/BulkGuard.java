package dev.trifold.server.schedule;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.sync.Progress;

/**
 * Watches one sync grow. Nobody knows a sync's size beforehand, so each starts among the small
 * ones. One that turns out large goes on only with a bulk permit; without, it aborts its open
 * commit, and waits its turn in the bulk lane.
 */
final class BulkGuard implements Progress, AutoCloseable {
  static final long MANY_FILES = 20_000;
  static final long MANY_COMMITS = 200;

  private final BulkPermits permits;
  private final StoreHealth store;
  private boolean permitted;
  private boolean gaveWay;
  private long commitsSeen;

  BulkGuard(BulkPermits permits, StoreHealth store) {
    this.store = store;
    this.permits = permits;
  }

  void awaitPermit() throws InterruptedException {
    permits.acquire(store);
    permitted = true;
  }

  @Override
  public void advanced(long commitsDone, long commitsInAll, long files) {

    boolean midCommit = commitsDone == commitsSeen;
    commitsSeen = commitsDone;
    if (permitted || !midCommit || (files <= MANY_FILES && commitsInAll <= MANY_COMMITS)) {
      return;
    }
    permitted = permits.tryAcquire(store);
    if (!permitted) {
      gaveWay = true;
      throw TrifoldException.failed(
          ErrorCode.DEFERRED, "The sync waits behind other large ones.", "");
    }
  }

  boolean gaveWay() {
    return gaveWay;
  }

  @Override
  public void close() {
    if (permitted) {
      permits.release(store);
    }
  }
}
