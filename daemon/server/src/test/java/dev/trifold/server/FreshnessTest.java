package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.TestTable;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With polls an hour apart, only a reader's own question can find a commit. */
class FreshnessTest extends DaemonFixture {
  private static final String CONFIG = "tables: [{path: s3://lake/sales/orders, poll: 1h}]";
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/orders";
  private static final String WAIT = "/api/v1/tables/sales.orders?min_version=";

  private final TestTable orders = tables.create("sales/orders");

  @Test
  void aLoadOfACurrentTableAsksForTwoCommitsByName() {
    Client daemon = startAndSync();
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    bucket.beforeCall((call, path) -> calls.add(call + " " + path));

    HttpResponse<String> reply = daemon.send("GET", LOAD, "");

    assertThat(reply.headers().firstValue("Trifold-Lag-Versions")).isEmpty();
    assertThat(calls)
        .filteredOn(call -> call.matches(".*_delta_log(/0.*)?"))
        .hasSize(2)
        .allMatch(call -> call.startsWith("STAT"));
  }

  @Test
  void manyLoadsShareOneSyncAndAllSeeTheCommit() {
    Client daemon = startAndSync();
    orders.append(1);

    List<CompletableFuture<JsonNode>> loads =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> daemon.get(LOAD), job -> new Thread(job).start()))
            .limit(20)
            .toList();

    assertThat(loads).allMatch(load -> versionOf(load.join()) == 1);
    assertThat(daemon.runs("sales.orders", "iceberg"))
        .containsExactly("poll synced", "reader synced");
  }

  @Test
  void aLoadThatCannotBeFreshSaysHowFarBehindItIs() {
    Client daemon = startAndSync();
    orders.requireFeature("fromTheFuture");

    HttpResponse<String> reply = daemon.send("GET", LOAD, "");

    assertThat(versionOf(Client.json(reply))).isZero();
    assertThat(reply.headers().firstValue("Trifold-Lag-Versions")).contains("1");
  }

  @Test
  void aSlowSyncIsNotWaitedForToItsEnd() {
    Client daemon = startAndSync();
    CountDownLatch release = bucket.hold("sales/orders/_iceberg", new CountDownLatch(1));
    orders.append(1);

    HttpResponse<String> reply = daemon.send("GET", LOAD, "");

    release.countDown();
    assertThat(versionOf(Client.json(reply))).isZero();
    assertThat(reply.headers().firstValue("Trifold-Lag-Seconds").map(Long::parseLong).orElseThrow())
        .isPositive();
  }

  @Test
  void aPausedTableIsServedAsItIs() {
    Client daemon = startAndSync();
    daemon.send("POST", "/api/v1/tables/sales.orders/pause", "");
    orders.append(1);

    assertThat(versionOf(daemon.get(LOAD))).isZero();
    assertThat(daemon.statusOf("GET", WAIT + "1&wait=200ms", "")).isEqualTo(504);
  }

  @Test
  void aTableThatWasMadeAgainGivesItsNewRows() {
    orders.append(2);
    Client daemon = start(CONFIG);
    daemon.awaitVersion("sales.orders", 1);
    bucket.storage().deleteTree(orders.location().resolve("_delta_log"));
    tables.create("sales/orders");

    assertThat(versionOf(daemon.get(LOAD))).isZero();
  }

  @Test
  void aPipelineWaitsForAVersionThatIsStillToCome() {
    Client daemon = startAndSync();
    var waiting = CompletableFuture.supplyAsync(() -> daemon.get(WAIT + "1&wait=2m"));

    orders.append(1);

    assertThat(waiting.join().get("targets"))
        .hasSize(2)
        .allMatch(target -> target.get("version").asLong() == 1);
  }

  @Test
  void aWaitEndsAtOnceForATargetThatRefuses() {
    Client daemon = startAndSync();
    tables.appendAndDeleteWithAVector("sales/orders");

    HttpResponse<String> refused = daemon.send("GET", WAIT + "2&wait=10m", "");

    assertThat(refused.statusCode()).isEqualTo(422);
    assertThat(refused.body()).contains("version_not_reached", "in hudi", "deletion vectors");
    assertThat(daemon.statusOf("GET", WAIT + "2&wait=2m&target=Iceberg", "")).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"x", "-1", "1&wait=soon", "1&wait=1h", "1&target=delta", "99999999999999999999"})
  void aBadWaitIsRefused(String query) {
    assertThat(startAndSync().statusOf("GET", WAIT + query, "")).isEqualTo(400);
  }

  @Test
  void aDaemonThatStopsSyncsTheLastCommit() {
    Client daemon = startAndSync();
    orders.append(1);

    stop(daemon);

    assertThat(
            bucket.storage().stat(orders.location().resolve("_iceberg/metadata/v2.metadata.json")))
        .isPresent();
  }

  private Client startAndSync() {
    Client daemon = start(CONFIG);
    daemon.awaitVersion("sales.orders", 0);
    return daemon;
  }

  private static long versionOf(JsonNode loaded) {
    return loaded.at("/metadata/properties/trifold.delta-version").asLong(-1);
  }
}
