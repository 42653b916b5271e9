package dev.trifold.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.config.yaml.TextFile;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Jobs;
import dev.trifold.job.SyncKeys;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.store.s3.S3Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigTest {
  private static final String LAYERED =
      """
      defaults:
        poll: 5s
        to: [iceberg, hudi]
        s3: {region: eu-west-1, requester_pays: true}
        glue: {database: lake}
      templates:
        fast:
          poll: 100ms
          s3: {region: us-east-2}
      prefixes:
        - path: s3://lake/sales/
          template: fast
          to: iceberg
      tables:
        - path: s3a://lake/sales/orders
          name: all_orders
          rebuild_recreated: true
          glue: {enabled: false}
        - s3://other/events.db/clicks.v2
      """;

  @TempDir Path folder;

  @Test
  void theMostSpecificLevelWinsKeyByKey() throws IOException {
    Config config = load(LAYERED);

    TableSpec orders = spec(config, "s3://lake/sales/orders");
    assertThat(orders.qualifiedName()).isEqualTo("sales.all_orders");
    assertThat(orders.poll()).isEqualTo(Duration.ofMillis(100));
    assertThat(orders.named()).map(TargetProvider::name).containsExactly("iceberg");
    assertThat(S3Provider.settingsIn(orders.settings()).region()).contains("us-east-2");
    assertThat(S3Provider.settingsIn(orders.settings()).requesterPays()).isTrue();
    assertThat(SyncKeys.options(orders.settings()).rebuildRecreated()).contains(true);
    assertThat(Jobs.PLUGINS.publishingTo(orders.settings())).isEmpty();

    TableSpec clicks = spec(config, "s3://other/events.db/clicks.v2");
    assertThat(clicks.qualifiedName()).isEqualTo("events.clicks_v2");
    assertThat(clicks.poll()).isEqualTo(Duration.ofSeconds(5));
    assertThat(Jobs.PLUGINS.publishingTo(clicks.settings()).get(0).name()).isEqualTo("lake");
  }

  @Test
  void flagsReplaceTheDefaultsButNotATablesOwnSettings() throws IOException {
    Flags flags =
        new Flags(
            List.of(),
            Map.of("--port", List.of("9")),
            Settings.NONE.with(TableKeys.POLL, Duration.ofMinutes(1)),
            List.of());

    Config config =
        ConfigReader.load(
            Optional.of(write(LAYERED.getBytes(UTF_8))), flags, Map.of(), Jobs.PLUGINS);

    assertThat(config.http().port()).isEqualTo(9);
    assertThat(spec(config, "s3://other/t").poll()).hasMinutes(1);
    assertThat(spec(config, "s3://lake/sales/t").poll()).hasMillis(100);
  }

  @Test
  void aFileAsPeopleSaveItMeansTheSame() throws IOException {
    Config clean = load(LAYERED);
    String typed =
        LAYERED
            .replace("5s", "5 Seconds")
            .replace("[iceberg, hudi]", "HUDI, Iceberg")
            .replace("true", "Yes")
            .replace("  poll: ", "\u00A0 poll:\u00A0")
            .replace("template: fast", "template: FAST")
            .replace("eu-west-1", "EU-WEST-1")
            .replace("\n", "  \r\n");

    for (byte[] saved : List.of(("\uFEFF" + typed).getBytes(UTF_8), typed.getBytes(UTF_16))) {
      Config config =
          ConfigReader.load(Optional.of(write(saved)), Flags.NONE, Map.of(), Jobs.PLUGINS);
      assertThat(ConfigSummary.of(config)).isEqualTo(ConfigSummary.of(clean));
      assertThat(S3Provider.settingsIn(config.defaults()))
          .isEqualTo(S3Provider.settingsIn(clean.defaults()));
    }
  }

  @Test
  void relativePathsStartAtTheFilesFolder() throws IOException {
    Config config = load("prefixes: [lake]\nregistry: state/tables.json");

    assertThat(config.origins().get(0).label()).isEqualTo(folder.toRealPath() + "/lake");
    assertThat(config.registry())
        .isEqualTo(Location.of(folder.toRealPath().resolve("state/tables.json")));
  }

  @Test
  void aVariablesValueStaysText() throws IOException {
    Path file =
        write(
            """
            kafka:
              bootstrap_servers: ${HOST:-localhost}:9092
              properties:
                ssl.key.password: ${SECRET}
                client.id: $${kept}
            """
                .getBytes(UTF_8));
    String secret = "a: b\nworkers: 3 # $1 ${X}";

    Config config =
        ConfigReader.load(Optional.of(file), Flags.NONE, Map.of("SECRET", secret), Jobs.PLUGINS);

    assertThat(config.kafka().orElseThrow().properties())
        .containsEntry("bootstrap.servers", "localhost:9092")
        .containsEntry("ssl.key.password", secret)
        .containsEntry("client.id", "${kept}");
    assertThat(config.toString()).doesNotContain("a: b");
  }

  @Test
  void anErrorNeverShowsAVariablesValue() throws IOException {
    Path file = write("defaults: {to: '${SECRET}'}".getBytes(UTF_8));

    assertThatThrownBy(
            () ->
                ConfigReader.load(
                    Optional.of(file), Flags.NONE, Map.of("SECRET", "tulip"), Jobs.PLUGINS))
        .hasMessageContaining("${SECRET}")
        .hasMessageNotContaining("tulip");
  }

  @Test
  void anchorsAndMergeKeysShareSettings() throws IOException {
    Config config =
        load(
            """
            templates:
              a: &a {poll: 2s, keep_snapshots: 7}
            tables:
              - {<<: *a, path: s3://lake/t, poll: 3s}
            """);

    TableSpec settings = spec(config, "s3://lake/t");
    assertThat(settings.poll()).hasSeconds(3);
    assertThat(SyncKeys.targetSettings(settings.settings()).keepSnapshots()).hasValue(7);
  }

  @Test
  void aScheduleFollowsItsTimeZone() throws IOException {
    TableSpec settings =
        spec(load("defaults: {schedule: 30 2 * * mon, timezone: asia/tokyo}"), "s3://lake/t");

    assertThat(settings.timezone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
    assertThat(settings.schedule().next(Instant.parse("2026-03-04T00:00:00Z"), settings.timezone()))
        .contains(Instant.parse("2026-03-08T17:30:00Z"));
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(
            "defaults:\n  pol: 5s", ":2: Unknown key 'pol' in defaults. Did you mean poll?"),
        Arguments.of("tabels: []", ":1: Unknown key 'tabels' in the file. Did you mean tables?"),
        Arguments.of(
            "defaults:\n  s3:\n    path-style: true",
            ":3: Unknown key 'path-style' in s3. Did you mean path_style?"),
        Arguments.of(
            "defaults:\n  to:\n    - hudi\n    - icberg",
            ":4: 'icberg' is not valid for to. Did you mean iceberg?"),
        Arguments.of(
            "defaults: {poll: 1ms}", ":1: '1ms' is not valid for poll. Write a time from 10ms"),
        Arguments.of("defaults: {poll: soon}", "'soon' is not valid for poll."),
        Arguments.of("defaults:\n  poll:", ":2: poll has no value."),
        Arguments.of("defaults: {schedule: '0 0 31 2 *'}", "is not valid for schedule."),
        Arguments.of("defaults:\n  schedule: */5 * * * *", "quote"),
        Arguments.of("defaults:\n\tpoll: 5s", ":2: This is not valid YAML"),
        Arguments.of(
            "defaults:\n  s3:\n    sse: rot13", ":3: 'rot13' is not valid for sse. Choose AES256"),
        Arguments.of("defaults:\n  glue:\n    hudi_name: '{tabel}'\n    database: d", ":3: "),
        Arguments.of(
            "tables:\n  - path: /t\n    glue: {hudi_name: h}",
            ":2: These tables have Glue settings but no database."),
        Arguments.of(
            "templates: {fast: {}}\ntables:\n  - {path: /t, template: fats}",
            ":3: 'fats' is not valid for template. Did you mean fast?"),
        Arguments.of("tables:\n  - name: t", ":2: tables lacks the key path."),
        Arguments.of("tables: [/t, /t/]", "already listed"),
        Arguments.of("prefixes: [ftp://lake]", "s3.endpoint"),
        Arguments.of("prefixes: [{path: /t, exclude: '[a'}]", "is not valid for exclude."),
        Arguments.of("workers: 4\nworkers: 8", ":2: The key workers is given twice."),
        Arguments.of("workers: 4\n---\nworkers: 8", ":2: A second document"),
        Arguments.of("workers: ${UNSET}", ":1: The environment variable UNSET is not set."),
        Arguments.of("version: 2\nnovelty: 1", "newer Trifold"),
        Arguments.of("kafka: {topics: t}", "kafka lacks the key bootstrap_servers."),
        Arguments.of(
            "kafka:\n  bootstrap_servers: a:1\n  properties: {max.poll.records: many}",
            ":3: Kafka does not accept"),
        Arguments.of("workers: " + "[".repeat(100_000), "nested deeper"),
        Arguments.of("#".repeat(TextFile.MAX_BYTES + 1), "larger than the limit of 4 MiB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void aMistakeIsNamedWithItsPlaceAndRemedy(String yaml, String message) {
    assertThatThrownBy(() -> load(yaml))
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.USAGE))
        .hasMessageStartingWith(folder.resolve("trifold.yaml").toString())
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "sales/*, sales/orders, true",
    "sales/*, sales/eu/orders, true",
    "sales/*, old/sales/orders, false",
    "*_tmp, a/b/orders_tmp, true",
    "*_tmp, orders_tmp, true",
    "**/raw/*, raw/t, true",
    "/raw, a/raw, false",
    "raw/, a/raw/t, true",
    "orders, reorders, false"
  })
  void globsMatchAsInGitignore(String glob, String path, boolean matches) {
    ConfigNode globs = ConfigNode.scalar("", "glob", glob);
    ConfigNode none = ConfigNode.blank("", "glob");

    assertThat(Globs.read(globs, none).admit(path)).isEqualTo(matches);
    assertThat(Globs.read(none, globs).admit(path)).isEqualTo(!matches);
  }

  @Test
  void anAddressThatOthersCanReachNeedsAToken() throws IOException {
    HttpSettings open = load("http: {bind: 0.0.0.0}").http();
    Files.writeString(folder.resolve("token"), "\uFEFFfrom-file\r\n");

    assertThatThrownBy(() -> open.token(Map.of("TRIFOLD_TOKEN", " ")))
        .hasMessageContaining("no token is set");
    assertThat(open.token(Map.of("TRIFOLD_TOKEN", "from-env"))).contains("from-env");
    assertThat(load("http: {token_file: token}").http().token(Map.of())).contains("from-file");
    assertThat(load("").http().token(Map.of())).isEmpty();
  }

  private static TableSpec spec(Config config, String table) {
    return config.spec(Location.parse(table), Optional.empty());
  }

  private Config load(String yaml) throws IOException {
    return ConfigReader.load(
        Optional.of(write(yaml.getBytes(UTF_8))), Flags.NONE, Map.of(), Jobs.PLUGINS);
  }

  private Path write(byte[] content) throws IOException {
    return Files.write(folder.resolve("trifold.yaml"), content);
  }
}
