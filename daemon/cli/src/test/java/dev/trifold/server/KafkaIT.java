package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.trifold.cli.Main;
import dev.trifold.testing.Launcher;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With polling and discovery set to an hour, only a message can start a sync. */
class KafkaIT extends DaemonFixture {
  private static Broker broker;

  private final String topic = "t" + UUID.randomUUID();

  @BeforeAll
  static void startBroker(@TempDir Path logs) throws Exception {
    broker = new Broker(logs);
  }

  @AfterAll
  static void stopBroker() {
    broker.stop();
  }

  @Test
  void aNotificationLeadsToASyncAndBringsInANewTable() throws Exception {
    broker.createTopic(topic, 1);
    tables.create("sales/orders");
    Client daemon = start(config("1h"));
    daemon.awaitVersion("sales.orders", 0);

    tables.append("sales/orders");
    tables.create("sales/new one");
    assertThat(notify("--kafka", broker.address(), "--topic", topic, "s3://lake/sales/orders"))
        .contains("notified");
    broker.send(topic, 0, s3Event("sales/new+one/_delta_log/00000000000000000000.json"));

    daemon.awaitVersion("sales.orders", 1);
    daemon.awaitVersion("sales.new%20one", 0);
    assertThat(daemon.runs("sales.orders", "iceberg"))
        .containsExactly("poll synced", "notification synced");
    assertThat(daemon.statusOf("POST", "/api/v1/tables", "{\"path\":\"s3://lake/sales/orders\"}"))
        .isEqualTo(201);
  }

  @Test
  void repeatedReorderedAndMalformedMessagesDoNoHarm() throws Exception {
    broker.createTopic(topic, 1);
    tables.create("sales/orders");
    tables.create("hr/staff");
    Client daemon = start(config("1h"));
    daemon.awaitVersion("sales.orders", 0);
    tables.append("sales/orders");
    tables.append("sales/orders");

    broker.send(
        topic,
        0,
        "{\"table\":",
        null,
        ours(2),
        ours(1),
        ours(2),
        ours(99),
        s3Event("sales/orders/part-1.parquet"),
        "{\"table\":\"s3://lake/hr/staff\"}",
        "{\"table\":\"s3://lake/sales/../hr/staff\"}");
    daemon.awaitVersion("sales.orders", 2);
    tables.append("sales/orders");
    broker.send(topic, 0, ours(3));

    daemon.awaitVersion("sales.orders", 3);
    eventually(() -> assertThat(broker.committed(topic)).isEqualTo(10));
    JsonNode snapshots =
        daemon.get("/iceberg/v1/namespaces/sales/tables/orders").at("/metadata/snapshots");
    assertThat(snapshots.findValuesAsText("total-data-files")).containsExactly("0", "1", "2", "3");
    assertThat(daemon.paths()).containsExactly("s3://lake/sales/orders");
    assertThat(daemon.metrics())
        .contains(
            "trifold_kafka_messages_total{outcome=\"accepted\"} 5.0",
            "trifold_kafka_messages_total{outcome=\"malformed\"} 2.0",
            "trifold_kafka_messages_total{outcome=\"outside\"} 2.0",
            "trifold_kafka_messages_total{outcome=\"skipped\"} 1.0");
  }

