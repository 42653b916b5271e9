package dev.trifold.catalog.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.cli.CommandFixture;
import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.job.Jobs;
import dev.trifold.server.Daemon;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnityCatalogIT extends CommandFixture {
  private FakeUnity unity;
  private ManagedTable orders;
  private Path token;

  @BeforeEach
  void start() throws IOException {
    unity = new FakeUnity();
    token = Files.writeString(lake.resolve("token"), FakeUnity.TOKEN + "\r\n");
    orders = new ManagedTable(lake.toRealPath(), "orders");
    orders.append(1);
    orders.append(2);
    unity.add(orders);
  }

  @AfterEach
  void stop() {
    unity.close();
  }

  @ParameterizedTest
  @CsvSource({"row_filter", "mask"})
  void aTableWithAFilterOrAMaskIsRefusedAndWithdrawnUnlessItIsNamed(String policy) {
    assertSyncsTo(2, "synced");
    (policy.equals("mask") ? unity.last().putArray("columns").addObject() : unity.last())
        .putObject(policy)
        .put("function_name", "main.sales.f");

    Ran refused =
        withUnity("sync", "--from-unity-database", "main.sales", "--json", "--max-lag", "off");

    assertThat(refused.field("code")).containsExactly("access_policy", "access_policy");
    assertThat(refused.field("withdrawn")).containsOnly("true");
    Ran allowed =
        withUnity(
            "sync",
            "--from-unity-database",
            "main.sales",
            "--json",
            "--unity-allow-unfiltered",
            "x.y.z, Main.Sales.Orders");
    assertThat(allowed.field("withdrawn")).containsOnly("false");
    assertThat(allowed.status()).isZero();
  }

  @Test
  void followsRatifiedCommitsBeforeAndAfterTheyArePublished() throws IOException {
    assertSyncsTo(2, "synced");
    orders.append(3);
    assertSyncsTo(3, "synced");
    orders.publish();
    assertSyncsTo(3, "current");
    orders.append(4);
    assertSyncsTo(4, "synced");

    assertThat(
            withUnity("history", orders.folder.toString(), "--unity-schema", "main.sales", "--json")
                .field("version"))
        .containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void ignoresWhatTheCatalogHasNotRatified() throws IOException {
    Path log = orders.folder.resolve("_delta_log");
    String removal = "{\"remove\":{\"path\":\"part-1.parquet\",\"dataChange\":true}}\n";
    Files.writeString(
        log.resolve("_staged_commits/%020d.%s.json".formatted(2, UUID.randomUUID())), removal);
    Files.writeString(log.resolve("%020d.json".formatted(2)), removal);
    Files.writeString(log.resolve("%020d.json".formatted(3)), removal);

    assertSyncsTo(2, "synced");
  }

  @Test
  void withoutTheCatalogItIsRefusedWhereverTheTargetStands() throws IOException {
    String[] plain = {"sync", orders.folder.toString(), "--to", "iceberg", "--json"};
    assertThat(run(plain).field("code")).containsExactly("catalog_managed");
    assertSyncsTo(2, "synced");
    assertThat(run(plain).field("code")).containsExactly("catalog_managed");
    orders.publish();
    assertThat(run(plain).field("code")).containsExactly("catalog_managed");
    orders.append(3);
    orders.publish();
    assertThat(run(plain).field("code")).containsExactly("catalog_managed");
  }

  @Test
  void listsDeltaTablesAndNamesThemAsTheCatalogDoes() throws IOException {
    unity.add("report", "VIEW", null, null);
    unity.add("raw", "EXTERNAL", "CSV", lake.resolve("raw").toString());
    unity.add("rides", "EXTERNAL", "DELTA", "file:" + path);
    unity.add("scratch", "EXTERNAL", "DELTA", lake.resolve("scratch").toString());
    Path config =
        Files.writeString(
            lake.resolve("t.yaml"),
            """
        unity_databases:
          - database: main.sales
            exclude: scratch
            output: out/{parent}/{table}
            unity: {url: "%s/api/2.1/unity-catalog/", token_file: "%s"}
        """
                .formatted(unity.url(), token));

    assertThat(run("sync", "--config", config.toString(), "--json").field("status"))
        .containsExactly("synced", "synced");

    assertThat(storage.list(Location.of(lake.resolve("out/main_sales")), ""))
        .extracting(StoredFile::name)
        .containsExactly("orders", "rides");
  }

  @Test
  void theDaemonFollowsItAndServesItByName() throws Exception {
    Path file =
        Files.writeString(
            lake.resolve("t.yaml"),
            """
        http: {port: 0}
        registry: registry.json
        defaults: {poll: 50ms, unity: {url: "%s", token_file: "%s"}}
        unity_databases: [main.sales]
        """
                .formatted(unity.url(), token));
    Config config = ConfigReader.load(Optional.of(file), Flags.NONE, Map.of(), Jobs.PLUGINS);
    try (Daemon daemon =
        Daemon.start(
            config,
            Optional.empty(),
            Optional.empty(),
            UnaryOperator.identity(),
            Clock.systemUTC())) {
      URL served =
          URI.create(daemon.url() + "/iceberg/v1/namespaces/main_sales/tables/orders").toURL();
      Callable<String> version =
          () ->
              new ObjectMapper()
                  .readTree(served.openStream())
                  .at("/metadata/properties/trifold.delta-version")
                  .asText();
      await().ignoreExceptions().until(version, "2"::equals);
      orders.append(3);
      await().ignoreExceptions().until(version, "3"::equals);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "401, credentials_rejected",
    "403, access_denied",
    "503, catalog_unavailable",
    "404, catalog_database_missing",
    "302, catalog_error"
  })
  void aFailureHasItsCodeAndNeverTheToken(int status, String code) {
    unity.status = status;

    Ran ran =
        withUnity(
            "sync",
            orders.folder.toString(),
            "--unity-schema",
            "main.sales",
            "--to",
            "iceberg",
            "--json",
            "--verbose");

    assertThat(ran.field("code")).containsExactly(code);
    assertThat(ran.out() + ran.err()).doesNotContain(FakeUnity.TOKEN);
    assertThat(orders.folder.resolve("_iceberg")).doesNotExist();
  }

  @Test
  void anOutageDoesNotStopATableWhoseLogDecides() {
    unity.add("rides", "MANAGED", "DELTA", path);
    Settings settings =
        Settings.NONE
            .with(UnitySettings.URL, unity.url())
            .with(UnitySettings.TOKEN_FILE, token.toString());
    var tables = new UnityTables(Environment.ofProcess());
    tables.tables("main.sales", Set.of("delta"), settings);
    CommitCatalog plain = tables.commitsOf(table.location(), settings);
    CommitCatalog managed = tables.commitsOf(Location.of(orders.folder), settings);
    assertThat(plain.ratified(() -> false)).isEmpty();
    assertThat(managed.ratified(() -> true)).isPresent();

    unity.status = 503;

    assertThat(plain.ratified(() -> false)).isEmpty();
    assertThatThrownBy(() -> managed.ratified(() -> true)).hasMessageContaining("it answers 503");
  }

  @ParameterizedTest
  @CsvSource({
    "400, EXTERNAL USE SCHEMA",
    "403, external data access",
    "501, EXTERNAL USE SCHEMA",
    "404, 0.5.0"
  })
  void onlyATableWhoseLogSaysSoNeedsTheDeltaApi(int status, String remedy) {
    unity.add("rides", "MANAGED", "DELTA", path);
    unity.externalStatus = status;

    assertThat(withUnity("sync", path, "--unity-schema", "main.sales").status()).isZero();
    assertThat(unity.externalCalls).hasValue(0);
    assertThat(withUnity("sync", orders.folder.toString(), "--unity-schema", "main.sales").err())
        .contains(remedy);
  }

  @Test
  void aServicePrincipalSignsInOnceAndAgainWhenItsTokenEnds() {
    Settings settings =
        Settings.NONE
            .with(UnitySettings.URL, unity.url())
            .with(UnitySettings.TOKEN_FILE, token.toString())
            .with(UnitySettings.CLIENT_ID, FakeUnity.CLIENT);
    var tables = new UnityTables(Environment.of(Map.of()));
    tables.tables("main.sales", Set.of("delta"), settings);
    tables.tables("main.sales", Set.of("delta"), settings);
    assertThat(unity.signIns).hasValue(1);

    unity.validToken = "another";

    assertThat(tables.tables("main.sales", Set.of("delta"), settings)).hasSize(1);
    assertThat(unity.signIns).hasValue(2);
    assertThat(
            withUnity("sync", "--from-unity-database", "main.sales", "--unity-client-id", "other")
                .err())
        .contains("its token endpoint answers 401")
        .doesNotContain(FakeUnity.TOKEN);
  }

  /** Each version has as many files as its number. Verifying asks Kernel, which must not warn. */
  private void assertSyncsTo(int version, String status) {
    Ran synced = withUnity("sync", "--from-unity-database", "main.sales", "--json");
    assertThat(synced.field("status")).as(synced.out()).containsExactly(status, status);
    assertThat(synced.field("version")).containsOnly(Integer.toString(version));
    Ran verified = withUnity("verify", "--from-unity-database", "main.sales", "--json");
    assertThat(verified.field("status")).containsExactly("ok", "ok");
    assertThat(verified.field("files")).containsOnly(Integer.toString(version));
    assertThat(verified.json()).allSatisfy(line -> assertThat(line.get("warnings")).isEmpty());
  }

  private Ran withUnity(String... args) {
    return run(
        Stream.concat(
                Stream.of(args),
                Stream.of("--unity-url", unity.url(), "--unity-token-file", token.toString()))
            .toArray(String[]::new));
  }
}
