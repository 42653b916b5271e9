package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ManifestFileUtil;

/**
 * The change from one snapshot to any other, be it a child, an ancestor or neither. It reads the
 * manifests that only one of them has, and those others that a changed delete file may concern.
 */
final class SnapshotDiff {
  private final TableVersion version;
  private final ManifestSet before;
  private final ManifestSet after;
  private final ManifestSet gone;
  private final ManifestSet come;
  private final TaskFiles files;

  private final FingerprintSet heldBefore = new FingerprintSet();
  private final FingerprintSet lostADelete = new FingerprintSet();
  private final FingerprintSet live = new FingerprintSet();

  /** From no snapshot, it adds every file. */
  SnapshotDiff(TableVersion version, Optional<Snapshot> from, TaskFiles files) {
    this.version = version;
    this.before = ManifestSet.of(from, version.io());
    this.after = ManifestSet.of(version.snapshot(), version.io());
    this.gone = before.without(after);
    this.come = after.without(before);
    this.files = files;
  }

  Cursor<List<FileChange>> changes() {
    return Cursor.chain(List.of(this::additions, this::removals));
  }

  private Cursor<List<FileChange>> additions() {
    withoutDeletes(gone.data()).drain(task -> heldBefore.add(entryOf(task)));
    Map<String, DeleteFile> dropped =
        before.data().isEmpty() ? new HashMap<>() : deleteFilesIn(gone);
    Map<String, DeleteFile> added = before.data().isEmpty() ? new HashMap<>() : deleteFilesIn(come);
    Set<String> inBoth =
        dropped.keySet().stream().filter(added::containsKey).collect(Collectors.toSet());
    dropped.keySet().removeAll(inBoth);
    added.keySet().removeAll(inBoth);

    if (!dropped.isEmpty()) {
      ManifestScan.of(
              version, new ManifestSet(concerned(before.data(), dropped.values()), gone.deletes()))
          .drain(
              task -> {
                if (hasAny(task, dropped)) {
                  lostADelete.add(pathOf(task));
                }
              });
    }
    List<ManifestFile> kept =
        concerned(
            after.without(come).data(),
            Stream.concat(dropped.values().stream(), added.values().stream()).toList());
    Set<String> keptPaths = kept.stream().map(ManifestFile::path).collect(Collectors.toSet());
    return files.read(
        ManifestScan.of(
                version,
                new ManifestSet(
                    Stream.concat(come.data().stream(), kept.stream()).toList(), after.deletes()))
            .flatMap(
                task -> {
                  if (!live.add(pathOf(task))) {
                    throw TrifoldException.unsupported(
                        ErrorCode.UNKNOWN_FEATURE,
                        "The Iceberg table has "
                            + task.file().location()
                            + " twice, and no target can show its rows twice.",
                        "Remove the file from the table, and add it once.");
                  }
                  boolean isNew =
                      !keptPaths.contains(task.file().manifestLocation())
                          && !heldBefore.contains(entryOf(task));
                  if (isNew || lostADelete.contains(pathOf(task))) {
                    return List.of(new TaskFiles.Candidate(task, Optional.empty()));
                  }
                  List<DeleteFile> news =
                      task.deletes().stream()
                          .filter(delete -> added.containsKey(keyOf(delete)))
                          .toList();
                  return news.isEmpty()
                      ? List.of()
                      : List.of(new TaskFiles.Candidate(task, Optional.of(news)));
                }));
  }

  private Cursor<List<FileChange>> removals() {
    return files.inBatches(
        withoutDeletes(gone.data())
            .flatMap(
                task ->
                    live.contains(pathOf(task))
                        ? List.of()
                        : List.of(
                            new FileChange.Removed(
                                version.io().locate(task.file().location()),
                                FileChange.Removed.ANY_VECTOR))));
  }

  private Cursor<FileScanTask> withoutDeletes(List<ManifestFile> data) {
    return ManifestScan.of(version, new ManifestSet(data, List.of()));
  }

  /** A delete file applies within its partition, or everywhere if it has none. */
  private List<ManifestFile> concerned(List<ManifestFile> data, Collection<DeleteFile> deletes) {
    if (deletes.stream()
        .anyMatch(delete -> version.metadata().spec(delete.specId()).isUnpartitioned())) {
      return data;
    }
    Map<Integer, List<StructLike>> partitions =
        deletes.stream()
            .collect(
                Collectors.groupingBy(
                    DeleteFile::specId,
                    Collectors.mapping(DeleteFile::partition, Collectors.toList())));
    return data.stream()
        .filter(
            manifest ->
                partitions.containsKey(manifest.partitionSpecId())
                    && mayHold(
                        manifest, partitions.getOrDefault(manifest.partitionSpecId(), List.of())))
        .toList();
  }

  /**
   * The library's test of a manifest's bounds takes a UUID for absent, so it is asked only for
   * plain values.
   */
  private boolean mayHold(ManifestFile manifest, List<StructLike> partitions) {
    boolean isPlain =
        partitions.stream()
            .allMatch(
                partition ->
                    IntStream.range(0, partition.size())
                        .mapToObj(i -> Optional.ofNullable(partition.get(i, Object.class)))
                        .allMatch(
                            value ->
                                value
                                    .filter(
                                        held ->
                                            !(held instanceof Integer
                                                || held instanceof Long
                                                || held instanceof CharSequence))
                                    .isEmpty()));
    return !isPlain
        || ManifestFileUtil.canContainAny(manifest, partitions, version.metadata()::spec);
  }

  private Map<String, DeleteFile> deleteFilesIn(ManifestSet manifests) {
    Map<String, DeleteFile> found = new HashMap<>();
    for (ManifestFile manifest : manifests.deletes()) {
      StorageFileIO.explained(
          () -> {
            try (ManifestReader<DeleteFile> reader =
                ManifestFiles.readDeleteManifest(
                    manifest, version.io(), version.metadata().specsById())) {
              reader.forEach(delete -> found.put(keyOf(delete), delete.copyWithoutStats()));
            }
            return found;
          });
    }
    return found;
  }

  private static boolean hasAny(FileScanTask task, Map<String, DeleteFile> deletes) {
    return task.deletes().stream().anyMatch(delete -> deletes.containsKey(keyOf(delete)));
  }

  /**
   * One Puffin file holds many vectors. The sequence number decides to which files a delete
   * applies.
   */
  private static String keyOf(DeleteFile delete) {
    return delete.location() + " " + delete.contentOffset() + " " + delete.dataSequenceNumber();
  }

  private static Fingerprint pathOf(FileScanTask task) {
    return Fingerprint.of(task.file().location());
  }

  private static Fingerprint entryOf(FileScanTask task) {
    return Fingerprint.of(
        task.file().location()
            + " "
            + task.file().dataSequenceNumber()
            + " "
            + task.file().specId());
  }
}
