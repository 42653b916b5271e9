package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.plugins.Format;
import dev.trifold.storage.StoredFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that is dropped and made again, moved or copied after a sync. */
@ParameterizedClass
@EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
class ReplacedTableIT {
  @Parameter Format format;
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1,false", "2,false", "4,false", "2,true", "4,true"})
  void neverMixesATableWithOneThatWasMadeInItsPlace(int newHead, boolean logIsCleaned) {
    var dropped = new LocalTable(folder, format);
    dropped.writer.update();
    dropped.assertSyncs();
    dropped.storage.delete(
        Folders.sourceFiles(dropped.storage, dropped.location).stream()
            .map(StoredFile::location)
            .toList());
    var table = new LocalTable(folder, format);
    IntStream.range(1, newHead).forEach(i -> table.writer.update());
    if (logIsCleaned) {
      table.writer.cleanLog();
    }

    table.assertSyncs();
    table.assertVerifies();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void followsATableThatWasMoved(int commitsBehind) {
    LocalTable original = syncedTable(commitsBehind);
    LocalTable moved = original.copyTo(folder.resolve("moved"));
    original.storage.deleteTree(original.location);

    moved.assertSyncs();
    moved.assertVerifies();
  }

  @Test
  void syncsAndCleansUpACopyWithoutTouchingTheOriginal() {
    LocalTable original = syncedTable(0);
    Contents before = original.read();
    List<StoredFile> files = Folders.filesBelow(original.storage, original.location);
    LocalTable copy = original.copyTo(folder.resolve("copy"));

    for (int sync = 0; sync < 21; sync++) {
      copy.assertSyncs(
          sync == 0 ? new String[] {"--keep-snapshots", "1"} : new String[] {"--full"});
    }
    assertThat(Folders.filesBelow(original.storage, original.location)).isEqualTo(files);
    assertThat(original.read()).isEqualTo(before);
    original.storage.deleteTree(original.location);
    copy.assertVerifies();
  }

  private LocalTable syncedTable(int commitsBehind) {
    var table = new LocalTable(folder.resolve("original"), format);
    table.assertSyncs();
    table.writer.update();
    if (format != Format.HUDI) {
      table.writer.deleteRow(table.writer.head().files().lastKey(), 3);
    }
    table.assertSyncs();
    IntStream.range(0, commitsBehind).forEach(i -> table.writer.update());
    return table;
  }
}
