package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReloadApiTest extends DaemonFixture {
  private static final String SALES = "defaults: {to: iceberg}\nprefixes:\n- s3://lake/sales\n";

  @Test
  void aReloadAnswersWithWhatNeedsARestartOrWithWhatIsWrong() {
    tables.create("sales/orders");
    tables.create("hr/staff");
    Client daemon = startReloading(SALES);

    configFile(SALES + "- s3://lake/hr\nworkers: 3");
    assertThat(
            Client.json(daemon.send("POST", "/api/v1/reload", "")).get("restart_needed").toString())
        .isEqualTo("[\"workers\"]");
    daemon.awaitVersion("hr.staff", 0);

    configFile("prefixs: []");
    HttpResponse<String> refusal = daemon.send("POST", "/api/v1/reload", "");
    assertThat(refusal.statusCode()).isEqualTo(422);
    assertThat(refusal.body()).contains("prefixs");
    assertThat(daemon.get("/api/v1/status").at("/problems/0/code").asText())
        .isEqualTo("bad_config");
    assertThat(daemon.tables()).hasSize(2);
  }

  @Test
  void aReloadTakesANewReadToken() {
    token = Optional.of("main-secret");
    Client daemon = startReloading(SALES);
    String[] asReader = {"Authorization", "Bearer reader-secret"};
    assertThat(daemon.statusOf("GET", "/api/v1/status", "", asReader)).isEqualTo(401);

    configFile(SALES + "http: {read_tokens: {bi: {token: reader-secret}}}");
    HttpResponse<String> reply =
        daemon.send("POST", "/api/v1/reload", "", "Authorization", "Bearer main-secret");

    assertThat(Client.json(reply).get("restart_needed")).isEmpty();
    assertThat(daemon.statusOf("GET", "/api/v1/status", "", asReader)).isEqualTo(200);
    assertThat(daemon.statusOf("POST", "/api/v1/reload", "", asReader)).isEqualTo(403);
  }

  @Test
  void aDaemonWithoutAFileSaysSo() {
    assertThat(start(SALES).send("POST", "/api/v1/reload", "").body()).contains("no config file");
  }
}
