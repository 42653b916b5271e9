package dev.trifold.conformance.faults;

import dev.trifold.plugins.Format;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;

/** What the actors of one simulation share: storage, time, chance, and the record of events. */
final class World {
  private record Delayed(long dueAt, Runnable effect) {}

  final Random random;
  final Scenario scenario;
  final Subject subject;
  final Format format;
  final Thresholds thresholds;

  /** The table is vacuumed and at times refused, and a refused target is withdrawn at once. */
  final boolean withdraws;

  final FakeClock clock = new FakeClock();
  final Storage storage = new MemoryStorage(clock);
  final DeltaWriter writer;
  final Readers readers;
  final List<Event> events = new ArrayList<>();
  private final List<Delayed> delayed = new ArrayList<>();
  private Optional<Throwable> violation = Optional.empty();
  private long step;
  private boolean checksEachChange = true;

  World(long seed, Subject subject) {
    // Random's first draws are alike for neighbouring seeds.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.scenario = Scenario.draw(random);
    this.subject = subject;
    this.withdraws = seed % 5 == 3;
    this.format = subject.format;
    this.writer =
        new DeltaWriter(storage, Location.parse("s3://lake/trips"), random, new UUID(0, seed));
    this.readers = new Readers(storage, writer, format, withdraws);
    this.thresholds = seed % 3 == 1 ? SmallThresholds.ALL : Thresholds.DEFAULT;
    if (seed % 3 == 1) {
      writer.useOtherSpellings(new Random(seed));
      writer.appendSkewed(12, 0);
    } else if (seed % 15 == 2) {
      // The blocks of Hudi's library have no setting, so long names fill them.
      writer.appendSkewed(20, 40_000);
    }
  }

  long step() {
    return step;
  }

  /** Moves on. Time often stands still, so that commits and slices have equal times. */
  void nextStep() {
    step++;
    clock.advance(Duration.ofMillis(random.nextInt(3) * random.nextInt(500)));
    applyDelayed(step);
  }

  /** A step that is soon, or far enough for others to commit and clean up meanwhile. */
  long laterStep() {
    return step + 1 + random.nextInt(random.nextBoolean() ? 4 : 3 * scenario.commits());
  }

  void delay(Runnable effect) {
    delayed.add(new Delayed(laterStep(), effect));
  }

  void applyDelayed(long until) {
    for (Delayed each : List.copyOf(delayed)) {
      if (each.dueAt() <= until) {
        delayed.remove(each);
        each.effect().run();
      }
    }
  }

  /** For a long tail with no faults, where a look after each sync is enough. */
  void stopCheckingEachChange() {
    checksEachChange = false;
  }

  void note(String actor, String action, String detail) {
    events.add(new Event(actor, action, detail));
  }

  /** Makes a syncer's change to storage, and looks at the target right after it. */
  <T> T change(String actor, Call call, Collection<Location> files, Supplier<T> effect) {
    T result = effect.get();
    note(actor, call + " " + result, files.stream().map(Location::name).toList().toString());
    try {
      if (checksEachChange) {
        readers.check();
      }
    } catch (RuntimeException | AssertionError e) {
      violate(e);
    }
    return result;
  }

  /** Kept here, since an error thrown through the product's code could be swallowed. */
  void violate(Throwable cause) {
    if (violation.isEmpty()) {
      note("check", "VIOLATION", cause.toString());
      violation = Optional.of(cause);
    }
  }

  Optional<Throwable> violation() {
    return violation;
  }
}
