package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Calls a daemon as its users do. */
public final class Client {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;
  private Optional<String> token = Optional.empty();

  public Client(String url) {
    this.url = url;
  }

  /** Repeats assertions until they hold, with a deadline that a loaded machine can meet. */
  public static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .dontCatchUncaughtExceptions()
        .untilAsserted(assertions);
  }

  /** A client of the same daemon that sends this token. */
  public Client showing(String secret) {
    var client = new Client(url);
    client.token = Optional.of(secret);
    return client;
  }

  public String url() {
    return url;
  }

  public HttpResponse<String> send(String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    token.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
    if (!body.isEmpty()) {
      request.header("Content-Type", "application/json");
    }
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  public int statusOf(String method, String path, String body, String... headers) {
    return send(method, path, body, headers).statusCode();
  }

  public JsonNode get(String path) {
    return json(send("GET", path, ""));
  }

  public static JsonNode json(HttpResponse<String> response) {
    try {
      return JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw new AssertionError(response.body(), e);
    }
  }

  /** A table by its id or {@code namespace.name}. */
  public JsonNode table(String name) {
    return get("/api/v1/tables/" + name);
  }

  public List<JsonNode> tables() {
    return get("/api/v1/tables").path("tables").valueStream().toList();
  }

  public List<String> paths() {
    return tables().stream().map(table -> table.get("path").asText()).toList();
  }

  /** A table's runs for one target, oldest first, each as "trigger status". */
  public List<String> runs(String name, String target) {
    List<String> runs = new ArrayList<>();
    for (JsonNode run : get("/api/v1/tables/" + name + "/runs").path("runs")) {
      if (run.get("target").asText().equals(target)) {
        runs.add(0, run.get("trigger").asText() + " " + run.get("status").asText());
      }
    }
    return runs;
  }

  public String metrics() {
    return send("GET", "/metrics", "").body();
  }

  /** Waits until every target of a table holds this Delta version, and is at rest. */
  public void awaitVersion(String name, long version) {
    eventually(
        () -> {
          JsonNode table = table(name);
          assertThat(table.path("targets"))
              .as("%s", table)
              .isNotEmpty()
              .allMatch(
                  t -> t.path("version").asLong(-1) == version && !t.get("running").asBoolean());
        });
  }

  /** Waits until a JSON pointer into a table has this text. */
  public void await(String name, String pointer, String text) {
    eventually(
        () -> {
          JsonNode table = table(name);
          assertThat(table.at(pointer).asText()).as("%s", table).isEqualTo(text);
        });
  }
}
