package dev.trifold.toys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** Reads a {@link ToyDiary}. */
record ToySource(SourceProvider provider, Location location, Storage storage) implements Source {
  /** What a process is given to know the format. */
  static final class Provider implements SourceProvider {
    @Override
    public String title() {
      return "Diary";
    }

    @Override
    public boolean allows(TargetProvider.Descriptor target) {
      return !target.name().equals("delta");
    }

    @Override
    public String metadataFolder() {
      return "_diary";
    }

    @Override
    public boolean isTable(Storage storage, Location folder) {
      return !storage.list(folder.resolve(metadataFolder()), "").isEmpty();
    }

    @Override
    public Source open(Location table, SyncContext context) {
      return new ToySource(this, table, context.storage());
    }

    @Override
    public OptionalLong versionOf(String fileName) {
      return fileName.matches("[0-9]{1,9}\\.page")
          ? OptionalLong.of(Long.parseLong(fileName.replace(".page", "")))
          : OptionalLong.empty();
    }

    @Override
    public boolean cleansUp(String folderName) {
      return false;
    }
  }

  private static final Type.Struct SCHEMA =
      new Type.Struct(List.of(Type.Field.of("id", Type.Simple.LONG)));

  @Override
  public Head poll(Optional<Head> lastSeen) {
    Map.Entry<Long, StoredFile> last = pages().lastEntry();
    return new Head(last.getKey(), last.getValue().modified(), last.getValue().tag(), 0);
  }

  @Override
  public SourceLog open(Optional<Position> synced) {
    return new Pages(pages());
  }

  @Override
  public TableState stateAt(Position position) {
    return new TableState(
        position,
        SCHEMA,
        List.of(),
        List.of(),
        Optional.empty(),
        Duration.ofDays(7),
        Set.of(),
        false);
  }

  @Override
  public Audit audit(long version) {
    return new Audit(List.of(), Optional.of("A diary has no second reader."));
  }

  private NavigableMap<Long, StoredFile> pages() {
    NavigableMap<Long, StoredFile> pages = new TreeMap<>();
    for (StoredFile file : storage.list(location.resolve(provider.metadataFolder()), "")) {
      provider.versionOf(file.name()).ifPresent(version -> pages.put(version, file));
    }
    if (pages.isEmpty()) {
      throw TrifoldException.failed(ErrorCode.TABLE_MISSING, "There is no diary.", "Start one.");
    }
    return pages;
  }

  private final class Pages implements SourceLog {
    private final NavigableMap<Long, StoredFile> pages;

    Pages(NavigableMap<Long, StoredFile> pages) {
      this.pages = pages;
    }

    @Override
    public long head() {
      return pages.lastKey();
    }

    @Override
    public long countAfter(long version) {
      return pages.tailMap(version, false).size();
    }

    @Override
    public Match match(Position position) {
      return pages.containsKey(position.version())
              && lines(position.version()).get(0).equals(position.tableId())
          ? Match.SAME
          : Match.OTHER_TABLE;
    }

    @Override
    public Optional<Cursor<Update>> commitsAfter(Position position, Detail detail) {
      return Optional.of(
          Cursor.over(
              pages.tailMap(position.version(), false).keySet().stream()
                  .map(version -> update(version, files(pages.lowerKey(version))))
                  .iterator()));
    }

    @Override
    public Update snapshot(long version, Detail detail) {
      if (!pages.containsKey(version)) {
        throw TrifoldException.failed(
            ErrorCode.VERSION_UNAVAILABLE, "There is no page " + version + ".", "");
      }
      return update(version, List.of());
    }

    @Override
    public Optional<Instant> timeOfNext(long version) {
      return firstTimeAfter(version);
    }

    @Override
    public Optional<Instant> firstTimeAfter(long version) {
      return Optional.ofNullable(pages.higherEntry(version))
          .map(next -> next.getValue().modified());
    }

    @Override
    public List<Commit> history(int limit) {
      return pages.entrySet().stream()
          .skip(Math.max(0, pages.size() - limit))
          .map(page -> new Commit(page.getKey(), page.getValue().modified(), "WRITE"))
          .toList();
    }

    private Update update(long version, List<DataFile> before) {
      List<DataFile> after = files(version);
      List<FileChange> changes = new ArrayList<>();
      after.stream()
          .filter(file -> !before.contains(file))
          .forEach(file -> changes.add(new FileChange.Added(file)));
      before.stream()
          .filter(file -> !after.contains(file))
          .forEach(file -> changes.add(new FileChange.Removed(file.location(), Optional.empty())));
      var position =
          new Position(lines(version).get(0), version, pages.get(version).modified(), "none");
      return new Update(
          stateAt(position),
          Objects.requireNonNullElse(pages.lowerKey(version), -1L),
          "WRITE",
          Update.Effect.CHANGES,
          Cursor.over(List.of(changes).iterator()),
          List.of(),
          Optional.empty());
    }

    private List<DataFile> files(long version) {
      return lines(version).stream()
          .skip(1)
          .map(line -> line.split(" "))
          .map(
              file ->
                  new DataFile(
                      location.resolve(file[0]),
                      Long.parseLong(file[1]),
                      OptionalLong.empty(),
                      List.of(),
                      List.of(),
                      Optional.empty()))
          .toList();
    }

    private List<String> lines(long version) {
      return new String(storage.read(pages.get(version).location()), UTF_8).lines().toList();
    }
  }
}
