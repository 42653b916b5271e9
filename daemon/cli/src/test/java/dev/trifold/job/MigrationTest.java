package dev.trifold.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetStatus;
import dev.trifold.sync.TargetSync;
import dev.trifold.verify.Verification;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that format 1 got wrong are right after one plain sync, though Delta has not moved. */
class MigrationTest {
  private Storage storage;
  private SyncContext context;

  @BeforeEach
  void openTheSample() throws IOException {
    storage = StoredLake.read(Path.of("src/test/stored/format-1-damaged.zip"));
    context = new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC());
  }

  /** Readers miss the entry in the first table. In the second, a compaction has dropped it too. */
  @ParameterizedTest
  @ValueSource(strings = {"unread", "dropped"})
  void aLostHudiEntryComesBack(String name) {
    Location table = StoredLake.ROOT.resolve(name);
    // The sample leaves out the data files, which are all alike.
    byte[] data = storage.read(storage.list(table.resolve("city=oslo"), "").get(0).location());
    SourceLog log = new DeltaProvider().open(table, context).open(Optional.empty());
    log.snapshot(log.head(), Detail.FILES)
        .changes()
        .drain(
            batch ->
                batch.forEach(
                    change -> storage.write(((FileChange.Added) change).file().location(), data)));
    assertThat(
            Jobs.of(table, TargetSettings.REMEMBERED, context)
                .verify(Format.HUDI.provider(), false)
                .differences())
        .anyMatch(
            line -> line.contains("lost.parquet is in the source's version, but is not listed"));

    assertIsMendedOnce(table, Format.HUDI);
  }

  @Test
  void icebergLosesItsUnsafeBoundsRequiredFieldsAndFutureDates() throws IOException {
    Location table = StoredLake.ROOT.resolve("claims");
    assertThat(
            Jobs.of(table, TargetSettings.REMEMBERED, context)
                .verify(Format.ICEBERG.provider(), false)
                .differences())
        .anyMatch(line -> line.contains("id is required"))
        .anyMatch(line -> line.contains("amount has a value above its maximum"));

    SyncResult result = assertIsMendedOnce(table, Format.ICEBERG);

    byte[] json = storage.read(result.synced().orElseThrow().metadata());
    org.apache.iceberg.TableMetadata metadata =
        org.apache.iceberg.TableMetadataParser.fromJson(new String(json, UTF_8));
    assertThat(metadata.refs()).containsKey("first");
    assertThat(metadata.schemas()).allMatch(schema -> schema.findField("id").isOptional());
    assertThat(metadata.snapshots())
        .extracting(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
        .isSorted()
        .allMatch(Instant.now()::isAfter);
    assertThat(metadata.currentSnapshot().operation()).isEqualTo("replace");
  }

  private SyncResult assertIsMendedOnce(Location table, Format format) {
    TargetSync sync = Jobs.of(table, TargetSettings.REMEMBERED, context).open(format.provider());
    assertThat(sync.status().state()).isEqualTo(TargetStatus.State.BEHIND);
    List<TargetAdmin.Kept> history = sync.target().admin().history();

    SyncResult result = sync.run(SyncOptions.DEFAULT);

    assertThat(result.error()).isEmpty();
    assertThat(
            Jobs.of(table, TargetSettings.REMEMBERED, context)
                .verify(format.provider(), true)
                .verdict())
        .isEqualTo(Verification.Verdict.OK);
    assertThat(sync.target().admin().history()).containsAll(history).hasSize(history.size() + 1);
    assertThat(sync.run(SyncOptions.DEFAULT).status()).isEqualTo(SyncResult.Status.CURRENT);
    return result;
  }
}
