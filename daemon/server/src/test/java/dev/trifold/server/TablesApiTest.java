package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesApiTest extends DaemonFixture {
  private static final String TABLES = "/api/v1/tables";
  private static final String ON_REQUEST =
      """
      defaults: {poll: 20ms}
      templates: {lean: {to: iceberg}}
      prefixes: [{path: s3://lake/sales, discover: false}]
      """;

  @Test
  void registrationsAndChangesSurviveARestart() {
    tables.create("sales/orders");
    tables.create("sales/returns");
    Client first = start(ON_REQUEST);

    HttpResponse<String> created =
        first.send(
            "POST",
            TABLES,
            "{\"path\":\"s3://lake/sales/orders/\",\"template\":\"lean\",\"poll\":\"1s\"}");
    assertThat(created.statusCode()).isEqualTo(201);
    String table = created.headers().firstValue("Location").orElseThrow();
    first.awaitVersion("sales.orders", 0);
    assertThat(first.statusOf("PATCH", table, "{\"name\":\"all\",\"poll\":null}")).isEqualTo(200);
    assertThat(first.runs("sales.all", "iceberg")).startsWith("poll synced");
    stop(first);
    tables.append("sales/orders");
    Client second = start(ON_REQUEST);

    second.awaitVersion("sales.all", 1);
    assertThat(second.paths()).containsExactly("s3://lake/sales/orders");
    assertThat(second.get(table).get("poll").asText()).isEqualTo("20ms");
    assertThat(second.get(table).get("targets")).hasSize(1);
  }

  @Test
  void aRemovedTableKeepsItsFilesAndIsNotDiscoveredAgain() {
    tables.create("sales/orders");
    Client daemon = start(EAGER);
    daemon.awaitVersion("sales.orders", 0);

    assertThat(daemon.statusOf("DELETE", TABLES + "/sales.orders", "")).isEqualTo(204);
    stop(daemon);
    daemon = start(EAGER);

    assertThat(daemon.paths()).isEmpty();
    assertThat(bucket.storage().list(Bucket.ROOT.resolve("sales/orders/_iceberg"), ""))
        .isNotEmpty();
    assertThat(daemon.statusOf("POST", TABLES, "{\"path\":\"s3://lake/sales/orders\"}"))
        .isEqualTo(201);
  }

  @Test
  void aPausedTableShowsItsLagAndSyncsOnlyOnRequest() {
    tables.create("sales/orders");
    Client first = start(EAGER);
    first.awaitVersion("sales.orders", 0);
    first.send("POST", TABLES + "/sales.orders/pause", "");
    stop(first);
    tables.append("sales/orders");

    Client daemon = start(EAGER);
    daemon.awaitVersion("sales.orders", 0);
    daemon.await("sales.orders", "/targets/0/lag_versions", "1");
    daemon.await("sales.orders", "/state", "paused");
    assertThat(daemon.statusOf("POST", TABLES + "/sales.orders/sync?full=true", "")).isEqualTo(202);
    daemon.awaitVersion("sales.orders", 1);
    tables.append("sales/orders");
    daemon.send("POST", TABLES + "/sales.orders/resume", "");

    daemon.awaitVersion("sales.orders", 2);
    assertThat(daemon.runs("sales.orders", "iceberg"))
        .containsExactly("full synced", "poll synced");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"path":"s3://lake/hr/staff"}                              | 403 | outside_prefixes
          {"path":"s3://lake/sales2/orders"}                         | 403 | outside_prefixes
          {"path":"s3://lake/sales/../hr/staff"}                     | 403 | outside_prefixes
          {"path":"s3://lake/sales/nothing"}                         | 422 | no_delta_table
          {"path":"orders"}                                          | 400 | bad_request
          {"path":"s3://lake/sales/orders","pol":"1s"}               | 400 | bad_config
          {"path":"s3://lake/sales/orders","poll":"${POLL:-1s}"}     | 400 | bad_config
          {"path":"s3://lake/sales/orders","s3":{"region":"other"}}  | 400 | bad_config
          {"path":                                                   | 400 | bad_request
          []                                                         | 400 | bad_request
          """)
  void aBadRegistrationChangesNothing(String body, int status, String code) {
    List.of("sales/orders", "sales2/orders", "hr/staff").forEach(tables::create);
    Client daemon = start(ON_REQUEST);

    HttpResponse<String> response = daemon.send("POST", TABLES, body);

    assertThat(Client.json(response).at("/error/code").asText()).isEqualTo(code);
    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(daemon.paths()).isEmpty();
    assertThat(registry()).doesNotExist();
  }

  @Test
  void aRegistryThatIsNewerOrDamagedStopsTheStart() throws IOException {
    Files.createDirectories(registry().getParent());

    Files.writeString(registry(), "{\"version\":2,\"shelves\":[]}");
    assertThatThrownBy(() -> start(EAGER)).hasMessageContaining("written by a newer Trifold");
    Files.writeString(registry(), "{\"version\":1,\"tab");
    assertThatThrownBy(() -> start(EAGER)).hasMessageContaining("is not a registry file");
  }

  @Test
  void aNameWithQuotesAndLineBreaksStaysTextInMetrics() {
    tables.create("odd/a\"} 1\n<b>\\");
    Client daemon = start(EAGER);

    eventually(
        () ->
            assertThat(daemon.metrics())
                .contains("{state=\"current\",table=\"s3://lake/odd/a\\\"} 1\\n<b>\\\\\"} 1.0"));
  }

  @Test
  void theRepliesMatchTheOpenApiDescription() {
    tables.create("sales/orders");
    tables.appendAndDeleteWithAVector("sales/orders");
    Client daemon = start(EAGER);
    daemon.await("sales.orders", "/state", "refused");
    JsonNode description = daemon.get("/openapi.json");

    List<String> checked = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : description.get("paths").properties()) {
      JsonNode schema = path.getValue().at("/get/responses/200/content/application~1json/schema");
      if (schema instanceof ObjectNode declared) {
        String whole =
            declared.deepCopy().set("components", description.get("components")).toString();
        String reply = daemon.get(path.getKey().replace("{id}", "sales.orders")).toString();
        assertThat(
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                    .getSchema(
                        whole.replace(
                            "\"required\"", "\"additionalProperties\":false,\"required\""),
                        InputFormat.JSON)
                    .validate(reply, InputFormat.JSON))
            .isEmpty();
        checked.add(path.getKey());
      }
    }
    assertThat(checked).hasSize(6);
  }
}
