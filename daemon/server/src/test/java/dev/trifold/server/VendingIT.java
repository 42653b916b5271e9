package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.server.FakeService.Answer;
import dev.trifold.testing.FakeClock;
import java.net.URLDecoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who gets credentials, and when STS is asked. {@code MinioVendingIT} shows what they can do. */
class VendingIT extends DaemonFixture {
  private static final String SALES = "/iceberg/v1/namespaces/sales/tables/";
  private static final String ORDERS = SALES + "orders";
  private static final String ASKING = "X-Iceberg-Access-Delegation";

  private final FakeClock time = new FakeClock(Instant.now());
  private final List<String> assumed = new CopyOnWriteArrayList<>();
  private volatile boolean denies;
  @AutoClose private final FakeService sts = new FakeService((operation, form) -> assumeRole(form));

  @BeforeEach
  void createTable() {
    clock = time;

    tables.create("sales/orders");
  }

  @Test
  void onlyAReaderThatAsksGetsCredentialsAndLoadsShareThem() {
    Client daemon = vending("");
    assertThat(daemon.get(ORDERS).get("config")).isEmpty();
    assertThat(daemon.send("GET", ORDERS, "", ASKING, "remote-signing").body())
        .doesNotContain("secret");
    assertThat(assumed).isEmpty();

    JsonNode loaded = Client.json(load(daemon, ORDERS));
    JsonNode config = loaded.get("config");
    String refresh = "/iceberg/" + config.get("client.refresh-credentials-endpoint").asText();

    assertThat(config.get("s3.secret-access-key").asText()).isEqualTo("secret-1");
    assertThat(loaded.at("/storage-credentials/0/config")).isEqualTo(config);
    assertThat(loaded.at("/storage-credentials/0/prefix").asText())
        .isEqualTo("s3://lake/sales/orders");
    assertThat(daemon.get(refresh).get("storage-credentials"))
        .containsExactly(loaded.at("/storage-credentials/0"));
    assertThat(daemon.metrics())
        .contains("trifold_audit_events_total{caller=\"main\",event=\"credentials\"} 2.0");
    assertThat(assumed)
        .singleElement()
        .asString()
        .contains("role/reader", "DurationSeconds=3600", "[\"arn:aws:s3:::lake/sales/orders/*\"]");
  }

  @Test
  void aClientsCopyOfTheTableIsOutdatedWithItsCredentials() {
    Client daemon = vending("");
    String tag = load(daemon, ORDERS).headers().firstValue("ETag").orElseThrow();
    assertThat(load(daemon, ORDERS, "If-None-Match", tag).statusCode()).isEqualTo(304);

    time.advance(Duration.ofMinutes(31));

    assertThat(load(daemon, ORDERS, "If-None-Match", tag).body()).contains("secret-2");
  }

  @Test
  void nothingInATableWidensItsScope() {
    tables.create("sales/sly").setProperty("write.data.path", "s3://lake/payroll");
    Client daemon = vending("");
    daemon.awaitVersion("sales.sly", 1);

    assertThat(load(daemon, SALES + "sly").statusCode()).isEqualTo(200);
    assertThat(assumed).singleElement().asString().contains("[\"arn:aws:s3:::lake/sales/sly/*\"]");
  }

  @Test
  void aTableThatIsOffUnsyncedOrAroundAnotherGetsNone() {
    List.of("sales/private", "sales/orders/_inner").forEach(tables::create);
    Client daemon =
        vending(
            """
            tables:
              - {path: s3://lake/sales/private, s3: {vending_role_arn: off}}
              - {path: s3://lake/sales/no_table}
              - {path: s3://lake/sales/orders/_inner}""");
    daemon.awaitVersion("sales.private", 0);

    assertThat(Client.json(load(daemon, SALES + "private")).get("config")).isEmpty();
    assertThat(daemon.get(SALES + "private/credentials").get("storage-credentials")).isEmpty();
    assertThat(daemon.statusOf("GET", SALES + "no_table/credentials", "")).isEqualTo(404);
    HttpResponse<String> around = load(daemon, ORDERS);
    assertThat(around.statusCode()).isEqualTo(422);
    assertThat(around.body()).contains("another table lies inside").doesNotContain("_inner");
    assertThat(assumed).isEmpty();
  }

