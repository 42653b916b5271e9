package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against just enough of Glue to list one Delta table and take new entries. */
class GlueOutageTest extends DaemonFixture {
  private static final String DELTA_TABLES =
      """
      {"TableList":[{"Name":"orders","Parameters":{"spark.sql.sources.provider":"delta"},
        "StorageDescriptor":{"Location":"s3://lake/raw/orders"}}]}""";

  private final List<String> created = new CopyOnWriteArrayList<>();
  private volatile boolean denied = true;
  private HttpServer glue;

  @BeforeEach
  void startGlue() throws IOException {
    glue = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    glue.createContext("/", this::answer);
    glue.start();
  }

  @AfterEach
  void stopGlue() {
    glue.stop(0);
  }

  @Test
  void aCatalogOutageIsShownDoesNotStopSyncingAndHealsWhileDeltaIsIdle() {
    tables.create("raw/orders");
    Client daemon =
        start(
            """
            defaults:
              poll: 20ms
              to: iceberg
              glue: {database: published, region: us-east-1, endpoint: 'http://127.0.0.1:%d'}
            glue_databases: [sales]
            """
                .formatted(glue.getAddress().getPort()));
    daemon.await("sales.orders", "/state", "unpublished");

    tables.append("raw/orders");
    daemon.awaitVersion("sales.orders", 1);
    assertThat(daemon.table("sales.orders").at("/targets/0/catalog_error/remedy").asText())
        .isNotEmpty();
    assertThat(daemon.metrics())
        .contains("trifold_catalog_failing{table=\"s3://lake/raw/orders\",target=\"iceberg\"} 1.0");
    denied = false;

    daemon.await("sales.orders", "/state", "current");
    String newest =
        daemon.get("/iceberg/v1/namespaces/sales/tables/orders").get("metadata-location").asText();
    assertThat(created).singleElement().asString().contains("published", "orders_iceberg", newest);
    eventually(() -> assertThat(daemon.runs("sales.orders", "iceberg")).endsWith("retry current"));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String operation = exchange.getRequestHeaders().getFirst("X-Amz-Target");
    String reply = "{\"__type\":\"" + (denied ? "AccessDenied" : "EntityNotFound") + "Exception\"}";
    if (operation.endsWith(".GetTables")) {
      reply = DELTA_TABLES;
    } else if (operation.endsWith(".CreateTable") && !denied) {
      created.add(request);
      reply = "{}";
    }
    try (exchange) {
      exchange.sendResponseHeaders(reply.contains("__type") ? 400 : 200, 0);
      exchange.getResponseBody().write(reply.getBytes(UTF_8));
    }
  }
}
