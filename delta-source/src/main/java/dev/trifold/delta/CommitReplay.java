package dev.trifold.delta;

import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.TableActions;
import dev.trifold.delta.log.Bookmark;
import dev.trifold.delta.log.CommitClock;
import dev.trifold.delta.log.JsonLogFile;
import dev.trifold.delta.log.NetChanges;
import dev.trifold.delta.log.RecentCommits;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.delta.schema.ProtocolAndMetadataCache;
import dev.trifold.model.Cursor;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.storage.StoredFile;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Function;

/** The commits after a position, each read once, with the next ones fetched meanwhile. */
final class CommitReplay implements Cursor<Update> {
  private final ChangeReader.Reader reader;
  private final ProtocolAndMetadataCache definitions;
  private final NavigableMap<Long, StoredFile> commits;
  private final Iterator<JsonLogFile> files;
  private final CommitClock clock;
  private final long head;
  private final ChecksumAudit checksums;
  private RecentCommits recent;
  private Position position;
  private ProtocolAndMetadata definition;

  CommitReplay(
      ChangeReader.Reader reader,
      ProtocolAndMetadataCache definitions,
      Position after,
      RecentCommits recent,
      ChecksumAudit checksums,
      NavigableMap<Long, StoredFile> commits,
      long head,
      Function<StoredFile, JsonLogFile> load) {
    this.reader = reader;
    this.definitions = definitions;
    this.commits = commits;
    this.files = reader.context().ioExecutor().ahead(List.copyOf(commits.values()), load);
    this.clock = new CommitClock(commits, reader.context().clock().instant());
    this.head = head;
    this.position = after;
    this.recent = recent;
    this.checksums = checksums;
    checksums.replayFrom(after.version());
    this.definition = definitions.of(Bookmark.definitionIn(after.bookmark()));
  }

  @Override
  public Optional<Update> next() {
    long version = position.version() + 1;
    if (version > head) {
      return Optional.empty();
    }
    if (!commits.containsKey(version)) {
      throw LogErrors.inLog("commit " + version + " is missing");
    }
    JsonLogFile commit = files.next();
    TableActions tableActions = commit.tableActions();
    if (tableActions.protocol != null || tableActions.metadata != null) {
      definition = definitions.of(definition.textAfter(tableActions));
    }

    recent = recent.then(commit, reader.context().thresholds().recentCommits());
    var bookmark = new Bookmark(recent, definition.text());
    position =
        new Position(
            definition.tableId(),
            version,
            clock.timeOf(version, definition.recordedTime(tableActions), position.time()),
            bookmark.text());
    ChangeReader changeReader = reader.of(definition);
    var changes =
        new NetChanges(
            reader.table(),
            commit::fileActions,
            reader.detail(),
            16L * reader.context().thresholds().loadedLogBytes());
    return Optional.of(
        new Update(
            definition.stateAt(position),
            version - 1,
            tableActions.operation,
            tableActions.effect(),
            checksums.ofCommit(position, changeReader.batches(changes), changes::netFiles),
            changeReader.warnings(),
            Optional.empty()));
  }
}