  @Test
  void aLimitedTokenGetsOnlyThoseOfItsNamespaces() {
    tables.create("payroll/staff");
    Client daemon =
        start(
            config(
                """
                http:
                  read_tokens:
                    sales: {token: poppy, namespaces: sales, credentials: true}
                    payroll: {token: daisy, namespaces: payroll, credentials: true}"""));
    String staff = "/iceberg/v1/namespaces/payroll/tables/staff/credentials";
    eventually(
        () ->
            assertThat(load(daemon, staff, "Authorization", "Bearer daisy").body())
                .contains("secret-1"));

    assertThat(load(daemon, staff, "Authorization", "Bearer poppy").statusCode()).isEqualTo(404);
    assertThat(load(daemon, staff).statusCode()).isEqualTo(401);
  }

  @Test
  void aPlainReadTokenGetsNone() {
    Client daemon = vending("http: {read_tokens: {prometheus: {token: poppy}}}").showing("poppy");

    assertThat(Client.json(load(daemon, ORDERS)).get("config")).isEmpty();
    assertThat(daemon.statusOf("GET", ORDERS + "/credentials", "")).isEqualTo(403);
    assertThat(assumed).isEmpty();
  }

  @Test
  void aDaemonWithoutATokenGivesNone() {
    Client daemon = start(config(""));
    daemon.awaitVersion("sales.orders", 0);

    assertThat(Client.json(load(daemon, ORDERS)).get("config")).isEmpty();
    assertThat(daemon.statusOf("GET", ORDERS + "/credentials", "")).isEqualTo(403);
    assertThat(assumed).isEmpty();
  }

  @Test
  void aDeniedRoleFailsOnlyTheReadersThatAsk() {
    Client daemon = vending("");
    denies = true;

    HttpResponse<String> refused = load(daemon, ORDERS);

    assertThat(refused.statusCode()).isEqualTo(422);
    assertThat(refused.body()).contains("role/reader", "Allow sts:AssumeRole");
    assertThat(daemon.statusOf("GET", ORDERS, "")).isEqualTo(200);
    assertThat(daemon.metrics()).contains("trifold_errors_total{code=\"access_denied\"");
  }

  @Test
  void theRoleMustBeAnArnAndCannotComeOverHttp() {
    assertThatThrownBy(() -> start("defaults: {s3: {vending_role_arn: reader}}"))
        .hasMessageContaining("'reader' is not valid for vending_role_arn");
    String patch = "{\"s3\":{\"vending_role_arn\":\"arn:aws:iam::123456789012:role/admin\"}}";
    assertThat(vending("").statusOf("PATCH", "/api/v1/tables/sales.orders", patch)).isEqualTo(400);
  }

  private Client vending(String more) {
    token = Optional.of("main");
    Client daemon = start(config(more)).showing("main");

    daemon.awaitVersion("sales.orders", 0);
    return daemon;
  }

  private String config(String more) {
    return """
        prefixes: [s3://lake]
        defaults:
          to: iceberg
          s3: {endpoint: "%s", vending_role_arn: "arn:aws:iam::123456789012:role/reader"}
        %s"""
        .formatted(sts.url(), more);
  }

  private static HttpResponse<String> load(Client daemon, String path) {
    return load(daemon, path, "Accept", "application/json");
  }

  private static HttpResponse<String> load(
      Client daemon, String path, String header, String value) {
    return daemon.send(
        "GET", path, "", ASKING, "remote-signing, vended-credentials", header, value);
  }

  private Answer assumeRole(String form) {
    if (denies) {
      return new Answer(
          403, "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>");
    }
    assumed.add(URLDecoder.decode(form, UTF_8));
    return new Answer(
        200,
        """
        <AssumeRoleResponse><AssumeRoleResult><Credentials>
        <AccessKeyId>key</AccessKeyId><SecretAccessKey>secret-%d</SecretAccessKey>
        <SessionToken>token</SessionToken><Expiration>%s</Expiration>
        </Credentials></AssumeRoleResult></AssumeRoleResponse>"""
            .formatted(assumed.size(), time.instant().plus(Duration.ofHours(1))));
  }
}
