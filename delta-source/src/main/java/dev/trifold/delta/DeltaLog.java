package dev.trifold.delta;

import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.TableActions;
import dev.trifold.delta.log.Bookmark;
import dev.trifold.delta.log.CommitClock;
import dev.trifold.delta.log.JsonLogFile;
import dev.trifold.delta.log.LiveFiles;
import dev.trifold.delta.log.LogFiles;
import dev.trifold.delta.log.LogListing;
import dev.trifold.delta.log.LogSegment;
import dev.trifold.delta.log.RecentCommits;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.delta.schema.ProtocolAndMetadataCache;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A Delta log, pinned at the head that its first listing showed. */
final class DeltaLog implements SourceLog {
  private final Location table;
  private final LogFiles logFiles;
  private final SyncContext context;
  private final ProtocolAndMetadataCache definitions;
  private final long head;
  private LogListing listing;
  private Optional<TaggedBytes> readEarly = Optional.empty();

  private final ChecksumAudit checksums;

  /** The last comparison, so that no commit is read twice for one position. */
  private Optional<Compared> compared = Optional.empty();

  private record Compared(String bookmark, RecentCommits.Comparison result) {}

  DeltaLog(
      Location table,
      SyncContext context,
      ProtocolAndMetadataCache definitions,
      LogFiles logFiles,
      LogListing listing) {
    this.table = table;
    this.logFiles = logFiles;
    this.context = context;
    this.definitions = definitions;
    this.listing = listing;
    this.head = listing.head();
    this.checksums = new ChecksumAudit(context, () -> this.listing);
  }

  /** Spares the replay a read, if the listing shows that the commit is still this one. */
  void remember(TaggedBytes commit) {
    readEarly = Optional.of(commit);
  }

  @Override
  public long head() {
    return head;
  }

  @Override
  public long countAfter(long version) {
    return Math.max(0, head - version);
  }

  @Override
  public Match match(Position position) {
    if (head < position.version()) {
      return Match.OTHER_TABLE;
    }
    Match match = compare(position).match();
    return match == Match.SAME || isSameTable(position) ? match : Match.OTHER_TABLE;
  }

  private RecentCommits.Comparison compare(Position position) {
    if (compared.filter(last -> last.bookmark().equals(position.bookmark())).isEmpty()) {
      RecentCommits recent = Bookmark.parse(position.bookmark()).recent();
      compared =
          Optional.of(
              new Compared(
                  position.bookmark(), recent.compare(position.version(), listing, context)));
    }
    return compared.orElseThrow().result();
  }

  private boolean isSameTable(Position position) {
    // REPLACE TABLE can change the id, so the version nearest to the synced one decides first.
    long nearest =
        listing.commits().containsKey(position.version())
            ? position.version()
            : listing.checkpoints().stream()
                .map(LogListing.Checkpoint::version)
                .filter(version -> version >= position.version() && version <= head)
                .findFirst()
                .orElse(head);
    return hasId(nearest, position.tableId())
        || segmentOf(head).tableId().equals(position.tableId());
  }

  @Override
  public Optional<Cursor<Update>> commitsAfter(Position position, Detail detail) {
    if (position.version() < head && !listing.commits().containsKey(position.version() + 1)) {
      return Optional.empty();
    }
    RecentCommits.Comparison comparison = compare(position);
    if (comparison.match() != Match.SAME) {
      throw TrifoldException.conflict("The Delta log changed while it was read.");
    }
    return Optional.of(
        new CommitReplay(
            reader(detail),
            definitions,
            position,
            comparison.restamped(),
            checksums,
            listing.commits().subMap(position.version(), false, head, true),
            head,
            this::load));
  }

  @Override
  public Update snapshot(long version, Detail detail) {
    if (version < 0 || version > head) {
      throw TrifoldException.failed(
          ErrorCode.VERSION_UNAVAILABLE,
          "The Delta table has no version " + version + "; its newest is " + head + ".",
          "Choose a version that trifold history lists.");
    }
    listBackTo(version);
    LogSegment segment = segmentOf(version);
    ProtocolAndMetadata definition = definitions.of(segment.definitionText());
    StoredFile file = listing.fileOf(version);
    Optional<JsonLogFile> commit = segment.commit(file);
    if (commit.isEmpty() && listing.commits().containsKey(version)) {
      commit = Optional.of(new JsonLogFile(context, file).load());
    }
    TableActions tableActions = commit.map(JsonLogFile::tableActions).orElseGet(TableActions::new);
    var bookmark =
        new Bookmark(
            RecentCommits.upTo(
                version,
                commit.stream().mapToInt(JsonLogFile::digest).findAny(),
                listing,
                context.thresholds().recentCommits()),
            definition.text());
    var position =
        new Position(
            definition.tableId(),
            version,
            timeOf(version, definition.recordedTime(tableActions)),
            bookmark.text());
    ChangeReader files = reader(detail).of(definition);
    return new Update(
        definition.stateAt(position),
        version - 1,
        tableActions.operation,
        Update.Effect.CHANGES,
        checksums.ofSnapshot(
            position,
            segment.firstCommit(),
            files.batches(new LiveFiles(table, segment.newestFirst(detail)))),
        files.warnings(),
        Optional.empty());
  }

