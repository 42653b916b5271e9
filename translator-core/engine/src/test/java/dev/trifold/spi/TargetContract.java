package dev.trifold.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Update;
import dev.trifold.storage.DeniedWrite;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.CommitCopier;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.SyncResult.Status;
import dev.trifold.testing.Given;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Target} promises, seen through the engine and the format's own library. */
public abstract class TargetContract extends RepairContract {
  @Test
  void takesASnapshotFirstAndThenOneCommitForEach() {
    source.add(oslo).add(lima);
    assertThat(syncAndCompare().commits()).isEqualTo(1);

    source.add(pune).remove(oslo).add();
    SyncResult result = syncAndCompare();
    assertThat(List.of(result.commits(), result.filesAdded(), result.filesRemoved()))
        .containsExactly(3L, 1L, 1L);
    assertThat(admin().history())
        .extracting(TargetAdmin.Kept::version)
        .containsSubsequence(1L, 2L, 3L, 4L);
  }

  @Test
  void writesNothingWhenThereIsNothingToDo() {
    source.add(oslo);
    sync();
    calls.take();
    assertThat(sync().status()).isEqualTo(Status.CURRENT);
    assertThat(calls.takeChanges()).isEmpty();
  }

  @Test
  void holdsATableWithNoFiles() {
    source.add();
    syncAndCompare();
    source.add(oslo).remove(oslo);
    syncAndCompare();
  }

  @Test
  void neverDoublesAFileThatIsAddedAgain() {
    source.add(oslo, lima);
    sync();
    source.add(oslo);
    syncAndCompare();
    source.remove(oslo);
    syncAndCompare();
  }

  @Test
  void bringsBackAFileThatWasRemoved() {
    source.add(oslo, lima);
    sync();
    source.remove(oslo, pune);
    syncAndCompare();
    source.commit("RESTORE", List.of(oslo), List.of(lima));
    syncAndCompare();
  }

  @Test
  void jumpsToTheHeadWhenTheLogNoLongerReachesBack() {
    source.add(oslo, lima);
    sync();
    source.remove(oslo).add(pune).add().cleanLogBefore(3);
    assertThat(syncAndCompare().commits()).isEqualTo(1);
  }

  @Test
  void skipsAVersionWhoseFilesWereVacuumed() {
    source.add(oslo);
    sync();
    source.add(lima).commit("OPTIMIZE", List.of(pune), List.of(lima));
    source.setFooter(
        lima,
        file -> {
          throw TrifoldException.notFound(file.location());
        });
    assertThat(syncAndCompare().commits()).isEqualTo(1);
  }

  @Test
  void staysAtItsLastRightVersionAndCatchesUpUnaided() {
    source.add(oslo);
    sync();
    source
        .add(lima)
        .define(
            List.of(FakeSource.ID, FakeSource.CITY, Field.of("extra", Type.Simple.VARIANT)),
            List.of(FakeSource.CITY))
        .add(pune);
    SyncResult refused =
        sync(target(memory), SyncOptions.DEFAULT.withdrawingAfter(Optional.empty()));
    assertThat(refused.status()).isEqualTo(Status.REFUSED);
    assertThat(refused.error().orElseThrow().getMessage()).contains("extra");
    assertThat(refused.version()).hasValue(1);
    assertReadsVersion(1);

    source.define(List.of(FakeSource.ID, FakeSource.CITY), List.of(FakeSource.CITY)).add();
    syncAndCompare();
  }

  @Test
  void leavesNothingBehindARefusedFirstSync() {
    source
        .define(List.of(Field.of("extra", Type.Simple.VARIANT)), List.of())
        .add(source.file(null, "a"));
    assertThat(sync().status()).isEqualTo(Status.REFUSED);
    assertThat(filesIn(table)).isEmpty();
  }

  @Test
  void showsOneRightVersionWhicheverWriteOfABacklogFails() {
    source.add(oslo);
    sync();
    Map<Location, byte[]> before =
        filesIn(table).stream()
            .collect(Collectors.toMap(StoredFile::location, file -> memory.read(file.location())));
    source.add(lima).remove(oslo).add(pune).remove(lima);
    var denied = new DeniedWrite(memory);
    for (int failed = 0; !denied.isPending(); failed++) {
      memory.deleteTree(table);
      before.forEach(memory::write);
      denied.comesAfter(failed);
      SyncResult result = sync(target(denied.storage()), SyncOptions.DEFAULT);
      long shown = admin().readBack().position().version();
      assertThat(result.version().orElseThrow())
          .as("with write %d failed", failed)
          .isLessThanOrEqualTo(shown);
      assertReadsVersion(shown);
      syncAndCompare();
    }
  }

