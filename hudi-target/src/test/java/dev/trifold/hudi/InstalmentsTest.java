package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.inplace.Slice;
import dev.trifold.hudi.readback.HudiReadBack;
import dev.trifold.spi.Target;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compaction of a table whose file list fills many logs. */
class InstalmentsTest {
  private static final int FULL_LOGS = 7;

  private final Versions table = new Versions().keeping(20).withSmallLogs();
  private final CallLog calls = new CallLog(table.storage);
  private final List<String> live =
      new ArrayList<>(IntStream.range(0, 3 * FULL_LOGS).mapToObj(i -> i % 4 + "f" + i).toList());

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noSyncCopiesMoreThanOneFullLogInOneProcessOrMany(boolean warm) {
    Target daemon = table.target(calls.storage(), ParallelCalls.NONE);
    table.then(live.toArray(String[]::new)).sync(daemon);
    Set<String> slices = new HashSet<>();
    for (int version = 1; version <= 10; version++) {
      List<String> full =
          table.newestStep().slice().archived().stream()
              .map(log -> "READ " + log.file().name())
              .toList();
      live.add("1new" + version);
      calls.take();
      table
          .then(live.toArray(String[]::new))
          .sync(warm ? daemon : table.target(calls.storage(), ParallelCalls.NONE));
      assertThat(calls.take().stream().filter(full::contains))
          .as("version %d", version)
          .hasSize(version >= 10 - FULL_LOGS && version < 10 ? 1 : 0);
      slices.add(table.newestStep().slice().id());
    }
    assertThat(slices).hasSize(2);
    assertThat(table.checkedVersion()).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void entriesAndLogsStayBoundedWhileEveryFileIsReplaced(int commitsPerSync) {
    var random = new Random(commitsPerSync);
    table.keeping(4).holdingBack().then(live.toArray(String[]::new)).sync(table.target());
    for (int version = 1; version <= 60; version++) {
      live.set(random.nextInt(live.size()), random.nextInt(4) + "new" + version);
      table.then(live.toArray(String[]::new));
      if (version % commitsPerSync == 0) {
        table.sync(table.target());
        assertThat(table.checkedVersion()).isEqualTo(version);
        Slice slice = table.newestStep().slice();
        assertThat(slice.entries() + CountedLog.entriesIn(slice.archived()))
            .isLessThan(2L * live.size());
        assertThat(slice.archived()).hasSizeLessThan(2 * FULL_LOGS);
        assertThat(table.admin().history()).hasSizeBetween(Math.min(version + 1, 4), 9);
      }
    }
    table
        .admin()
        .history()
        .forEach(
            kept ->
                assertThat(
                        table.checkedVersion(
                            HudiReadBack.read(table.store(), Optional.of(kept.id()))))
                    .isEqualTo(kept.version()));
  }

  @Test
  void aMissingLogOfTheDraftIsReportedBeforeReadersMoveToIt() {
    for (int version = 0; version < 5; version++) {
      live.add("1new" + version);
      table.then(live.toArray(String[]::new)).sync(table.target());
    }
    String current = table.newestStep().slice().id();
    table.storage.delete(
        table.stored().stream()
            .filter(file -> HudiPaths.isLog(file.name()) && !file.name().contains(current))
            .map(StoredFile::location)
            .limit(1)
            .toList());
    Versions.assertFails(
        table.target()::current, TrifoldException.Kind.DAMAGED_TARGET, "target_damaged");
    assertThat(table.checkedVersion()).isEqualTo(4);
  }
}
