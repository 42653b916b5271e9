package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code /iceberg} gives no reader that it knows a table that this reader would misread. */
class KnownClientsTest extends DaemonFixture {
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/orders";

  private final TestTable orders = tables.create("sales/orders");

  @ParameterizedTest
  @CsvSource({
    "PyIceberg/0.11.1, 400",
    "PyIceberg/0.9.0rc1, 400",
    "PyIceberg, 400",
    "PyIceberg/0.12.0, 200",
    "ClickHouse/26.7.2.1, 400",
    "ClickHouse/26.10.1.1, 200",
    "duckdb/v1.4.4(linux_amd64) python, 200",
    "Apache-HttpClient/5.6.4 (Java/17.0.15), 200"
  })
  void refusesTheVersionsThatReadAZeroPartitionAsNull(String agent, int status) {
    Client daemon = startOnAZeroPartition();

    HttpResponse<String> reply = daemon.send("GET", LOAD, "", "User-Agent", agent);

    assertThat(reply.statusCode()).isEqualTo(status);
    assertThat(
            Client.json(reply)
                .at("/error/message")
                .asText()
                .matches(".*column n.*as null.*`rewrite: needed` and `readers: .*"))
        .isEqualTo(status == 400);
  }

  @Test
  void servesTheCorrectedTableWithoutTheSnapshotsThatWouldBeMisread() {
    stop(startOnAZeroPartition());
    Client daemon =
        start(
            "tables: [{path: s3://lake/sales/orders, to: iceberg, rewrite: needed, readers: [PyIceberg]}]");

    Client.eventually(
        () ->
            assertThat(daemon.statusOf("GET", LOAD, "", "User-Agent", "PyIceberg/0.11.1"))
                .isEqualTo(200));

    assertThat(
            Client.json(daemon.send("GET", LOAD, "", "User-Agent", "PyIceberg/0.11.1"))
                .at("/metadata/snapshots"))
        .hasSize(1);
    assertThat(daemon.get(LOAD).at("/metadata/snapshots")).hasSize(2);
  }

  @Test
  void anUnaffectedTableLoadsAsForAnyOtherReader() {
    orders.append(2);
    Client daemon = start("tables: [{path: s3://lake/sales/orders, to: iceberg}]");
    daemon.awaitVersion("sales.orders", 1);

    assertThat(Client.json(daemon.send("GET", LOAD, "", "User-Agent", "PyIceberg/0.11.1")))
        .isEqualTo(daemon.get(LOAD));
  }

  private Client startOnAZeroPartition() {
    orders.partitionByInteger("n", 0);
    Client daemon = start("tables: [{path: s3://lake/sales/orders, to: iceberg}]");
    daemon.awaitVersion("sales.orders", 1);
    return daemon;
  }
}
