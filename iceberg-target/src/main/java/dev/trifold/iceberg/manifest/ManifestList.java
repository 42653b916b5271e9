package dev.trifold.iceberg.manifest;

import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A manifest list of ours, read back or written. Its header carries the {@link PathIndex}. */
public final class ManifestList {
  public static final String SUFFIX = "list.avro";

  private static final String INDEX_FILE = "trifold.index-file";
  private static final String INDEX_RECENT = "trifold.index-recent";

  private ManifestList() {}

  /** Reads the list with its index. */
  public static SnapshotManifests read(IcebergFolder folder, SnapshotRecord snapshot) {
    return folder.parse(
        Location.parse(snapshot.manifestList()),
        bytes -> {
          AvroFile file = AvroFile.decode(bytes);
          return new SnapshotManifests(
              snapshot.id(),
              entriesOf(file),
              PathIndex.load(
                  folder,
                  file.header().getOrDefault(INDEX_FILE, ""),
                  file.header().getOrDefault(INDEX_RECENT, "")));
        });
  }

  public static List<ManifestListEntry> readWithoutIndex(
      IcebergFolder folder, SnapshotRecord snapshot) {
    return folder.parse(
        Location.parse(snapshot.manifestList()), bytes -> entriesOf(AvroFile.decode(bytes)));
  }

  public static byte[] encode(SnapshotManifests manifests, SnapshotHeader snapshot) {
    boolean v3 = snapshot.formatVersion() > 2;
    Map<String, String> header = new LinkedHashMap<>();
    header.put(AvroFile.SCHEMA, AvroSchemas.manifestFile(v3));
    header.put("snapshot-id", Long.toString(manifests.snapshotId()));
    header.put("parent-snapshot-id", snapshot.parentId().map(String::valueOf).orElse("null"));
    header.put("sequence-number", Long.toString(snapshot.sequenceNumber()));
    header.put("format-version", Integer.toString(snapshot.formatVersion()));
    if (v3) {
      header.put("first-row-id", Long.toString(snapshot.firstRowId()));
    }
    header.put(INDEX_FILE, manifests.index().file());
    header.put(INDEX_RECENT, manifests.index().recentAsText());
    return encode(header, manifests.all(), v3);
  }

  /** The list without its manifests of only deleted entries. Empty if it has none. */
  public static Optional<byte[]> withoutDeleted(IcebergFolder folder, SnapshotRecord snapshot) {
    return folder.parse(
        Location.parse(snapshot.manifestList()),
        bytes -> {
          AvroFile file = AvroFile.decode(bytes);
          List<ManifestListEntry> all = entriesOf(file);
          List<ManifestListEntry> live =
              all.stream().filter(manifest -> manifest.liveFiles() > 0).toList();
          return live.size() == all.size()
              ? Optional.empty()
              : Optional.of(encode(file.header(), live, isV3(file)));
        });
  }

  private static boolean isV3(AvroFile file) {
    return !"2".equals(file.header().get("format-version"));
  }

  private static byte[] encode(
      Map<String, String> header, List<ManifestListEntry> manifests, boolean v3) {
    var out = new AvroOut(200 * manifests.size());
    for (ManifestListEntry manifest : manifests) {
      out.text(manifest.path())
          .number(manifest.length())
          .number(manifest.specId())
          .number(manifest.holdsDeletes() ? 1 : 0);
      out.number(manifest.sequenceNumber())
          .number(manifest.minSequenceNumber())
          .number(manifest.snapshotId());
      out.number(manifest.added().files())
          .number(manifest.existing().files())
          .number(manifest.deleted().files());
      out.number(manifest.added().rows())
          .number(manifest.existing().rows())
          .number(manifest.deleted().rows());
      out.raw(manifest.partitions(), manifest.partitions().length);
      if (v3) {
        out.optional(manifest.firstRowId());
      }
    }
    return AvroFile.encode(header, manifests.size(), out);
  }

  private static List<ManifestListEntry> entriesOf(AvroFile file) {
    boolean v3 = isV3(file);
    AvroIn in = file.records();
    List<ManifestListEntry> manifests = new ArrayList<>();
    while (!in.isAtEnd()) {
      String path = in.text();
      long length = in.number();
      int specId = in.smallNumber();
      boolean holdsDeletes = in.number() != 0;
      long sequenceNumber = in.number();
      long minSequenceNumber = in.number();
      long snapshotId = in.number();
      int added = in.smallNumber();
      int existing = in.smallNumber();
      int deleted = in.smallNumber();
      manifests.add(
          new ManifestListEntry(
              path,
              CommitAttempt.markOf(path),
              length,
              specId,
              holdsDeletes,
              sequenceNumber,
              minSequenceNumber,
              snapshotId,
              new ManifestListEntry.Count(added, in.number()),
              new ManifestListEntry.Count(existing, in.number()),
              new ManifestListEntry.Count(deleted, in.number()),
              PartitionSummaries.copy(in),
              v3 ? in.optional() : ManifestEntry.NO_ROW_ID));
    }
    return List.copyOf(manifests);
  }
}
