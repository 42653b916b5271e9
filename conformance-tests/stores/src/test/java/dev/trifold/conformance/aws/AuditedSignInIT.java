package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.testing.Child;
import dev.trifold.testing.FakeOidc;
import dev.trifold.testing.Launcher;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The real PyIceberg against a real daemon, and what the daemon's log says of it. */
@EnabledIfSystemProperty(
    named = "pyiceberg.python",
    matches = ".+",
    disabledReason = "-Dpyiceberg.python names no executable")
class AuditedSignInIT {
  @Test
  void pyIcebergSignsInBothWaysAndEachStepLeavesOneLineWithNoSecret(@TempDir Path folder)
      throws Exception {
    TestTable.create(new LocalStorage(), Location.of(folder.resolve("sales/orders"))).append(1);
    try (var provider = new FakeOidc();
        var launcher = new Launcher(folder)) {
      Files.writeString(
          folder.resolve("trifold.yaml"),
          """
          prefixes: [sales]
          log_format: json
          http:
            read_tokens: {notebook: {token: poppy}}
            oidc: {issuer: "%s", audience: trifold, roles: {analysts: {namespaces: sales}}}
          """
              .formatted(provider.issuer()));
      Child daemon =
          launcher
              .with(Map.of("TRIFOLD_TOKEN", "dahlia"))
              .trifoldFromClasses(
                  List.of(), "serve", "--config", "trifold.yaml", "--port", "0", "--verbose");
      var admin = HttpClient.newHttpClient();
      String url =
          daemon
              .awaitLine(Pattern.compile("Status page: "))
              .replaceAll(".*(http://[0-9.:]+).*", "$1");
      daemon.awaitLine(Pattern.compile("iceberg is at version"));

      String printed =
          launcher
              .start(
                  List.of(
                      System.getProperty("pyiceberg.python"),
                      "-B",
                      Launcher.root() + "/conformance-tests/stores/src/test/python/sign_in.py"),
                  url + "/iceberg",
                  provider.issuer(),
                  FakeOidc.CLIENT + ":" + FakeOidc.SECRET)
              .awaitSuccess();
      admin.send(
          HttpRequest.newBuilder(URI.create(url + "/api/v1/tables/sales.orders/pause"))
              .header("Authorization", "Bearer dahlia")
              .POST(HttpRequest.BodyPublishers.noBody())
              .build(),
          HttpResponse.BodyHandlers.discarding());

      assertThat(printed.lines())
          .containsSubsequence("rows 10", "rows 10", "refused invalid_client");
      daemon.awaitLine(Pattern.compile("audit change"));
      List<String> audited = new ArrayList<>();
      for (String line :
          daemon.printed().lines().filter(text -> text.contains("\"who\"")).toList()) {
        JsonNode entry = new ObjectMapper().readTree(line);
        audited.add(
            entry.get("event").asText()
                + " "
                + entry.get("who").asText()
                + " "
                + entry.get("what").asText().contains("orders"));
      }
      // PyIceberg signs in once for the config, and once for all else.
      assertThat(audited)
          .containsExactly(
              "sign_in token:notebook false",
              "sign_in token:notebook false",
              "load token:notebook true",
              "load oidc:engine true",
              "denial anonymous false",
              "change main true");
      assertThat(daemon.printed()).doesNotContain("poppy", "dahlia", "wrong-secret", "eyJ");
    }
  }
}