  @Test
  void twoDaemonsSplitTheTablesAndTheSurvivorTakesOver() throws Exception {
    broker.createTopic(topic, 2);
    List<String> names = IntStream.range(0, 8).mapToObj(i -> "t" + i).toList();
    names.forEach(name -> tables.create("sales/" + name));
    Client first = start(config("1h"));
    Client second = start(config("1h"));
    eventually(
        () -> {
          assertThat(polledBy(first)).isNotEmpty().doesNotContainAnyElementsOf(polledBy(second));
          assertThat(polledBy(first).size() + polledBy(second).size()).isEqualTo(names.size());
        });
    List<String> ofFirst = polledBy(first);
    ofFirst.forEach(name -> first.awaitVersion("sales." + name, 0));

    // A storage event reaches any partition, and its receiver syncs the table though it is not its
    // own.
    String moved = ofFirst.get(0);
    tables.append("sales/" + moved);
    String event = s3Event("sales/" + moved + "/_delta_log/00000000000000000001.json");
    broker.send(topic, 0, event);
    broker.send(topic, 1, event);
    first.awaitVersion("sales." + moved, 1);
    second.awaitVersion("sales." + moved, 1);

    // Our own message reaches the table's owner, and the other daemon serves the result.
    tables.append("sales/" + moved);
    notify("--kafka", broker.address(), "--topic", topic, "s3://lake/sales/" + moved);
    first.awaitVersion("sales." + moved, 2);
    assertThat(second.get("/iceberg/v1/namespaces/sales/tables/" + moved).at("/metadata/snapshots"))
        .hasSize(3);
    assertThat(second.metrics()).doesNotContain("sales/" + moved);

    String missed = ofFirst.get(ofFirst.size() - 1);
    long version = tables.append("sales/" + missed);
    stop(first);
    second.awaitVersion("sales." + missed, version);
    eventually(() -> assertThat(polledBy(second)).isEqualTo(names));
  }

  @Test
  void inAnOutageEveryDaemonPollsEveryTableUntilTheBrokerIsBack() throws Exception {
    broker.createTopic(topic, 1);
    tables.create("sales/orders");
    List<Client> daemons = List.of(start(config("50ms")), start(config("50ms")));
    Runnable oneDaemonPolls =
        () ->
            assertThat(daemons.stream().mapToInt(daemon -> polledBy(daemon).size()).sum()).isOne();
    eventually(oneDaemonPolls::run);

    broker.stop();
    try {
      tables.append("sales/orders");
      for (Client daemon : daemons) {
        daemon.awaitVersion("sales.orders", 1);
        eventually(
            () ->
                assertThat(daemon.get("/api/v1/status").at("/problems/0/code").asText())
                    .isEqualTo("kafka_unavailable"));
        assertThat(daemon.metrics()).contains("trifold_kafka_connected 0.0");
        assertThat(polledBy(daemon)).containsExactly("orders");
      }
    } finally {
      broker.start();
    }

    eventually(oneDaemonPolls::run);
    broker.send(topic, 0, ours(1));
    eventually(
        () ->
            assertThat(daemons)
                .anyMatch(d -> d.get("/api/v1/status").at("/kafka/messages/accepted").asInt() > 0));
  }

  @Test
  void aCommitWhoseMessageWasLostInAnOutageIsSyncedOnReconnecting() throws Exception {
    broker.createTopic(topic, 1);
    tables.create("sales/orders");
    Client daemon = start(config("24h"));
    daemon.awaitVersion("sales.orders", 0);
    eventually(() -> assertThat(daemon.metrics()).contains("trifold_kafka_connected 1.0"));

    broker.stop();
    try {
      eventually(() -> assertThat(daemon.metrics()).contains("trifold_kafka_connected 0.0"));
      tables.append("sales/orders");
    } finally {
      broker.start();
    }

    daemon.awaitVersion("sales.orders", 1);
  }

  @Test
  void aMissingTopicLeavesNoTableUnpolled() throws Exception {
    tables.create("sales/orders");
    Client daemon = start(config("50ms"));
    eventually(
        () ->
            assertThat(daemon.get("/api/v1/status").at("/problems/0/message").asText())
                .contains("does not exist"));

    tables.append("sales/orders");
    daemon.awaitVersion("sales.orders", 1);

    broker.createTopic(topic, 1);
    eventually(() -> assertThat(daemon.metrics()).contains("trifold_kafka_connected 1.0"));
  }

