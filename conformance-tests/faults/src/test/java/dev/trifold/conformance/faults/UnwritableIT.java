package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Child;
import dev.trifold.testing.Given;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A full disk and a read-only folder. */
class UnwritableIT {
  /** Root writes anywhere, unless its process gives that right up. */
  private static final List<String> WITHOUT_ROOTS_RIGHT_TO_WRITE =
      List.of("setpriv", "--bounding-set=-dac_override");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void aDiskThatFillsAtAnyWriteLeavesARightVersionAndHealsOnceThereIsRoom(Format format) {
    for (int room = 0; ; room++) {
      var storage = new MemoryStorage(Clock.systemUTC());
      var writer = new DeltaWriter(storage, Location.parse("s3://lake/trips"), new Random(0));
      var readers = new Readers(storage, writer, format);
      var disk = new FillingDisk(room);
      var settings = Given.settings(OptionalInt.empty(), OptionalInt.of(1), Duration.ZERO);
      TargetSync sync =
          Jobs.of(
                  writer.location(),
                  settings,
                  new SyncContext(
                      new InterceptedStorage(storage, disk), ParallelCalls.NONE, Clock.systemUTC()))
              .open(format.provider());
      for (int commits : List.of(1, 6)) {
        IntStream.range(0, commits).forEach(i -> writer.update());
        sync.run(SyncOptions.DEFAULT)
            .error()
            .ifPresent(e -> assertThat(e.code()).isEqualTo("disk_full"));
        readers.check();
      }
      if (disk.writesLeft >= 0) {
        assertThat(room).as("writes that were made to fail").isGreaterThan(10);
        return;
      }
      disk.writesLeft = Integer.MAX_VALUE;
      assertThat(sync.run(SyncOptions.DEFAULT).error()).isEmpty();
      assertThat(readers.check()).isEqualTo(writer.head().version());
    }
  }

  @Test
  void aRealWriteThatFindsNoRoomGivesOneLineAndLeavesNoDraft() throws Exception {
    LocalTable table = tableThatIsBehind();
    String printed = failedSync(table, List.of("bash", "-c", "ulimit -f 1 && exec \"$@\"", "bash"));
    assertThat(printed.lines())
        .hasSize(2)
        .allSatisfy(
            line ->
                assertThat(line)
                    .containsSubsequence("Cannot write", "stays at version 1", "Free some space"));
    try (Stream<Path> files = Files.walk(Path.of(table.location.path()))) {
      assertThat(files).noneMatch(file -> file.toString().contains(".trifold-draft-"));
    }
    assertStayedAndHeals(table);
  }

  @Test
  void aReadOnlyFolderGivesOneLine() throws Exception {
    LocalTable table = tableThatIsBehind();
    setWritable(table, false);
    boolean isRoot = Files.isWritable(Path.of(table.location.path()));
    assumeTrue(!isRoot || canGiveUpRootsRight(table), "root cannot be kept from writing here");
    String printed = failedSync(table, isRoot ? WITHOUT_ROOTS_RIGHT_TO_WRITE : List.of());
    setWritable(table, true);
    assertThat(printed.lines())
        .hasSize(2)
        .allSatisfy(
            line ->
                assertThat(line)
                    .containsSubsequence(
                        "permission denied", "stays at version 1", "Let this user"));
    assertStayedAndHeals(table);
  }

  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void aFileInThePlaceOfOurFolderGivesOneLineAndStays(Format format) {
    var table = new LocalTable(folder, format);
    table.storage.write(table.targetFolder(), new byte[] {1});
    table.assertSyncFails("is a file, not a folder", "Move that file away");
    assertThat(table.storage.read(table.targetFolder())).containsExactly(1);
  }

  private LocalTable tableThatIsBehind() {
    var table = new LocalTable(folder.resolve("table"), Format.ICEBERG);
    table.assertSyncs();
    table.as(Format.HUDI).assertSyncs();
    table.writer.update();
    return table;
  }

  private String failedSync(LocalTable table, List<String> wrapper) throws Exception {
    try (var launcher = new Launcher(folder).with(Map.of("TRIFOLD_NO_CDS", "1"))) {
      // The first start may build, which needs room and rights.
      launcher.trifold("--version").awaitSuccess();
      Child sync = launcher.trifoldUnder(wrapper, "sync", table.location.display());
      assertThat(sync.awaitExit()).as(sync.printed()).isEqualTo(1);
      return sync.printed();
    }
  }

  private static void assertStayedAndHeals(LocalTable table) {
    for (Format format : List.of(Format.ICEBERG, Format.HUDI)) {
      table.as(format).assertStaysAt(1);
      table.as(format).assertSyncs();
    }
  }

  private boolean canGiveUpRootsRight(LocalTable table) throws InterruptedException {
    try (var launcher = new Launcher(folder)) {
      Child test =
          launcher.start(WITHOUT_ROOTS_RIGHT_TO_WRITE, "test", "!", "-w", table.location.path());
      return test.awaitExit() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static void setWritable(LocalTable table, boolean writable) throws IOException {
    try (Stream<Path> paths = Files.walk(Path.of(table.location.path()))) {
      paths.forEach(path -> assertThat(path.toFile().setWritable(writable)).isTrue());
    }
  }

  /** Takes so many writes, and then only deletes. */
  private static final class FillingDisk implements InterceptedStorage.Interceptor {
    int writesLeft;

    FillingDisk(int room) {
      writesLeft = room;
    }

    @Override
    public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
      if (call.mutates() && call != Call.DELETE && --writesLeft < 0) {
        throw TrifoldException.failed(ErrorCode.DISK_FULL, "No space is left.", "Free some space.");
      }
      return proceed.get();
    }
  }
}
