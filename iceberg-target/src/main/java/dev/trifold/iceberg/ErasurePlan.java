package dev.trifold.iceberg;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.RemovedFiles;
import dev.trifold.iceberg.metadata.SnapshotExpiry;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.Eraser;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The metadata that is left once all before a Delta version is erased. Its snapshots still have
 * their old manifest lists.
 *
 * @param droppedRefs the users' tags and branches that name a vacuumed file
 */
record ErasurePlan(MetadataJson metadata, List<String> droppedRefs) {
  /** Takes which source files are known to be there, and asks the store for the others. */
  static ErasurePlan of(
      IcebergFolder folder,
      BaseVersion base,
      long version,
      Function<SnapshotRecord, Predicate<Fingerprint>> presentGiven,
      Predicate<Location> isStored,
      Instant now) {
    MetadataJson old = base.metadata().orElseThrow();
    List<SnapshotRecord> line =
        old.mainLine().stream()
            .dropWhile(
                snapshot ->
                    snapshot.deltaVersion() < version && !snapshot.equals(old.currentSnapshot()))
            .toList();
    ObjectNode fields = old.nextFields(folder.metadataFile(base.version()), now.toEpochMilli());
    ObjectNode refs = fields.get("refs").deepCopy();
    RemovedFiles removed = RemovedFiles.in(old).after(version);
    List<String> dropped = new ArrayList<>();
    Predicate<Fingerprint> isPresent = null;
    for (String name : old.refNames()) {
      long id = refs.path(name).path("snapshot-id").asLong();
      Optional<SnapshotRecord> named =
          old.snapshots().stream()
              .filter(
                  snapshot ->
                      snapshot.id() == id
                          && (snapshot.deltaVersion() < version || !line.contains(snapshot)))
              .findAny();
      if (named.isPresent()) {
        isPresent = isPresent == null ? presentGiven.apply(line.get(0)) : isPresent;
        Optional<List<Location>> unvacuumed =
            removedButThere(folder, named.get(), isPresent, isStored);
        if (unvacuumed.isEmpty()) {
          refs.remove(name);
          dropped.add(name);
        } else if (!unvacuumed.get().isEmpty()) {
          var removal =
              new Eraser.Removal(
                  named.get().deltaVersion() + 1,
                  Optional.of(unvacuumed.get().get(0)),
                  Instant.MAX);
          removed = removed.with(new RemovedFiles.Entry(removal, 0));
        }
      }
    }
    ObjectNode properties = fields.get("properties").deepCopy();
    removed.putInto(properties);
    fields.set("refs", refs);
    fields.set("properties", properties);
    fields.putArray("metadata-log");
    return new ErasurePlan(
        SnapshotExpiry.withoutUnnamed(new MetadataJson(fields, old.snapshots(), line), now),
        dropped);
  }

  List<String> warnings() {
    return droppedRefs.isEmpty()
        ? List.of()
        : List.of(
            "These tags and branches are dropped, because the source has vacuumed files that they name: "
                + String.join(", ", droppedRefs)
                + ".");
  }

  /**
   * The snapshot's files that the table has removed. Empty if one is gone. A copy does not tell its
   * source's path, so one of a removed file counts as gone.
   */
  private static Optional<List<Location>> removedButThere(
      IcebergFolder folder,
      SnapshotRecord snapshot,
      Predicate<Fingerprint> isPresent,
      Predicate<Location> isStored) {
    List<String> paths = new ArrayList<>();
    try {
      new ReachableFiles(folder, false)
          .forEachDataFile(
              snapshot,
              path -> {
                if (!isPresent.test(folder.sourceOf(path))) {
                  paths.add(path);
                }
              });
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      return Optional.empty();
    }
    List<Location> files = paths.stream().map(Location::parse).toList();
    Iterator<Boolean> there =
        folder
            .ioExecutor()
            .ahead(files, file -> folder.copyAt(file.toString()).isEmpty() && isStored.test(file));
    while (there.hasNext()) {
      if (!there.next()) {
        return Optional.empty();
      }
    }
    return Optional.of(files);
  }
}
