package dev.trifold.hudi.source;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.source.SourceTimeline.Completed;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.TableState;
import dev.trifold.spi.SyncContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/**
 * The files that one commit adds and supersedes. It names a superseded file only by its group and
 * instant, so that partition is listed.
 */
final class CommitChanges {
  private final SourceTimeline timeline;
  private final Completed commit;
  private final boolean readOptimized;
  private final PartitionPaths paths;
  private final SyncContext context;
  private final Map<String, List<HoodieWriteStat>> written;
  private final Map<String, List<String>> replaced;

  CommitChanges(
      SourceTimeline timeline,
      Completed commit,
      TableState state,
      boolean readOptimized,
      SyncContext context) {
    this.timeline = timeline;
    this.commit = commit;
    this.readOptimized = readOptimized;
    this.paths = new PartitionPaths(timeline.config(), state);
    this.context = context;
    this.written = timeline.metadataOf(commit).getPartitionToWriteStats();
    this.replaced = timeline.replacedBy(commit);
  }

  static boolean isBaseFile(HoodieWriteStat stat) {
    return stat.getPath() != null
        && !FSUtils.isLogFile(stat.getPath().substring(stat.getPath().lastIndexOf('/') + 1));
  }

  /** The instant of the base file that a new one takes the place of. */
  static Optional<String> supersededBy(HoodieWriteStat stat) {
    return Optional.ofNullable(stat.getPrevCommit())
        .filter(
            instant ->
                isBaseFile(stat)
                    && !instant.isEmpty()
                    && !instant.equals(HoodieWriteStat.NULL_COMMIT));
  }

  /**
   * The cleaner spares a savepoint's file, which would then pass for the newest of its replaced
   * group.
   */
  static boolean mayHaveOlderSavepoint(SourceTimeline timeline, Completed commit) {
    return timeline.hasAfter(HoodieTimeline.SAVEPOINT_ACTION, "")
        && timeline.hasAfter(HoodieTimeline.CLEAN_ACTION, commit.requested());
  }

  /**
   * The first batch is empty, since it may be read before the commit's turn, and its error belongs
   * in that turn.
   */
  Cursor<List<FileChange>> all() {
    return Cursor.chain(
        List.of(
            () -> {
              if (commit.file().bytes() == 0) {
                throw TrifoldException.needsSnapshot("The commit does not say what it wrote.");
              }
              List<String> partitions =
                  Stream.concat(written.keySet().stream(), replaced.keySet().stream())
                      .distinct()
                      .toList();
              return Cursor.over(context.ioExecutor().ahead(partitions, this::listIfNeeded))
                  .flatMap(this::changesIn)
                  .guardedBy(step -> SourceTimeline.explained(step::get))
                  .batches(context.thresholds().filesPerBatch(), change -> 1);
            }));
  }

  private PartitionWalk.Partition listIfNeeded(String partition) {
    boolean supersedes =
        !replaced.getOrDefault(partition, List.of()).isEmpty()
            || written.getOrDefault(partition, List.of()).stream()
                .anyMatch(stat -> supersededBy(stat).isPresent());
    return supersedes
        ? PartitionWalk.list(timeline.table(), partition, context.storage())
        : new PartitionWalk.Partition(partition, List.of());
  }

  private List<FileChange> changesIn(PartitionWalk.Partition partition) {
    var groups = new FileGroups(timeline, partition.path(), partition.entries());
    long before = commit.version() - 1;
    List<FileChange> changes = new ArrayList<>();
    Set<String> gone = Set.copyOf(replaced.getOrDefault(partition.path(), List.of()));
    for (String id : gone) {
      changes.add(
          removal(
              groups.newest(id, before).filter(file -> !mayHaveOlderSavepoint(timeline, commit))));
    }
    for (HoodieWriteStat stat : written.getOrDefault(partition.path(), List.of())) {
      if (!isBaseFile(stat)) {
        if (stat.getPath() != null && !readOptimized) {
          throw FileGroups.pendingLogs(stat.getPath());
        }
        continue;
      }
      FileGroups.requireParquet(stat.getPath());
      if (gone.contains(stat.getFileId())) {
        throw TrifoldException.needsSnapshot("The commit replaces a file group that it writes.");
      }
      supersededBy(stat)
          .ifPresent(
              instant ->
                  changes.add(
                      removal(
                          groups
                              .newest(stat.getFileId(), before)
                              .filter(file -> file.instant().equals(instant)))));
      changes.add(
          new FileChange.Added(
              new DataFile(
                  timeline.table().resolve(stat.getPath()),
                  stat.getFileSizeInBytes(),
                  OptionalLong.empty(),
                  paths.valuesOf(partition.path()),
                  List.of(),
                  Optional.empty())));
    }
    return changes;
  }

  private static FileChange removal(Optional<FileGroups.BaseFile> file) {
    return new FileChange.Removed(
        file.orElseThrow(
                () ->
                    TrifoldException.needsSnapshot("The file that the commit supersedes is gone."))
            .stored()
            .location(),
        Optional.empty());
  }
}