  @Override
  public Optional<Instant> timeOfNext(long version) {
    StoredFile file = listing.commits().get(version + 1);
    try {
      return file == null
          ? Optional.empty()
          // Whether a recorded time counts depends on the table's settings, so the earlier one is
          // given.
          : Stream.concat(
                  Stream.of(file.modified()),
                  Stream.ofNullable(
                      new JsonLogFile(context, file).load().tableActions().inCommitTime))
              .min(Comparator.naturalOrder());
    } catch (TrifoldException e) {
      if (!e.is(ErrorCode.LOG_DAMAGED) && e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public Optional<Instant> firstTimeAfter(long version) {
    return Optional.ofNullable(listing.commits().higherEntry(version))
        .filter(commit -> commit.getKey() <= head)
        .map(commit -> commit.getValue().modified());
  }

  @Override
  public List<Commit> history(int limit) {
    long first = Math.max(0, head - limit + 1);
    listFrom(first);
    NavigableMap<Long, StoredFile> shown = listing.commits().subMap(first, true, head, true);
    Iterator<TableActions> actionsOfEach =
        context
            .ioExecutor()
            .ahead(
                List.copyOf(shown.values()), file -> new JsonLogFile(context, file).tableActions());
    List<Commit> commits = new ArrayList<>();
    var clock = new CommitClock(shown, context.clock().instant());
    Instant time = Instant.MIN;
    for (var commit : shown.entrySet()) {
      TableActions tableActions = actionsOfEach.next();
      time = clock.timeOf(commit.getKey(), Optional.ofNullable(tableActions.inCommitTime), time);
      commits.add(new Commit(commit.getKey(), time, tableActions.operation));
    }
    return commits;
  }

  /** Lists the recent commits of a version too. */
  private void listBackTo(long version) {
    listFrom(Math.max(0, version - context.thresholds().recentCommits() + 1));
  }

  /** All that was read so far came from the earlier listing, so the new one must agree with it. */
  private void listFrom(long first) {
    if (first >= listing.from()) {
      return;
    }
    LogListing longer = logFiles.from(first);
    for (var commit : listing.commits().headMap(head, true).entrySet()) {
      StoredFile now = longer.commits().get(commit.getKey());
      if (now != null && !now.tag().equals(commit.getValue().tag())) {
        throw TrifoldException.conflict("The Delta log changed while it was read.");
      }
    }
    listing = longer;
  }

  private JsonLogFile load(StoredFile commit) {
    var file = new JsonLogFile(context, commit);
    return readEarly
        .filter(early -> early.areAllOf(commit))
        .map(early -> file.with(early.bytes()))
        .orElseGet(file::load);
  }

  private Instant timeOf(long version, Optional<Instant> recorded) {
    NavigableMap<Long, StoredFile> files = new TreeMap<>(listing.commits());
    files.putIfAbsent(version, listing.fileOf(version));
    var clock = new CommitClock(files, context.clock().instant());
    Instant before = Instant.MIN;
    for (long earlier : listing.commits().headMap(version).keySet()) {
      before = clock.timeOf(earlier, Optional.empty(), before);
    }
    return clock.timeOf(version, recorded, before);
  }

  private ChangeReader.Reader reader(Detail detail) {
    return new ChangeReader.Reader(table, context, detail);
  }

  private boolean hasId(long version, String tableId) {
    try {
      return segmentOf(version).tableId().equals(tableId);
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.FAILED) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Tries each checkpoint, newest first, and then the commits alone. Lists further back only as
   * needed.
   */
  private LogSegment segmentOf(long version) {
    Map<Location, TrifoldException> damaged = new LinkedHashMap<>();

    while (true) {
      Optional<LogSegment> segment =
          LogSegment.find(table, context, listing, version, logFiles::lastCheckpoint, damaged);
      if (segment.isPresent()) {
        return segment.get();
      }
      if (listing.isWhole()) {
        throw damaged.isEmpty() ? unreachable(version) : damaged.values().iterator().next();
      }
      long hinted = logFiles.lastCheckpoint().version();
      listFrom(hinted < listing.from() ? hinted : 0);
    }
  }

  private TrifoldException unreachable(long version) {
    long missing = listing.newestMissingCommit(version);
    if (version < head && listing.commits().headMap(missing).isEmpty()) {
      return TrifoldException.failed(
          ErrorCode.VERSION_UNAVAILABLE,
          "The Delta log no longer reaches back to version " + version + ".",
          "Choose a version from its oldest checkpoint on.");
    }
    return LogErrors.inLog("commit " + missing + " is missing, and no checkpoint covers it");
  }
}
