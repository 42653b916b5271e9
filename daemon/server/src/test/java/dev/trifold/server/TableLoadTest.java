package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a load at {@code /iceberg} costs, and which files it trusts. */
class TableLoadTest extends DaemonFixture {
  private static final String LOAD = "/iceberg/v1/namespaces/sales/tables/orders";
  private static final String QUIET =
      "tables: [{path: s3://lake/sales/orders, to: iceberg, poll: 1h}]";

  private Client daemon;

  @BeforeEach
  void syncTable() {
    tables.create("sales/orders");
    daemon = start(QUIET);
    daemon.awaitVersion("sales.orders", 0);
  }

  @Test
  void aFileThatTheDaemonWroteIsReadOnlyToBeSent() {
    AtomicInteger reads = countReads();

    assertThat(daemon.statusOf("HEAD", LOAD, "")).isEqualTo(204);
    assertThat(reads).hasValue(0);
    assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200);
    assertThat(reads).hasValue(1);
  }

  @Test
  void aFileThatAnotherProcessWroteIsCheckedOnceForAllItsReaders() {
    tables.append("sales/orders");
    Client other = start(QUIET);
    other.awaitVersion("sales.orders", 1);
    stop(other);
    AtomicInteger reads = countReads();

    assertThat(loadInParallel(10)).allMatch(load -> load.join() == 200);
    // Readers that come at the same moment may each fetch it.
    assertThat(reads.getAndSet(0)).isBetween(2, 10 + 1);
    assertThat(loadInParallel(10)).allMatch(load -> load.join() == 200);
    assertThat(reads).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void aChangeBySomeoneElseIsRefusedBeforeAnySyncNoticesIt(String version) {
    ObjectNode metadata = (ObjectNode) daemon.get(LOAD).get("metadata");
    write(version, metadata.put("current-snapshot-id", 7));

    HttpResponse<String> response = daemon.send("GET", LOAD, "");
    assertThat(response.statusCode()).isEqualTo(422);
    assertThat(response.body()).contains("Someone else changed the Iceberg table");

    daemon.send("POST", "/api/v1/tables/sales.orders/sync?full=true", "");
    eventually(() -> assertThat(daemon.statusOf("GET", LOAD, "")).isEqualTo(200));
  }

  @Test
  void aTableThatTrifoldDidNotWriteIsRefused() {
    ObjectNode metadata = (ObjectNode) daemon.get(LOAD).get("metadata");
    metadata.putObject("properties");
    write("v1", metadata);
    Client fresh = start(QUIET);

    for (Client client : List.of(daemon, fresh)) {
      assertThat(client.get(LOAD).at("/error/message").asText()).contains("Trifold did not write");
    }
  }

  @Test
  void readersOfAHungStoreKeepNoOneElseWaiting() {
    var hung = new Semaphore(0);
    bucket.beforeCall((call, path) -> hung.acquireUninterruptibly());
    List<CompletableFuture<Integer>> loads;
    try {
      loads = loadInParallel(50);
      // Four readers ask the store at a time, and the others wait for them.
      eventually(() -> assertThat(hung.getQueueLength()).isGreaterThanOrEqualTo(4));

      for (String path :
          List.of(
              "/health",
              "/ready",
              "/metrics",
              "/api/v1/tables",
              "/iceberg/v1/namespaces/sales/tables")) {
        assertThat(daemon.statusOf("GET", path, "")).as(path).isEqualTo(200);
      }
    } finally {
      hung.release(Integer.MAX_VALUE);
    }
    assertThat(loads).allMatch(load -> load.join() == 200 || load.join() == 503);
  }

  private List<CompletableFuture<Integer>> loadInParallel(int readers) {
    return Stream.generate(
            () ->
                CompletableFuture.supplyAsync(
                    () -> daemon.statusOf("GET", LOAD, ""), task -> new Thread(task).start()))
        .limit(readers)
        .toList();
  }

  private AtomicInteger countReads() {
    var reads = new AtomicInteger();
    bucket.beforeCall(
        (call, path) -> {
          if (call == Call.READ && path.endsWith(".metadata.json")) {
            reads.incrementAndGet();
          }
        });
    return reads;
  }

  private void write(String version, JsonNode metadata) {
    Location folder = Bucket.ROOT.resolve("sales/orders/_iceberg/metadata");
    bucket
        .storage()
        .write(folder.resolve(version + ".metadata.json"), metadata.toString().getBytes(UTF_8));
  }
}
