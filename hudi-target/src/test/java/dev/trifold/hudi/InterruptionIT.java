package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.inplace.Step;
import dev.trifold.hudi.inplace.TimelineCleaner;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stops a syncer at each of its storage calls in turn, and reads the table after every write. */
@Tag("long")
class InterruptionIT {
  private static final int KEEP = 1;

  /** What the syncer that is stopped has to do. */
  enum Work {
    FIRST_SYNC(table -> table.then("1a", "2b")),
    REMOVAL(table -> synced(table.then("1a", "2b")).then("2b", "2c")),
    RESTORE(table -> synced(synced(table.then("1a")).then("2b")).then("1a")),
    COMPACTION(table -> synced(synced(synced(table.then("1a")).churn(5)).churn(4)).churn(1)),
    /** Skips a version, and writes more commits than one run of intents covers. */
    BACKLOG(table -> synced(table.keeping(26).holdingBack().churn(1)).churn(27)),
    /** Goes on with a draft. */
    INSTALMENT(table -> withADraft(table).then(twoLogsAnd("1v4"))),
    /** Completes a draft. */
    LAST_INSTALMENT(table -> withADraft(table).then(twoLogsAnd("1v4")).then(twoLogsAnd("1v5"))),
    REBUILD(table -> synced(table.then("1a", "2b")).then("2b", "2c"));

    final Consumer<Versions> prepare;

    Work(Consumer<Versions> prepare) {
      this.prepare = prepare;
    }

    void run(Versions table, Target target) {
      if (this == REBUILD) {
        target.current();
        table.commit(target, table.head(), Mode.REBUILD);
      }
      table.sync(target);
    }
  }

  /** Thrown through every catch block, as a killed process runs none. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void aSyncerThatWakesLateChangesNothingThatReadersSee(Work work) {
    atEachCall(
        work,
        (watched, proceed) -> {
          Versions table = watched.table;
          Target other = table.target();
          table.sync(other);
          Set<String> everLive = new TreeSet<>();
          for (int version = 0; version <= table.head(); version++) {
            everLive.addAll(table.filesAt(version));
          }
          for (int i = 0; i < 3; i++) {
            table.churn(5).sync(other);
          }
          table.then(everLive.toArray(String[]::new)).sync(other);
          watched.check();
          proceed.run();
        });
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void aSyncerThatIsOvertakenByOneCommitGoesOn(Work work) {
    atEachCall(
        work,
        (watched, proceed) -> {
          watched.table.churn(1).sync(watched.table.target(watched.storage(), ParallelCalls.NONE));
          proceed.run();
        });
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void anyProcessFinishesWhatACrashLeft(Work work) {
    atEachCall(
        work,
        (watched, proceed) -> {
          watched.dead = true;
          throw new Killed();
        });
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void anErrorBeforeACallHeals(Work work) {
    atEachCall(
        work,
        (watched, proceed) -> {
          throw new TrifoldException(Kind.TRANSIENT, ErrorCode.STORAGE_ERROR, "No answer.", "");
        });
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void anErrorAfterACallThatSucceededHeals(Work work) {
    atEachCall(
        work,
        (watched, proceed) -> {
          proceed.run();
          throw new TrifoldException(Kind.TRANSIENT, ErrorCode.STORAGE_ERROR, "No answer.", "");
        });
  }

  @Test
  void crashesLeaveABoundedNumberOfFiles() {
    Versions table = synced(new Versions().keeping(KEEP).churn(1));
    for (int i = 0; i < 60; i++) {
      var watched = new Watched(table);
      Storage dying =
          watched.intercepted(
              (call, file, proceed) -> {
                if (watched.dead
                    || (call == Call.CREATE && file.name().endsWith(HudiPaths.COMMIT))) {
                  watched.dead = true;
                  throw new Killed();
                }
                proceed.run();
              });
      assertThatThrownBy(() -> table.churn(1).sync(table.target(dying, ParallelCalls.NONE)))
          .isInstanceOf(Killed.class);
      synced(synced(table).churn(1));
    }
    synced(synced(table.churn(5)).churn(5));

    assertThat(table.checkedVersion()).isEqualTo(table.head());
    assertThat(table.stored()).hasSizeLessThan(2 * TimelineCleaner.MAX_INTENTS + 30);
  }

  @Test
  void aSyncerThatWorksBetweenOverlappingListingsIsNotTakenForDamage() {
    Versions table = synced(new Versions().churn(1));
    Storage dyingAtItsLog =
        new Watched(table)
            .intercepted(
                (call, file, proceed) -> {
                  if (HudiPaths.isLog(file.name())) {
                    throw new Killed();
                  }
                  proceed.run();
                });
    Deque<Runnable> others = new ArrayDeque<>();
    others.add(
        () ->
            assertThatThrownBy(
                    () ->
                        synced(table.churn(1))
                            .churn(1)
                            .sync(table.target(dyingAtItsLog, ParallelCalls.NONE)))
                .isInstanceOf(Killed.class));
    others.add(() -> synced(table));
    Storage overtaken =
        new Watched(table)
            .intercepted(
                (call, file, proceed) -> {
                  proceed.run();
                  if (file.equals(table.store().paths().files()) && !others.isEmpty()) {
                    others.remove().run();
                  }
                });
    Deque<Runnable> listings = new ArrayDeque<>();
    Executor lastOfThreeFirst =
        task -> {
          listings.push(task);
          if (listings.size() == 3) {
            listings.forEach(Runnable::run);
            listings.clear();
          }
        };

    Target target = table.target(overtaken, new ParallelCalls(lastOfThreeFirst, 3));

    assertThat(target.current()).isPresent();
    assertThat(others).isEmpty();
  }

  private static Versions synced(Versions table) {
    table.sync(table.target());
    return table;
  }

  private static String[] twoLogsAnd(String file) {
    return new String[] {"1a", "1b", "2c", "2d", file};
  }

  /** The draft drops a file that the first version had. */
  private static Versions withADraft(Versions table) {
    for (int version = 0; version < 4; version++) {
      synced(table.withSmallLogs().then(twoLogsAnd("1v" + version)));
    }
    assertThat(table.newestStep().kind()).isEqualTo(Step.Kind.INSTALMENT);
    return table;
  }

