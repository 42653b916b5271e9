package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The daemon polls once a day, so it learns of a commit through the queue or not at all. */
class SqsIT extends DaemonFixture {
  private static final String ORDERS_CHANGED = "{\"table\":\"s3://lake/sales/orders\"}";

  @AutoClose private final FakeQueue queue = new FakeQueue();

  @BeforeEach
  void createTable() {
    tables.create("sales/orders");
  }

  @Test
  void aMessageSyncsItsTableAndNoMessageStaysInTheQueue() {
    Client daemon = reading(queue.url());
    tables.append("sales/orders");

    queue.send("not json");
    queue.send("{\"table\":\"s3://pond/ducks\"}");
    queue.send("{\"Event\":\"s3:TestEvent\"}");
    queue.send(ORDERS_CHANGED);

    daemon.awaitVersion("sales.orders", 1);
    eventually(() -> assertThat(queue.inFlight()).isZero());
    assertThat(status(daemon).get("sqs").toString())
        .isEqualToIgnoringWhitespace(
            """
            {"connected": true, "queue": "%s",
             "messages": {"accepted": 1, "skipped": 1, "outside": 1, "malformed": 1}}"""
                .formatted(queue.url()));
    assertThat(daemon.metrics())
        .contains("trifold_sqs_connected 1", "trifold_sqs_messages_total{outcome=\"accepted\"} 1");
  }

  @Test
  void anOutageStopsNothingAndItsEndPollsEveryTable() {
    Client daemon = reading(queue.url());
    queue.refuse("ReceiveMessage", 503, "ServiceUnavailable");
    awaitProblem(daemon, "sqs_unavailable", "503");

    assertThat(daemon.metrics()).contains("trifold_sqs_connected 0");
    assertThat(daemon.statusOf("GET", "/ready", "")).isEqualTo(200);
    tables.append("sales/orders");
    daemon.send("POST", "/api/v1/tables/sales.orders/sync", "");
    daemon.awaitVersion("sales.orders", 1);

    tables.append("sales/orders");
    queue.tick();

    daemon.awaitVersion("sales.orders", 2);
    eventually(() -> assertThat(status(daemon).get("problems")).isEmpty());
  }

  @Test
  void aDeniedDeleteIsReportedAndIsNoOutage() {
    Client daemon = reading(queue.url());
    queue.refuse("DeleteMessageBatch", 403, "AccessDenied");
    tables.append("sales/orders");

    queue.send(ORDERS_CHANGED);

    daemon.awaitVersion("sales.orders", 1);
    awaitProblem(daemon, "access_denied", "Allow sqs:DeleteMessage");
    assertThat(status(daemon).at("/sqs/connected").asBoolean()).isTrue();
    queue.tick();
    queue.send(ORDERS_CHANGED);
    eventually(() -> assertThat(status(daemon).get("problems")).isEmpty());
  }

  @Test
  void aMissingQueueIsNamed() {
    awaitProblem(reading(queue.url() + "-typo"), "sqs_error", "commits-typo: it does not exist");
  }

  private Client reading(String url) {
    Client daemon =
        start(
            """
            discover_every: 1d
            defaults: {poll: 1d, to: iceberg}
            prefixes: [s3://lake]
            sqs: {queue: "%s"}"""
                .formatted(url));
    daemon.awaitVersion("sales.orders", 0);
    return daemon;
  }

  private static void awaitProblem(Client daemon, String code, String text) {
    eventually(() -> assertThat(status(daemon).get("problems").toString()).contains(code, text));
  }

  private static JsonNode status(Client daemon) {
    return daemon.get("/api/v1/status");
  }
}
