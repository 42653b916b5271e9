package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;

/** An Iceberg table's metadata files, up to the one that was current. */
final class IcebergLog implements SourceLog {
  private final TableVersion newest;
  private final NavigableMap<Long, TableVersion.Logged> log;
  private final IcebergStates states;
  private final SyncContext context;

  IcebergLog(TableVersion newest, IcebergStates states, SyncContext context) {
    this.newest = newest;
    this.log = newest.log();
    this.states = states;
    this.context = context;
  }

  @Override
  public long head() {
    return log.lastKey();
  }

  @Override
  public long countAfter(long version) {
    return log.tailMap(version, false).size();
  }

  /**
   * Any two snapshots can be compared, so a version that the log has lost is as good as one in it.
   */
  @Override
  public Match match(Position position) {
    Optional<IcebergBookmark> bookmark = IcebergBookmark.parse(position.bookmark());
    if (bookmark.isEmpty()
        || !position.tableId().equals(newest.tableId())
        || position.version() > head()) {
      return Match.OTHER_TABLE;
    }
    TableVersion.Logged logged = log.get(position.version());
    boolean same =
        logged == null
            ? position.version() < log.firstKey()
            : logged.file().name().equals(bookmark.get().file())
                && logged.time().equals(position.time());
    return same ? Match.SAME : Match.REWRITTEN;
  }

  @Override
  public Optional<Cursor<Update>> commitsAfter(Position position, Detail detail) {
    long held = IcebergBookmark.parse(position.bookmark()).orElseThrow().snapshot();
    Optional<Snapshot> start = Optional.ofNullable(newest.metadata().snapshot(held));
    if (held != -1 && start.isEmpty()) {
      return Optional.empty();
    }
    var before = new AtomicReference<>(start);
    return Optional.of(
        Cursor.over(log.tailMap(position.version(), false).keySet().iterator())
            .flatMap(
                number ->
                    read(number)
                        .map(
                            version -> {
                              long follows =
                                  Math.max(
                                      position.version(),
                                      Objects.requireNonNullElse(log.lowerKey(number), -1L));
                              Optional<Snapshot> from = before.getAndSet(version.snapshot());
                              return update(
                                  version,
                                  number,
                                  follows,
                                  from,
                                  effectOf(from, version.snapshot()));
                            })
                        .stream()
                        .toList()));
  }

  @Override
  public Update snapshot(long version, Detail detail) {
    TableVersion found =
        read(version)
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.VERSION_UNAVAILABLE,
                        "The Iceberg table does not have version "
                            + version
                            + " any more, or never had it; its newest is "
                            + head()
                            + ".",
                        "Choose a version that trifold history lists, and whose snapshot has not expired."));
    return update(
        found,
        version,
        Objects.requireNonNullElse(log.lowerKey(version), version - 1),
        Optional.empty(),
        Update.Effect.CHANGES);
  }

  @Override
  public Optional<Instant> timeOfNext(long version) {
    return log.containsKey(version) ? firstTimeAfter(version) : Optional.empty();
  }

  @Override
  public Optional<Instant> firstTimeAfter(long version) {
    return Optional.ofNullable(log.higherEntry(version)).map(next -> next.getValue().time());
  }

  @Override
  public List<Commit> history(int limit) {
    return log.values().stream()
        .skip(Math.max(0, log.size() - limit))
        .map(logged -> new Commit(logged.version(), logged.time(), operationAt(logged.time())))
        .toList();
  }

  /** Empty if its file is deleted, or its snapshot has expired. */
  private Optional<TableVersion> read(long version) {
    if (version == head()) {
      return Optional.of(newest);
    }
    try {
      return Optional.ofNullable(log.get(version))
          .map(logged -> TableVersion.read(logged.file(), newest.io()))
          .filter(
              found ->
                  found.tableId().equals(newest.tableId())
                      && found
                          .snapshot()
                          .filter(main -> newest.metadata().snapshot(main.snapshotId()) == null)
                          .isEmpty());
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Update update(
      TableVersion version,
      long number,
      long follows,
      Optional<Snapshot> from,
      Update.Effect effect) {
    TableState state = states.at(version.position(number));
    return new Update(
        state,
        follows,
        operationAt(version.time()),
        effect,
        new SnapshotDiff(version, from, new TaskFiles(version, state, context)).changes(),
        List.of(),
        Optional.empty());
  }

  private static Update.Effect effectOf(Optional<Snapshot> from, Optional<Snapshot> to) {
    Optional<Long> before = from.map(Snapshot::snapshotId);
    if (to.map(Snapshot::snapshotId).equals(before)) {
      return Update.Effect.CHANGES;
    }
    if (!to.map(Snapshot::parentId).equals(before)) {
      return Update.Effect.RESTORES;
    }
    return to.filter(child -> DataOperations.REPLACE.equals(child.operation())).isPresent()
        ? Update.Effect.REARRANGES
        : Update.Effect.CHANGES;
  }

  /** Empty for a version that did not move main. */
  private String operationAt(Instant time) {
    return newest.metadata().snapshotLog().stream()
        .filter(entry -> entry.timestampMillis() == time.toEpochMilli())
        .reduce((earlier, later) -> later)
        .map(entry -> newest.metadata().snapshot(entry.snapshotId()))
        .map(
            main ->
                main.timestampMillis() == time.toEpochMilli()
                    ? main.operation()
                    : "set current snapshot")
        .map(name -> name.toUpperCase(Locale.ROOT))
        .orElse("");
  }
}
