package dev.trifold.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.storage.CallLog;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.sync.Progress;
import dev.trifold.sync.Shard;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers list the folder, so no file that a crash, a late writer or a stranger left may count. */
class MirrorLeftoversTest extends MirrorFixture {
  @Test
  void aCopyThatArrivesAfterItsRemovalWasCleanedUpNeverShows() {
    keep(1, Duration.ZERO);
    source.add(oslo);
    sync();
    source.add(lima);
    Runnable othersGoOn =
        () -> {
          sync();
          source.remove(lima).add(pune).add();
          sync();
          assertThat(storedCopies()).hasSize(2);
        };

    // The stalled process wakes, writes its copy, and is at its next write when we look.
    var copiesSeen = new AtomicInteger();
    Storage stalled = before(1, ".parquet", othersGoOn);
    attempt(
        new InterceptedStorage(
            stalled,
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
                T result = proceed.get();
                if (call == Call.WRITE && locations.iterator().next().name().endsWith(".parquet")) {
                  copiesSeen.set(storedCopies().size());
                  assertReadsVersion(4);
                }
                return result;
              }
            }),
        false);

    assertThat(copiesSeen).hasValue(3);
    sync();
    assertThat(storedCopies()).hasSize(2);
    assertThat(namesInRoot("commit")).hasSize(1);
  }

  @Test
  void aDeadProcessHoldsArchivalBackForADayButNoCopy() {
    keep(1, Duration.ZERO);
    source.add(oslo);
    sync();
    source.add(lima);
    crashBefore(1, ".parquet");
    source.remove(lima);
    sync();
    source.add();
    sync();
    source.add();

    Instant due = sync().dueAt().orElseThrow();
    assertThat(due).isEqualTo(clock.instant().plus(Duration.ofDays(1)));
    assertThat(storedCopies()).hasSize(1);
    assertThat(namesInRoot("commit")).hasSize(4);
    clock.set(due);
    sync();
    assertThat(namesInRoot("commit")).hasSize(1);
    assertThat(namesInRoot("trifold-intent")).isEmpty();
  }

  @Test
  void aLongRunRenewsItsIntent() {
    source.add(oslo, lima);
    Instant start = clock.instant();
    List<Instant> renewed = new ArrayList<>();
    source.setFooter(
        lima,
        file -> {
          clock.set(start.plus(Duration.ofHours(2)));
          return List.of();
        });

    attempt(
        before(
            2,
            ".parquet",
            () ->
                renewed.add(
                    memory
                        .stat(root.resolve(namesInRoot("trifold-intent").get(0)))
                        .orElseThrow()
                        .modified())),
        false);

    assertThat(renewed).containsExactly(start.plus(Duration.ofHours(2)));
  }

  @Test
  void copiesThatWerePreparedForAnotherVersionAreOlderThanTheFirstCommitAndNeverShow() {
    source.add(oslo, lima);
    process(memory).prepare(Shard.ALL, Progress.NONE);
    source.remove(oslo);

    process(memory).run(Given.options(false, OptionalLong.of(1), false, true, Progress.NONE));
    assertThat(storedCopies()).hasSize(3);
    assertReadsVersion(1);

    clock.advance(GRACE);
    sync();
    assertThat(storedCopies()).hasSize(1);
    assertThat(namesInRoot("commit")).hasSize(1);
  }

  @Test
  void aCopyThatAnotherProcessMakesOfAFileThatWasKeptNeverDoublesIt() {
    source.add(oslo);
    sync();
    Location kept = storedCopies().get(0);
    String first = instantOf(0);
    syncFully();

    memory.write(folder.resolve(kept.name().replace(first, instantOf(0))), memory.read(kept));

    assertThat(storedCopies()).hasSize(2);
    assertReadsVersion(0);
  }

  @Test
  void aCrashAtAnyWriteLeavesOneVersionThatStatusReports() {
    boolean crashed = true;
    for (int write = 1; crashed; write++) {
      memory.deleteTree(folder);
      source.recreate();
      keep(1, Duration.ZERO);
      source.add(oslo, lima);
      sync();
      source.commit("UPDATE", List.of(pune), List.of(oslo));

      crashed = crashBefore(write, "");

      assertReadsVersion(target(memory).open().current().orElseThrow().position().version());
      sync();
      assertThat(storedCopies()).hasSize(2);
    }
  }

  @Test
  void anotherWritersCommitStopsTheSyncUntilAFullOneDiscardsIt() {
    source.add(oslo, lima);
    sync();
    String theirs = "20260101000030000";
    String fileId = storedCopies().get(0).name().split("_")[0];
    memory.write(folder.resolve(fileId + "_1-2-3_" + theirs + ".parquet"), new byte[] {1});
    memory.write(root.resolve(theirs + ".commit"), "{}".getBytes(UTF_8));
    source.add(pune);

    assertThat(attempt(memory, false).error().orElseThrow().code()).isEqualTo("foreign_commit");
    assertThat(syncFully().copied().files()).isEqualTo(1);
    assertThat(storedCopies()).hasSize(3);
  }

  @Test
  void copiesWithoutTheirTimelineAreDamageAndNeverRows() {
    source.add(oslo, lima);
    sync();
    memory.deleteTree(root);
    source.remove(oslo);

    assertThat(sync().warnings())
        .singleElement()
        .asString()
        .contains("is missing", "written again");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {".hoodie/hoodie.properties", ".hoodie/20260101000030000.commit", "notes.txt"})
  void neverTouchesAFolderThatIsNotOurs(String file) {
    memory.write(folder.resolve(file), "hoodie.table.name=theirs".getBytes(UTF_8));
    source.add(oslo);
    var calls = new CallLog(memory);

    assertThat(attempt(calls.storage(), true).error().orElseThrow().code())
        .isEqualTo("foreign_table");
    assertThatThrownBy(() -> target(calls.storage()).admin().reset())
        .hasMessageContaining("did not write");
    assertThat(calls.takeChanges()).isEmpty();
  }

  @Test
  void leavesTheStepOfANewerReleaseAlone() {
    source.add(oslo);
    sync();
    Location step = root.resolve(namesInRoot("trifold-step").get(0));
    memory.write(
        step,
        new String(memory.read(step), UTF_8)
            .replace("mirrorFormat\":3", "mirrorFormat\":4")
            .getBytes(UTF_8));

    assertThat(attempt(memory, true).error().orElseThrow().code()).isEqualTo("newer_format");
  }
}
