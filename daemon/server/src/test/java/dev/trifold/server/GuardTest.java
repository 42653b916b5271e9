package dev.trifold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.job.Jobs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuardTest extends DaemonFixture {
  private static final String SYNC = "/api/v1/tables/sales.orders/sync";

  @BeforeEach
  void createTable() {
    tables.create("sales/orders");
  }

  @Test
  void aTokenIsNeededForAllButHealthAndReadiness() {
    token = Optional.of("tulip");
    Client daemon = start(EAGER);
    String basic = "Basic " + Base64.getEncoder().encodeToString("anyone:tulip".getBytes(UTF_8));

    assertThat(daemon.statusOf("GET", "/health", "")).isEqualTo(200);
    for (String path :
        List.of(
            "/",
            "/docs",
            "/assets/swagger-ui-bundle.js",
            "/openapi.json",
            "/metrics",
            "/api/v1/tables",
            "/iceberg/v1/config")) {
      assertThat(daemon.statusOf("GET", path, "")).as(path).isEqualTo(401);
      assertThat(daemon.statusOf("GET", path, "", "Authorization", "Bearer tuli")).isEqualTo(401);
      assertThat(daemon.statusOf("GET", path, "", "Authorization", "Basic !")).isEqualTo(401);
      assertThat(daemon.statusOf("GET", path, "", "Authorization", "Bearer tulip")).isEqualTo(200);
      assertThat(daemon.statusOf("GET", path, "", "Authorization", basic)).isEqualTo(200);
    }
    assertThat(
            daemon
                .send("GET", "/", "", "Accept", "text/html")
                .headers()
                .firstValue("WWW-Authenticate"))
        .hasValueSatisfying(challenge -> assertThat(challenge).startsWith("Basic "));
  }

  @Test
  void anotherSitesPageCannotDriveTheApi() throws IOException {
    Client daemon = start(EAGER);

    assertThat(daemon.statusOf("POST", SYNC, "", "Origin", "https://example.com")).isEqualTo(403);
    assertThat(daemon.statusOf("POST", SYNC, "", "Origin", "null")).isEqualTo(403);
    assertThat(daemon.statusOf("POST", SYNC, "", "Sec-Fetch-Site", "same-site")).isEqualTo(403);
    assertThat(daemon.statusOf("GET", SYNC, "")).isEqualTo(405);
    assertThat(daemon.statusOf("POST", "/api/v1/tables", "{}", "Content-Type", "text/plain"))
        .isEqualTo(415);
    assertThat(
            statusLine(
                daemon, "GET /api/v1/tables HTTP/1.1\r\nHost: 127.0.0.1.example.com\r\n\r\n"))
        .contains("403");
    assertThat(daemon.statusOf("POST", SYNC, "", "Origin", daemon.url())).isEqualTo(202);
  }

  @Test
  void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
    Client daemon = start(EAGER);
    String start = "POST /api/v1/tables HTTP/1.1\r\nHost: localhost\r\n";

    assertThat(statusLine(daemon, start + "Content-Length: 65537\r\n\r\n")).contains("413");
    assertThat(
            statusLine(
                daemon,
                start + "Transfer-Encoding: chunked\r\n\r\n10001\r\n" + " ".repeat(65537) + "\r\n"))
        .contains("413");
  }

  @Test
  void aPortThatIsTakenIsOneClearError() {
    Client first = start(EAGER);
    Flags samePort = Flags.of(Map.of("--port", List.of("" + URI.create(first.url()).getPort())));
    Config config = ConfigReader.load(Optional.empty(), samePort, Map.of(), Jobs.PLUGINS);

    assertThatThrownBy(() -> Daemon.start(config, token, storage -> storage, clock))
        .hasMessageStartingWith("Cannot listen on 127.0.0.1:")
        .hasMessageContaining("--port");
  }

  private static String statusLine(Client daemon, String request) throws IOException {
    URI url = URI.create(daemon.url());
    try (var socket = new Socket(url.getHost(), url.getPort())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
