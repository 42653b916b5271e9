package dev.trifold.toys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.cli.Main;
import dev.trifold.config.Config;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Plugins;
import dev.trifold.server.Client;
import dev.trifold.server.Daemon;
import dev.trifold.server.events.Inbox;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A source that the product has never heard of, whose versions have gaps, beside a Delta table. */
class ToySourceTest {
  private static final String ALL = "--to=iceberg,hudi,hudi-mirror";

  private final Plugins plugins =
      new Plugins(
          List.of(new DeltaProvider(), new ToySource.Provider()),
          List.of(),
          List.of(),
          Jobs.PLUGINS.targets());
  private final Storage disk = new LocalStorage();

  @TempDir Path folder;
  private Path lake;
  private String visits;
  private ToyDiary diary;

  @BeforeEach
  void writeALake() throws IOException {
    lake = folder.toRealPath().resolve("lake");
    visits = lake.resolve("visits").toString();
    diary = new ToyDiary(disk, Location.parse(visits));
    diary.append(2);
    TestTable.create(disk, Location.of(lake.resolve("orders"))).append(1);
  }

  @Test
  void everyCommandWorksOnIt() {
    assertThat(run("check", visits)).contains("iceberg takes 1 of 1 table");
    assertThat(run("status", visits + "/_diary/")).contains("absent; Diary is at version 20");
    assertThat(run("sync", lake.toString(), ALL, "--from=delta,diary"))
        .contains(
            "visits (hudi-mirror): synced to version 20", "orders (iceberg): synced to version 1");

    diary.remove(diary.append(3).get(0));
    assertThat(run("status", visits)).contains("behind at version 20 of 40");
    run("sync", visits);

    assertThat(
            run("verify", visits, "--footers")
                .lines()
                .filter(line -> line.contains("ok, equal to Diary version 40 in 4 files")))
        .hasSize(3);
    assertThat(run("tag", visits, "spring", "--version", "30")).contains("version 30");
    assertThat(run("purge", visits)).contains("holds only version 40");
    assertThat(run("uninstall", visits, "--yes")).contains("(iceberg): removed");
  }

  @Test
  void aJumpInTheNumbersIsNoGapInTheHistory() throws IOException {
    diary.append(1);
    run("sync", visits, ALL, "--from-version", "10");
    diary.append(1);
    run("sync", visits);

    assertThat(run("history", visits))
        .contains("     10  ", "     40  ")
        .doesNotContain("A dash is a gap");
    assertThat(run("history", visits, "--limit", "2", "--json")).hasLineCount(2);
    JsonNode metadata = newestMetadata();
    assertThat(metadata.get("snapshot-log").findValues("snapshot-id"))
        .hasSize(4)
        .isEqualTo(metadata.get("snapshots").findValues("snapshot-id"));
  }

  @Test
  void aSkippedVersionIsAGap() throws IOException {
    run("sync", visits, "--to", "iceberg");
    Location lost = diary.append(1).get(0);
    diary.remove(lost);
    disk.delete(List.of(lost));
    run("sync", visits);

    JsonNode metadata = newestMetadata();
    assertThat(metadata.get("snapshots")).hasSize(2);
    assertThat(metadata.get("snapshot-log")).hasSize(3);
  }

  @Test
  void theDaemonFindsItFollowsItAndServesIt() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("trifold.yaml"),
            "defaults: {poll: 20ms, from: [delta, diary]}\nprefixes: [lake]\nhttp: {port: 0}\nregistry: registry.json");
    Config config = ConfigReader.load(Optional.of(file), Flags.NONE, Map.of(), plugins);

    try (Daemon daemon =
        Daemon.start(config, Optional.empty(), UnaryOperator.identity(), Clock.systemUTC())) {
      var client = new Client(daemon.url());
      client.awaitVersion("lake.visits", 20);
      client.awaitVersion("lake.orders", 1);
      diary.append(1);
      client.awaitVersion("lake.visits", 30);
      assertThat(client.get("/iceberg/v1/namespaces/lake/tables/visits").toString())
          .contains("\"total-records\":\"3\"");

      client.send("POST", "/api/v1/tables/lake.visits/pause", "");
      diary.append(1);
      client.await("lake.visits", "/targets/0/lag_versions", "1");
    }
  }

  @Test
  void aStoresEventNamesItsCommit() {
    List<String> heard = new ArrayList<>();
    var inbox =
        new Inbox(
            (table, version) -> heard.add(table + " " + version.orElseThrow()),
            (table, format) -> true,
            plugins.sources(),
            Clock.systemUTC());

    inbox.receive(
        """
        {"eventName": "ObjectCreated:Put", "s3": {"bucket": {"name": "lake"}, "object": {"key": "visits/_diary/30.page"}}}
        """
            .getBytes(UTF_8),
        header -> "",
        () -> "of the test");

    assertThat(heard).containsExactly("s3://lake/visits 30");
  }

  private JsonNode newestMetadata() throws IOException {
    var json = new ObjectMapper();
    return json.readTree(
        Path.of(
                json.readTree(run("status", visits, "--to=iceberg", "--json"))
                    .get("metadata")
                    .asText())
            .toFile());
  }

  private String run(String... args) {
    var printed = new ByteArrayOutputStream();
    var out = new PrintStream(printed, true, UTF_8);
    assertThat(Main.run(args, InputStream.nullInputStream(), out, out, plugins))
        .as(printed.toString(UTF_8))
        .isZero();
    return printed.toString(UTF_8);
  }
}
