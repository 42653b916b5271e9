package dev.trifold.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestEntry;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/**
 * The names of the files in the target's folder that some snapshots need. Safe for many threads.
 */
final class ReachableFiles {
  private final IcebergFolder folder;
  private final boolean withCopies;
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Set<String> readManifests = ConcurrentHashMap.newKeySet();

  /** Finding the copies too takes a read of every manifest. */
  ReachableFiles(IcebergFolder folder, boolean withCopies) {
    this.folder = folder;
    this.withCopies = withCopies;
  }

  void add(String name) {
    names.add(name);
  }

  boolean contains(String name) {
    return names.contains(name);
  }

  /** Returns whether all of the snapshot could be read. */
  boolean mark(SnapshotRecord snapshot) {
    names.add(nameOf(snapshot.manifestList()));
    try {
      if (snapshot.attempt().isPresent()) {
        markOurs(ManifestList.readWithoutIndex(folder, snapshot));
      } else {
        markOthers(snapshot);
      }
      return true;
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      return false;
    }
  }

  /** The paths of a snapshot's live data files, whoever wrote it. */
  void forEachDataFile(SnapshotRecord snapshot, Consumer<String> action) {
    List<GenericRecord> manifests =
        records(snapshot.manifestList()).stream()
            .filter(manifest -> !holdsDeletes(manifest))
            .toList();
    folder
        .ioExecutor()
        .ahead(manifests, this::livePaths)
        .forEachRemaining(paths -> paths.forEach(action));
  }

  private void markOurs(List<ManifestListEntry> manifests) {
    manifests.forEach(manifest -> names.add(nameOf(manifest.path())));
    folder
        .ioExecutor()
        .ahead(
            manifests.stream()
                .filter(
                    manifest ->
                        manifest.liveFiles() > 0
                            && (withCopies || manifest.holdsDeletes())
                            && !readManifests.contains(manifest.path()))
                .toList(),
            manifest -> Manifest.read(folder, manifest))
        .forEachRemaining(
            manifest -> {
              manifest.entries().forEach(entry -> markIfOurs(entry.file().path()));
              readManifests.add(manifest.listEntry().path());
            });
  }

  /**
   * A branch that someone else writes to shares our files, but its manifests have that writer's
   * schema.
   */
  private void markOthers(SnapshotRecord snapshot) {
    for (GenericRecord manifest : records(snapshot.manifestList())) {
      names.add(nameOf(manifest.get("manifest_path").toString()));
      if (withCopies || holdsDeletes(manifest)) {
        livePaths(manifest).forEach(this::markIfOurs);
      }
    }
  }

  private void markIfOurs(String path) {
    String name = nameOf(path);
    if (CommitAttempt.behind(name).isPresent() || folder.copyAt(path).isPresent()) {
      names.add(name);
    }
  }

  private static boolean holdsDeletes(GenericRecord manifest) {
    return manifest.hasField("content") && !manifest.get("content").equals(0);
  }

  private List<String> livePaths(GenericRecord manifest) {
    return records(manifest.get("manifest_path").toString()).stream()
        .filter(entry -> !entry.get("status").equals(ManifestEntry.DELETED))
        .map(entry -> ((GenericRecord) entry.get("data_file")).get("file_path").toString())
        .toList();
  }

  private List<GenericRecord> records(String path) {
    return folder.parse(
        Location.parse(path),
        bytes -> {
          List<GenericRecord> records = new ArrayList<>();
          try (var stream =
              new DataFileStream<GenericRecord>(
                  new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
            stream.forEach(records::add);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return records;
        });
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
