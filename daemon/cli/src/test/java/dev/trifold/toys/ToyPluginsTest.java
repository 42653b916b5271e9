package dev.trifold.toys;

import static dev.trifold.server.Client.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.cli.Main;
import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.plugins.Plugins;
import dev.trifold.server.Client;
import dev.trifold.server.Daemon;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store, two catalogs and a target that the product has never heard of. */
class ToyPluginsTest {
  private record Ran(int status, String output) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(output);
    }
  }

  private static final String ORDERS = "shelf://top/raw/orders";
  private static final String CONFIG =
      """
      defaults:
        poll: 20ms
        to: [toy, iceberg]
        shelf: {room: attic}
        ledger: {database: first}
        index: {database: second}
      index_databases: [sales]
      """;

  private final ToyStore store = new ToyStore();
  private final ToyCatalog ledger = new ToyCatalog("ledger");
  private final ToyCatalog index = new ToyCatalog("index");
  private final TargetProvider toy = new ToyTarget.Provider();

  /** Iceberg is there because no catalog can name a third format. */
  private final Plugins plugins =
      new Plugins(
          Jobs.PLUGINS.sources(),
          List.of(store),
          List.of(ledger, index),
          List.of(toy, Format.ICEBERG.provider()));

  private final Storage attic = store.room("attic");
  private final TestTable orders = TestTable.createPartitioned(attic, Location.parse(ORDERS));
  private final ToyFolder listings = new ToyFolder(attic, toy.folderIn(orders.location()));

  @TempDir Path folder;

  @BeforeEach
  void fillAndRegisterTheTable() {
    orders.append(3);
    index.register("sales.orders", orders.location(), true);
  }

  @Test
  void aCommandSyncsWithTheToysOwnFlags() {
    succeed("sync", "--from-index-database", "Sales", "--ledger-database", "First");

    assertToyHoldsTheHead();
    assertThat(ledger.versionOf("first.orders_iceberg")).contains(1L);
    assertThat(attic.list(orders.location(), ""))
        .map(StoredFile::name)
        .filteredOn(name -> !name.startsWith("city="))
        .containsExactly("_delta_log", "_iceberg", "_toy");
  }

  @Test
  void aLaterSyncKeepsToTheTargetThatTheTableHas() throws IOException {
    succeed("sync", ORDERS, "--to", "TOY");
    orders.remove(orders.liveFiles().get(0));

    Ran ran = succeed("sync", ORDERS, "--json");

    assertThat(ran.output()).hasLineCount(1);
    assertThat(ran.json().get("target").asText()).isEqualTo("toy");
    assertThat(ran.json().get("files_removed").asInt()).isOne();
    assertToyHoldsTheHead();
  }

  @Test
  void theHelpAndTheErrorsComeFromTheToys() throws IOException {
    assertThat(run("sync", "--help").output())
        .contains("--shelf-room", "--ledger-database", "--from-index-database")
        .doesNotContain("--glue-database");
    assertThat(run("sync", ORDERS, "--shelf-room", "Attic 2"))
        .matches(ran -> ran.status() == 2 && ran.output().contains("No room has such a name"));
    assertThat(run("sync", ORDERS, "--to", "hudi").output()).contains("Choose toy or iceberg");
    assertThat(run("sync", ORDERS, "--to", "toy", "--json").json().get("code").asText())
        .as("the table is not in the default room")
        .isEqualTo("table_missing");
    assertThat(run("check-config", configFile("defaults: {shelf: {rom: attic}}")).output())
        .contains("rom", "room");
  }

  @Test
  void aConfigFileSyncsWithTheToysOwnKeys() throws IOException {
    Ran ran = run("sync", "--config", configFile(CONFIG));

    assertThat(ran.status()).as(ran.output()).isZero();
    assertToyHoldsTheHead();
    assertThat(ledger.versionOf("first.orders_iceberg")).contains(1L);
    assertThat(index.versionOf("second.orders_iceberg")).contains(1L);
  }

  @Test
  void statusAndHistoryShowTheToyTarget() {
    succeed("sync", ORDERS, "--to", "toy");
    orders.append(1);
    assertThat(succeed("status", ORDERS).output())
        .contains("(toy): behind at version 1 of 2", "(iceberg): absent");

    succeed("sync", ORDERS);

    assertThat(succeed("status", ORDERS).output()).contains("(toy): current at version 2");
    assertThat(succeed("history", ORDERS).output())
        .containsSubsequence("toy listing", "WRITE", "#1", "WRITE", "#2");
  }

  @Test
  void verifyPassesTheToyTargetUntilItLosesAFile() {
    orders.deleteRows(orders.liveFiles().get(1), 2, 5);
    succeed("sync", ORDERS, "--to", "toy");
    assertThat(succeed("verify", ORDERS, "--to", "toy", "--footers").output())
        .contains("(toy): ok");

    ToyListing listing = listings.read(1);
    listing.files().remove(ORDERS + "/" + orders.liveFiles().get(0));
    listings.create(2, listing);

    Ran ran = inAttic("verify", ORDERS, "--to", "toy");
    assertThat(ran.status()).isOne();
    assertThat(ran.output()).contains(orders.liveFiles().get(0));
  }

  @Test
  void resetRemovesOnlyTheToyTarget() {
    succeed("sync", ORDERS);

    assertThat(succeed("reset", ORDERS, "--to", "toy", "--yes").output())
        .contains("(toy): removed");

    assertThat(succeed("status", ORDERS).output()).contains("(toy): absent", "(iceberg): current");
  }

  @Test
  void resetUnpublishesFromEveryCatalogButLeavesAnothersEntry() {
    succeed("sync", ORDERS, "--ledger-database", "first");
    index.register("second.orders_iceberg", orders.location(), false);

    Ran ran = unpublish("--ledger-database", "first", "--index-database", "second");

    assertThat(ran.status()).isZero();
    assertThat(ran.output().lines())
        .containsExactly(
            ORDERS + " (iceberg): removed the ledger entry first.orders_iceberg",
            ORDERS + " (iceberg): removed");
    assertThat(ledger.row("first.orders_iceberg")).isEmpty();
    assertThat(index.row("second.orders_iceberg")).isPresent();
  }

  @Test
  void resetKeepsTheMetadataWhileACatalogCannotBeCleared() throws IOException {
    String config = configFile(CONFIG);
    run("sync", "--config", config);
    ledger.setDown(true);

    Ran ran = run("reset", "--config", config, "--to", "iceberg", "--unpublish", "--yes");

    assertThat(ran.status()).isOne();
    assertThat(ran.output()).contains("The ledger is down.", "removed the index entry");
    assertThat(succeed("status", ORDERS).output()).contains("(iceberg): current");
  }

  @Test
  void resetUnpublishesATableThatIsGoneButKnowsAMistypedOne() {
    succeed("sync", ORDERS, "--ledger-database", "first");
    attic.deleteTree(orders.location());

    assertThat(unpublish("--ledger-database", "first").status()).isZero();

    assertThat(ledger.row("first.orders_iceberg")).isEmpty();
    assertThat(unpublish("--ledger-database", "first").status()).isOne();
  }

  @Test
  void resetTouchesNoCatalogUnlessItIsToldWhichAndConfirmed() {
    succeed("sync", ORDERS, "--ledger-database", "first");

    assertThat(unpublish().output()).contains("which catalogs");
    assertThat(inAttic("reset", ORDERS, "--to=iceberg", "-y", "--ledger-database=first").output())
        .contains("only with --unpublish");
    assertThat(
            inAttic("reset", ORDERS, "--to=iceberg", "--unpublish", "--ledger-database=first")
                .output())
        .contains("catalog entries? [y/N]", "Nothing was removed");

    assertThat(ledger.row("first.orders_iceberg")).isPresent();
    assertThat(succeed("status", ORDERS).output()).contains("(iceberg): current");
  }

  @Test
  void theDaemonUnpublishesADroppedTableThatAsksForItAndWaitsOutAnOutage() throws IOException {
    TestTable kept = TestTable.create(attic, Location.parse("shelf://top/kept/stops"));
    String yaml =
        """
        discover_every: 20ms
        defaults:
          poll: 20ms
          to: iceberg
          shelf: {room: attic}
          ledger: {database: first}
          index: {database: second}
        prefixes:
          - {path: 'shelf://top/raw', unpublish_dropped: true}
          - shelf://top/kept
        """;
    try (Daemon daemon = serve(yaml)) {
      var client = new Client(daemon.url());
      client.await("raw.orders", "/state", "current");
      client.await("kept.stops", "/state", "current");
      ledger.setDown(true);
      attic.deleteTree(kept.location().resolve("_delta_log"));
      attic.deleteTree(orders.location().resolve("_delta_log"));

      eventually(() -> assertThat(index.row("second.orders_iceberg")).isEmpty());
      assertThat(ledger.row("first.orders_iceberg")).isPresent();
      ledger.setDown(false);

      eventually(() -> assertThat(ledger.row("first.orders_iceberg")).isEmpty());
      assertThat(index.row("second.stops_iceberg")).isPresent();
      assertThat(attic.list(orders.location().resolve("_iceberg"), "")).isNotEmpty();
    }
  }

  @Test
  void inACommandAFailingCatalogDoesNotSkipTheNext() {
    ledger.setDown(true);

    Ran ran = inAttic("sync", ORDERS, "--ledger-database", "first", "--index-database", "second");

    assertThat(ran.status()).isOne();
    assertThat(ran.output()).contains("The ledger is down.");
    assertThat(ledger.row("first.orders_iceberg")).isEmpty();
    assertThat(index.versionOf("second.orders_iceberg")).contains(1L);
    assertToyHoldsTheHead();
  }

  @Test
  void theDaemonFindsATableInAToyCatalogAndFollowsIt() throws IOException {
    try (Daemon daemon = serve(CONFIG)) {
      var client = new Client(daemon.url());
      client.awaitVersion("sales.orders", 1);
      orders.append(2);

      client.awaitVersion("sales.orders", 2);

      assertToyHoldsTheHead();
      assertThat(client.table("sales.orders").get("targets").findValuesAsText("target"))
          .containsExactlyInAnyOrder("toy", "iceberg");
      assertThat(client.metrics()).contains("target=\"toy\"");
      eventually(() -> assertThat(ledger.versionOf("first.orders_iceberg")).contains(2L));
    }
  }

  @Test
  void inTheDaemonAFailingCatalogDoesNotHoldBackTheNextAndCatchesUp() throws IOException {
    ledger.setDown(true);
    try (Daemon daemon = serve(CONFIG)) {
      var client = new Client(daemon.url());
      client.await("sales.orders", "/state", "unpublished");
      orders.append(1);

      eventually(() -> assertThat(index.versionOf("second.orders_iceberg")).contains(2L));
      assertThat(ledger.row("first.orders_iceberg")).isEmpty();

      ledger.setDown(false);
      client.await("sales.orders", "/state", "current");
      assertThat(ledger.versionOf("first.orders_iceberg")).contains(2L);
    }
  }

  private void assertToyHoldsTheHead() {
    ToyListing listing = listings.read(listings.newest());
    assertThat(listing.version()).isEqualTo(orders.version());
    assertThat(listing.files().keySet())
        .containsExactlyInAnyOrderElementsOf(
            orders.liveFiles().stream().map(path -> ORDERS + "/" + path).toList());
  }

  private Daemon serve(String yaml) throws IOException {
    String registry = folder.resolve("registry.json").toString();
    Flags flags = Flags.of(Map.of("--port", List.of("0"), "--registry", List.of(registry)));
    Config config =
        ConfigReader.load(Optional.of(Path.of(configFile(yaml))), flags, Map.of(), plugins);
    return Daemon.start(config, Optional.empty(), UnaryOperator.identity(), Clock.systemUTC());
  }

  private String configFile(String yaml) throws IOException {
    return Files.writeString(folder.resolve("trifold.yaml"), yaml).toString();
  }

  private Ran unpublish(String... catalogs) {
    return inAttic(
        Stream.concat(
                Stream.of("reset", ORDERS, "--to", "iceberg", "--unpublish", "--yes"),
                Stream.of(catalogs))
            .toArray(String[]::new));
  }

  private Ran succeed(String... arguments) {
    Ran ran = inAttic(arguments);
    assertThat(ran.status()).as(ran.output()).isZero();
    return ran;
  }

  private Ran inAttic(String... arguments) {
    return run(
        Stream.concat(Stream.of(arguments), Stream.of("--shelf-room", "attic"))
            .toArray(String[]::new));
  }

  private Ran run(String... arguments) {
    var bytes = new ByteArrayOutputStream();
    var out = new PrintStream(bytes, true, UTF_8);
    int status = Main.run(arguments, InputStream.nullInputStream(), out, out, plugins);
    return new Ran(status, bytes.toString(UTF_8));
  }
}
