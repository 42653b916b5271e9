package dev.trifold.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.plugins.Format;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage to Trifold's own files heals, or is repaired by a full sync. */
class DamagedTargetIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "", "1", "99", "-1", "junk"})
  void aPlainSyncMendsTheVersionHint(String content) {
    var table = new LocalTable(folder, Format.ICEBERG);
    table.assertSyncs();
    table.writer.update();
    table.assertSyncs();
    Location hint = table.targetFolder().resolve("metadata/version-hint.text");
    table.storage.delete(List.of(hint));
    if (!content.equals("deleted")) {
      table.storage.write(hint, content.getBytes(UTF_8));
    }

    table.assertSyncs();
    assertThat(table.storage.read(hint)).asString(UTF_8).isEqualTo("2");
  }

  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void harmToAnyFileHealsOrIsReportedAndAFullSyncRepairsIt(Format format) {
    var table = new LocalTable(folder, format);
    table.assertSyncs();
    table.writer.update();
    table.assertSyncs();
    table.writer.update();
    Map<Location, byte[]> sound = new TreeMap<>();
    Folders.filesBelow(table.storage, table.targetFolder())
        .forEach(file -> sound.put(file.location(), table.storage.read(file.location())));

    assertSoftly(
        softly -> {
          for (Location file : sound.keySet()) {
            for (Harm harm : Harm.values()) {
              table.storage.deleteTree(table.targetFolder());
              sound.forEach(table.storage::write);
              harm.inflict(table.storage, file);
              softly
                  .assertThatCode(() -> assertHealsOrIsRepaired(table))
                  .as("%s %s", harm, file.name())
                  .doesNotThrowAnyException();
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void clearsTheDraftsThatACrashLeftButNotOneThatMayBeInUse(Format format) throws IOException {
    var table = new LocalTable(folder, format);
    table.assertSyncs("--keep-snapshots", "2");
    List<Path> folders =
        Folders.filesBelow(table.storage, table.targetFolder()).stream()
            .map(file -> Path.of(file.location().parent().path()))
            .distinct()
            .toList();
    for (Path each : folders) {
      Files.createFile(each.resolve(".trifold-draft-new"));
      Files.setLastModifiedTime(
          Files.createFile(each.resolve(".trifold-draft-old")),
          FileTime.from(Instant.now().minus(Duration.ofDays(1))));
    }

    for (int sync = 0; sync < 3; sync++) {
      IntStream.range(0, 7).forEach(i -> table.writer.update());
      table.assertSyncs("--reader-grace", "0s");
    }
    assertThat(folders)
        .isNotEmpty()
        .allSatisfy(
            each -> {
              assertThat(each.resolve(".trifold-draft-old")).doesNotExist();
              assertThat(each.resolve(".trifold-draft-new")).exists();
            });
  }

  @Test
  void soDoesHarmToAnyFileOfTheDeltaTarget() {
    Storage storage = new LocalStorage();
    Location table = Location.of(folder);
    IcebergWriter writer = IcebergWriter.create(storage, table, 2);
    for (int i = 0; i < 11; i++) {
      DataFile file = writer.append("oslo", 1, 2, 3);
      if (i == 10) {
        writer.table().newRowDelta().addDeletes(writer.positionDeletes(file, 1)).commit();
      }
      assertThat(LocalTable.run(table, Format.DELTA, "sync").status()).isZero();
    }
    writer.append("lima", 4);
    Location target = table.resolve("_delta");
    Map<Location, byte[]> sound = new TreeMap<>();
    Folders.filesBelow(storage, target)
        .forEach(file -> sound.put(file.location(), storage.read(file.location())));

    assertSoftly(
        softly -> {
          for (Location file : sound.keySet()) {
            for (Harm harm : Harm.values()) {
              storage.deleteTree(target);
              sound.forEach(storage::write);
              harm.inflict(storage, file);
              for (String command : List.of("sync", "verify")) {
                LocalTable.Outcome ended = LocalTable.run(table, Format.DELTA, command);
                softly
                    .assertThat(
                        ended.status() == 0
                            || (ended.out() + ended.err()).contains("trifold sync --full"))
                    .as("%s %s: %s", harm, file.name(), ended)
                    .isTrue();
              }
              LocalTable.run(table, Format.DELTA, "sync", "--full");
              softly
                  .assertThat(LocalTable.run(table, Format.DELTA, "verify").toString())
                  .as("%s %s", harm, file.name())
                  .contains("ok, equal to");
            }
          }
        });
  }

  private static void assertHealsOrIsRepaired(LocalTable table) {
    LocalTable.Outcome sync = table.run("sync");
    if (sync.status() != 0) {
      assertThat(sync.err()).hasLineCount(1).contains("trifold sync --full");
    } else {
      try {
        assertThat(table.read()).isEqualTo(table.writer.head());
      } catch (TrifoldException unreadable) {
        // A sync does not open the files that its commit leaves alone. Readers get an error.
        LocalTable.Outcome verify = table.run("verify");
        assertThat(verify.status()).isEqualTo(1);
        assertThat(verify.out()).contains("trifold sync --full");
      }
    }
    table.assertSyncs("--full");
  }
}
