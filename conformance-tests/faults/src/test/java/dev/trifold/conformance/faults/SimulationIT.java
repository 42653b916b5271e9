package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The long mode is in docs/internals/faults.md. */
class SimulationIT {
  private static final long FIRST_SEED = Long.getLong("faults.firstSeed", 0);
  private static final int SEEDS = Integer.getInteger("faults.seeds", 150);
  private static final int SEEDS_TO_COVER_ALL = 150;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdown();
  }

  @Test
  void aTargetAlwaysEqualsOneDeltaVersionAndCatchesUp() {
    var tally = new Tally();
    LongFunction<Optional<AssertionError>> attempt =
        seed -> {
          try {
            for (Subject subject : Subject.of(seed)) {
              tally.add(subject, run(seed, subject, UnaryOperator.identity()));
            }
            return Optional.empty();
          } catch (AssertionError e) {
            System.out.println(e.getMessage().lines().findFirst().orElseThrow());
            return Optional.of(e);
          }
        };
    // A run often waits for its threads to swap, so there are more runs at once than cores.
    var ioExecutor = new ParallelCalls(threads, 2 * Runtime.getRuntime().availableProcessors());
    var results =
        ioExecutor.ahead(
            LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS).boxed().toList(), attempt::apply);
    List<AssertionError> failures = new ArrayList<>();
    for (int done = 1; results.hasNext() && failures.size() < 10; done++) {
      results.next().ifPresent(failures::add);
      if (done % 500 == 0) {
        System.out.println(done + " seeds");
      }
    }
    System.out.println(tally);
    if (!failures.isEmpty()) {
      throw Collections.min(failures, Comparator.comparingInt(e -> e.getMessage().length()));
    }
    if (SEEDS >= SEEDS_TO_COVER_ALL) {
      tally.assertEveryKindOfTroubleWasMet();
    }
  }

  /** Rare: a syncer wakes and makes a claim again whose file was cleaned up. */
  @Test
  void aClaimThatWasMadeAgainIsALostRaceAndNotDamage() {
    assertThat(run(44, Subject.HUDI, UnaryOperator.identity()))
        .filteredOn(event -> event.toString().contains("CREATE true [trifold-step-000000000001]"))
        .hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "HUDI", "HUDI_MIRROR", "DELTA"})
  void failsWhenPutIfAbsentIsBroken(Subject subject) {
    long seed =
        LongStream.range(0, 1000)
            .filter(each -> readersSeeHarm(each, subject))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no seed noticed"));
    System.out.println(subject + ": a broken put-if-absent is noticed at seed " + seed);
    assertThat(run(seed, subject, UnaryOperator.identity())).isNotEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aSeedAlwaysGivesTheSameRun(Subject subject) {
    for (long seed = 0; seed < 5; seed++) {
      assertThat(stepsOf(seed, subject)).as("seed %d", seed).isEqualTo(stepsOf(seed, subject));
    }
  }

  private List<Event> run(long seed, Subject subject, UnaryOperator<Storage> store) {
    return new Simulation(seed, subject, store, threads).run();
  }

  /**
   * Reads count too, since each draws a fault. So do the names of Delta's files, since they decide
   * which part of a mirror's index is read.
   */
  private List<String> stepsOf(long seed, Subject subject) {
    List<String> steps = new ArrayList<>();
    var recorder =
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            steps.add(call + " of " + locations.size());
            return proceed.get();
          }
        };
    for (Event event : run(seed, subject, storage -> new InterceptedStorage(storage, recorder))) {
      steps.add(event.actor().equals("writer") ? event.toString() : event.actor() + event.action());
    }
    return steps;
  }

  /** A sync that merely fails does not count. */
  private boolean readersSeeHarm(long seed, Subject subject) {
    try {
      run(seed, subject, SimulationIT::overwriting);
      return false;
    } catch (AssertionError e) {
      String cause = String.valueOf(e.getCause().getMessage());
      return cause.contains("went back")
          || cause.contains("but Delta had")
          || e.getCause() instanceof TrifoldException;
    }
  }

  /** A store that ignores the condition of a put-if-absent. */
  private static Storage overwriting(Storage storage) {
    return new InterceptedStorage(
        storage,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            // Hudi's slice ids and Iceberg's hint are left alone, so that only the commit is
            // broken.
            if (call == Call.CREATE
                && locations
                    .iterator()
                    .next()
                    .name()
                    .matches("trifold-step-.*|.*\\.replacecommit|.*\\.json")) {
              storage.delete(locations);
            }
            return proceed.get();
          }
        });
  }
}
