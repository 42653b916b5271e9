package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.DataFile;
import dev.trifold.spi.FakeSource;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.testing.Given;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lost files, gaps and another table in the folder do to the history and the tags. */
class RepairTest extends IcebergFixture {
  private final DataFile pune = source.file("pune", "c");

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void tagsAreWrittenAgainAfterEveryOldFileWasDeleted(int formatVersion) {
    settings = Given.settings(OptionalInt.of(formatVersion), OptionalInt.empty());
    source.add(FakeSource.withDeleted(oslo, 1L));
    sync();
    tag("first");
    source.add(lima).remove(FakeSource.withDeleted(oslo, 1L));
    sync();
    tag("last");
    List<String> first = plan(iceberg().newScan().useRef("first"));
    UUID uuid = iceberg().uuid();

    memory.delete(avroFiles());
    memory.deleteTree(table.resolve("_iceberg/deletes"));
    source.add(pune);

    assertThat(sync().warnings()).anyMatch(warning -> warning.contains("is missing"));
    assertThat(plan(iceberg().newScan())).hasSize(2);
    assertThat(plan(iceberg().newScan().useRef("first"))).isEqualTo(first);
    assertThat(plan(iceberg().newScan().useRef("last"))).hasSize(1);
    assertThat(iceberg().uuid()).isEqualTo(uuid);
    assertThat(sync().commits()).isZero();
  }

  @Test
  void aTagAloneIsWrittenAgainWithoutTouchingTheMainLine() {
    Snapshot current = tagAndLoseTheFirstVersion();

    sync();

    assertThat(plan(iceberg().newScan().useRef("first"))).hasSize(1);
    assertThat(iceberg().currentSnapshot().snapshotId()).isEqualTo(current.snapshotId());
  }

  @Test
  void aTagThatTheLogNoLongerReachesStaysAndIsReported() {
    tagAndLoseTheFirstVersion();
    source.cleanLogBefore(1);

    assertThat(sync().warnings())
        .anyMatch(warning -> warning.contains("tags on version 0 have lost files"));
    assertThat(iceberg().refs()).containsKey("first");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timeTravelIntoAGapFindsNoSnapshot(boolean logIsCleaned) {
    source.add(oslo);
    sync();
    source.add(lima).add(pune).remove(oslo).damage(1);
    source.cleanLogBefore(logIsCleaned ? 3 : 0);
    sync();
    source.add();
    sync();

    for (long version = 0; version <= 4; version++) {
      long time = source.positionAt(version).time().toEpochMilli();
      Snapshot found = iceberg().snapshot(SnapshotUtil.snapshotIdAsOfTime(iceberg(), time));
      assertThat(found == null ? "none" : found.summary().get("trifold.delta-version"))
          .isEqualTo(version == 1 || version == 2 ? "none" : "" + version);
    }
    long beforeTheGap = source.positionAt(1).time().toEpochMilli() - 1;
    assertThat(iceberg().snapshot(SnapshotUtil.snapshotIdAsOfTime(iceberg(), beforeTheGap)) == null)
        .isEqualTo(logIsCleaned);
  }

  @Test
  void anotherTableThatArrivesInTheFolderStopsTheSyncAndOutlivesAReset() {
    source.add(oslo);
    sync();
    List<Location> theirs =
        Stream.of("00001-5d1c.gz.metadata.json", "snap-1-5d1c.avro")
            .map(metadata::resolve)
            .toList();
    theirs.forEach(file -> memory.write(file, new byte[] {31, -117}));

    assertThat(trySync(false).error().orElseThrow())
        .hasMessageContaining("did not write")
        .hasMessageContaining("--output");
    target().admin().reset();

    assertThat(memory.list(metadata, "")).extracting(StoredFile::location).isEqualTo(theirs);
  }

  private Snapshot tagAndLoseTheFirstVersion() {
    source.add(oslo);
    sync();
    tag("first");
    List<Location> ofFirst = avroFiles();
    source.commit("WRITE", List.of(lima), List.of(oslo));
    sync();
    memory.delete(ofFirst);
    return iceberg().currentSnapshot();
  }

  private List<Location> avroFiles() {
    return memory.list(metadata, "").stream()
        .map(StoredFile::location)
        .filter(file -> file.name().endsWith(".avro"))
        .toList();
  }

  private void tag(String name) {
    target().admin().tags().orElseThrow().tag(name, OptionalLong.empty(), Optional.empty());
  }
}
