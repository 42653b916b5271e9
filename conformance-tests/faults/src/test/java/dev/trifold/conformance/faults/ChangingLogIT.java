package dev.trifold.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.job.Jobs;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.FakeClock;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A log that does not only grow. Two random histories share their start, and the table turns from
 * one into the other. Once it is at rest, one plain sync gives its rows or an error.
 */
@ParameterizedClass
@MethodSource("cases")
class ChangingLogIT {
  private static final Location LAKE = Location.parse("s3://lake");
  private static final Location TABLE = LAKE.resolve("trips");

  private final FakeClock clock = new FakeClock();
  private final Storage storage = new MemoryStorage(clock);
  private final Format format;
  private final long seed;
  private final Random random;
  private final DeltaWriter first;
  private final DeltaWriter second;
  private final TableJob job;
  private Optional<TargetSync> warm = Optional.empty();
  private Runnable beforeACommitIsRead = () -> {};

  ChangingLogIT(Format format, long seed) {
    this.format = format;
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    int shared = 1 + random.nextInt(4);
    first = history("first", shared);
    second = history("second", shared);
    var watcher =
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(
              InterceptedStorage.Call call, Collection<Location> files, Supplier<T> proceed) {
            if (call == InterceptedStorage.Call.READ
                && files.iterator().next().name().matches("\\d{20}\\.json")) {
              beforeACommitIsRead.run();
            }
            return proceed.get();
          }
        };
    job =
        Jobs.of(
            TABLE,
            TargetSettings.REMEMBERED,
            new SyncContext(new InterceptedStorage(storage, watcher), ParallelCalls.NONE, clock));
  }

  static Stream<Arguments> cases() {
    return LongStream.range(0, Integer.getInteger("faults.seeds", 24))
        .boxed()
        .flatMap(seed -> Jobs.FORMATS.stream().map(format -> Arguments.of(format, seed)));
  }

  @Test
  void isRestoredAndWrittenOn() {
    publishAndSync(first);
    List<TargetAdmin.Kept> before = target().admin().history();

    publish(second);

    if (assertSettlesOn(second)) {
      assertThat(target().admin().history())
          .filteredOn(before::contains)
          .allMatch(kept -> first.at(kept.version()).equals(second.at(kept.version())));
    }
  }

  @Test
  void isRestoredAndThenCleaned() {
    publishAndSync(first);
    second.cleanLog();
    // Real writers never make one commit twice, since it holds its time. Ours may.
    Location last = second.commitFile(second.head().version());
    storage.write(last, (new String(storage.read(last), UTF_8) + "\n").getBytes(UTF_8));

    publish(second);

    assertSettlesOn(second);
  }

  @Test
  void isOverwrittenInAnyOrder() {
    publishAndSync(first);
    List<Long> versions =
        LongStream.rangeClosed(0, second.head().version()).boxed().collect(Collectors.toList());
    Collections.shuffle(versions, random);

    for (long version : versions) {
      put(second.commitFile(version).name(), storage.read(second.commitFile(version)));
      sync();
    }
    publish(second);

    assertSettlesOn(second);
  }

  @Test
  void isSwappedWhileABacklogIsRead() {
    for (long version = 0; version <= 1; version++) {
      put(first.commitFile(version).name(), storage.read(first.commitFile(version)));
    }
    assertThat(sync().error()).isEmpty();
    publish(first);
    var reads = new AtomicInteger(1 + random.nextInt((int) first.head().version()));
    beforeACommitIsRead =
        () -> {
          if (reads.decrementAndGet() == 0) {
            publish(second);
          }
        };

    sync();

    assertThat(seen()).matches(seen -> wasWrittenBy(first, seen) || wasWrittenBy(second, seen));
    reads.set(0);
    publish(second);
    assertSettlesOn(second);
  }

  @Test
  void hasACommitThatIsCompletedLate() {
    publish(first);
    Location commit = first.commitFile(1 + random.nextInt((int) first.head().version()));
    String whole = new String(storage.read(commit), UTF_8).stripTrailing();
    put(commit.name(), whole.substring(0, whole.lastIndexOf('\n') + 1).getBytes(UTF_8));
    sync();

    publish(first);

    assertThat(assertSettlesOn(first)).isTrue();
  }

  /** Returns false if the sync says that the table is another one. */
  private boolean assertSettlesOn(DeltaWriter writer) {
    SyncResult result = sync();
    if (result.error().isPresent()) {
      assertThat(result.error().get().code()).as("%s", result).isEqualTo("table_recreated");
      return false;
    }
    assertThat(seen()).isEqualTo(writer.head());
    return true;
  }

  private static boolean wasWrittenBy(DeltaWriter writer, Contents seen) {
    return seen.version() <= writer.head().version() && writer.at(seen.version()).equals(seen);
  }

  /** Writes a history aside, and puts its data files into the table. */
  private DeltaWriter history(String name, int shared) {
    var chance = new Random(seed);
    var writer = new DeltaWriter(storage, LAKE.resolve(name), chance, new UUID(0, seed));
    IntStream.range(0, shared).forEach(i -> writer.commitAnything(format != Format.HUDI));
    chance.setSeed(random.nextLong());
    IntStream.range(0, 2 + random.nextInt(5))
        .forEach(i -> writer.commitAnything(format != Format.HUDI));
    for (StoredFile file : Folders.filesBelow(storage, writer.location())) {
      String path = file.location().relativeTo(writer.location()).orElseThrow();
      if (!path.startsWith("_delta_log/")) {
        storage.write(TABLE.resolve(path), storage.read(file.location()));
      }
    }
    return writer;
  }

  private void publishAndSync(DeltaWriter writer) {
    publish(writer);
    assertThat(
            job.open(format.provider())
                .run(Given.options(false, OptionalLong.of(0), false, true, Progress.NONE))
                .error())
        .isEmpty();
    assertThat(sync().error()).isEmpty();
  }

  /** Makes the table's log equal to the writer's, and leaves alone the files that are. */
  private void publish(DeltaWriter writer) {
    Location log = writer.location().resolve("_delta_log");
    storage.list(log, "").forEach(file -> put(file.name(), storage.read(file.location())));
    storage.delete(
        storage.list(TABLE.resolve("_delta_log"), "").stream()
            .map(StoredFile::location)
            .filter(file -> storage.stat(log.resolve(file.name())).isEmpty())
            .toList());
  }

  private void put(String name, byte[] content) {
    Location file = TABLE.resolve("_delta_log/" + name);
    if (storage.stat(file).isEmpty() || !Arrays.equals(storage.read(file), content)) {
      clock.advance(Duration.ofSeconds(1));
      storage.write(file, content);
    }
  }

  /** Odd seeds keep one process, as the daemon does. */
  private SyncResult sync() {
    if (warm.isEmpty() || seed % 2 == 0) {
      warm = Optional.of(job.open(format.provider()));
    }
    return warm.get().run(SyncOptions.DEFAULT);
  }

  private TargetRef target() {
    return job.target(format.provider());
  }

  private Contents seen() {
    return Contents.of(
        target(),
        TABLE,
        Stream.concat(first.everyPath().stream(), second.everyPath().stream()).toList());
  }
}
