package dev.trifold.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.trifold.job.Jobs;
import dev.trifold.job.SourceKeys;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleConfigTest {
  private static final Path EXAMPLES = Path.of(System.getProperty("trifold.root"), "examples");

  @TempDir Path folder;

  @Test
  void theExampleNeedsNoEnvironment() {
    Config config =
        ConfigReader.load(
            Optional.of(EXAMPLES.resolve("trifold.yaml")), Flags.NONE, Map.of(), Jobs.PLUGINS);

    assertThat(ConfigSummary.of(config))
        .anyMatch(line -> line.contains("bike_trips as city.trips"));
  }

  @Test
  void withEverySettingUncommentedTheExampleSatisfiesTheReaderAndTheSchema() throws IOException {
    String yaml =
        Files.readString(EXAMPLES.resolve("trifold.yaml"))
            .replaceAll("(?m)^( *)# (?!yaml-language-server)", "$1");
    Path file = Files.writeString(folder.resolve("trifold.yaml"), yaml);

    Config config =
        ConfigReader.load(
            Optional.of(file),
            Flags.NONE,
            Map.of("KAFKA_PASSWORD", "p", "ANALYSTS_TOKEN", "t"),
            Jobs.PLUGINS);

    assertThat(config.origins()).hasSize(3);
    assertThat(config.kafka().orElseThrow().topics()).containsExactly("delta-commits");
    assertThat(schema().validate(yaml, InputFormat.YAML)).isEmpty();
    assertThat(schema().validate(yaml.replace("timezone:", "zone:"), InputFormat.YAML))
        .isNotEmpty();
  }

  @Test
  void theSchemaHasExactlyTheSettingsThatTheReaderHas() throws IOException {
    JsonNode settings = schema().getSchemaNode().at("/$defs/settings/properties");
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> key : settings.properties()) {
      if (key.getValue().has("properties")) {
        key.getValue()
            .get("properties")
            .fieldNames()
            .forEachRemaining(leaf -> described.add(key.getKey() + "." + leaf));
      } else {
        described.add(key.getKey());
      }
    }

    assertThat(
            Stream.concat(
                    Stream.of(
                        TableKeys.shared(Jobs.PLUGINS),
                        List.<Setting<?>>of(
                            OutputTemplate.setting(Jobs.PLUGINS, folder),
                            SourceKeys.entry(Jobs.PLUGINS))),
                    Jobs.PLUGINS.sections().stream().map(Section::settings))
                .flatMap(List::stream)
                .map(Setting::key))
        .containsExactlyInAnyOrderElementsOf(described);
  }

  private static Schema schema() throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(Files.readString(EXAMPLES.resolve("trifold.schema.json")), InputFormat.JSON);
  }
}
