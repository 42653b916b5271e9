package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static dev.trifold.server.IcebergClients.catalog;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadTokenTest extends DaemonFixture {
  private static final String ORDERS = "/api/v1/tables/sales.orders";
  private static final String TOKENS =
      """
      http:
        read_tokens:
          everyone: {token: daisy}
          analysts: {token_file: analysts.token, namespaces: [SALES]}
      """;

  @BeforeEach
  void createTables() throws IOException {
    tables.create("sales/orders");
    tables.create("payroll/staff");
    Files.writeString(folder.resolve("analysts.token"), "poppy\n");
    token = Optional.of("tulip");
  }

  @Test
  void aReadTokenSeesEverythingAndChangesNothing() {
    Client daemon = startAndSync();

    for (String path : List.of("/", "/metrics", ORDERS, "/iceberg/v1/namespaces/payroll/tables")) {
      assertThat(call(daemon, "GET", path, "daisy").statusCode()).as(path).isEqualTo(200);
    }
    for (String change :
        List.of(
            "POST /api/v1/tables",
            "POST /api/v1/reload",
            "POST " + ORDERS + "/sync",
            "POST " + ORDERS + "/pause",
            "PATCH " + ORDERS,
            "DELETE " + ORDERS)) {
      String[] parts = change.split(" ", 2);
      HttpResponse<String> response = call(daemon, parts[0], parts[1], "daisy");
      assertThat(response.statusCode()).as(change).isEqualTo(403);
      assertThat(Client.json(response).at("/error/code").asText()).isEqualTo("read_only");
    }
    assertThat(registry()).doesNotExist();
    assertThat(call(daemon, "DELETE", ORDERS, "tulip").statusCode()).isEqualTo(204);
  }

  @Test
  void aLimitedTokenReadsItsNamespacesThroughIcebergsClient() throws IOException {
    Client daemon = startAndSync();

    try (RESTCatalog catalog = catalog(daemon, Map.of("token", "poppy"))) {
      assertThat(catalog.listNamespaces()).containsExactly(Namespace.of("sales"));
      assertThat(catalog.loadTable(TableIdentifier.of("Sales", "orders")).currentSnapshot())
          .isNotNull();
    }
    String scanReport = "/iceberg/v1/namespaces/sales/tables/orders/metrics";
    assertThat(call(daemon, "POST", scanReport, "poppy").statusCode()).isEqualTo(204);
  }

  @Test
  void aLimitedTokenCannotTellAnotherNamespaceFromOneThatDoesNotExist() {
    Client daemon = startAndSync();

    for (String path :
        List.of("?parent=%s", "/%s", "/%s/tables", "/%s/tables/staff", "/%s/views")) {
      for (String method : List.of("GET", "HEAD")) {
        String route = "/iceberg/v1/namespaces" + path;
        HttpResponse<String> hidden = call(daemon, method, route.formatted("payroll"), "poppy");
        HttpResponse<String> absent = call(daemon, method, route.formatted("nowhere"), "poppy");
        assertThat(hidden.statusCode()).as(path).isEqualTo(absent.statusCode());
        assertThat(hidden.body().replace("payroll", "nowhere")).isEqualTo(absent.body());
      }
    }
  }

  @Test
  void aLimitedTokenGetsNothingElseThatNamesTables() {
    Client daemon = startAndSync();

    for (String path :
        List.of("/metrics", "/api/v1/status", "/api/v1/tables", "/api/v1/tables/payroll.staff")) {
      HttpResponse<String> response = call(daemon, "GET", path, "poppy");
      assertThat(response.statusCode()).as(path).isEqualTo(403);
      assertThat(response.body()).doesNotContain("payroll");
    }
    assertThat(call(daemon, "GET", "/", "poppy").statusCode()).isEqualTo(200);
  }

  @Test
  void withOnlyReadTokensAStrangerIsStillRefused() {
    token = Optional.empty();
    Client daemon = startAndSync();

    assertThat(daemon.statusOf("GET", "/iceberg/v1/namespaces", "")).isEqualTo(401);
    assertThat(daemon.statusOf("DELETE", ORDERS, "")).isEqualTo(401);
    assertThat(call(daemon, "GET", ORDERS, "").statusCode()).isEqualTo(401);
  }

  @Test
  void twoTokensWithOneSecretAreRefusedWithoutQuotingIt() {
    token = Optional.of("daisy");

    assertThatThrownBy(() -> start(EAGER + TOKENS))
        .hasMessageContaining("everyone is the same as the main token")
        .hasMessageNotContaining("daisy");
  }

  private Client startAndSync() {
    Client daemon = start(EAGER + TOKENS);
    for (String table : List.of("sales/tables/orders", "payroll/tables/staff")) {
      eventually(
          () ->
              assertThat(
                      call(daemon, "GET", "/iceberg/v1/namespaces/" + table, "daisy").statusCode())
                  .isEqualTo(200));
    }
    return daemon;
  }

  private static HttpResponse<String> call(
      Client daemon, String method, String path, String token) {
    return daemon.send(method, path, "", "Authorization", "Bearer " + token);
  }
}
