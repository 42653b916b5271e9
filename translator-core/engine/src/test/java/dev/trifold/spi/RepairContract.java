package dev.trifold.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link TargetContract} about lost files, a log that changes, and others' files. */
public abstract class RepairContract extends TargetFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSyncRepairsTheLossOfAnyOneFile(boolean full) {
    Map<Location, byte[]> whole = filesAfterSomeCommits();

    for (Location lost : whole.keySet()) {
      memory.deleteTree(table);
      whole.forEach(memory::write);
      memory.delete(List.of(lost));

      assertThat((full ? syncFully() : sync()).error()).as("without %s", lost).isEmpty();
      assertReadsVersion(3);
    }
  }

  /** As Trino's Delta vacuum does. The lowered thresholds make the target a large one. */
  @ParameterizedTest
  @CsvSource({"false,false", "true,false", "true,true"})
  void aSyncRepairsWhatWasDeletedByAge(boolean large, boolean warm) {
    thresholds = large ? SmallThresholds.ALL : Thresholds.DEFAULT;
    int files = filesAfterSomeCommits().size();

    for (int lost = 1; lost <= files; lost++) {
      source.recreate();
      memory.deleteTree(table);
      filesAfterSomeCommits();
      var sync = new TargetSync(source, source.files(), target(memory), List.of());
      sync.run(SyncOptions.DEFAULT);
      memory.delete(
          filesIn(table).stream()
              .sorted(Comparator.comparing(StoredFile::modified))
              .limit(lost)
              .map(StoredFile::location)
              .toList());

      assertThat((warm ? sync.run(SyncOptions.DEFAULT) : sync()).error())
          .as("without the oldest %d", lost)
          .isEmpty();
      assertReadsVersion(3);
    }
  }

  @Test
  void forgetsTheVersionsOfALogThatWasRolledBackAndWrittenOn() {
    source.add(oslo);
    sync();
    source.add(lima).remove(oslo);
    sync();
    source.rollBackTo(0).add(pune).add().add(source.file("oslo", "d"));

    syncAndCompare();

    assertThat(admin().history()).extracting(TargetAdmin.Kept::version).containsExactly(2L, 3L);
  }

  @Test
  void anAuditRepairsRowsThatDifferAndLeavesRightOnesAlone() {
    source.add(oslo, lima);
    sync();
    var audit = SyncOptions.DEFAULT.auditing(true);
    assertThat(sync(target(memory), audit).status()).isEqualTo(SyncResult.Status.CURRENT);

    // As if a commit had changed that is older than those for which a position vouches.
    source.liveAt(0).remove(lima);
    assertThat(sync().status()).isEqualTo(SyncResult.Status.CURRENT);

    assertThat(sync(target(memory), audit).warnings())
        .anyMatch(warning -> warning.contains("rows are not those of"));
    assertReadsVersion(0);
  }

  @Test
  void resetDeletesOnlyTheFilesThatItWrote() {
    List<Location> others =
        filesAfterSomeCommits().keySet().stream()
            .map(Location::parent)
            .distinct()
            .flatMap(
                folder ->
                    Stream.of("notes.txt", "5d1c2a7e-m0.avro", "mine/part-0.parquet")
                        .map(folder::resolve))
            .toList();
    others.forEach(file -> memory.write(file, new byte[] {1}));

    assertThat(admin().reset()).isTrue();

    assertThat(filesIn(table))
        .extracting(StoredFile::location)
        .containsExactlyInAnyOrderElementsOf(others);
  }

  private Map<Location, byte[]> filesAfterSomeCommits() {
    source.add(
        takesVectors() ? FakeSource.withDeleted(oslo, 1L) : oslo,
        lima,
        source.file("oslo", "d"),
        source.file("oslo", "e"));
    sync();
    source.add(pune).remove(lima);
    sync();
    source.add(source.file("lima", "f"));
    sync();
    return filesIn(table).stream()
        .collect(Collectors.toMap(StoredFile::location, file -> memory.read(file.location())));
  }
}