  @Test
  void saslPropertiesPassThroughAndNoErrorShowsThem() throws Exception {
    broker.createTopic(topic, 1);
    tables.create("sales/orders");
    String secured = withSasl("username=\"trifold\" password=\"" + Broker.PASSWORD + "\";");
    Client daemon = start(secured);
    daemon.awaitVersion("sales.orders", 0);

    tables.append("sales/orders");
    notify("--config", configFile(secured).toString(), "s3://lake/sales/orders");
    daemon.awaitVersion("sales.orders", 1);

    for (String wrong : List.of("username=\"trifold\" password=\"daisy\";", "password=my daisy;")) {
      assertThat(notify("--config", configFile(withSasl(wrong)).toString(), "s3://lake/t"))
          .contains("Kafka cannot be used")
          .doesNotContain("daisy");
    }
  }

  /** In a process of its own, since the broker brings libraries that the product lacks. */
  @Test
  void signsInWithOauthAndNoFurtherSetting(@TempDir Path home) throws Exception {
    broker.createTopic(topic, 1);
    String jwt =
        Stream.of("{\"alg\":\"RS256\"}", "{\"sub\":\"trifold\",\"exp\":4000000000}")
                .map(
                    part ->
                        Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8))
                            + ".")
                .collect(Collectors.joining())
            + Broker.SIGNATURE;
    HttpServer provider = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    provider.createContext(
        "/token",
        call -> {
          call.sendResponseHeaders(200, 0);
          call.getResponseBody().write(("{\"access_token\":\"" + jwt + "\"}").getBytes(UTF_8));
          call.close();
        });
    provider.start();
    Files.writeString(
        home.resolve("t.yaml"),
        """
        kafka:
          bootstrap_servers: %s
          topics: %s
          properties:
            security.protocol: SASL_PLAINTEXT
            sasl.mechanism: OAUTHBEARER
            sasl.login.callback.handler.class: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler
            sasl.jaas.config: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
            sasl.oauthbearer.token.endpoint.url: http://127.0.0.1:%d/token
            sasl.oauthbearer.client.credentials.client.id: trifold
            sasl.oauthbearer.client.credentials.client.secret: tulip
        """
            .formatted(broker.saslAddress(), topic, provider.getAddress().getPort()));

    try (var launcher = new Launcher(home)) {
      assertThat(launcher.trifold("notify", "--config", "t.yaml", "/lake/orders").awaitSuccess())
          .contains("notified");
    } finally {
      provider.stop(0);
    }
  }

  private String config(String poll) {
    return """
        discover_every: 1h
        defaults: {poll: %s, to: iceberg}
        prefixes: [s3://lake/sales]
        kafka:
          bootstrap_servers: %s
          topics: %s
          group: %3$s
          properties:
            heartbeat.interval.ms: 200
            metadata.max.age.ms: 500
        """
        .formatted(poll, broker.address(), topic);
  }

  private String withSasl(String credentials) {
    return config("1h").replace(broker.address(), broker.saslAddress())
        + "    security.protocol: SASL_PLAINTEXT\n    sasl.mechanism: PLAIN\n"
        + "    sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required "
        + credentials;
  }

  private static List<String> polledBy(Client daemon) {
    return daemon.tables().stream()
        .filter(table -> !table.get("state").asText().equals("standby"))
        .map(table -> table.get("name").asText())
        .toList();
  }

  private static String notify(String... arguments) {
    var output = new ByteArrayOutputStream();
    var printer = new PrintStream(output, true, UTF_8);
    String[] command =
        Stream.concat(Stream.of("notify"), Stream.of(arguments)).toArray(String[]::new);
    Main.run(command, InputStream.nullInputStream(), printer, printer);
    return output.toString(UTF_8);
  }

  private static String ours(int version) {
    return "{\"table\":\"s3://lake/sales/orders\",\"version\":" + version + "}";
  }

  private static String s3Event(String key) {
    return """
        {"Records":[{"eventName":"ObjectCreated:Put","s3":{"bucket":{"name":"lake"},"object":{"key":"%s"}}}]}"""
        .formatted(key);
  }
}
