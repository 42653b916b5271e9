package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Makes tags. */
public final class Tags {
  private static final int MAX_NAME_LENGTH = 200;

  private Tags() {}

  public static SnapshotRecord snapshotOf(MetadataJson metadata, OptionalLong deltaVersion) {
    if (deltaVersion.isEmpty()) {
      return metadata.currentSnapshot();
    }
    return metadata.snapshots().stream()
        .filter(
            snapshot ->
                snapshot.deltaVersion() >= 0 && snapshot.deltaVersion() == deltaVersion.getAsLong())
        .reduce((older, newer) -> newer)
        .orElseThrow(
            () ->
                TrifoldException.failed(
                    ErrorCode.VERSION_UNAVAILABLE,
                    "The Iceberg table has no snapshot of source version "
                        + deltaVersion.getAsLong()
                        + ".",
                    "Choose one that trifold history lists."));
  }

  public static MetadataJson add(
      MetadataJson metadata,
      Location ownFile,
      String name,
      SnapshotRecord snapshot,
      Optional<Duration> retain,
      Instant now) {
    if (name.isBlank() || name.equals("main") || name.length() > MAX_NAME_LENGTH) {
      throw TrifoldException.usage(
          ErrorCode.BAD_TAG,
          "A tag's name has 1 to " + MAX_NAME_LENGTH + " characters, and is not main.",
          "Choose another.");
    }
    JsonNode existing = metadata.fields().path("refs").path(name);
    if (existing.isObject()
        && !VersionTags.isOne(existing)
        && (!existing.path("type").asText().equals("tag")
            || existing.path("snapshot-id").asLong() != snapshot.id())) {
      throw TrifoldException.failed(
          ErrorCode.TAG_EXISTS,
          "The Iceberg table already has a "
              + existing.path("type").asText()
              + " named "
              + name
              + ".",
          "Choose another name.");
    }
    ObjectNode fields = metadata.nextFields(ownFile, now.toEpochMilli());
    ObjectNode refs = fields.get("refs").deepCopy();
    ObjectNode tag = refs.putObject(name).put("snapshot-id", snapshot.id()).put("type", "tag");
    // Iceberg counts a tag's age from its snapshot's time.
    retain.ifPresent(
        time ->
            tag.put(
                "max-ref-age-ms",
                Math.max(
                    1, Math.max(0, now.toEpochMilli() - snapshot.timeMillis()) + time.toMillis())));
    fields.set("refs", refs);
    return new MetadataJson(fields, metadata.snapshots(), metadata.mainLine());
  }

  /**
   * Puts a snapshot in the place of the tagged ones of its version that had the same totals. Throws
   * {@code UNSUPPORTED} if there is none.
   *
   * @param fields those of the next version
   */
  public static MetadataJson restore(
      MetadataJson metadata, ObjectNode fields, ObjectNode snapshot) {
    SnapshotRecord made = SnapshotRecord.of(snapshot);
    List<SnapshotRecord> lost =
        metadata.taggedSnapshots().stream()
            .filter(
                old ->
                    old.deltaVersion() == made.deltaVersion()
                        && old.schemaId() == made.schemaId()
                        && totalsOf(old).equals(totalsOf(made)))
            .toList();
    if (lost.isEmpty()) {
      throw TrifoldException.unsupported(
          ErrorCode.VERSION_UNAVAILABLE,
          "The source's version " + made.deltaVersion() + " is no longer the one that was tagged.",
          "");
    }
    ObjectNode refs = fields.get("refs").deepCopy();
    for (JsonNode ref : refs) {
      long id = ref.path("snapshot-id").asLong();
      if (ref.path("type").asText().equals("tag")
          && !VersionTags.isOne(ref)
          && lost.stream().anyMatch(old -> old.id() == id)) {
        ((ObjectNode) ref).put("snapshot-id", made.id());
      }
    }
    fields.set("refs", refs);
    List<SnapshotRecord> snapshots = new ArrayList<>(metadata.snapshots());
    // Iceberg counts a tag's age from its snapshot's time.
    snapshots.add(
        snapshots.indexOf(lost.get(0)),
        SnapshotRecord.of(snapshot.put("timestamp-ms", lost.get(0).timeMillis())));
    return new MetadataJson(fields, snapshots, metadata.mainLine());
  }

  private static List<String> totalsOf(SnapshotRecord snapshot) {
    JsonNode summary = snapshot.summary();
    return Stream.of("total-data-files", "total-records", "total-position-deletes")
        .map(key -> summary.path(key).asText())
        .toList();
  }
}
