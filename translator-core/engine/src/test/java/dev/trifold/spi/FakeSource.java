package dev.trifold.spi;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Update;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A source in memory, whose versions a test makes. Its data files do not exist. */
public final class FakeSource implements Source, DataFiles {
  public static final Field ID = Field.of("id", Type.Simple.LONG);
  public static final Field NOT_NULL_ID =
      new Field(
          OptionalInt.empty(),
          "id",
          "id",
          Type.Simple.LONG,
          false,
          Optional.empty(),
          List.of(),
          false,
          false);
  public static final Field CITY = Field.of("city", Type.Simple.STRING);
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private record Version(
      TableState state, String operation, List<FileChange> changes, Map<Location, DataFile> live) {}

  private record Vector(String id, List<Long> rows) implements DeletionVector {
    @Override
    public long cardinality() {
      return rows.size();
    }

    @Override
    public PrimitiveIterator.OfLong positions() {
      return rows.stream().mapToLong(Long::longValue).iterator();
    }
  }

  private final Location table;
  private final List<Version> versions = new ArrayList<>();
  private final Map<Location, Function<DataFile, Inspection>> footers = new HashMap<>();

  private final Set<Long> damaged = new HashSet<>();
  private final Map<Location, Type.Struct> firstSchemas = new HashMap<>();
  private final List<Location> opened = Collections.synchronizedList(new ArrayList<>());

  private final Map<String, TableState> statesByBookmark = new HashMap<>();
  private Storage copies;
  private Runnable onOpen = () -> {};
  private Duration fileRetention = Duration.ofDays(7);
  private Type.Struct schema = new Type.Struct(List.of(ID, CITY));
  private List<Field> partitionBy = List.of(CITY);
  private String tableId = "first";
  private int generation;
  private Instant clock = START;
  private long oldestCommit;

  /** A table of {@link #ID}, partitioned by {@link #CITY}, with no version yet. */
  public FakeSource(Location table) {
    this.table = table;
  }

  /** A file of 100 rows in a city's partition, or at the top if the city is null. */
  public DataFile file(String city, String name) {
    return new DataFile(
        table.resolve((city == null ? "" : "city=" + city + "/") + name + ".parquet"),
        1000 + name.length(),
        OptionalLong.of(100),
        city == null ? List.of() : List.of(city),
        List.of(),
        Optional.empty());
  }

  public static DataFile withDeleted(DataFile file, Long... rows) {
    return new DataFile(
        file.location(),
        file.bytes(),
        file.rows(),
        file.partition(),
        file.stats(),
        Optional.of(new Vector(List.of(rows).toString(), List.of(rows))));
  }

  /** Sets the schema and partitioning of the next commits. */
  public FakeSource define(List<Field> columns, List<Field> partitionColumns) {
    schema = new Type.Struct(columns);
    partitionBy = partitionColumns;
    return this;
  }

  /** Sets the file retention of the next commits. */
  public FakeSource retainFilesFor(Duration retention) {
    fileRetention = retention;
    return this;
  }

  public FakeSource add(DataFile... files) {
    return commit("WRITE", List.of(files), List.of());
  }

  public FakeSource remove(DataFile... files) {
    return commit("DELETE", List.of(), List.of(files));
  }

  public FakeSource commit(String operation, List<DataFile> added, List<DataFile> removed) {
    Map<Location, DataFile> live =
        new LinkedHashMap<>(
            versions.isEmpty() ? Map.of() : versions.get(versions.size() - 1).live());
    List<FileChange> changes = new ArrayList<>();
    added.forEach(file -> changes.add(new FileChange.Added(file)));
    removed.forEach(file -> changes.add(new FileChange.Removed(file.location(), vectorOf(file))));
    added.forEach(file -> live.put(file.location(), file));
    added.forEach(file -> firstSchemas.putIfAbsent(file.location(), schema));
    removed.forEach(
        file ->
            live.computeIfPresent(
                file.location(),
                (key, held) -> vectorOf(held).equals(vectorOf(file)) ? null : held));
    clock = clock.plusSeconds(1);
    Position position = position(versions.size(), clock);
    versions.add(
        new Version(
            new TableState(
                position,
                schema,
                partitionBy,
                List.of(),
                Optional.empty(),
                fileRetention,
                Set.of(),
                false),
            operation,
            changes,
            live));
    statesByBookmark.put(position.bookmark(), versions.get(versions.size() - 1).state());
    return this;
  }