  private static void atEachCall(Work work, BiConsumer<Watched, Runnable> fault) {
    for (int at = 0; ; at++) {
      var table = new Versions().keeping(KEEP);
      work.prepare.accept(table);
      var watched = new Watched(table);
      var callsLeft = new AtomicInteger(at);
      Storage faulty =
          watched.intercepted(
              (call, file, proceed) -> {
                if (watched.dead) {
                  throw new Killed();
                } else if (callsLeft.getAndDecrement() == 0) {
                  fault.accept(watched, proceed);
                } else {
                  proceed.run();
                }
              });
      try {
        work.run(table, table.target(faulty, ParallelCalls.NONE));
      } catch (Killed e) {
        assertThat(watched.dead).isTrue();
      } catch (TrifoldException e) {
        assertThat(e.code())
            .as("call %d: %s", at, e.getMessage())
            .isIn("storage_error", "conflict");
      }
      table.sync(table.target(watched.storage(), ParallelCalls.NONE));
      assertThat(table.checkedVersion()).isEqualTo(table.head());
      List<StoredFile> settled = table.stored();
      assertThat(synced(table).stored()).isEqualTo(settled);
      if (callsLeft.get() >= 0) {
        assertThat(at).isGreaterThan(5);
        return;
      }
    }
  }

  private interface Fault {
    void around(Call call, Location file, Runnable proceed);
  }

  /** A table that must be exactly one version after each write, and never an earlier one. */
  private static final class Watched {
    final Versions table;
    boolean dead;
    private long seen = -1;

    Watched(Versions table) {
      this.table = table;
    }

    void check() {
      if (seen >= 0 || table.storage.stat(table.store().paths().properties()).isPresent()) {
        long version = table.checkedVersion();
        assertThat(version).isGreaterThanOrEqualTo(seen);
        seen = version;
      }
    }

    Storage storage() {
      return intercepted((call, file, proceed) -> proceed.run());
    }

    Storage intercepted(Fault fault) {
      return new InterceptedStorage(
          table.storage,
          new InterceptedStorage.Interceptor() {
            @Override
            public <T> T around(Call call, Collection<Location> files, Supplier<T> proceed) {
              var result = new AtomicReference<T>();
              fault.around(
                  call,
                  files.iterator().next(),
                  () -> {
                    result.set(proceed.get());
                    if (call.mutates()) {
                      check();
                    }
                  });
              return result.get();
            }
          });
    }
  }
}
