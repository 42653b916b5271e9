package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static dev.trifold.server.IcebergClients.catalog;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Read through Iceberg's own REST client. */
class RestCatalogTest extends DaemonFixture {
  private static final String ORDERS = "/iceberg/v1/namespaces/sales/tables/orders";

  @Test
  void listsAndLoadsTheSyncedTablesAndFollowsCommits() throws IOException {
    List.of("sales/orders", "sales/hudi_only", "hr/staff").forEach(tables::create);
    Client daemon = start(EAGER + "tables: [{path: s3://lake/sales/hudi_only, to: hudi}]");
    daemon.awaitVersion("sales.orders", 0);

    try (RESTCatalog catalog = catalog(daemon, Map.of())) {
      TableIdentifier orders = TableIdentifier.of("sales", "orders");
      assertThat(catalog.listNamespaces())
          .containsExactly(Namespace.of("hr"), Namespace.of("sales"));
      assertThat(catalog.listNamespaces(Namespace.of("sales"))).isEmpty();
      assertThat(catalog.listTables(Namespace.of("sales"))).containsExactly(orders);
      assertThat(catalog.namespaceExists(Namespace.of("hr"))).isTrue();
      assertThat(catalog.tableExists(TableIdentifier.of("SALES", "Orders"))).isTrue();
      assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of("sales", "hudi_only")))
          .isInstanceOf(NoSuchTableException.class);
      assertThatThrownBy(() -> catalog.listTables(Namespace.of("sales", "eu")))
          .isInstanceOf(NoSuchNamespaceException.class);

      Table table = catalog.loadTable(orders);
      assertThat(table.location()).isEqualTo("s3://lake/sales/orders/_iceberg");
      tables.append("sales/orders");
      eventually(
          () ->
              assertThat(catalog.loadTable(orders).currentSnapshot().summary())
                  .containsEntry("total-data-files", "1"));
    }
  }

  @Test
  void servesWhatAnotherProcessSyncedAMomentAgo() {
    tables.create("sales/orders");
    Client idle = start("tables: [{path: s3://lake/sales/orders, schedule: '0 0 29 2 *'}]");
    assertThat(idle.statusOf("GET", ORDERS, "")).isEqualTo(404);

    Client busy = start(EAGER);
    busy.awaitVersion("sales.orders", 0);
    String tag = idle.send("GET", ORDERS, "").headers().firstValue("ETag").orElseThrow();
    assertThat(idle.statusOf("GET", ORDERS, "", "If-None-Match", tag)).isEqualTo(304);
    tables.append("sales/orders");
    busy.awaitVersion("sales.orders", 1);

    assertThat(idle.statusOf("GET", ORDERS, "", "If-None-Match", tag)).isEqualTo(200);
    assertThat(idle.get(ORDERS)).isEqualTo(busy.get(ORDERS));
    assertThat(idle.get("/iceberg/v1/namespaces/sales/tables").get("identifiers")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "a+b", "100%", "é日本", "q\"<i>\n", "a;b?c#d\\"})
  void anyNameCanBeLoaded(String name) throws IOException {
    tables.create(name + "/" + name);
    Client daemon = start(EAGER);

    try (RESTCatalog catalog = catalog(daemon, Map.of())) {
      var identifier = TableIdentifier.of(name, name);
      eventually(
          () -> assertThat(catalog.listTables(Namespace.of(name))).containsExactly(identifier));
      assertThat(catalog.loadTable(identifier).currentSnapshot()).isNotNull();
    }
  }

  @Test
  void aNameThatTwoTablesShareLeadsToNeitherUntilOneIsNamed() {
    tables.create("eu/sales/orders");
    tables.create("us/sales/Orders");
    Client daemon = start(EAGER);
    eventually(
        () -> assertThat(daemon.get("/api/v1/status").at("/tables/current").asInt()).isEqualTo(2));

    assertThat(daemon.get(ORDERS).at("/error/message").asText())
        .contains("s3://lake/eu/sales/orders", "s3://lake/us/sales/Orders");
    assertThat(daemon.tables())
        .allMatch(t -> t.at("/name_clash/code").asText().equals("name_clash"));
    assertThat(daemon.metrics()).contains("trifold_name_clashes 1.0");

    String eu = daemon.tables().get(0).get("id").asText();
    daemon.send("PATCH", "/api/v1/tables/" + eu, "{\"name\":\"orders\"}");
    assertThat(daemon.get(ORDERS).get("metadata-location").asText()).startsWith("s3://lake/eu/");
  }

  @Test
  void writesAreRefusedWithTheWayOut() {
    tables.create("sales/orders");
    Client daemon = start(EAGER);

    for (String method : List.of("POST", "DELETE")) {
      HttpResponse<String> response = daemon.send(method, ORDERS, "{}");
      assertThat(response.statusCode()).isEqualTo(403);
      assertThat(Client.json(response).at("/error/message").asText())
          .contains("read-only", "Write to the source table");
    }
  }

  @Test
  void theClientsTokenPropertyIsTheBearerToken() throws IOException {
    tables.create("sales/orders");
    token = Optional.of("tulip");
    Client daemon = start(EAGER);

    assertThatThrownBy(() -> catalog(daemon, Map.of())).isInstanceOf(NotAuthorizedException.class);
    try (RESTCatalog catalog = catalog(daemon, Map.of("token", "tulip"))) {
      assertThat(catalog.listNamespaces()).containsExactly(Namespace.of("sales"));
    }
  }
}
