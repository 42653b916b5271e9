package dev.trifold.server.schedule;

import static java.util.Objects.requireNonNull;

import dev.trifold.sync.SyncLimit;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the daemon's jobs in five pools, so that slow work never holds up quick work.
 *
 * <p>The pools also bound the memory. Every sync starts in a pool whose limit keeps it small. One
 * that outgrows its limit ends, and starts again in the next pool, and only a few run there.
 */
public final class Workers {
  private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

  /** A kind of work. */
  public enum Pool {
    /** Polls, and looks at the new tables that notifications name. */
    POLL,
    /** Syncs of targets whose last sync went well. */
    ROUTINE,
    /** What may be slow or fail: searches, first syncs, audits and retries. */
    BACKGROUND,
    /** Syncs of many files or commits, which take minutes. */
    LARGE,
    /** Syncs that copy so much that they may take days. */
    COPY;

    SyncLimit limit() {
      return switch (this) {
        case POLL, ROUTINE, BACKGROUND -> new SyncLimit(5_000, 200, 100, 32_000_000);
        case LARGE -> new SyncLimit(Long.MAX_VALUE, Long.MAX_VALUE, 20_000, 4_000_000_000L);
        case COPY -> SyncLimit.NONE;
      };
    }

    /** For a sync that has outgrown this one. */
    Pool next() {
      return isHeavy() ? COPY : LARGE;
    }

    boolean isHeavy() {
      return this == LARGE || this == COPY;
    }
  }

  private final Map<Pool, PoolQueue> pools = new EnumMap<>(Pool.class);
  private final AtomicInteger waitingSyncs = new AtomicInteger();
  private volatile boolean closed;

  public Workers(int workers, Execution execution, StoreWatch stores) {
    for (Pool pool : Pool.values()) {
      pools.put(
          pool,
          new PoolQueue(
              pool.isHeavy() ? Math.max(2, workers / 4) : workers, pool.isHeavy(), execution));
    }
    execution.every(
        CHECK_EVERY,
        () -> {
          stores.check(execution);
          pools.values().forEach(PoolQueue::dispatch);
        });
  }

  /** Queues a job that calls this store. */
  public void run(Pool pool, StoreHealth store, Runnable job) {
    requireNonNull(pools.get(pool)).add(store, job);
  }

  void runSync(Pool pool, StoreHealth store, Runnable sync) {
    run(
        pool,
        store,
        () -> {
          waitingSyncs.decrementAndGet();
          sync.run();
        });
    waitingSyncs.incrementAndGet();
  }

  /** The syncs that wait for a thread. */
  public int waitingSyncs() {
    return Math.max(0, waitingSyncs.get());
  }

  boolean isClosed() {
    return closed;
  }

  /** What waits never starts. What runs is left alone, unless it makes copies. */
  public void close() {
    closed = true;
    pools.values().forEach(PoolQueue::close);
  }
}
