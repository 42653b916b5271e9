package dev.trifold.hudi.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.source.SourceTimeline.Completed;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.TableState;
import dev.trifold.spi.SyncContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.jspecify.annotations.Nullable;

/**
 * The base files of one version. A listing cannot show that the cleaner has taken one, so it is
 * held against the commits since: each file that they supersede must have been in it.
 */
final class VersionFiles {
  private final SourceTimeline timeline;
  private final Supplier<SourceTimeline> reread;
  private final long version;
  private final boolean readOptimized;
  private final PartitionPaths paths;
  private final SyncContext context;
  private final FingerprintSet replaced = new FingerprintSet();

  /** Of each live group, and of it with its instant. */
  private final FingerprintSet found = new FingerprintSet();

  VersionFiles(
      SourceTimeline timeline,
      Supplier<SourceTimeline> reread,
      TableState state,
      boolean readOptimized,
      SyncContext context) {
    this.timeline = timeline;
    this.reread = reread;
    this.version = state.version();
    this.readOptimized = readOptimized;
    this.paths = new PartitionPaths(timeline.config(), state);
    this.context = context;
  }

  Cursor<List<FileChange>> all() {
    return Cursor.<FileChange>chain(
            List.of(
                this::listed,
                () -> {
                  requireWhole();
                  return Optional::empty;
                }))
        .guardedBy(step -> SourceTimeline.explained(step::get))
        .batches(context.thresholds().filesPerBatch(), change -> 1);
  }

  private Cursor<FileChange> listed() {
    timeline
        .commitsUpTo(version)
        .forEach(
            commit ->
                timeline
                    .replacedBy(commit)
                    .forEach(
                        (partition, ids) ->
                            ids.forEach(id -> replaced.add(keyOf(partition, id, "")))));
    return new PartitionWalk(timeline.table(), context).flatMap(this::filesIn);
  }

  private List<FileChange> filesIn(PartitionWalk.Partition partition) {
    var groups = new FileGroups(timeline, partition.path(), partition.entries());
    Predicate<String> isReplaced = id -> replaced.contains(keyOf(partition.path(), id, ""));
    if (!readOptimized) {
      groups.requireNoPendingLogs(version, isReplaced);
    }
    List<FileGroups.BaseFile> live =
        groups.ids().stream()
            .filter(isReplaced.negate())
            .flatMap(id -> groups.newest(id, version).stream())
            .toList();
    List<@Nullable Object> values = live.isEmpty() ? List.of() : paths.valuesOf(partition.path());
    List<FileChange> files = new ArrayList<>();
    for (FileGroups.BaseFile file : live) {
      FileGroups.requireParquet(file.stored().name());
      found.add(keyOf(partition.path(), file.fileId(), ""));
      found.add(keyOf(partition.path(), file.fileId(), file.instant()));
      files.add(
          new FileChange.Added(
              new DataFile(
                  file.stored().location(),
                  file.stored().bytes(),
                  OptionalLong.empty(),
                  values,
                  List.of(),
                  Optional.empty())));
    }
    return files;
  }

  private void requireWhole() {
    Optional<Completed> last = timeline.commitsUpTo(version).reduce((earlier, later) -> later);
    if (last.isEmpty()) {
      return;
    }
    SourceTimeline now = reread.get();
    if (now.commit(last.get().requested()).isEmpty()
        || now.versions().tailMap(version, false).values().stream()
            .anyMatch(later -> !later.isCommit())
        || isCleaned(now, last.get())) {
      throw version == timeline.head()
          ? TrifoldException.conflict("The Hudi table was cleaned or restored while it was listed.")
          : unavailable(version);
    }
    timeline
        .metadataOf(last.get())
        .getPartitionToWriteStats()
        .forEach(
            (partition, stats) ->
                stats.stream()
                    .filter(CommitChanges::isBaseFile)
                    .forEach(
                        stat -> {
                          FileGroups.requireParquet(stat.getPath());
                          if (!found.contains(keyOf(partition, stat.getFileId(), ""))
                              && !replaced.contains(keyOf(partition, stat.getFileId(), ""))) {
                            throw TrifoldException.failed(
                                ErrorCode.LOG_DAMAGED,
                                "The Hudi table's newest commit wrote "
                                    + stat.getPath()
                                    + ", which is missing, or whose folder lacks its .hoodie_partition_metadata.",
                                "Restore it from a backup.");
                          }
                        }));
  }

  private boolean isCleaned(SourceTimeline now, Completed last) {
    if (!now.hasAfter(HoodieTimeline.CLEAN_ACTION, last.requested())) {
      return false;
    }
    var later = new FingerprintSet();
    for (Completed commit : now.versions().tailMap(version, false).values()) {
      for (Map.Entry<String, List<HoodieWriteStat>> written :
          now.metadataOf(commit).getPartitionToWriteStats().entrySet()) {
        for (HoodieWriteStat stat : written.getValue()) {
          Optional<String> superseded =
              CommitChanges.supersededBy(stat).filter(instant -> now.isCommitted(instant, version));
          if (superseded
              .filter(
                  instant -> !found.contains(keyOf(written.getKey(), stat.getFileId(), instant)))
              .isPresent()) {
            return true;
          }
          later.add(keyOf(written.getKey(), stat.getFileId(), ""));
        }
      }
      for (Map.Entry<String, List<String>> group : now.replacedBy(commit).entrySet()) {
        if (group.getValue().stream()
                .map(id -> keyOf(group.getKey(), id, ""))
                .anyMatch(key -> !found.contains(key) && !later.contains(key))
            || CommitChanges.mayHaveOlderSavepoint(now, commit)) {
          return true;
        }
      }
    }
    return false;
  }

  static TrifoldException unavailable(long version) {
    return TrifoldException.failed(
        ErrorCode.VERSION_UNAVAILABLE,
        "The Hudi table does not have all of version " + version + " any more, or never had it.",
        "Choose one of the newest versions that trifold history lists.");
  }

  private static Fingerprint keyOf(String partition, String fileId, String instant) {
    return Fingerprint.of(partition + "/" + fileId + "_" + instant);
  }
}
