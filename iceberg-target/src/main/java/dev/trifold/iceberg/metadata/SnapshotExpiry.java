package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which snapshots a new metadata version keeps. It deletes nothing; see {@code
 * OrphanCleaner}.
 */
public final class SnapshotExpiry {
  /** Every sync and every reader parses all kept schemas, so together they are bounded. */
  private static final int MAX_FIELDS_OF_ALL_SCHEMAS = 100_000;

  private SnapshotExpiry() {}

  /**
   * Trims metadata whose fields are still open to change.
   *
   * @param fileRetention a snapshot that was replaced this long before the newest commit may have
   *     been vacuumed
   */
  public static MetadataJson apply(MetadataJson metadata, Duration fileRetention, Instant now) {
    List<SnapshotRecord> line = metadata.mainLine();
    long newest = Math.min(metadata.currentSnapshot().timeMillis(), now.toEpochMilli());
    long keptSince = newest - metadata.keepFor().toMillis();
    int first = Math.max(0, line.size() - metadata.keepSnapshots());
    while (first > 0
        && line.size() - first < TargetSettings.MAX_KEPT_BY_TIME
        && !metadata.keepFor().isZero()
        && line.get(first).timeMillis() > keptSince) {
      first--;
    }
    first = Math.max(first, firstWithinFieldLimit(metadata));
    // Erasure takes out what was really vacuumed. Copies go by the retention alone.
    long vacuumable =
        Math.min(
            newest - fileRetention.toMillis(),
            metadata.copies().rewrite() == Rewrite.NEVER ? keptSince : newest);
    while (first < line.size() - 1 && line.get(first + 1).timeMillis() < vacuumable) {
      first++;
    }
    return withoutUnnamed(
        new MetadataJson(
            metadata.fields(), metadata.snapshots(), List.copyOf(line.subList(first, line.size()))),
        now);
  }

  /** Like {@link #apply}, but leaves the main line as it is. */
  public static MetadataJson withoutUnnamed(MetadataJson metadata, Instant now) {
    List<SnapshotRecord> mainLine = metadata.mainLine();
    Set<Long> kept = new HashSet<>();
    mainLine.forEach(snapshot -> kept.add(snapshot.id()));
    keepReferenced(metadata, now, kept);
    VersionTags.addTo((ObjectNode) metadata.fields().get("refs"), mainLine);
    // Others' snapshots that nothing names yet are staged for later, and last as long as the main
    // line.
    List<SnapshotRecord> snapshots =
        metadata.snapshots().stream()
            .filter(
                snapshot ->
                    kept.contains(snapshot.id())
                        || (snapshot.deltaVersion() < 0
                            && snapshot.timeMillis() > mainLine.get(0).timeMillis()))
            .toList();

    ObjectNode fields = metadata.fields();
    Set<Long> schemasInUse = new HashSet<>();
    snapshots.forEach(snapshot -> schemasInUse.add((long) snapshot.schemaId()));
    retain(fields, "schemas", "schema-id", schemasInUse);
    retain(fields, "statistics", "snapshot-id", kept);
    retain(fields, "partition-statistics", "snapshot-id", kept);
    return new MetadataJson(fields, snapshots, mainLine);
  }

  private static int firstWithinFieldLimit(MetadataJson metadata) {
    Map<Integer, JsonNode> uncounted = new HashMap<>();
    metadata
        .fields()
        .path("schemas")
        .forEach(schema -> uncounted.put(schema.path("schema-id").asInt(), schema));
    List<SnapshotRecord> line = metadata.mainLine();
    int fields = 0;
    for (int i = line.size() - 1; i >= 0 && metadata.fields().path("schemas").size() > 1; i--) {
      JsonNode schema = uncounted.remove(line.get(i).schemaId());
      fields += schema == null ? 0 : schema.findValues("id").size();
      if (fields > MAX_FIELDS_OF_ALL_SCHEMAS) {
        return Math.min(i + 1, line.size() - 1);
      }
    }
    return 0;
  }

  /** Keeps what tags and branches name, and a branch's own commits. Drops refs past their age. */
  private static void keepReferenced(MetadataJson metadata, Instant now, Set<Long> kept) {
    Map<Long, SnapshotRecord> byId = new HashMap<>();
    metadata.snapshots().forEach(snapshot -> byId.put(snapshot.id(), snapshot));
    ObjectNode refs = IcebergJson.object();
    for (var ref : metadata.fields().path("refs").properties()) {
      SnapshotRecord snapshot = byId.get(ref.getValue().path("snapshot-id").asLong());
      if (snapshot == null
          || VersionTags.isOne(ref.getValue())
          || (!ref.getKey().equals("main")
              && now.toEpochMilli() - snapshot.timeMillis()
                  > ref.getValue().path("max-ref-age-ms").asLong(Long.MAX_VALUE))) {
        continue;
      }
      refs.set(ref.getKey(), ref.getValue());
      kept.add(snapshot.id());
      while (snapshot != null && snapshot.deltaVersion() < 0) {
        kept.add(snapshot.id());
        snapshot = byId.get(snapshot.parentId());
      }
    }
    metadata.fields().set("refs", refs);
  }

  private static void retain(ObjectNode fields, String list, String key, Set<Long> wanted) {
    if (fields.has(list)) {
      ArrayNode remaining = IcebergJson.array();
      for (JsonNode item : fields.get(list)) {
        if (wanted.contains(item.path(key).asLong())) {
          remaining.add(item);
        }
      }
      fields.set(list, remaining);
    }
  }
}
