package dev.trifold.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.plugins.Format;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage on the Delta side heals, or gives one line with cause and remedy. */
@ParameterizedClass
@EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
class DamagedLogIT {
  private static final String RESTORE_THE_LOG = "restore the log from a backup";

  @Parameter Format format;
  private LocalTable table;
  private DeltaWriter writer;
  private Storage storage;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    table = new LocalTable(folder, format);
    writer = table.writer;
    storage = table.storage;
  }

  @ParameterizedTest
  @EnumSource(names = {"EMPTIED", "CUT_SHORT", "ZEROED"})
  void stopsBeforeAHalfWrittenCommitAndGoesOnOnceItIsWhole(Harm harm) {
    table.assertSyncs();
    writer.update();
    writer.overwrite();
    byte[] whole = storage.read(writer.commitFile(3));
    harm.inflict(storage, writer.commitFile(3));

    table.assertSyncFails("00000000000000000003.json", "If a writer is still at work, sync again");
    table.assertStaysAt(2);

    storage.write(writer.commitFile(3), whole);
    table.assertSyncs();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void correctsACommitThatWasCutAtALineEndAndThenCompleted(int laterCommits) {
    table.assertSyncs();
    writer.update();
    byte[] whole = storage.read(writer.commitFile(2));
    rewrite(writer.commitFile(2), line -> !line.startsWith("{\"add\""));

    // Nothing tells this from a commit that only removes, and Delta's own reader takes it so too.
    assertThat(table.run("sync").status()).isZero();
    table.assertVerifies();

    storage.write(writer.commitFile(2), whole);
    for (int i = 0; i < laterCommits; i++) {
      writer.append(1);
    }
    table.assertSyncs();
  }

  @Test
  void stopsBeforeAMissingCommitUntilACheckpointCoversIt() {
    table.assertSyncs();
    IntStream.range(0, 3).forEach(i -> writer.update());
    storage.delete(List.of(writer.commitFile(3)));

    table.assertSyncFails("commit 3 is missing", RESTORE_THE_LOG);
    table.assertStaysAt(2);

    writer.checkpoint();
    table.assertSyncs();
  }

  @Test
  void makesNoTargetFromALogWithAGap() {
    writer.update();
    storage.delete(List.of(writer.commitFile(1)));
    table.assertSyncFails("commit 1 is missing", RESTORE_THE_LOG);
    table.assertHasNoTarget();
  }

  @Test
  void goesBackWithDeltaWhenTheSyncedCommitIsLost() {
    writer.update();
    table.assertSyncs();
    storage.delete(List.of(writer.commitFile(2)));
    assertThat(table.run("sync").err()).contains("rolled back", "starts over");
    table.assertStaysAt(1);
  }

  @ParameterizedTest
  @EnumSource
  void passesOverACheckpointThatCannotBeOpenedWhileTheCommitsAreThere(Harm harm) {
    writer.overwrite();
    harm.inflict(storage, writer.checkpoint());
    writer.update();
    storage.write(
        table.location.resolve("_delta_log/00000000000000000003.checkpoint.parquet"),
        "PAR1 and no more".getBytes(UTF_8));
    table.assertSyncs();
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT_SHORT", "ZEROED"})
  void namesACheckpointThatIsDamagedAmongItsFiles(Harm harm) {
    writer.append(20);
    Location checkpoint = writer.checkpoint();
    harm.inflict(storage, checkpoint);

    table.assertSyncFails(checkpoint.name(), "Restore this checkpoint from a backup, or delete it");
    table.assertHasNoTarget();

    storage.delete(List.of(checkpoint));
    table.assertSyncs();
  }

  @ParameterizedTest
  @EnumSource
  void failsOnADamagedCheckpointThatNothingCanReplace(Harm harm) {
    table.assertSyncs();
    writer.append(20);
    writer.update();
    writer.cleanLog();
    harm.inflict(storage, writer.checkpoint());

    table.assertSyncFails("The Delta log is damaged", "from a backup");
    table.assertStaysAt(1);

    writer.update();
    writer.checkpoint();
    table.assertSyncs();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"version\":1,\"size\":5}",
        "{\"version\":3}",
        "{\"version\":999}",
        "{\"version\":-4}",
        "{\"vers",
        "",
        "[]"
      })
  void ignoresAStaleOrDamagedLastCheckpoint(String hint) {
    writer.update();
    writer.cleanLog();
    writer.update();
    writer.update();
    storage.write(table.location.resolve("_delta_log/_last_checkpoint"), hint.getBytes(UTF_8));
    table.assertSyncs();
    table.assertSyncs("--full");
  }

  @ParameterizedTest
  @EnumSource
  void neverBringsBackTheRowsOfADamagedDeletionVector(Harm harm) {
    table.assertSyncs();
    Location vector = writer.deleteRow(writer.head().files().firstKey(), 4);
    harm.inflict(storage, vector);

    LocalTable.Outcome sync = table.run("sync");
    boolean refused =
        format == Format.HUDI || (format == Format.HUDI_MIRROR && harm == Harm.DELETED);
    assertThat(sync.status()).isEqualTo(refused ? 3 : 1);
    assertThat(sync.err())
        .hasLineCount(1)
        .containsPattern("deletion vector.*stays at version 1\\. \\w+");
    table.assertStaysAt(1);

    writer.purge();
    table.assertSyncs();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -60_000})
  void losesNoCommitWhoseTimeIsNotAfterTheOneBefore(long millisApart) throws IOException {
    FileTime first = Files.getLastModifiedTime(Path.of(writer.commitFile(1).path()));
    table.assertSyncs();
    for (long version = 2; version <= 5; version++) {
      writer.update();
      Files.setLastModifiedTime(
          Path.of(writer.commitFile(version).path()),
          FileTime.fromMillis(first.toMillis() + version * millisApart));
      if (version != 3) {
        table.assertSyncs();
      }
    }
    assertThat(keptVersions()).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void followsCommitsWithNoCommitInfo() {
    for (long version = 0; version <= 4; version++) {
      if (version > 1) {
        writer.update();
      }
      rewrite(writer.commitFile(version), line -> !line.startsWith("{\"commitInfo\""));
      if (version > 0) {
        table.assertSyncs();
      }
    }
    assertThat(keptVersions()).containsExactly(1L, 2L, 3L, 4L);
    table.assertVerifies();
  }

  private List<Long> keptVersions() {
    TargetRef target = table.target();
    target.open().current();
    return target.admin().history().stream().map(TargetAdmin.Kept::version).toList();
  }

  private void rewrite(Location commit, Predicate<String> keepsLine) {
    String text =
        new String(storage.read(commit), UTF_8)
            .lines()
            .filter(keepsLine)
            .collect(Collectors.joining("\n", "", "\n"));
    storage.write(commit, text.getBytes(UTF_8));
  }
}