  public void waitFor(Duration time) {
    clock = clock.plus(time);
  }

  public FakeSource nextCommitAt(Instant time) {
    clock = time.minusSeconds(1);
    return this;
  }

  /** The bookmark has characters that a target must escape. */
  public Position position(long version, Instant time) {
    return new Position(tableId, version, time, "bookmark \"" + version + "\"\n" + generation);
  }

  public void onOpen(Runnable action) {
    onOpen = action;
  }

  public void cleanLogBefore(long version) {
    oldestCommit = version;
  }

  /** Makes a commit unreadable. Snapshots still work, as if a checkpoint covered it. */
  public void damage(long version) {
    damaged.add(version);
  }

  /** Takes the newest commits back, as a restore of the log from a backup does. */
  public FakeSource rollBackTo(long version) {
    versions.subList((int) version + 1, versions.size()).clear();
    generation++;
    return this;
  }

  /** Gives the next commits another table id within the same log, as CREATE OR REPLACE can. */
  public FakeSource replace() {
    tableId += " replaced";
    return this;
  }

  /** The files whose footers were opened since the last call. */
  public List<Location> takeOpened() {
    List<Location> files = List.copyOf(opened);
    opened.clear();
    return files;
  }

  public void recreate() {
    versions.clear();
    generation++;
    tableId += " again";
  }

  public void setFooter(DataFile file, Function<DataFile, List<Hazard>> inspect) {
    footers.put(
        file.location(),
        claimed -> new Inspection(claimed.having(inspect.apply(claimed)), List.of()));
  }

  /** Gives a file another size than its commit claims. */
  public void setTrueSize(DataFile file, long bytes) {
    footers.put(
        file.location(),
        claimed ->
            new Inspection(
                claimed
                    .with(bytes, claimed.rows(), claimed.stats())
                    .having(List.of(new Hazard(Hazard.Kind.FALSE_SIZE, ""))),
                List.of("its size is " + bytes)));
  }

  public Position positionAt(long version) {
    return versions.get((int) version).state().position();
  }

  public Collection<DataFile> liveAt(long version) {
    return versions.get((int) version).live().values();
  }

  @Override
  public Location location() {
    return table;
  }

  @Override
  public Head poll(Optional<Head> lastSeen) {
    return new Head(versions.size() - 1, clock, tableId, 0);
  }

  @Override
  public TableState stateAt(Position position) {
    TableState state = statesByBookmark.get(position.bookmark());
    return new TableState(
        position,
        state.schema(),
        state.partitionBy(),
        List.of(),
        Optional.empty(),
        state.fileRetention(),
        Set.of(),
        false);
  }

  @Override
  public Inspection inspect(TableState state, DataFile file, Detail detail) {
    opened.add(file.location());
    Inspection found =
        footers.getOrDefault(file.location(), any -> new Inspection(file, List.of())).apply(file);
    List<Hazard> hazards = new ArrayList<>(found.hazards());
    for (Field held : firstSchemas.getOrDefault(file.location(), state.schema()).fields()) {
      if (state.schema().fields().stream()
          .noneMatch(field -> field.physicalName().equals(held.physicalName()))) {
        hazards.add(
            new Hazard(
                Hazard.Kind.UNKNOWN_COLUMN,
                held.name(),
                Map.of(List.of(held.physicalName()), held.id())));
      }
    }
    return new Inspection(found.corrected().having(hazards), found.falseClaims());
  }

  @Override
  public PlannedCopy planCopy(TableState state, DataFile file, CopyLayout layout) {
    return new FakeCopy(
        inspect(state, file, Detail.STATISTICS), firstSchemas.get(file.location()), layout, copies);
  }

