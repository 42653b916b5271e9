package dev.trifold.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.FileMarks;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.spi.SelfChecking;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Looks for the files that readers of the newest snapshot, and of the users' tags, need. */
final class NeededFiles {
  private final IcebergFolder folder;
  private final Map<Location, Map<String, StoredFile>> listings = new HashMap<>();
  private final Set<String> wholeManifests = new HashSet<>();
  private Optional<StoredFile> oldest = Optional.empty();

  NeededFiles(IcebergFolder folder, List<StoredFile> inMetadata) {
    this.folder = folder;
    listings.put(folder.metadata(), byName(inMetadata));
  }

  /** Throws {@code DAMAGED_TARGET} if the newest snapshot lacks one. */
  SelfChecking.Intact check(MetadataJson metadata, List<ManifestListEntry> ofNewest) {
    require(metadata.currentSnapshot(), ofNewest);
    Set<Long> lost = new TreeSet<>();
    for (SnapshotRecord tagged : metadata.taggedSnapshots()) {
      try {
        require(tagged, ManifestList.readWithoutIndex(folder, tagged));
      } catch (TrifoldException e) {
        if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
          throw e;
        }
        lost.add(tagged.deltaVersion());
      }
    }
    return new SelfChecking.Intact(oldest.map(StoredFile::location), List.copyOf(lost));
  }

  private void require(SnapshotRecord snapshot, List<ManifestListEntry> list) {
    require(snapshot.manifestList());
    List<ManifestListEntry> manifests =
        list.stream().filter(manifest -> !wholeManifests.contains(manifest.path())).toList();
    manifests.forEach(manifest -> require(manifest.path()));
    List<ManifestListEntry> ofOwnFiles =
        manifests.stream()
            .filter(
                manifest ->
                    manifest.liveFiles() > 0
                        && (manifest.holdsDeletes() || FileMarks.hasCopies(manifest.marks())))
            .toList();
    folder
        .ioExecutor()
        .ahead(ofOwnFiles, manifest -> Manifest.read(folder, manifest))
        .forEachRemaining(
            manifest -> manifest.entries().forEach(entry -> require(entry.file().path())));
    manifests.forEach(manifest -> wholeManifests.add(manifest.path()));
  }

  private void require(String path) {
    Location file = Location.parse(path);
    StoredFile found =
        listings
            .computeIfAbsent(file.parent(), parent -> byName(folder.storage().list(parent, "")))
            .get(file.name());
    if (found == null) {
      throw IcebergFolder.missing(file, null);
    }
    if (oldest.isEmpty() || found.modified().isBefore(oldest.get().modified())) {
      oldest = Optional.of(found);
    }
  }

  private static Map<String, StoredFile> byName(List<StoredFile> files) {
    return files.stream()
        .collect(Collectors.toMap(StoredFile::name, file -> file, (first, second) -> first));
  }
}
