package dev.trifold.hudi;

import static dev.trifold.spi.FakeSource.CITY;
import static dev.trifold.spi.FakeSource.ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.DryRunStorage;
import dev.trifold.sync.Copied;
import dev.trifold.sync.Preparation;
import dev.trifold.sync.Progress;
import dev.trifold.sync.Shard;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which copies are made, and what they hold. */
class MirrorCopiesTest extends MirrorFixture {
  private static final Field NOTE = Field.of("note", Type.Simple.STRING);

  @Test
  void aSyncFindsTheCopiesOfEveryShardThoughDeltaMovesOn() {
    source.add(
        IntStream.range(0, 12)
            .mapToObj(i -> source.file("oslo", "f" + i))
            .toArray(DataFile[]::new));
    long made = process(memory).prepare(new Shard(0, 2), Progress.NONE).copied().files();
    source.add(lima);
    made += process(memory).prepare(new Shard(1, 2), Progress.NONE).copied().files();

    assertThat(made).isEqualTo(12);
    assertThat(target(memory).open().current()).isEmpty();
    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(storedCopies()).hasSize(13);
  }

  @Test
  void ofShardsThatBeginOnDifferentVersionsOneGivesWay() {
    source.add(oslo, lima);
    Runnable laterShard =
        () -> {
          source.add(pune);
          process(memory).prepare(Shard.ALL, Progress.NONE);
        };

    Preparation first =
        process(before(1, "trifold-step", laterShard)).prepare(Shard.ALL, Progress.NONE);

    assertThat(first.version()).isEqualTo(1);
    assertThat(first.copied().files()).isZero();
    assertThat(sync().copied().files()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesNoCopyAgainAfterACrash(boolean first) {
    source.add();
    if (!first) {
      sync();
    }
    source.add(oslo, lima, pune);
    crashBefore(3, ".parquet");
    source.add();

    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(storedCopies()).hasSize(3);
  }

  @Test
  void aSnapshotOverACleanedLogKeepsTheCopiesThatFit() {
    source.add(oslo, lima);
    sync();
    source.add(pune).add(FakeSource.withDeleted(lima, 1L)).add().cleanLogBefore(3);

    assertThat(sync().copied().files()).isEqualTo(2);
    assertThat(target(memory).admin().history())
        .extracting(TargetAdmin.Kept::version)
        .containsExactly(3L);
  }

  @Test
  void addingOrDroppingAColumnCopiesNothing() {
    source.add(oslo);
    sync();
    source.define(List.of(ID, CITY, NOTE), List.of(CITY)).add();
    source.define(List.of(CITY, NOTE), List.of(CITY)).add();

    assertThat(sync().copied().files()).isZero();
  }

  @Test
  void aNewColumnNeverShowsTheValuesOfADroppedOneWithItsName() {
    source.define(List.of(ID, CITY, mapped("note", "col-1")), List.of(CITY)).add(oslo);
    sync();
    source.define(List.of(ID, CITY), List.of(CITY)).add(lima);
    sync();
    source.define(List.of(ID, CITY, mapped("note", "col-2")), List.of(CITY)).add();

    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(copiesAsOf(instantOf(2))).hasSize(2).noneMatch(copy -> copy.contains("col-1"));
    assertThat(copiesAsOf(instantOf(0))).singleElement().asString().contains("col-1");
  }

  @Test
  void rowsKeepTheirCommitTimeUntilDeletedOnesComeBack() {
    source.define(List.of(mapped("id", "col-1"), CITY), List.of(CITY)).add(oslo);
    sync();
    source.add(FakeSource.withDeleted(oslo, 1L));
    source.define(List.of(mapped("renamed", "col-1"), CITY), List.of(CITY)).add();
    source.commit("RESTORE", List.of(oslo), List.of());
    sync();

    assertThat(copiesAsOf(instantOf(1))).singleElement().asString().contains("[1]", instantOf(0));
    assertThat(copiesAsOf(instantOf(2)))
        .singleElement()
        .asString()
        .contains("renamed", instantOf(0));
    assertThat(copiesAsOf(instantOf(3))).singleElement().asString().contains(instantOf(3));
  }

  @Test
  void aCompactionsOutputTakesItsInputsNewestTime() {
    source.add(oslo);
    sync();
    source.add(lima).add().commit("OPTIMIZE", List.of(pune), List.of(lima, oslo));
    sync();

    assertThat(copiesAsOf(instantOf(3))).singleElement().asString().contains(instantOf(1));
  }

  @Test
  void aFullSyncWritesOnlyTheCopiesThatAreLostOrDamaged() {
    source.add(oslo, lima, pune);
    sync();
    memory.write(storedCopies().get(0), new byte[] {1});
    memory.delete(List.of(storedCopies().get(1)));

    assertThat(syncFully().copied().files()).isEqualTo(2);
    assertThat(syncFully().copied().files()).isZero();
  }

  @Test
  void aDryRunCountsTheCopiesAndWritesNothing() {
    keep(1, Duration.ZERO);
    source.add(oslo);
    sync();
    source.add(lima, pune).remove(oslo);
    settings = settings.forDryRun();
    var calls = new CallLog(memory);

    SyncResult result = attempt(new DryRunStorage(calls.storage(), clock), false);

    assertThat(result.copied()).isEqualTo(new Copied(2, lima.bytes() + pune.bytes()));
    assertThat(result.warnings()).isEmpty();
    assertThat(calls.takeChanges()).isEmpty();
  }

  @Test
  void aCommitReadsAndWritesOnlyItsOwnPartOfTheIndex() {
    source.add(
        IntStream.range(0, 3400)
            .mapToObj(i -> source.file("oslo", "f" + i))
            .toArray(DataFile[]::new));
    var calls = new CallLog(memory);
    TargetSync warm = process(calls.storage());
    warm.run(SyncOptions.DEFAULT);
    warm.run(SyncOptions.DEFAULT);
    calls.take();
    assertThat(memory.list(root.resolve("trifold-index"), "")).hasSize(5);

    warm.run(SyncOptions.DEFAULT);
    assertThat(calls.take())
        .containsExactly("STAT .hoodie_partition_metadata", "LIST .hoodie", "LIST .hoodie");

    source.add(lima);
    warm.run(SyncOptions.DEFAULT);
    assertThat(calls.take())
        .map(
            call ->
                call.replaceAll("[0-9a-f]{32}.*", "copy")
                    .replaceAll("\\d{17}\\.\\d.*", "part")
                    .replaceAll("-?\\d{12,}(-\\w+)?", ""))
        .containsExactly(
            "STAT .hoodie_partition_metadata",
            "LIST .hoodie",
            "READ part",
            "CREATE trifold-instant",
            "WRITE trifold-intent",
            "LIST .hoodie",
            "STAT copy",
            "WRITE copy",
            "STAT .hoodie_partition_metadata",
            "WRITE .hoodie_partition_metadata",
            "WRITE part",
            "CREATE trifold-step",
            "LIST .hoodie",
            "CREATE .commit",
            "DELETE part",
            "LIST .hoodie");
  }

  @Test
  void escapesNamesWithNoCollisionAndWarnsOfEveryChangedForm() {
    var byNumber =
        new Type.MapOf(
            Field.of("key", Type.Simple.INT), Field.of("value", Type.Simple.TIMESTAMP_NTZ));
    var inner =
        new Type.Struct(
            List.of(Field.of("_hoodie_x", byNumber), Field.of("1é😀", Type.Simple.INT)));
    source
        .define(
            List.of(
                Field.of("a b", Type.Simple.INT),
                Field.of("A_x20b", Type.Simple.INT),
                Field.of("_Hoodie_commit_time", inner),
                CITY),
            List.of(CITY))
        .add(oslo);

    assertThat(sync().warnings())
        .satisfiesExactly(
            names -> assertThat(names).contains("'a b' as a_x20b_"),
            maps -> assertThat(maps).contains("_hoodie_x", "arrays"),
            times -> assertThat(times).contains("_hoodie_x.value", "bigint"));
    assertThat(target(memory).admin().readBack().columns())
        .containsKeys("a_x20b_", "A_x20b", "_x5fHoodie_commit_time._x31é_x1f600")
        .containsEntry("_x5fHoodie_commit_time._hoodie_x.element.key", "int");
  }

  private static Field mapped(String name, String physicalName) {
    return new Field(
        OptionalInt.empty(),
        name,
        physicalName,
        Type.Simple.LONG,
        true,
        Optional.empty(),
        List.of(),
        false,
        false);
  }
}
