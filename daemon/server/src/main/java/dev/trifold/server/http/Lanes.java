package dev.trifold.server.http;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that answer requests, kept apart by what a request may have to wait for. A lane has
 * no threads while it is idle, and rejects a request once its queue is full.
 */
final class Lanes implements AutoCloseable {
  private static final int MAX_WAITING = 1000;
  private static final int IDLE_THREAD_SECONDS = 30;

  // Few threads, since each may be building a reply that describes every table.
  private final ThreadPoolExecutor metrics = lane("metrics", 2);
  private final ThreadPoolExecutor reads = lane("read", 2);

  private final ThreadPoolExecutor catalog = lane("catalog", 4);
  private final ThreadPoolExecutor changes = lane("change", 16);
  private final ThreadPoolExecutor signIns = lane("sign-in", 4);
  private final Map<Object, ThreadPoolExecutor> stores = new ConcurrentHashMap<>();
  private final int threadsPerStore;

  Lanes(HttpLimits limits) {
    this.threadsPerStore = limits.threadsPerStore();
  }

  /** Where a request starts. Only a change may call a store here, as registering a table does. */
  ThreadPoolExecutor first(Request request, Endpoint endpoint) {
    return switch (request.segment(0)) {
      case "metrics" -> metrics;
      case "iceberg" -> catalog;
      default -> endpoint.changes(request) ? changes : reads;
    };
  }

  /** For what may wait for the OpenID provider. */
  ThreadPoolExecutor ofProvider() {
    return signIns;
  }

  ThreadPoolExecutor ofStore(Object store) {
    return stores.computeIfAbsent(store, key -> lane("store", threadsPerStore));
  }

  @Override
  public void close() {
    List.of(metrics, reads, catalog, changes, signIns).forEach(ThreadPoolExecutor::shutdownNow);
    stores.values().forEach(ThreadPoolExecutor::shutdownNow);
  }

  private static ThreadPoolExecutor lane(String name, int threads) {
    var lane =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            task -> {
              var thread = new Thread(task, "trifold-http-" + name);
              thread.setDaemon(true);
              return thread;
            });
    lane.allowCoreThreadTimeOut(true);
    return lane;
  }
}
