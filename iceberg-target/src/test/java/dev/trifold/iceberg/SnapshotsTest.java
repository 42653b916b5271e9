package dev.trifold.iceberg;

import static dev.trifold.spi.FakeSource.withDeleted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.testing.Given;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest extends IcebergFixture {
  @Test
  void eachSnapshotHasItsTrueOperationTimeAndTotals() {
    DataFile compacted = source.file("oslo", "c");
    source.add(oslo);
    sync();
    source
        .add(lima)
        .commit("DELETE", List.of(withDeleted(lima, 3L, 4L)), List.of())
        .commit("OPTIMIZE", List.of(compacted), List.of(oslo))
        .commit("UPDATE", List.of(oslo), List.of(compacted))
        .remove(oslo);
    sync();

    List<Snapshot> snapshots = new ArrayList<>();
    iceberg().snapshots().forEach(snapshots::add);
    assertThat(snapshots)
        .extracting(Snapshot::operation)
        .containsExactly("append", "append", "delete", "replace", "overwrite", "delete");
    assertThat(snapshots.get(5).timestampMillis())
        .isEqualTo(FakeSource.START.plusSeconds(6).toEpochMilli());
    assertThat(snapshots.get(5).summary())
        .containsAllEntriesOf(
            Map.of(
                "trifold.delta-version",
                "5",
                "total-records",
                "100",
                "total-data-files",
                "1",
                "total-delete-files",
                "1",
                "total-position-deletes",
                "2",
                "deleted-records",
                "100"));
  }

  @Test
  void aJumpOverAppendsIsAnAppend() {
    source.add(oslo);
    sync();
    source.add(lima).add(source.file("pune", "c")).cleanLogBefore(2);
    assertThat(sync().filesAdded()).isEqualTo(2);
    assertThat(iceberg().currentSnapshot().operation()).isEqualTo("append");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void everyKeptSnapshotOfARandomHistoryHoldsItsVersion(int formatVersion) {
    settings = Given.settings(OptionalInt.of(formatVersion), OptionalInt.of(15));
    var random = new Random(formatVersion);
    List<DataFile> pool =
        IntStream.range(0, 40).mapToObj(i -> source.file("c" + i % 5, "f" + i)).toList();
    for (int version = 0; version < 150; version++) {
      List<DataFile> shuffled = new ArrayList<>(pool);
      Collections.shuffle(shuffled, random);
      source.commit(
          "MERGE",
          shuffled.subList(0, random.nextInt(4)).stream()
              .map(
                  file ->
                      random.nextBoolean()
                          ? file
                          : withDeleted(
                              file,
                              LongStream.rangeClosed(0, random.nextInt(3))
                                  .boxed()
                                  .toArray(Long[]::new)))
              .toList(),
          shuffled.subList(4, 4 + random.nextInt(3)));
      if (random.nextInt(10) == 0) {
        source.cleanLogBefore(version + 1);
      }
      if (random.nextInt(3) > 0) {
        assertThat(trySync(random.nextInt(20) == 0).error()).isEmpty();
      }
      if (version % 15 == 14) {
        assertEverySnapshotIsRight();
      }
    }
  }

  @Test
  void upgradesToV3InPlaceAndGivesEveryRowAnId() {
    source.add(withDeleted(oslo, 1L, 5_000_000_000L), lima);
    sync();
    settings = Given.settings(OptionalInt.of(3), OptionalInt.empty());
    assertThat(sync().warnings()).anyMatch(warning -> warning.contains("Athena"));
    settings = TargetSettings.REMEMBERED;
    source.remove(lima).add(source.file("pune", "c"));
    sync();

    assertEverySnapshotIsRight();
    assertThat(iceberg().snapshots()).hasSize(4);
    assertThat(iceberg().newScan().planFiles())
        .extracting(task -> task.file().firstRowId())
        .doesNotContainNull()
        .doesNotHaveDuplicates();
    List<Long> deleted = new ArrayList<>();
    target()
        .admin()
        .readBack()
        .files()
        .drain(file -> file.deleted().get().forEachRemaining((long row) -> deleted.add(row)));
    assertThat(deleted).containsExactly(1L, 5_000_000_000L);

    settings = Given.settings(OptionalInt.of(2), OptionalInt.empty());
    assertThat(trySync(false).error().orElseThrow().code()).isEqualTo("iceberg_downgrade");
    assertThat(trySync(true).error()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {50_001, 600_001})
  void aDeleteFileOfManyPagesReadsBackWholeWhetherBufferedOrStreamed(int count) {
    Long[] rows = LongStream.range(0, count).map(i -> 3 * i).boxed().toArray(Long[]::new);
    source.add(withDeleted(oslo, rows));
    sync();
    List<Long> deleted = new ArrayList<>();
    target()
        .admin()
        .readBack()
        .files()
        .next()
        .orElseThrow()
        .deleted()
        .get()
        .forEachRemaining((long row) -> deleted.add(row));
    assertThat(deleted).isEqualTo(List.of(rows));
    var listed = iceberg().newScan().planFiles().iterator().next().deletes().get(0);
    assertThat(memory.read(Location.parse(listed.location())))
        .hasSize((int) listed.fileSizeInBytes());
  }

  @Test
  void restoringDeletedRowsDropsBoundsThatLeftThemOut() {
    DataFile narrow = withStats(withDeleted(oslo, 0L), 5);
    source.add(narrow);
    sync();
    assertThat(plan(iceberg().newScan().filter(Expressions.equal("id", 1L)))).isEmpty();
    source.commit("RESTORE", List.of(withStats(oslo, 1)), List.of());
    sync();
    assertThat(plan(iceberg().newScan().filter(Expressions.equal("id", 1L)))).containsExactly("a");
  }

  @Test
  void partitionsOfEveryTypeReadBackAndPrune() {
    Map<Type, List<Object>> values = new LinkedHashMap<>();
    values.put(Type.Simple.BOOLEAN, List.of(false, true));
    values.put(Type.Simple.SHORT, List.of(-5, 7));
    values.put(Type.Simple.LONG, List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    values.put(Type.Simple.FLOAT, List.of(-1.5f, 2.5f));
    values.put(Type.Simple.DOUBLE, List.of(-1.5, 2.5));
    values.put(Type.Simple.DATE, List.of(-700_000, 20_000));
    values.put(Type.Simple.TIMESTAMP, List.of(-1L, 1L));
    values.put(Type.Simple.TIMESTAMP_NTZ, List.of(-1L, 1L));
    values.put(Type.Simple.STRING, List.of(Character.toString(0xFF5E), "😀"));
    values.put(
        Type.Simple.BINARY,
        List.of(ByteBuffer.wrap(new byte[] {1}), ByteBuffer.wrap(new byte[] {-1})));
    values.put(new Type.Decimal(38, 2), List.of(new BigDecimal("-0.01"), new BigDecimal("1.28")));
    values.forEach(
        (type, pair) -> {
          Field column = Field.of("1 odd-name", type);
          List<Object> partitions = Arrays.asList(pair.get(0), pair.get(1), null);
          memory.deleteTree(table);
          source.recreate();
          source
              .define(List.of(FakeSource.ID, column), List.of(column))
              .add(
                  IntStream.range(0, 3)
                      .mapToObj(
                          i ->
                              new DataFile(
                                  table.resolve("f" + i + ".parquet"),
                                  1,
                                  OptionalLong.of(1),
                                  partitions.subList(i, i + 1),
                                  List.of(),
                                  Optional.empty()))
                      .toArray(DataFile[]::new));
          sync();
          source.remove(source.file(null, "f2"));
          assertThat(plan(iceberg().newScan().filter(Expressions.isNull(column.name()))))
              .as(type.sql())
              .containsExactly("f2");
          sync();
          assertThat(
                  plan(iceberg().newScan().filter(Expressions.equal(column.name(), pair.get(1)))))
              .as(type.sql())
              .containsExactly("f1");
          assertThat(
                  plan(
                      iceberg().newScan().filter(Expressions.lessThan(column.name(), pair.get(1)))))
              .as(type.sql())
              .containsExactly("f0");
        });
  }

  private void assertEverySnapshotIsRight() {
    Table iceberg = iceberg();
    for (Snapshot snapshot : iceberg.snapshots()) {
      Collection<DataFile> live =
          source.liveAt(Long.parseLong(snapshot.summary().get("trifold.delta-version")));
      assertThat(plan(iceberg.newScan().useSnapshot(snapshot.snapshotId())))
          .containsExactlyInAnyOrderElementsOf(
              live.stream()
                  .map(
                      file ->
                          file.location().name().replace(".parquet", "")
                              + file.deletionVector()
                                  .map(vector -> "-" + vector.cardinality())
                                  .orElse(""))
                  .toList());
      assertThat(snapshot.summary()).containsEntry("total-data-files", "" + live.size());
      iceberg
          .newScan()
          .useSnapshot(snapshot.snapshotId())
          .planFiles()
          .forEach(
              task ->
                  task.deletes()
                      .forEach(
                          file ->
                              assertThat(memory.stat(Location.parse(file.location())))
                                  .isPresent()));
    }
  }

  private static DataFile withStats(DataFile file, long least) {
    return new DataFile(
        file.location(),
        file.bytes(),
        file.rows(),
        file.partition(),
        List.of(new ColumnStats(least, 9L, 0L), ColumnStats.UNKNOWN),
        file.deletionVector());
  }
}
