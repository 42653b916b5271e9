package dev.trifold.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Renders the chart, and runs the daemon as its pod would. No cluster takes part. */
@EnabledIfSystemProperty(
    named = "helm",
    matches = ".+",
    disabledReason = "-Dhelm names no executable")
class HelmChartIT {
  private static final String CHART = Launcher.root().resolve("deploy/helm/trifold").toString();

  @TempDir Path folder;
  @AutoClose private Launcher launcher;

  @BeforeEach
  void writeValues() throws IOException {
    launcher =
        new Launcher(folder)
            .with(Map.of("HOME", folder.toString(), "KUBECONFIG", folder + "/none"));
    Files.writeString(
        folder.resolve("values.yaml"),
        """
        image: {repository: example.com/trifold}
        env: {AWS_REGION: eu-west-1}
        secrets: {TRIFOLD_TOKEN: poppy, TRIFOLD_READ_TOKEN: daisy, TRINO_TOKEN: "tulip: 7"}
        monitoring: {prometheus: true, dashboard: true, labels: {release: metrics}}
        config:
          registry: %1$s/lake/_trifold/registry.json
          prefixes: [{path: %1$s/lake, namespace: "{1}_lake"}]
          http: {read_tokens: {trino: {token: "${TRINO_TOKEN}", namespaces: [city_lake]}}}
        """
            .formatted(folder));
  }

  @Test
  void passesLintAndNamesWhatIsMissing() throws Exception {
    assertThat(helm("lint", "--strict", CHART, "-f", "values.yaml").awaitSuccess())
        .contains("0 chart(s) failed");
    Child bare = helm("template", "lake", CHART, "-f", "values.yaml", "--set", "config.registry=");

    assertThat(bare.awaitExit()).isNotZero();
    assertThat(bare.printed()).contains("Set config.registry");
  }

  @Test
  void itsConfigSecretsProbesAndMetricsWorkTogether() throws Exception {
    Map<String, JsonNode> parts = render();
    JsonNode container =
        parts.get("Deployment lake-trifold").at("/spec/template/spec/containers/0");
    Files.writeString(
        folder.resolve("trifold.yaml"),
        parts.get("ConfigMap lake-trifold").at("/data/trifold.yaml").asText());
    Map<String, String> secrets = new HashMap<>();
    parts
        .get("Secret " + container.at("/envFrom/0/secretRef/name").asText())
        .get("data")
        .forEachEntry(
            (name, value) ->
                secrets.put(name, new String(Base64.getDecoder().decode(value.asText()), UTF_8)));
    launcher
        .start(
            List.of(
                "bash",
                "-c",
                "mkdir -p lake/city && cp -R \"$0\" lake/city/trips && rm -rf lake/city/trips/{_iceberg,.hoodie}",
                Launcher.root() + "/examples/bike_trips"))
        .awaitSuccess();
    Map<String, String> here =
        Map.of("/etc/trifold/trifold.yaml", "trifold.yaml", "0.0.0.0", "127.0.0.1", "8470", "0");

    String url =
        launcher
            .with(secrets)
            .trifold(
                container
                    .get("args")
                    .valueStream()
                    .map(arg -> here.getOrDefault(arg.asText(), arg.asText()))
                    .toArray(String[]::new))
            .awaitUrl();

    for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
      awaitOk(url + container.get(probe).at("/httpGet/path").asText(), "none");
    }
    awaitOk(url + "/iceberg/v1/namespaces/city_lake/tables/trips", "tulip: 7");
    String scraper =
        parts
            .get("ServiceMonitor lake-trifold")
            .at("/spec/endpoints/0/authorization/credentials/key")
            .asText();
    String known =
        awaitOk(url + "/metrics", secrets.get(scraper))
            + Files.readString(Launcher.root().resolve("docs/reference/daemon.md"));
    JsonNode dashboard =
        new ObjectMapper()
            .readTree(
                parts.get("ConfigMap lake-trifold-dashboard").at("/data/trifold.json").asText());
    String queries =
        dashboard.findValuesAsText("expr")
            + " "
            + parts.get("PrometheusRule lake-trifold").findValuesAsText("expr");
    assertThat(
            Pattern.compile("(trifold|jvm)_\\w+")
                .matcher(queries)
                .results()
                .map(MatchResult::group))
        .hasSizeGreaterThan(25)
        .allMatch(known::contains);
    assertThat(parts.get("PodDisruptionBudget lake-trifold").at("/spec/selector"))
        .isEqualTo(parts.get("Deployment lake-trifold").at("/spec/selector"));
  }

  /** Each resource by its kind and name. */
  private Map<String, JsonNode> render() throws Exception {
    Map<String, JsonNode> parts = new HashMap<>();
    for (Object document :
        new Load(LoadSettings.builder().build())
            .loadAllFromString(
                helm("template", "lake", CHART, "-f", "values.yaml").awaitSuccess())) {
      JsonNode part = new ObjectMapper().valueToTree(document);
      parts.put(part.get("kind").asText() + " " + part.at("/metadata/name").asText(), part);
    }
    return parts;
  }

  private Child helm(String... arguments) throws IOException {
    return launcher.start(List.of(System.getProperty("helm")), arguments);
  }

  private static String awaitOk(String url, String token) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token).build();
    HttpClient client = HttpClient.newHttpClient();
    for (int tries = 0; ; tries++) {
      HttpResponse<String> reply = client.send(request, HttpResponse.BodyHandlers.ofString());
      if (reply.statusCode() == 200) {
        return reply.body();
      }
      assertThat(tries).as(url + ": " + reply.body()).isLessThan(600);
      Thread.sleep(100);
    }
  }
}
