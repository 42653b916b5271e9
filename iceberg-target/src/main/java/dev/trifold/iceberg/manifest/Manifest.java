package dev.trifold.iceberg.manifest;

import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A manifest of ours, read back or written.
 *
 * @param entries the live entries, as the next snapshot would list them: existing, with nothing
 *     left to inherit
 */
public record Manifest(
    ManifestListEntry listEntry, ManifestLayout layout, List<ManifestEntry> entries) {
  /** A manifest's bytes, and its line in the list. */
  @SuppressWarnings("ArrayRecordComponent") // Only handed on to the storage.
  public record Encoded(ManifestListEntry listEntry, byte[] content) {}

  public static Manifest read(IcebergFolder folder, ManifestListEntry listEntry) {
    return folder.parse(
        Location.parse(listEntry.path()),
        bytes -> {
          AvroFile file = AvroFile.decode(bytes);
          ManifestLayout layout = ManifestLayout.of(file.header());
          List<ManifestEntry> entries = new ArrayList<>();
          long nextRowId = listEntry.firstRowId();
          for (long i = 0; i < file.count(); i++) {
            ManifestEntry entry = ManifestEntry.read(file.records(), layout);
            if (entry.status() != ManifestEntry.DELETED) {
              boolean inherits =
                  entry.firstRowId() == ManifestEntry.NO_ROW_ID
                      && nextRowId != ManifestEntry.NO_ROW_ID;
              entries.add(
                  new ManifestEntry(
                      ManifestEntry.EXISTING,
                      entry.snapshotId(),
                      entry.sequenceNumber(),
                      inherits ? nextRowId : entry.firstRowId(),
                      entry.file()));
              nextRowId += inherits ? entry.file().rows() : 0;
            }
          }
          if (entries.size() != listEntry.liveFiles()) {
            throw new IllegalArgumentException("it is not the manifest that the list describes");
          }
          return new Manifest(listEntry, layout, entries);
        });
  }

  public static Encoded encode(
      Location file,
      ManifestLayout layout,
      List<EntryBuffer.Encoded> entries,
      SnapshotHeader snapshot) {
    var out = new AvroOut(entries.stream().mapToInt(entry -> entry.length).sum());
    int[] files = new int[3];
    long[] rows = new long[3];
    long minSequenceNumber = snapshot.sequenceNumber();
    List<List<@Nullable Object>> partitions = new ArrayList<>();
    EntryBuffer.Group group = null;
    for (EntryBuffer.Encoded entry : entries) {
      entry.copyTo(out);
      files[entry.status]++;
      rows[entry.status] += entry.rows;
      if (entry.status != ManifestEntry.DELETED) {
        minSequenceNumber = Math.min(minSequenceNumber, entry.sequenceNumber);
      }
      if (entry.group != group) {
        group = entry.group;
        partitions.add(group.partition);
      }
    }
    byte[] content = AvroFile.encode(layout.header(), entries.size(), out);
    IntFunction<ManifestListEntry.Count> count =
        status -> new ManifestListEntry.Count(files[status], rows[status]);
    return new Encoded(
        new ManifestListEntry(
            file.toString(),
            CommitAttempt.markOf(file.path()),
            content.length,
            layout.specId(),
            layout.holdsDeletes(),
            snapshot.sequenceNumber(),
            minSequenceNumber,
            snapshot.snapshotId(),
            count.apply(ManifestEntry.ADDED),
            count.apply(ManifestEntry.EXISTING),
            count.apply(ManifestEntry.DELETED),
            PartitionSummaries.encode(layout.partitionTypes().size(), partitions),
            ManifestEntry.NO_ROW_ID),
        content);
  }
}
