package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class CopyingApiTest extends DaemonFixture {
  @Test
  void theApiTakesRewriteAndShowsTheCopyingAndTheMetricsCountIt() {
    tables.create("sales/orders");
    long version = tables.append("sales/orders");
    Client daemon = start("defaults: {poll: 20ms, to: iceberg}\nprefixes: [s3://lake]");
    daemon.awaitVersion("sales.orders", version);
    String table = "/api/v1/tables/sales.orders";
    assertThat(daemon.send("PATCH", table, "{\"rewrite\": \"most\"}").body())
        .contains("all, needed, never");

    CountDownLatch release = bucket.holdCopies();
    assertThat(daemon.statusOf("PATCH", table, "{\"rewrite\": \"All\"}")).isEqualTo(200);
    daemon.await("sales.orders", "/targets/0/copying/bytes_done", "0");
    assertThat(daemon.table("sales.orders").at("/targets/0/copying/bytes_in_all").asLong())
        .isPositive();

    release.countDown();
    daemon.awaitVersion("sales.orders", version);
    assertThat(daemon.table("sales.orders").at("/targets/0/copying").isNull()).isTrue();
    JsonNode run = daemon.get(table + "/runs").at("/runs/0");
    assertThat(run.get("files_copied").asLong()).isPositive();
    assertThat(daemon.metrics())
        .contains(
            "trifold_copied_files_total{target=\"iceberg\"} " + run.get("files_copied").asDouble(),
            "trifold_copied_bytes_total{target=\"iceberg\"} " + run.get("bytes_copied").asDouble());
  }
}
