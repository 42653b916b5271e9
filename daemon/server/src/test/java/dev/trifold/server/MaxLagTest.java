package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static dev.trifold.server.IcebergClients.catalog;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.delta.TestTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.testing.FakeClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaxLagTest extends DaemonFixture {
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/orders";
  private static final String LIMITED =
      "tables: [{path: s3://lake/sales/orders, to: iceberg, max_lag: 1h, poll: %s}]";

  private final FakeClock time = new FakeClock(Instant.now());
  private TestTable orders;

  @BeforeEach
  void createTable() {
    clock = time;
    orders = tables.create("sales/orders");
  }

  @Test
  void icebergsClientShowsTheRefusalThatKeepsATableBehind() throws IOException {
    Client daemon = startAndSync("20ms");
    orders.requireFeature("fromTheFuture");
    daemon.await("sales.orders", "/targets/0/state", "refused");
    var name = TableIdentifier.of("sales", "orders");

    try (RESTCatalog catalog = catalog(daemon, Map.of())) {
      assertThat(catalog.loadTable(name).currentSnapshot()).isNotNull();
      pass(daemon, Duration.ofHours(2));

      assertThatThrownBy(() -> catalog.loadTable(name))
          .isExactlyInstanceOf(RESTException.class)
          .hasMessageContainingAll(
              "too stale", "holds version 0", "max_lag is 1h", "fromTheFuture");
      assertThat(catalog.tableExists(name)).isTrue();
    }
    assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(422);
  }

  @Test
  void aTableWithoutNewCommitsNeverGoesStale() {
    Client daemon = startAndSync("2h");
    pass(daemon, Duration.ofDays(30));

    assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200);
  }

  @Test
  void aPausedTableIsRefusedUntilAnotherProcessSyncsIt() {
    Client daemon = startAndSync("20ms");
    String tag = daemon.send("GET", LOAD, "").headers().firstValue("ETag").orElseThrow();
    daemon.send("POST", "/api/v1/tables/sales.orders/pause", "");
    orders.append(1);
    pass(daemon, Duration.ofHours(2));

    assertThat(reason(daemon)).contains("behind source version 1", "It is paused.");
    assertThat(daemon.statusOf("GET", LOAD, "", "If-None-Match", tag)).isEqualTo(422);

    Client other = start(LIMITED.formatted("20ms"));
    other.send("POST", "/api/v1/tables/sales.orders/sync", "");
    other.awaitVersion("sales.orders", 1);
    assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200);
  }

  @Test
  void aTableWhoseLogCannotBeReadIsRefusedOnceThatLastsTooLong() {
    Client daemon = startAndSync("20ms");
    bucket.beforeCall(
        (call, path) -> {
          if (path.contains("_delta_log")) {
            throw TrifoldException.failed(
                ErrorCode.ACCESS_DENIED, "The log is closed.", "Open it.");
          }
        });
    daemon.await("sales.orders", "/error/code", "access_denied");
    assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200);
    pass(daemon, Duration.ofHours(2));

    assertThat(reason(daemon)).contains("cannot be compared", "The log is closed. Open it.");
    bucket.beforeCall((call, path) -> {});
    eventually(() -> assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200));
  }

  private Client startAndSync(String poll) {
    Client daemon = start(LIMITED.formatted(poll));
    daemon.awaitVersion("sales.orders", 0);
    return daemon;
  }

  private static String reason(Client daemon) {
    return daemon.get(LOAD).at("/error/message").asText();
  }

  /** A call that is under way when the clock jumps looks like a hang, until the next one ends. */
  private void pass(Client daemon, Duration duration) {
    time.advance(duration);
    Client.eventually(() -> assertThat(daemon.get("/api/v1/status").get("problems")).isEmpty());
  }
}
