package dev.trifold.iceberg.source;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;

/** Some of a snapshot's manifests. */
record ManifestSet(List<ManifestFile> data, List<ManifestFile> deletes) {
  /** Those that have a live file. */
  static ManifestSet of(Optional<Snapshot> snapshot, StorageFileIO io) {
    return StorageFileIO.explained(
        () ->
            new ManifestSet(
                live(snapshot.map(each -> each.dataManifests(io))),
                live(snapshot.map(each -> each.deleteManifests(io)))));
  }

  ManifestSet without(ManifestSet other) {
    return new ManifestSet(without(data, other.data), without(deletes, other.deletes));
  }

  private static List<ManifestFile> without(
      List<ManifestFile> manifests, List<ManifestFile> others) {
    Set<String> paths = others.stream().map(ManifestFile::path).collect(Collectors.toSet());
    return manifests.stream().filter(manifest -> !paths.contains(manifest.path())).toList();
  }

  private static List<ManifestFile> live(Optional<List<ManifestFile>> manifests) {
    return manifests.orElse(List.of()).stream()
        .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
        .toList();
  }
}
