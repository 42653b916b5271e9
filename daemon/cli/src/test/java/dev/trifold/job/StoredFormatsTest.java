package dev.trifold.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.config.inventory.Registration;
import dev.trifold.config.inventory.Registry;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.verify.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release stored opens whole, and syncs on from there. Never change a stored sample. */
class StoredFormatsTest {
  private static final Path SAMPLES = Path.of("src/test/stored");

  private static final Path THIS_BUILDS = Path.of("target/stored-lake.zip");

  @BeforeAll
  static void storeWhatThisBuildWrites() throws IOException {
    StoredLake.write(THIS_BUILDS);
  }

  static Stream<Arguments> tables() {
    Stream<Arguments> withCopies =
        Stream.of(
                SAMPLES.resolve("format-3.zip"),
                SAMPLES.resolve("format-4.zip"),
                SAMPLES.resolve("format-5.zip"),
                SAMPLES.resolve("format-6.zip"),
                THIS_BUILDS)
            .flatMap(
                zip ->
                    Stream.of(
                        Arguments.of(zip, "rewritten", Format.ICEBERG),
                        Arguments.of(zip, "mirror", Format.HUDI_MIRROR)));
    Stream<Arguments> sharing =
        Stream.of(
                SAMPLES.resolve("format-1.zip"),
                SAMPLES.resolve("format-2.zip"),
                SAMPLES.resolve("format-3.zip"),
                SAMPLES.resolve("format-4.zip"),
                SAMPLES.resolve("format-5.zip"),
                SAMPLES.resolve("format-6.zip"),
                THIS_BUILDS)
            .flatMap(
                zip ->
                    Stream.of(
                        Arguments.of(zip, "iceberg2", Format.ICEBERG),
                        Arguments.of(zip, "iceberg3", Format.ICEBERG),
                        Arguments.of(zip, "hudi", Format.HUDI)));
    return Stream.concat(sharing, withCopies);
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aStoredTargetKeepsItsHistoryAndGoesOnCommitByCommit(Path zip, String name, Format format)
      throws IOException {
    var context = new SyncContext(StoredLake.read(zip), ParallelCalls.NONE, StoredLake.NOW);
    Location table = StoredLake.ROOT.resolve(name);
    assertVerifiesAt(
        StoredLake.SYNCED,
        Jobs.of(table, TargetSettings.REMEMBERED, context).verify(format.provider(), true));
    TargetAdmin.Kept newest = history(context, table, format).get(StoredLake.SYNCED - 1);

    SyncResult result =
        Jobs.of(table, TargetSettings.REMEMBERED, context)
            .open(format.provider())
            .run(SyncOptions.DEFAULT);

    assertThat(result.error()).isEmpty();
    // An older format is written again where it stands, and so is a log with new file times.
    assertThat(result.commits() - (StoredLake.HEAD - StoredLake.SYNCED)).isBetween(0L, 1L);
    assertVerifiesAt(
        StoredLake.HEAD,
        Jobs.of(table, TargetSettings.REMEMBERED, context).verify(format.provider(), true));
    int spare = format == Format.HUDI_MIRROR ? StoredLake.KEPT / 2 : 0;
    assertThat(history(context, table, format))
        .contains(newest)
        .hasSizeBetween(StoredLake.KEPT, StoredLake.KEPT + spare);
  }

  @ParameterizedTest
  @CsvSource({"src/test/stored/format-6.zip", "target/stored-lake.zip"})
  void theTargetsOfOtherSourcesGoOnCommitByCommit(Path zip) throws IOException {
    Storage storage = StoredLake.read(zip);
    for (String name : List.of("from-iceberg", "from-hudi")) {
      assertThat(StoredLake.syncByDefault(storage, name))
          .isNotEmpty()
          .allMatch(result -> result.commits() == 4 && result.warnings().isEmpty());
      TableJob job =
          Jobs.of(
              StoredLake.ROOT.resolve(name),
              TargetSettings.REMEMBERED,
              new SyncContext(storage, ParallelCalls.NONE, StoredLake.NOW));
      assertThat(job.verify(job.defaults(), true))
          .allMatch(result -> result.verdict() == Verification.Verdict.OK);
    }
  }

  @Test
  void aReleasedMirrorKeepsItsOneFolderUntilItIsAskedForPartitions() throws IOException {
    var context =
        new SyncContext(
            StoredLake.read(SAMPLES.resolve("format-3.zip")), ParallelCalls.NONE, StoredLake.NOW);
    TableJob job = Jobs.of(StoredLake.ROOT.resolve("mirror"), TargetSettings.REMEMBERED, context);
    TargetProvider mirror = Format.HUDI_MIRROR.provider();
    job.open(mirror).run(SyncOptions.DEFAULT);
    assertThat(job.target(mirror).admin().readBack().partitionBy()).isEmpty();

    var asked =
        new TargetSettings(
            Map.of("mirror_partitions", "on"),
            OptionalInt.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Duration.ZERO,
            false);
    assertThat(job.with(asked).open(mirror).run(SyncOptions.DEFAULT).error()).isEmpty();

    assertThat(job.target(mirror).admin().readBack().partitionBy()).containsExactly("city");
    assertVerifiesAt(StoredLake.HEAD, job.verify(mirror, true));
  }

  @Test
  void aStoredRegistryKeepsItsEntries(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("registry.json"),
            """
            {"version": 1, "tables": [
              {"path": "s3://lake/a", "membership": "registered", "paused": true, "settings": {"poll": "1m"}},
              {"path": "s3://lake/b", "membership": "removed", "paused": false, "settings": {}}]}
            """,
            UTF_8);

    var registry = new Registry(new LocalStorage(), Location.of(file));

    Registration first = registry.get(StoredLake.ROOT.resolve("a"));
    assertThat(first.membership()).isEqualTo(Registration.Membership.REGISTERED);
    assertThat(first.paused()).isTrue();
    assertThat(first.settings().path("poll").asText()).isEqualTo("1m");
    assertThat(registry.get(StoredLake.ROOT.resolve("b")))
        .isEqualTo(Registration.of(Registration.Membership.REMOVED));
  }

  private static List<TargetAdmin.Kept> history(
      SyncContext context, Location table, Format format) {
    return TargetRef.in(table, format.provider(), TargetSettings.REMEMBERED, context)
        .admin()
        .history();
  }

  private static void assertVerifiesAt(long version, Verification verification) {
    assertThat(verification.verdict()).as("%s", verification).isEqualTo(Verification.Verdict.OK);
    assertThat(verification.version()).hasValue(version);
  }
}
