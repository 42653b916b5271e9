package dev.trifold.server.schedule;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of one pool. Stores share its width, but a store that hangs cannot use it up: the jobs
 * of a stalled store count only against that store.
 */
final class PoolQueue {
  private static final class StoreJobs {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int running;
  }

  private final int width;
  private final boolean heavy;
  private final Execution execution;
  private final Map<StoreHealth, StoreJobs> stores = new LinkedHashMap<>();
  private boolean closed;

  /**
   * Makes a queue. A light one lets every store run one job, whatever the others do. A heavy one
   * does not, and never runs more than twice its width, stalled jobs included.
   */
  PoolQueue(int width, boolean heavy, Execution execution) {
    this.heavy = heavy;
    this.width = width;
    this.execution = execution;
  }

  /** A store's jobs start in the order of arrival. If this throws, the job was not taken. */
  synchronized void add(StoreHealth store, Runnable job) {
    stores.computeIfAbsent(store, key -> new StoreJobs()).waiting.add(job);
    dispatch();
  }

  /** Starts what may start. */
  synchronized void dispatch() {
    try {
      for (StoreJobs next = next(); next != null; next = next()) {
        start(next);
      }
    } catch (OutOfMemoryError e) {
      // The job is still first in its queue, and the next dispatch is at most a second away.
    }
  }

  /** No further job starts. */
  synchronized void close() {
    closed = true;
  }

  /** Of the stores that may start a job, the one that runs the fewest. */
  private @Nullable StoreJobs next() {
    int busy = 0;
    int all = 0;
    StoreJobs least = null;
    for (Map.Entry<StoreHealth, StoreJobs> store : stores.entrySet()) {
      StoreJobs jobs = store.getValue();
      all += jobs.running;
      if (jobs.running > 0 && !store.getKey().isStalled()) {
        busy += jobs.running;
      }
      if (!jobs.waiting.isEmpty() && (least == null || jobs.running < least.running)) {
        least = jobs;
      }
    }
    if (closed || least == null) {
      return null;
    }
    boolean hasRoom = Math.max(busy, least.running) < width;
    return (heavy ? hasRoom && all < 2 * width : hasRoom || least.running == 0) ? least : null;
  }

  private void start(StoreJobs jobs) {
    Runnable job = jobs.waiting.element();
    execution.start(
        () -> {
          try {
            job.run();
          } finally {
            finished(jobs);
          }
        });
    jobs.waiting.remove();
    jobs.running++;
  }

  private synchronized void finished(StoreJobs jobs) {
    jobs.running--;
    dispatch();
  }
}
