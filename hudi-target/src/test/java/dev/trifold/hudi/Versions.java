package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.inplace.HeadReader;
import dev.trifold.hudi.inplace.Step;
import dev.trifold.hudi.inplace.TimelineHead;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Update;
import dev.trifold.spi.Batching;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Thresholds;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.testing.Given;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a {@link FakeSource} which files are live at each version, and drives a target by hand. */
final class Versions {
  static final Location TABLE = Location.parse("s3://lake/orders");
  static final Clock CLOCK = Clock.fixed(Instant.parse("2025-01-01T00:00:00Z"), ZoneOffset.UTC);
  static final Field DAY = Field.of("day", Type.Simple.INT);
  static final Type.Struct SCHEMA = new Type.Struct(List.of(Field.of("id", Type.Simple.LONG), DAY));

  final MemoryStorage storage = new MemoryStorage(CLOCK);
  private final FakeSource source = new FakeSource(TABLE).define(SCHEMA.fields(), List.of(DAY));
  private final Duration pace;
  private OptionalInt keep = OptionalInt.empty();
  private Thresholds thresholds = Thresholds.DEFAULT;
  private boolean holdsBack;

  Versions(Duration pace) {
    this.pace = pace;
  }

  Versions() {
    this(Duration.ofMinutes(1));
  }

  /** A file of the partition that its name starts with: {@code 1a} is {@code day=1/1a.parquet}. */
  static Location locationOf(String file) {
    return TABLE.resolve("day=" + file.charAt(0) + "/" + file + ".parquet");
  }

  static Target target(Storage storage, int keep) {
    var settings = Given.settings(OptionalInt.empty(), OptionalInt.of(keep));
    return ref(TABLE, storage, settings).open();
  }

  Versions keeping(int commits) {
    keep = OptionalInt.of(commits);
    return this;
  }

  /** A log then holds three entries. */
  Versions withSmallLogs() {
    thresholds = SmallThresholds.ALL;
    return this;
  }

  /** Lets {@link #sync} offer all versions but the last to be held back, as the engine does. */
  Versions holdingBack() {
    holdsBack = true;
    return this;
  }

  Target target() {
    return target(storage, ParallelCalls.NONE);
  }

  Target target(Storage through, ParallelCalls ioExecutor) {
    return TargetRef.in(
            TABLE,
            new HudiProvider(),
            Given.settings(OptionalInt.empty(), keep),
            new SyncContext(through, ioExecutor, CLOCK, thresholds))
        .open();
  }

  Step newestStep() {
    return new HeadReader(store()).read(TimelineHead.NONE).step().orElseThrow();
  }

  TargetAdmin admin() {
    return ref(TABLE, storage, TargetSettings.REMEMBERED).admin();
  }

  static TargetRef ref(Location table, Storage storage, TargetSettings settings) {
    return TargetRef.in(
        table, new HudiProvider(), settings, new SyncContext(storage, ParallelCalls.NONE, CLOCK));
  }

  static List<CatalogEntry.Partition> partitionsOf(Target target) {
    return ((CatalogEntry.HudiTable) ((Publishable) target).catalogEntry().orElseThrow())
        .partitions()
        .get();
  }

  HudiFolder store() {
    return new HudiFolder(
        new HudiPaths(TABLE, TABLE.resolve(".hoodie")),
        storage,
        ParallelCalls.NONE,
        CLOCK,
        Thresholds.DEFAULT);
  }

  /** Adds a version in which exactly these files are live. */
  Versions then(String... files) {
    Set<String> before = head() < 0 ? Set.of() : filesAt(head());
    Set<String> after = new TreeSet<>(List.of(files));
    source
        .nextCommitAt(timeOf(head() + 1))
        .commit("", onlyIn(after, before), onlyIn(before, after));
    return this;
  }

  /** Adds versions that each replace the last one's own file, and keep {@code 0base}. */
  Versions churn(int count) {
    for (int i = 0; i < count; i++) {
      int next = head() + 1;
      then("0base", next % 3 + "v" + next);
    }
    return this;
  }

  int head() {
    return (int) source.poll(Optional.empty()).version();
  }

  Position position(long version) {
    return source.position(version, timeOf(version));
  }

