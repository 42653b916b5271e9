package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.storage.Location;

/**
 * The current snapshot of a withdrawn table. Its manifest list does not exist, and is named for the
 * cause, so readers throw with that name. It is only in the file: {@link MetadataJson} lacks it.
 */
final class WithdrawnSnapshot {
  /** The table property with the cause's code. */
  static final String CODE = "trifold.withdrawn-for";

  /** Ours are odd. */
  static final long ID = 2;

  private WithdrawnSnapshot() {}

  /**
   * It follows its parent at once, since nothing says how long that was the source's newest
   * version.
   */
  static SnapshotRecord after(SnapshotRecord parent, ObjectNode fields, Location folder) {
    ObjectNode snapshot =
        IcebergJson.object()
            .put("sequence-number", fields.path("last-sequence-number").asLong())
            .put("snapshot-id", ID)
            .put("parent-snapshot-id", parent.id())
            .put("timestamp-ms", parent.timeMillis() + 1)
            .put(
                "manifest-list",
                folder
                    .resolve(
                        "WITHDRAWN_BY_TRIFOLD_FOR_"
                            + fields.path("properties").path(CODE).asText()
                            + ".avro")
                    .toString())
            .put("schema-id", fields.path("current-schema-id").asInt());
    snapshot.putObject("summary").put("operation", "overwrite");
    if (fields.has("next-row-id")) {
      snapshot.put("first-row-id", fields.path("next-row-id").asLong()).put("added-rows", 0);
    }
    return SnapshotRecord.of(snapshot);
  }

  /** Gives the fields with another current snapshot. */
  static ObjectNode pointingAt(long snapshotId, ObjectNode fields) {
    ObjectNode next = IcebergJson.object().setAll(fields);
    ObjectNode refs = next.withObjectProperty("refs").deepCopy();
    refs.withObjectProperty("main").put("snapshot-id", snapshotId);
    return next.put("current-snapshot-id", snapshotId).set("refs", refs);
  }
}
