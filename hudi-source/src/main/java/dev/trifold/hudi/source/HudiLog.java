package dev.trifold.hudi.source;

import static java.util.Objects.requireNonNull;

import dev.trifold.hudi.source.SourceTimeline.Completed;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.hudi.common.model.WriteOperationType;

/** A Hudi table's timeline, pinned at the commits that its first listing showed. */
final class HudiLog implements SourceLog {
  private final SourceTimeline timeline;
  private final Supplier<SourceTimeline> reread;
  private final HudiStates states;
  private final boolean readOptimized;
  private final SyncContext context;
  private final SchemaHistory schemas;

  HudiLog(
      SourceTimeline timeline,
      Supplier<SourceTimeline> reread,
      HudiStates states,
      boolean readOptimized,
      SyncContext context) {
    this.timeline = timeline;
    this.reread = reread;
    this.states = states;
    this.readOptimized = readOptimized;
    this.context = context;
    this.schemas = new SchemaHistory(timeline, readOptimized);
  }

  @Override
  public long head() {
    return timeline.head();
  }

  @Override
  public long countAfter(long version) {
    return timeline.versions().tailMap(version, false).size();
  }

  @Override
  public Match match(Position position) {
    Optional<HudiBookmark> bookmark = HudiBookmark.parse(position.bookmark());
    if (bookmark.isEmpty() || position.version() > head()) {
      return Match.OTHER_TABLE;
    }
    List<String> recent = bookmark.get().recent();
    List<String> now = timeline.commitsUpTo(position.version()).map(Completed::requested).toList();
    if (recent.isEmpty()) {
      return now.isEmpty()
              && !timeline.hasArchive()
              && (head() > 0 || position.time().equals(timeline.timeOf(0)))
          ? Match.SAME
          : Match.UNSURE;
    }
    String last = recent.get(recent.size() - 1);
    if (timeline.commit(last).isEmpty()) {
      return timeline.isArchived(last) && !timeline.hasArchive() ? Match.OTHER_TABLE : Match.UNSURE;
    }
    // A commit may come to light that completed before the position, as when two do in one second.
    List<String> kept = recent.stream().filter(time -> !timeline.isArchived(time)).toList();
    boolean same =
        now.size() >= kept.size() && now.subList(now.size() - kept.size(), now.size()).equals(kept);
    return same && bookmark.get().readOptimized() == readOptimized ? Match.SAME : Match.UNSURE;
  }

  /** A restore deletes the commits that it undoes, so no change leads past it. */
  @Override
  public Optional<Cursor<Update>> commitsAfter(Position position, Detail detail) {
    Collection<Completed> later = timeline.versions().tailMap(position.version(), false).values();
    if (match(position) != Match.SAME || !later.stream().allMatch(Completed::isCommit)) {
      return Optional.empty();
    }
    var before = new AtomicReference<>(HudiBookmark.parse(position.bookmark()));
    return Optional.of(
        Cursor.over(later.iterator())
            .map(
                commit -> {
                  HudiBookmark bookmark =
                      bookmarkAt(commit.version(), requireNonNull(before.get()));
                  before.set(Optional.of(bookmark));
                  TableState state = stateOf(commit.version(), bookmark);
                  WriteOperationType operation = timeline.metadataOf(commit).getOperationType();
                  return update(
                      state,
                      operation == WriteOperationType.CLUSTER
                          ? Update.Effect.REARRANGES
                          : Update.Effect.CHANGES,
                      new CommitChanges(timeline, commit, state, readOptimized, context).all());
                }));
  }

  @Override
  public Update snapshot(long version, Detail detail) {
    if (version != head() && !timeline.versions().containsKey(version)) {
      throw VersionFiles.unavailable(version);
    }
    TableState state = stateOf(version, bookmarkAt(version, Optional.empty()));
    return update(
        state,
        Update.Effect.CHANGES,
        new VersionFiles(timeline, reread, state, readOptimized, context).all());
  }

  Source.Audit audit(long version) {
    return ViewAudit.of(timeline, snapshot(version, Detail.FILES), context);
  }

  @Override
  public Optional<Instant> timeOfNext(long version) {
    return timeline.versions().containsKey(version) ? firstTimeAfter(version) : Optional.empty();
  }

  @Override
  public Optional<Instant> firstTimeAfter(long version) {
    return Optional.ofNullable(timeline.versions().higherKey(version)).map(timeline::timeOf);
  }

  @Override
  public List<Commit> history(int limit) {
    return timeline.versions().values().stream()
        .skip(Math.max(0, timeline.versions().size() - limit))
        .map(each -> new Commit(each.version(), timeline.timeOf(each.version()), operationOf(each)))
        .toList();
  }

  private HudiBookmark bookmarkAt(long version, Optional<HudiBookmark> before) {
    return SourceTimeline.explained(() -> schemas.bookmarkAt(version, before));
  }

  private TableState stateOf(long version, HudiBookmark bookmark) {
    return states.at(
        new Position(timeline.tableId(), version, timeline.timeOf(version), bookmark.text()));
  }

  /** The version before the oldest one is archived, if there was any. */
  private Update update(TableState state, Update.Effect effect, Cursor<List<FileChange>> changes) {
    long version = state.version();
    long follows =
        Optional.ofNullable(timeline.versions().lowerKey(version))
            .orElseGet(() -> version == 0 || timeline.hasArchive() ? version - 1 : 0);
    return new Update(
        state,
        follows,
        Optional.ofNullable(timeline.versions().get(version)).map(this::operationOf).orElse(""),
        effect,
        changes,
        List.of(),
        Optional.empty());
  }

  private String operationOf(Completed completed) {
    WriteOperationType operation =
        completed.isCommit() ? timeline.metadataOf(completed).getOperationType() : null;
    return operation == null || operation == WriteOperationType.UNKNOWN
        ? completed.instant().getAction().toUpperCase(Locale.ROOT)
        : operation.name();
  }
}
