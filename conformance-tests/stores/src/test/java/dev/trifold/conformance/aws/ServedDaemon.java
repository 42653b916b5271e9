package dev.trifold.conformance.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** {@code trifold serve} as a process on a free port. It ends with its launcher. */
final class ServedDaemon {
  static final String TOKEN = "poppy";

  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final HttpClient http = HttpClient.newHttpClient();
  private final Child process;
  private final String url;

  ServedDaemon(Launcher launcher, String... arguments) throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(List.of("serve", "--port", "0", "--to", "iceberg"));
    all.addAll(List.of(arguments));
    process =
        launcher
            .with(Map.of("TRIFOLD_TOKEN", TOKEN))
            .trifoldFromClasses(List.of(), all.toArray(String[]::new));
    url = process.awaitLine(Pattern.compile("^Status page: ")).replaceAll(".* |/iceberg$", "");
  }

  String url() {
    return url;
  }

  String log() throws IOException {
    return process.printed();
  }

  /** Asks for credentials too, as an engine does. */
  JsonNode get(String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("X-Iceberg-Access-Delegation", "vended-credentials")
            .header("Authorization", "Bearer " + TOKEN)
            .build();
    return new ObjectMapper()
        .readTree(http.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  int send(String method, String path, String body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json")
            .header("Authorization", "Bearer " + TOKEN)
            .build();
    return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }

  void kill() {
    process.kill();
  }

  void await(String path, Predicate<JsonNode> isRight) throws IOException, InterruptedException {
    Instant end = Instant.now().plus(PATIENCE);
    for (JsonNode reply = get(path); !isRight.test(reply); reply = get(path)) {
      if (Instant.now().isAfter(end)) {
        throw new AssertionError(path + " still answers " + reply + "\n" + log());
      }
      Thread.sleep(50);
    }
  }
}
