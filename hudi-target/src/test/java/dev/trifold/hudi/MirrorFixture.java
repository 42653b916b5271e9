package dev.trifold.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.mirror.BaseFileName;
import dev.trifold.hudi.readback.MirrorReadBack;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.TableState;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.FakeClock;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A fake source and its mirror in memory, on a clock that tests move. */
abstract class MirrorFixture {
  static final Duration GRACE = Duration.ofMinutes(15);
  static final Duration RETENTION = Duration.ofDays(7);

  final FakeClock clock = new FakeClock(FakeSource.START.plus(Duration.ofDays(1)));
  final Storage memory = new MemoryStorage(clock);
  final Location table = Location.parse("s3://lake/trips");
  final Location folder = table.resolve("_hudi");
  final Location root = folder.resolve(".hoodie");
  final FakeSource source = new FakeSource(table);
  final DataFile oslo = source.file("oslo", "a");
  final DataFile lima = source.file("lima", "b");
  final DataFile pune = source.file("pune", "c");
  TargetSettings settings = TargetSettings.REMEMBERED;

  MirrorFixture() {
    source.findCopiesIn(memory);
  }

  void keep(int commits, Duration grace) {
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(commits), grace);
  }

  TargetRef target(Storage storage) {
    return TargetRef.in(
        table,
        new HudiMirrorProvider(),
        settings,
        new SyncContext(storage, ParallelCalls.NONE, clock));
  }

  TargetSync process(Storage storage) {
    return new TargetSync(source, source.files(), target(storage), List.of());
  }

  SyncResult attempt(Storage storage, boolean full) {
    return process(storage)
        .run(Given.options(full, OptionalLong.empty(), false, true, Progress.NONE));
  }

  /** Syncs as a new process would, after which the mirror must equal the source's head. */
  SyncResult sync() {
    return checked(attempt(memory, false));
  }

  SyncResult syncFully() {
    return checked(attempt(memory, true));
  }

  /** Through Hudi's library: exactly the version's files, each as a right copy. */
  void assertReadsVersion(long version) {
    ReadBack back = target(memory).admin().readBack();
    assertThat(back.position().version()).isEqualTo(version);
    TableState state = source.stateAt(back.position());
    Map<Fingerprint, DataFile> unlisted = new HashMap<>();
    source.liveAt(version).forEach(file -> unlisted.put(Fingerprint.of(file.location()), file));
    back.files()
        .drain(
            listed -> {
              DataFile file = unlisted.remove(listed.source());
              assertThat(file).as("the live file of %s", listed.location()).isNotNull();
              CopyLayout layout = listed.copy().orElseThrow().layout().apply(state);
              assertThat(source.planCopy(state, file, layout).differences(listed.location()))
                  .isEmpty();
            });
    assertThat(unlisted).as("live files that are not listed").isEmpty();
  }

  /** The content of each copy that Hudi's library shows at an instant. */
  List<String> copiesAsOf(String instant) {
    var hoodie =
        new HudiFolder(
            new HudiPaths(folder, root), memory, ParallelCalls.NONE, clock, Thresholds.DEFAULT);
    List<String> copies = new ArrayList<>();
    MirrorReadBack.read(hoodie, target(memory).place(), Optional.of(instant))
        .files()
        .drain(listed -> copies.add(new String(memory.read(listed.location()), UTF_8)));
    return copies;
  }

  String instantOf(long version) {
    return target(memory).admin().history().stream()
        .filter(kept -> kept.version() == version)
        .findAny()
        .orElseThrow()
        .id();
  }

  List<Location> storedCopies() {
    return filesBelow(folder).stream()
        .filter(file -> BaseFileName.parse(file.name()).isPresent())
        .toList();
  }

  List<Location> filesBelow(Location parent) {
    return memory.list(parent, "").stream()
        .flatMap(
            entry ->
                entry.isFolder()
                    ? filesBelow(entry.location()).stream()
                    : Stream.of(entry.location()))
        .toList();
  }

  List<String> namesInRoot(String part) {
    return memory.list(root, "").stream()
        .map(StoredFile::name)
        .filter(name -> name.contains(part))
        .toList();
  }

  /** A storage that runs an action just before the n-th change of a matching file, from 1. */
  Storage before(int nth, String part, Runnable action) {
    var seen = new AtomicInteger();
    return new InterceptedStorage(
        memory,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            if (call.mutates()
                && locations.iterator().next().name().contains(part)
                && seen.incrementAndGet() == nth) {
              action.run();
            }
            return proceed.get();
          }
        });
  }

  /** Syncs in a process that dies just before that change. Gives whether it got so far. */
  boolean crashBefore(int nth, String part) {
    var dead = new AtomicBoolean();
    Runnable die =
        () -> {
          dead.set(true);
          throw new IllegalStateException("crashed");
        };
    attempt(
        new InterceptedStorage(
            before(nth, part, die),
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
                if (dead.get()) {
                  die.run();
                }
                return proceed.get();
              }
            }),
        false);
    return dead.get();
  }

  private SyncResult checked(SyncResult result) {
    assertThat(result.error()).isEmpty();
    assertReadsVersion(source.poll(Optional.empty()).version());
    return result;
  }
}
