package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.storage.Location;
import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HungStoreTest extends DaemonFixture {
  private static final String CONFIG =
      """
      workers: 2
      discover_every: 50ms
      defaults: {poll: 20ms, to: iceberg}
      prefixes: [s3://lake/sales, s3://hung/a, s3://hung/b, s3://hung/c]
      """;

  private final FakeClock time = new FakeClock(Instant.now());
  private final DeltaTables doomed = new DeltaTables(bucket.storage(), Location.parse("s3://hung"));
  private final CompletableFuture<Void> back = new CompletableFuture<>();
  private final Semaphore hungCalls = new Semaphore(0);

  @BeforeEach
  void createTables() {
    clock = time;
    tables.create("sales/orders");
    List.of("a/t", "b/t", "c/t").forEach(doomed::create);
  }

  @AfterEach
  void endTheHang() {
    back.complete(null);
  }

  @Test
  void aHungStoreShowsOnItsTablesAndDelaysNoOther() throws InterruptedException {
    Client daemon = start(CONFIG);
    List.of("a.t", "b.t", "c.t").forEach(table -> daemon.awaitVersion(table, 0));

    hang();
    hungCalls.acquire(4); // Both workers of the polls, and both of the searches.
    daemon.awaitVersion("sales.orders", tables.append("sales/orders"));
    tables.create("sales/returns");
    daemon.awaitVersion("sales.returns", 0);
    time.advance(Duration.ofSeconds(20));

    daemon.await("c.t", "/error/code", "store_unresponsive");
    daemon.await("c.t", "/state", "failed");
    daemon.await("sales.orders", "/state", "current");
    assertThat(daemon.get("/api/v1/status").at("/problems/0/message").asText())
        .contains("s3://hung");
    assertThat(daemon.metrics()).contains("trifold_stores_unresponsive 1.0");

    back.complete(null);
    daemon.await("c.t", "/state", "current");
  }

  @Test
  void aHangShowsThoughNoPollIsDue() throws InterruptedException {
    Client daemon = start("tables: [{path: s3://hung/a/t, poll: 24h, to: iceberg}]");
    daemon.awaitVersion("a.t", 0);

    hang();
    time.advance(Duration.ofSeconds(10));
    hungCalls.acquire();
    time.advance(Duration.ofSeconds(15));

    daemon.await("a.t", "/error/code", "store_unresponsive");
  }

  @Test
  void aStoreThatHangsFromTheStartDoesNotKeepTheDaemonUnready() {
    hang();
    CompletableFuture<Void> later =
        CompletableFuture.runAsync(
            () -> {
              hungCalls.acquireUninterruptibly(2);
              time.advance(Duration.ofSeconds(20));
            });

    start(CONFIG).awaitVersion("sales.orders", 0);

    later.join();
  }

  /** The bucket gives no path for the calls to another one. */
  private void hang() {
    bucket.beforeCall(
        (call, path) -> {
          if (path.isEmpty()) {
            hungCalls.release();
            back.join();
          }
        });
  }
}
