package dev.trifold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.FakeClock;
import dev.trifold.testing.FakeOidc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Client credentials and the company's JWTs. */
class SignInIT extends DaemonFixture {
  private static final String ORDERS = "/iceberg/v1/namespaces/sales/tables/orders";
  private static final String STAFF = "/iceberg/v1/namespaces/payroll/tables/staff";
  private static final String PAUSE = "/api/v1/tables/sales.orders/pause";
  private static final String GRANT = "grant_type=client_credentials&scope=catalog";

  private final FakeClock time = new FakeClock(Instant.now());
  @AutoClose private FakeOidc provider;
  private String config;
  private Client daemon;

  @BeforeEach
  void startDaemon() throws IOException {
    provider = new FakeOidc();
    clock = time;
    token = Optional.of("rose");
    List.of("sales/orders", "payroll/staff").forEach(tables::create);
    config =
        """
        prefixes: [s3://lake]
        defaults: {to: iceberg}
        http:
          read_tokens: {bi: {token: "p0ppy +&", namespaces: sales}}
          oidc:
            issuer: %s
            audience: trifold
            roles: {analysts: {namespaces: [sales]}, platform: {change: true}}
        """
            .formatted(provider.issuer());
    daemon = startReloading(config);
    daemon.showing("rose").awaitVersion("sales.orders", 0);
  }

  @Test
  void aTokensNameAndSecretGiveAPassWithItsRightsOnEveryReplica() {
    String pass =
        Client.json(signIn(GRANT + "&client_id=bi&client_secret=p0ppy+%2B%26"))
            .get("access_token")
            .asText();

    assertThat(pass).doesNotContain("p0ppy");
    assertThat(statuses(pass)).containsExactly(200, 404, 403);
    assertThat(start(config).showing(pass).statusOf("GET", ORDERS, "")).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bi:p0ppy +&", "bi:p0ppy+%2B%26"})
  void theyMayComeAsABasicPassword(String pair) {
    assertThat(
            signIn(
                    GRANT,
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)))
                .statusCode())
        .isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({
    GRANT + "&client_id=bi&client_secret=wrong, invalid_client",
    GRANT + "&client_id=bi&client_secret=rose, invalid_client",
    GRANT + ", invalid_client",
    "grant_type=password&client_secret=rose, unsupported_grant_type",
    "grant_type=%zz, invalid_request"
  })
  void aRefusalHasOauthsForm(String form, String error) {
    assertThat(Client.json(signIn(form)).get("error").asText()).isEqualTo(error);
  }

  @Test
  void aPassEndsAfterAnHourUnlessItIsExchangedAndEndsWithItsToken() {
    String first =
        Client.json(signIn(GRANT + "&client_secret=p0ppy+%2B%26")).get("access_token").asText();
    time.advance(Duration.ofMinutes(50));
    String second =
        Client.json(
                signIn(
                    "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token="
                        + first,
                    "Authorization",
                    "Bearer " + first))
            .get("access_token")
            .asText();
    time.advance(Duration.ofMinutes(11));
    assertThat(statuses(first)).containsOnly(401);
    assertThat(statuses(second)).startsWith(200);

    configFile(config.replace("p0ppy", "daisy"));
    daemon.showing("rose").send("POST", "/api/v1/reload", "");

    assertThat(statuses(second)).containsOnly(401);
  }

  @Test
  void claimsGiveNamespacesAndRights() {
    assertThat(statuses(provider.signed(provider.claims("ana", "analysts"))))
        .containsExactly(200, 404, 403);
    assertThat(statuses(provider.signed(provider.claims("sam", "interns")))).containsOnly(403);
    assertThat(statuses(provider.signed(provider.claims("kim", "platform")))).containsOnly(200);
  }

  @Test
  void aJwtThatIsWrongInAnyWayIsRefused() {
    String claims = provider.claims("kim", "platform");
    String weak = provider.signed(provider.claims("kim", "analysts"));

    assertThat(
            List.of(
                provider.signed(claims.replace("'trifold'", "'billing'")),
                provider.signed(claims.replace(provider.issuer(), "https://other.example.com")),
                provider.signed(claims.replace("'exp'", "'end'")),
                FakeOidc.part("{'alg':'none'}") + "." + FakeOidc.part(claims) + ".",
                FakeOidc.part("{'alg':'HS256'}") + "." + FakeOidc.part(claims) + ".c2ln",
                weak.replaceFirst("\\..*\\.", "." + FakeOidc.part(claims) + ".")))
        .allSatisfy(jwt -> assertThat(statuses(jwt)).containsOnly(401));
    time.advance(Duration.ofMinutes(62));
    assertThat(daemon.showing(provider.signed(claims)).send("GET", ORDERS, "").body())
        .contains("has expired");
  }

  @Test
  void aNewKeyIsTakenAndEndsTheOneThatItReplaced() {
    String old = provider.signed(provider.claims("ana", "analysts"));
    assertThat(statuses(old)).startsWith(200);

    provider.rotate();

    String fresh = provider.signed(provider.claims("ana", "analysts"));
    Client.eventually(() -> assertThat(statuses(fresh)).startsWith(200));
    assertThat(statuses(old)).containsOnly(401);
  }

  @Test
  void anOutageOfTheProviderStopsOnlyThoseWhoseKeyIsUnknown() {
    String jwt = provider.signed(provider.claims("ana", "analysts"));
    assertThat(statuses(jwt)).startsWith(200);

    provider.close();

    assertThat(statuses(jwt)).startsWith(200);
    Client late = start(config);
    assertThat(late.showing(jwt).statusOf("GET", ORDERS, "")).isEqualTo(503);
    assertThat(late.showing("rose").statusOf("GET", ORDERS, "")).isEqualTo(200);
  }

  /** Of a load in each namespace, and of a change. */
  private List<Integer> statuses(String shown) {
    Client caller = daemon.showing(shown);
    return List.of(
        caller.statusOf("GET", ORDERS, ""),
        caller.statusOf("GET", STAFF, ""),
        caller.statusOf("POST", PAUSE, ""));
  }

  private HttpResponse<String> signIn(String form, String... headers) {
    return daemon.send(
        "POST",
        "/iceberg/v1/oauth/tokens",
        form,
        Stream.concat(
                Stream.of("Content-Type", "application/x-www-form-urlencoded"), Stream.of(headers))
            .toArray(String[]::new));
  }
}
