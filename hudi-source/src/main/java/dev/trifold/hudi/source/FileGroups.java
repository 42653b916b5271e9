package dev.trifold.hudi.source;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableVersion;

/**
 * The files in one partition's folder, by file group. Hudi's own view keeps a kilobyte for each
 * file of the table, and needs Hadoop for a log whose commit is archived. A verification compares
 * the two.
 */
final class FileGroups {
  static final String READ_OPTIMIZED = "read-optimized";
  static final TargetProvider.Choice VIEW =
      new TargetProvider.Choice(
          "hudi_view",
          List.of("snapshot", READ_OPTIMIZED),
          "Of a merge-on-read source. Read-optimized leaves out what only its logs hold. Default: snapshot, which refuses them.");

  private static final Pattern BASE_FILE = Pattern.compile("[^._][^_]*_[^_]+_[0-9]+\\.[a-z]+");

  /** One version of a file group. */
  record BaseFile(String fileId, String instant, StoredFile stored) {}

  private final SourceTimeline timeline;
  private final String partition;
  private final Map<String, List<BaseFile>> baseFiles = new LinkedHashMap<>();
  private final List<HoodieLogFile> logs = new ArrayList<>();

  FileGroups(SourceTimeline timeline, String partition, List<StoredFile> entries) {
    this.timeline = timeline;
    this.partition = partition;
    for (StoredFile entry : entries) {
      String name = entry.name();
      if (!entry.isFolder() && FSUtils.isLogFile(name)) {
        logs.add(new HoodieLogFile(name));
      } else if (!entry.isFolder() && isBaseFile(name)) {
        baseFiles
            .computeIfAbsent(FSUtils.getFileId(name), id -> new ArrayList<>(1))
            .add(new BaseFile(FSUtils.getFileId(name), FSUtils.getCommitTime(name), entry));
      }
    }
  }

  static boolean isPartition(List<StoredFile> entries) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.name().startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX));
  }

  Set<String> ids() {
    return baseFiles.keySet();
  }

  /** A group's newest base file in a version. */
  Optional<BaseFile> newest(String fileId, long version) {
    List<BaseFile> committed =
        baseFiles.getOrDefault(fileId, List.of()).stream()
            .filter(file -> timeline.isCommitted(file.instant(), version))
            .toList();
    Optional<BaseFile> newest = committed.stream().max(Comparator.comparing(BaseFile::instant));
    return newest.map(
        file ->
            committed.size() == 1
                ? file
                : theCommittedOne(
                    committed.stream()
                        .filter(other -> other.instant().equals(file.instant()))
                        .toList()));
  }

  /**
   * Throws {@code UNSUPPORTED} if a log of a group that is not replaced may hold rows of the
   * version.
   */
  void requireNoPendingLogs(long version, Predicate<String> isReplaced) {
    for (HoodieLogFile log : logs) {
      if (!log.isCDC() && !isReplaced.test(log.getFileId()) && isPending(log, version)) {
        throw pendingLogs(
            partition.isEmpty() ? log.getFileName() : partition + "/" + log.getFileName());
      }
    }
  }

  static TrifoldException pendingLogs(String path) {
    return TrifoldException.unsupported(
        ErrorCode.PENDING_LOGS,
        "The merge-on-read table has changes that only its logs hold, such as "
            + path
            + ", and no target can merge them.",
        Advice.of(
            "Run a compaction, and the cleaner. Or ",
            Fix.syncWith(VIEW.key(), READ_OPTIMIZED),
            ", whose readers get the rows as of the last compaction."));
  }

  static void requireParquet(String path) {
    if (!path.endsWith(HoodieFileFormat.PARQUET.getFileExtension())) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_FILE_FORMAT,
          "The base file " + path + " is not one of Hudi's own Parquet files.",
          Advice.of(
              "If another translator made this Hudi table, name the format that it was made from in ",
              Fix.key("from"),
              "."));
    }
  }

  /**
   * Before table version 8 a log is named for its base file. Since then it is named for its own
   * commit, and belongs to the last base file that began before that completed.
   */
  private boolean isPending(HoodieLogFile log, long version) {
    String time = log.getDeltaCommitTime();
    String base = newest(log.getFileId(), version).map(BaseFile::instant).orElse("");
    if (timeline.config().getTableVersion().lesserThan(HoodieTableVersion.EIGHT)) {
      return time.compareTo(base) >= 0 && (!base.isEmpty() || timeline.isCommitted(time, version));
    }
    return timeline.isCommitted(time, version)
        && timeline
            .commit(time)
            .map(commit -> commit.instant().getCompletionTime().compareTo(base) >= 0)
            .orElse(true);
  }

  /** A task that was tried twice may leave two files for one commit. */
  private BaseFile theCommittedOne(List<BaseFile> twins) {
    if (twins.size() == 1) {
      return twins.get(0);
    }
    Set<String> named =
        timeline.commit(twins.get(0).instant()).stream()
            .flatMap(
                commit ->
                    timeline
                        .metadataOf(commit)
                        .getPartitionToWriteStats()
                        .getOrDefault(partition, List.of())
                        .stream())
            .map(stat -> stat.getPath().substring(stat.getPath().lastIndexOf('/') + 1))
            .collect(Collectors.toSet());
    return twins.stream()
        .filter(file -> named.contains(file.stored().name()))
        .findAny()
        .orElseThrow(
            () ->
                TrifoldException.failed(
                    ErrorCode.LOG_DAMAGED,
                    twins.get(0).stored().location().display()
                        + " has a twin of the same commit, and the timeline no longer tells which one counts.",
                    "Delete the one that Hudi's metadata table lacks."));
  }

  static boolean isBaseFile(String name) {
    return BASE_FILE.matcher(name).matches();
  }
}
