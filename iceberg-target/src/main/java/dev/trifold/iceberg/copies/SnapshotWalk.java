package dev.trifold.iceberg.copies;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Goes through the data files of several snapshots, and reads a manifest that they share once. */
final class SnapshotWalk {
  private final IcebergFolder folder;
  private final Set<String> seen = new HashSet<>();
  private long reads;

  SnapshotWalk(IcebergFolder folder) {
    this.folder = folder;
  }

  /** Hands over the files of the snapshot's manifests that no earlier call has gone through. */
  void visit(SnapshotRecord snapshot, Consumer<ContentFile> visitor) {
    List<ManifestListEntry> unseen =
        ManifestList.readWithoutIndex(folder, snapshot).stream()
            .filter(manifest -> !manifest.holdsDeletes() && manifest.liveFiles() > 0)
            .filter(manifest -> !seen.contains(manifest.path()))
            .toList();
    reads += 1 + unseen.size();
    folder
        .ioExecutor()
        .ahead(unseen, manifest -> Manifest.read(folder, manifest))
        .forEachRemaining(
            manifest -> {
              seen.add(manifest.listEntry().path());
              manifest.entries().forEach(entry -> visitor.accept(entry.file()));
            });
  }

  /** Like {@link #visit}, for a snapshot that no reader can use if a file of it is lost. */
  void visitIfWhole(SnapshotRecord snapshot, Consumer<ContentFile> visitor) {
    try {
      visit(snapshot, visitor);
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
    }
  }

  long reads() {
    return reads;
  }
}
