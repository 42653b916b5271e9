package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.storage.Location;
import java.util.Optional;

/**
 * One snapshot of the table metadata. It is kept as text, which is small and is written out as it
 * is.
 *
 * @param parentId -1 if it has none
 * @param deltaVersion -1 for a snapshot that someone else made
 * @param follows the source version just before its own
 * @param gapMillis when the first of the versions was made that were skipped before it, or 0
 */
public record SnapshotRecord(
    long id,
    long parentId,
    long timeMillis,
    int schemaId,
    String manifestList,
    long deltaVersion,
    long follows,
    long gapMillis,
    String json) {
  public static final String DELTA_VERSION = "trifold.delta-version";

  /** Left out if it is one less than the snapshot's own version. */
  public static final String FOLLOWS = "trifold.follows-version";

  public static final String GAP_SINCE = "trifold.gap-since-ms";

  /** The marks of all its data files; see {@code FileMarks}. */
  public static final String MARKS = "trifold.file-marks";

  public static SnapshotRecord of(JsonNode snapshot) {
    long version = snapshot.path("summary").path(DELTA_VERSION).asLong(-1);
    return new SnapshotRecord(
        snapshot.path("snapshot-id").asLong(),
        snapshot.path("parent-snapshot-id").asLong(-1),
        snapshot.path("timestamp-ms").asLong(),
        snapshot.path("schema-id").asInt(-1),
        snapshot.path("manifest-list").asText(),
        version,
        snapshot.path("summary").path(FOLLOWS).asLong(version - 1),
        snapshot.path("summary").path(GAP_SINCE).asLong(),
        snapshot.toString());
  }

  public SnapshotRecord withList(Location list) {
    return of(((ObjectNode) IcebergJson.parse(json)).put("manifest-list", list.toString()));
  }

  public JsonNode summary() {
    return IcebergJson.parse(json).path("summary");
  }

  /** Empty for a snapshot that someone else made. */
  public Optional<CommitAttempt> attempt() {
    return CommitAttempt.behind(manifestList.substring(manifestList.lastIndexOf('/') + 1));
  }
}
