package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.TestTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.InterceptedStorage.Call;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PollingTest extends DaemonFixture {
  private static final String ONE_TABLE =
      "defaults: {poll: 10ms, to: [iceberg, hudi]}\ntables: [s3://lake/sales/orders]\n";

  @Test
  void followsCommitsAndThenOnlyLooksAtTheLog() {
    tables.create("sales/orders");
    Client daemon = start(ONE_TABLE);
    daemon.awaitVersion("sales.orders", 0);

    tables.append("sales/orders");
    daemon.awaitVersion("sales.orders", 1);

    assertThat(bucket.callsDuringPollsOf("sales/orders"))
        .contains("STAT sales/orders/_delta_log/00000000000000000002.json")
        .allMatch(call -> call.matches("(STAT|LIST) sales/orders/_delta_log.*"));
    assertThat(daemon.get("/api/v1/status").at("/requests_per_hour/get").asLong()).isPositive();
    assertThat(daemon.runs("sales.orders", "hudi")).containsExactly("poll synced", "poll synced");
    assertThat(daemon.metrics())
        .contains("trifold_lag_versions{table=\"s3://lake/sales/orders\",target=\"hudi\"} 0.0")
        .contains("trifold_sync_seconds_count{status=\"synced\",target=\"iceberg\"} 2")
        .contains("trifold_storage_calls_total{call=\"list\"}")
        .contains("jvm_memory_used_bytes", "jvm_threads_live_threads", "process_files_open_files");
    assertThat(registry()).doesNotExist();
  }

  @Test
  void noticesNewAndDroppedTablesAndForgetsTheirMetrics() {
    tables.create("sales/orders");
    tables.create("sales/orders_tmp");
    tables.create("_trash/old");
    Client daemon =
        start(
            "discover_every: 50ms\ndefaults: {poll: 20ms}\nprefixes: [{path: s3://lake, exclude: '*_tmp'}]");
    daemon.awaitVersion("sales.orders", 0);

    tables.create("hr/eu/staff");
    daemon.awaitVersion("eu.staff", 0);
    bucket.storage().deleteTree(Bucket.ROOT.resolve("sales/orders/_delta_log"));

    eventually(() -> assertThat(daemon.paths()).containsExactly("s3://lake/hr/eu/staff"));
    assertThat(daemon.metrics()).contains("eu/staff").doesNotContain("orders");
  }

  @Test
  void aStorageOutageDropsNoTableAndHeals() {
    tables.create("sales/orders");
    Client daemon = start(EAGER);
    daemon.awaitVersion("sales.orders", 0);

    bucket.beforeCall(
        (call, path) -> {
          throw new TrifoldException(
              TrifoldException.Kind.TRANSIENT, ErrorCode.STORAGE_ERROR, "Down.", "Wait.");
        });
    daemon.await("sales.orders", "/error/remedy", "Wait.");
    eventually(() -> assertThat(daemon.get("/api/v1/status").get("problems")).hasSize(1));
    assertThat(daemon.table("sales.orders").get("state").asText()).isEqualTo("failed");
    assertThat(daemon.statusOf("GET", "/ready", "")).isEqualTo(200);
    assertThat(daemon.metrics())
        .contains("trifold_errors_total{code=\"storage_error\",kind=\"transient\"}");

    tables.append("sales/orders");
    bucket.beforeCall((call, path) -> {});
    daemon.awaitVersion("sales.orders", 1);
    daemon.await("sales.orders", "/state", "current");
  }

  @Test
  void aFailedSyncIsRetriedThoughTheSourceIsIdle() {
    tables.create("sales/orders");
    bucket.beforeCall(
        (call, path) -> {
          if (call.mutates() && path.contains(".hoodie")) {
            throw TrifoldException.failed(ErrorCode.ACCESS_DENIED, "No.", "Grant it.");
          }
        });
    Client daemon = start(ONE_TABLE);
    daemon.await("sales.orders", "/targets/1/error/code", "access_denied");
    daemon.await("sales.orders", "/targets/0/state", "current");

    bucket.beforeCall((call, path) -> {});

    daemon.awaitVersion("sales.orders", 0);
    assertThat(daemon.runs("sales.orders", "hudi"))
        .startsWith("poll failed")
        .endsWith("retry synced");
  }

  @Test
  void aRefusedTargetIsTriedAgainOnlyWhenTheSourceMovesOrOnRequest() {
    TestTable orders = tables.create("sales/orders");
    String file = orders.append(1).get(0);
    Client daemon = start(ONE_TABLE);
    daemon.awaitVersion("sales.orders", 1);

    orders.deleteRows(file, 3);
    daemon.await("sales.orders", "/targets/1/state", "refused");
    daemon.await("sales.orders", "/targets/0/version", "2");
    assertThat(bucket.callsDuringPollsOf("sales/orders"))
        .noneMatch(call -> call.contains(".hoodie"));
    JsonNode hudi = daemon.table("sales.orders").at("/targets/1");
    assertThat(hudi.get("next_retry").isNull()).isTrue();
    assertThat(hudi.get("lag_versions").asInt()).isOne();
    assertThat(hudi.get("lag_seconds").asDouble()).isPositive();

    tables.append("sales/orders");
    eventually(() -> assertThat(daemon.runs("sales.orders", "hudi")).hasSize(3));
    daemon.send("POST", "/api/v1/tables/sales.orders/sync", "");

    eventually(
        () ->
            assertThat(daemon.runs("sales.orders", "hudi"))
                .containsExactly("poll synced", "poll refused", "poll refused", "request refused"));
  }

  @Test
  void aStuckTargetHoldsBackNeitherItsSiblingNorOtherTables() throws InterruptedException {
    tables.create("sales/orders");
    tables.create("sales/returns");
    var stuck = new CountDownLatch(1);
    CountDownLatch release = bucket.hold("sales/orders/.hoodie", stuck);
    Client daemon = start(EAGER + "workers: 2");
    stuck.await();

    for (int version = 1; version <= 3; version++) {
      tables.append("sales/orders");
      tables.append("sales/returns");
      daemon.await("sales.orders", "/targets/0/version", String.valueOf(version));
      daemon.awaitVersion("sales.returns", version);
    }
    release.countDown();

    daemon.awaitVersion("sales.orders", 3);
    assertThat(daemon.runs("sales.orders", "hudi")).as("the triggers coalesced").hasSize(2);
  }

  @Test
  void largeSyncsTakeTurnsAndLeaveTheOtherWorkersFree() {
    List<String> large = List.of("big/a", "big/b", "big/c");
    large.forEach(table -> tables.create(table).append(25_000));
    var release = new CompletableFuture<Void>();
    bucket.beforeCall(
        (call, path) -> {
          if (call == Call.CREATE && path.matches("big/.*metadata\\.json")) {
            release.join();
          }
        });
    Client daemon =
        start(
            "discover_every: 50ms\ndefaults: {poll: 20ms, to: iceberg}\nprefixes: [s3://lake]\nworkers: 2");

    try {
      tables.create("sales/orders");
      daemon.awaitVersion("sales.orders", 0);
    } finally {
      release.complete(null);
    }

    for (String table : large) {
      daemon.awaitVersion(table.replace('/', '.'), 1);
      assertThat(daemon.runs(table.replace('/', '.'), "iceberg")).containsExactly("poll synced");
    }
  }

  @Test
  void aRecreatedTableIsRebuiltUnlessTheConfigSaysNot() {
    tables.create("sales/blocked");
    tables.create("sales/rebuilt");
    Client daemon =
        start(
            """
            defaults: {poll: 20ms, to: iceberg}
            tables: [{path: s3://lake/sales/blocked, rebuild_recreated: false}, s3://lake/sales/rebuilt]
            """);
    for (String name : List.of("blocked", "rebuilt")) {
      tables.append("sales/" + name);
      daemon.awaitVersion("sales." + name, 1);
      bucket.storage().deleteTree(Bucket.ROOT.resolve("sales/" + name + "/_delta_log"));
      tables.create("sales/" + name);
    }

    daemon.await("sales.blocked", "/targets/0/error/code", "table_recreated");
    daemon.awaitVersion("sales.rebuilt", 0);
    daemon.await("sales.rebuilt", "/state", "current");
  }

  @Test
  void aScheduledTableSyncsAtItsTimeAndNotBefore() {
    clock = Clock.fixed(Instant.parse("2026-06-01T11:59:59.900Z"), ZoneOffset.UTC);
    tables.create("sales/noon");
    tables.create("sales/midnight");

    Client daemon =
        start(
            """
            tables:
              - {path: s3://lake/sales/noon, schedule: 0 14 * * *, timezone: Europe/Paris}
              - {path: s3://lake/sales/midnight, schedule: '@daily', poll: 10ms}
            """);

    daemon.awaitVersion("sales.noon", 0);
    assertThat(daemon.runs("sales.noon", "iceberg")).containsExactly("schedule synced");
    daemon.await("sales.midnight", "/targets/0/lag_versions", "1");
    daemon.await("sales.midnight", "/state", "scheduled");
    daemon.await("sales.midnight", "/next_scheduled", "2026-06-02T00:00:00Z");
    assertThat(daemon.runs("sales.midnight", "iceberg")).isEmpty();
  }

  @Test
  void stoppingAbortsASyncThatHangsAndTheNextDaemonResumes() throws InterruptedException {
    tables.create("sales/orders");
    var stuck = new CountDownLatch(1);
    CountDownLatch release = bucket.hold("sales/orders/_iceberg", stuck);
    Client first = start(EAGER);
    stuck.await();

    stop(first);

    eventually(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().matches("trifold-(worker|timer|http).*")));
    release.countDown();
    start(EAGER).awaitVersion("sales.orders", 0);
  }
}