  @Test
  void commitsOnlyOntoTheBaseThatItRead() {
    source.add(oslo);
    sync();
    Target slow = target(memory).open();
    Position base = slow.current().orElseThrow().position();
    source.add(lima);
    Update update =
        source
            .open(Optional.empty())
            .commitsAfter(base, provider().descriptor().detail())
            .orElseThrow()
            .next()
            .orElseThrow();
    source.remove(lima);
    sync();

    assertThatThrownBy(
            () -> {
              try (Write write =
                  slow.begin(
                      update,
                      Target.Mode.INCREMENTAL,
                      new CommitCopier(
                          source,
                          source.files(),
                          target(memory),
                          update.state(),
                          Progress.NONE,
                          more -> {},
                          () -> 0,
                          () ->
                              source
                                  .open(Optional.empty())
                                  .snapshot(update.state().version(), Detail.FILES),
                          footer -> {}))) {
                update.changes().drain(write::accept);
                write.commit(update.state().position());
                slow.settle();
              }
            })
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.CONFLICT));
    assertReadsVersion(2);
  }

  @Test
  void ifToldToBlocksATableThatWasMadeAgainUntilItIsReset() {
    source.add(oslo).add(lima);
    sync();
    source.recreate();
    source.add(pune);
    var blocking = Given.options(false, OptionalLong.empty(), false, true, Progress.NONE);
    assertThat(sync(target(memory), blocking).error().orElseThrow().code())
        .isEqualTo("table_recreated");

    assertThat(admin().reset()).isTrue();
    assertThat(filesIn(table)).isEmpty();
    syncAndCompare();
  }

  @Test
  void rebuildsATableThatWasMadeAgain() {
    source.add(oslo).add(lima);
    sync();
    source.recreate();
    source.add(pune);
    assertThat(sync().status()).isEqualTo(Status.SYNCED);
    assertReadsVersion(0);
  }

  @Test
  void bringsInEarlierHistoryOnAFirstSync() {
    source.add(oslo).add(lima).add(pune).remove(oslo);
    assertThat(
            sync(
                    target(memory),
                    Given.options(false, OptionalLong.of(1), false, true, Progress.NONE))
                .commits())
        .isEqualTo(3);
    assertReadsVersion(3);
  }

  @Test
  void keepsItsMetadataBoundedOverTwoThousandCommits() {
    source.add(source.file("oslo", "f0000"));
    long[] files = new long[2];
    long[] bytes = new long[2];
    for (int version = 1; version <= 2000; version++) {
      source.commit(
          "UPDATE",
          List.of(source.file("oslo", "f%04d".formatted(version))),
          List.of(source.file("oslo", "f%04d".formatted(version - 1))));
      assertThat(sync().error()).isEmpty();
      calls.take();
      List<StoredFile> stored = filesIn(table);
      int half = (version - 1) / 1000;
      files[half] = Math.max(files[half], stored.size());
      bytes[half] = Math.max(bytes[half], stored.stream().mapToLong(StoredFile::bytes).sum());
    }
    assertThat(files[1]).isLessThanOrEqualTo(files[0] + 5).isLessThan(1000);
    assertThat(bytes[1]).isLessThan(bytes[0] * 21 / 20);
    assertReadsVersion(2000);
  }

  @Test
  void aRemovalCountsOnlyIfItNamesTheFilesVector() {
    source.add(oslo, lima);
    sync();
    source.remove(FakeSource.withDeleted(oslo, 1L), lima);
    syncAndCompare();
    assertThat(source.liveAt(1)).containsExactly(oslo);
  }

  @Test
  void takesNoColumnForNeverNull() {
    source
        .define(List.of(FakeSource.NOT_NULL_ID, FakeSource.CITY), List.of(FakeSource.CITY))
        .add(oslo);
    syncAndCompare();
    assertThat(admin().readBack().required()).isEmpty();
  }

  @Test
  void goesByTheFooterWhereTheLogIsWrong() {
    source.add(oslo);
    sync();
    source.add(lima, pune).setTrueSize(pune, 88);

    assertThat(sync().warnings()).singleElement().asString().contains("log is wrong", "size is 88");
    assertReadsVersion(1);
    syncFully();
    assertReadsVersion(1);
  }

  @Test
  void tellsApartPartitionValuesThatShareAHashCode() {
    DataFile first = source.file("Aa", "a");
    source.add(first);
    sync();
    source.add(
        new DataFile(
            first.location(),
            first.bytes(),
            first.rows(),
            List.of("BB"),
            List.of(),
            Optional.empty()));

    // A target that goes by folders must refuse it.
    SyncResult result =
        sync(target(memory), SyncOptions.DEFAULT.withdrawingAfter(Optional.empty()));
    assertReadsVersion(result.status() == Status.REFUSED ? 0 : 1);
  }

  @Test
  void followsAReplaceThatChangesTheTablesId() {
    source.add(oslo, lima);
    sync();
    source.replace().commit("CREATE OR REPLACE TABLE", List.of(), List.of(oslo, lima)).add(pune);

    syncAndCompare();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void followsASkewedTableAcrossLoweredThresholds(long seed) {
    thresholds = SmallThresholds.ALL;
    followRandomHistory(seed, 25, 110);
  }

  /** Large enough for the libraries' own blocks too, which no setting shrinks. */
  @Test
  void followsASkewedTableAtTrueSize() {
    followRandomHistory(7, Thresholds.DEFAULT.entriesPerLog() + 9000, 3);
    for (int commit = 0; commit < 55; commit++) {
      source.add(source.file("lima", "late" + commit));
    }
    syncAndCompare();
  }

  private void followRandomHistory(long seed, int files, int commits) {
    var history = new RandomHistory(source, new Random(seed), takesVectors(), seed % 3 == 0);
    history.append(files);
    for (int commit = 0; commit <= commits; commit++) {
      if (commit == 0 || commit == commits || history.oneIn(3)) {
        if (commit > 0 && history.oneIn(8)) {
          source.cleanLogBefore(commit + 1);
        }
        syncAndCompare();
        history.assertClaimsHold(admin().readBack());
      }
      history.commitAnything();
    }
  }
}
