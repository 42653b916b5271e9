package dev.trifold.server.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A bounded number of jobs at a time, in lanes. Work that may be long or doomed has lanes of its
 * own, so that it never holds up the rest.
 */
public final class Workers {
  private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

  /** A kind of work, with its share of the configured number of workers. */
  public enum Lane {
    /** Searches for tables. */
    SEARCH(0.34),
    /** Looks at new tables that notifications name. */
    ARRIVAL(0),
    POLL(1),
    /** Polls of tables whose last poll failed. */
    POLL_RETRY(0.25),
    /** Syncs of targets whose last sync went well. */
    ROUTINE(1),
    /** Each target's first sync in this process. */
    FIRST(0.5),
    /** Syncs that turned out to be large. */
    BULK(0.25),
    /** Syncs that turned out to copy more than a little. */
    COPY(0.25),
    /** Syncs that turned out to copy for long, such as a large table's first. */
    BULK_COPY(0.25),
    /** Syncs after a refusal, a failure or a catalog's error. */
    RETRY(0.25);

    private final double share;

    Lane(double share) {
      this.share = share;
    }

    boolean copies() {
      return this == COPY || this == BULK_COPY;
    }

    private int threads(int workers) {
      // A large sync keeps its thread while it has a bulk permit, so the lanes that it can start
      // in must be wider than the bulk lane.
      int threads = Math.max(1, (int) (workers * share));
      return this == FIRST || this == SEARCH || copies() ? Math.max(2, threads) : threads;
    }
  }

  private final Map<Lane, LaneQueue> lanes = new EnumMap<>(Lane.class);
  private final BulkPermits bulkPermits;
  private volatile boolean closed;

  public Workers(int workers, Execution execution, StoreWatch stores) {
    for (Lane lane : Lane.values()) {
      lanes.put(lane, new LaneQueue(lane.threads(workers), execution));
    }
    bulkPermits = new BulkPermits(Lane.BULK.threads(workers));
    execution.every(
        CHECK_EVERY,
        () -> {
          stores.check(execution);
          bulkPermits.recheck();
          lanes.values().forEach(LaneQueue::dispatch);
        });
  }

  /** Queues a job that calls this store. */
  public void run(Lane lane, StoreHealth store, Runnable job) {
    queue(lane).add(store, job);
  }

  BulkPermits bulkPermits() {
    return bulkPermits;
  }

  /** The syncs that wait for a thread. */
  public int waitingSyncs() {
    return Stream.of(Lane.ROUTINE, Lane.FIRST, Lane.BULK, Lane.COPY, Lane.BULK_COPY, Lane.RETRY)
        .mapToInt(lane -> queue(lane).waiting())
        .sum();
  }

  boolean isClosed() {
    return closed;
  }

  /** What waits never starts. What runs is left alone, unless it makes copies. */
  public void close() {
    closed = true;
    lanes.values().forEach(LaneQueue::close);
  }

  private LaneQueue queue(Lane lane) {
    return requireNonNull(lanes.get(lane));
  }
}