  Set<String> filesAt(long version) {
    return source.liveAt(version).stream()
        .map(file -> file.location().name().replace(".parquet", ""))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  Write.Committed commit(Target target, int version, Mode mode) {
    return write(target, version, mode, Write::commit);
  }

  <T> T write(Target target, int version, Mode mode, BiFunction<Write, Position, T> end) {
    SourceLog log = source.open(Optional.empty());
    Update update =
        mode == Mode.INCREMENTAL
            ? log.commitsAfter(position(version - 1), Detail.FILES)
                .flatMap(Cursor::next)
                .orElseThrow()
            : log.snapshot(version, Detail.FILES);
    try (Write write = target.begin(update, mode, null)) {
      update.changes().drain(write::accept);
      return end.apply(write, update.state().position());
    }
  }

  private Instant timeOf(long version) {
    return Instant.parse("2024-01-01T00:00:00Z").plus(pace.multipliedBy(version));
  }

  private static List<DataFile> onlyIn(Set<String> these, Set<String> others) {
    return these.stream()
        .filter(file -> !others.contains(file))
        .map(file -> added(locationOf(file), 100, List.of(file.charAt(0) - '0')).file())
        .toList();
  }

  TableState state(long version, Type.Struct schema, List<Field> partitionBy) {
    return new TableState(
        position(version),
        schema,
        partitionBy,
        List.of(),
        Optional.empty(),
        Duration.ofDays(7),
        Set.of(),
        false);
  }

  static FileChange.Added added(Location file, long bytes, List<Object> partition) {
    return new FileChange.Added(
        new DataFile(file, bytes, OptionalLong.empty(), partition, List.of(), Optional.empty()));
  }

  static Write.Committed commit(
      Target target, TableState state, Mode mode, List<FileChange> changes) {
    try (Write write =
        target.begin(
            new Update(
                state,
                state.version() - 1,
                "",
                Update.Effect.CHANGES,
                Optional::empty,
                List.of(),
                Optional.empty()),
            mode,
            null)) {
      write.accept(changes);
      return write.commit(state.position());
    }
  }

  /** What the engine does: catch up, settle, maintain; and again after a conflict. */
  void sync(Target target) {
    for (int conflicts = 0; ; conflicts++) {
      try {
        int held = target.current().map(synced -> (int) synced.position().version()).orElse(-1);
        int head = head();
        for (int version = held < 0 ? head : held + 1; version <= head; version++) {
          follow(target, version);
        }
        target.settle();
        if (held < head) {
          target.maintain();
        }
        return;
      } catch (TrifoldException e) {
        if (e.kind() != Kind.CONFLICT || conflicts > 5) {
          throw e;
        }
      }
    }
  }

  private void follow(Target target, int version) {
    try {
      if (holdsBack && version > 0 && version < head()) {
        write(
            target,
            version,
            Mode.INCREMENTAL,
            (write, position) ->
                ((Batching.Deferrable) write)
                    .holdBack(position)
                    .orElseGet(() -> write.commit(position)));
      } else {
        commit(target, version, version == 0 ? Mode.SNAPSHOT : Mode.INCREMENTAL);
      }
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NEEDS_SNAPSHOT) {
        throw e;
      }
      ((Batching) target).flush();
      commit(target, version, Mode.SNAPSHOT);
    }
  }

  /** Checks that Hudi's library shows exactly one version, and gives it. */
  long checkedVersion(ReadBack read) {
    List<Location> files = new ArrayList<>();
    read.files().drain(file -> files.add(file.location()));
    long version = read.position().version();
    assertThat(read.position()).isEqualTo(position(version));
    assertThat(files.stream().sorted().toList())
        .as("the files at version %d", version)
        .isEqualTo(filesAt(version).stream().map(Versions::locationOf).sorted().toList());
    return version;
  }

  long checkedVersion() {
    return checkedVersion(admin().readBack());
  }

  List<StoredFile> stored() {
    return storedIn(TABLE);
  }

  private List<StoredFile> storedIn(Location folder) {
    return storage.list(folder, "").stream()
        .flatMap(entry -> entry.isFolder() ? storedIn(entry.location()).stream() : Stream.of(entry))
        .toList();
  }

  static void assertFails(Runnable action, Kind kind, String code) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e ->
                assertThat(e.kind() + " " + e.code())
                    .as(e.getMessage())
                    .isEqualTo(kind + " " + code));
  }
}