  /** Lets {@link PlannedCopy#differences} read the copies. */
  public void findCopiesIn(Storage storage) {
    copies = storage;
  }

  @Override
  public Audit audit(long version) {
    return new Audit(List.of(), Optional.empty());
  }

  @Override
  public SourceLog open(Optional<Position> synced) {
    onOpen.run();
    List<Version> pinned = List.copyOf(versions);
    return new SourceLog() {
      @Override
      public long head() {
        return pinned.size() - 1;
      }

      @Override
      public long countAfter(long version) {
        return head() - version;
      }

      @Override
      public Match match(Position position) {
        if (position.version() > head()
            || !position
                .tableId()
                .equals(pinned.get((int) position.version()).state().position().tableId())) {
          return Match.OTHER_TABLE;
        }
        if (position.version() < oldestCommit) {
          return Match.UNSURE;
        }
        return position
                .bookmark()
                .equals(pinned.get((int) position.version()).state().position().bookmark())
            ? Match.SAME
            : Match.REWRITTEN;
      }

      @Override
      public Optional<Instant> timeOfNext(long version) {
        return version + 1 < oldestCommit ? Optional.empty() : firstTimeAfter(version);
      }

      @Override
      public Optional<Cursor<Update>> commitsAfter(Position position, Detail detail) {
        return position.version() + 1 < oldestCommit
            ? Optional.empty()
            : Optional.of(
                Cursor.over(
                    pinned.stream()
                        .skip(position.version() + 1)
                        .map(FakeSource.this::changesOf)
                        .iterator()));
      }

      @Override
      public Update snapshot(long number, Detail detail) {
        if (number < oldestCommit && number < head()) {
          throw TrifoldException.failed(ErrorCode.VERSION_UNAVAILABLE, "The log is cleaned.", "");
        }
        Version version = pinned.get((int) number);
        return update(
            version,
            version.live().values().stream().<FileChange>map(FileChange.Added::new).toList(),
            true);
      }

      @Override
      public Optional<Instant> firstTimeAfter(long version) {
        return pinned.stream()
            .skip(version + 1)
            .findFirst()
            .map(next -> next.state().position().time());
      }

      @Override
      public List<Commit> history(int limit) {
        return pinned.stream()
            .skip(Math.max(0, pinned.size() - limit))
            .map(
                version ->
                    new Commit(
                        version.state().version(),
                        version.state().position().time(),
                        version.operation()))
            .toList();
      }
    };
  }

  private Update changesOf(Version version) {
    long number = version.state().version();
    if (damaged.contains(number)) {
      throw TrifoldException.failed(
          ErrorCode.LOG_DAMAGED, "Commit " + number + " is damaged.", "Restore it.");
    }
    return update(version, version.changes(), !version.operation().equals("OPTIMIZE"));
  }

  private static Update update(Version version, List<FileChange> changes, boolean changesRows) {
    Iterator<List<FileChange>> batches =
        IntStream.iterate(0, from -> from < changes.size(), from -> from + 100)
            .mapToObj(from -> changes.subList(from, Math.min(changes.size(), from + 100)))
            .iterator();
    return new Update(
        version.state(),
        version.state().version() - 1,
        version.operation(),
        changesRows
            ? version.operation().equals("RESTORE") ? Update.Effect.RESTORES : Update.Effect.CHANGES
            : Update.Effect.REARRANGES,
        Cursor.over(batches),
        List.of(),
        Optional.empty());
  }

  private static Optional<String> vectorOf(DataFile file) {
    return file.deletionVector().map(DeletionVector::id);
  }

  private final Set<Location> vacuumed = new HashSet<>();

  /** Deletes removed files, and leaves no commit. */
  public FakeSource vacuum(DataFile... files) {
    Stream.of(files).forEach(file -> vacuumed.add(file.location()));
    return this;
  }

  @Override
  public boolean exists(Location file) {
    return !vacuumed.contains(file);
  }

  public DataFiles files() {
    return this;
  }
}
