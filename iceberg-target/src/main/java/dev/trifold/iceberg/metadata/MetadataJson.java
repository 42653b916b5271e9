package dev.trifold.iceberg.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One {@code metadata.json}. Never changed once made. Fields and properties that others added, such
 * as tags, pass through untouched.
 *
 * @param fields all but the snapshots and their log
 * @param mainLine the snapshots that time travel can reach, oldest first
 */
public record MetadataJson(
    ObjectNode fields, List<SnapshotRecord> snapshots, List<SnapshotRecord> mainLine) {

  public static final String NAME_MAPPING = "schema.name-mapping.default";
  public static final String KEEP_FOR = "trifold.keep-for-ms";
  public static final String KEEP_SNAPSHOTS = "trifold.keep-snapshots";

  /** How many of the newest metadata files a clean-up leaves. The metadata log names no other. */
  public static final int FILES_KEPT = 10;

  /**
   * The version of what Trifold adds to Iceberg: these properties, the file names and the path
   * index.
   */
  private static final String FORMAT = "trifold.format";

  private static final int NEWEST_FORMAT = 5;

  /** No snapshot has this id, so readers throw when time travel leads to it. */
  private static final long GAP = 0;

  private static final String TABLE_ID = "trifold.delta-table-id";
  private static final String TIME = "trifold.delta-time-ms";
  private static final String BOOKMARK = "trifold.bookmark";
  private static final String FOOTERS_READ = "trifold.footers-read";
  private static final String LEFT_OUT = "trifold.left-out-columns";
  private static final String NULL_PARTITION = "trifold.null-partition";
  private static final String SEAL = "trifold.seal";

  public static MetadataJson parse(byte[] json) {
    ObjectNode fields;
    try {
      fields = (ObjectNode) IcebergJson.MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (fields.path("properties").path(FORMAT).asInt() > NEWEST_FORMAT) {
      throw TrifoldException.failed(
          ErrorCode.NEWER_FORMAT,
          "The Iceberg table was written by a newer Trifold.",
          "Upgrade Trifold, or run trifold reset.");
    }
    Map<Long, SnapshotRecord> snapshots = new LinkedHashMap<>();
    for (JsonNode node : fields.path("snapshots")) {
      SnapshotRecord snapshot = SnapshotRecord.of(node);
      snapshots.put(snapshot.id(), snapshot);
    }
    List<SnapshotRecord> mainLine = new ArrayList<>();
    for (JsonNode entry : fields.path("snapshot-log")) {
      SnapshotRecord snapshot = snapshots.get(entry.path("snapshot-id").asLong());
      if (snapshot != null) {
        mainLine.add(snapshot);
      } else if (entry.path("snapshot-id").asLong() != GAP) {
        mainLine.clear();
      }
    }
    fields.remove(List.of("snapshots", "snapshot-log"));
    SnapshotRecord withdrawn = snapshots.get(WithdrawnSnapshot.ID);
    if (withdrawn != null && fields.path("current-snapshot-id").asLong() == WithdrawnSnapshot.ID) {
      snapshots.remove(WithdrawnSnapshot.ID);
      mainLine.remove(withdrawn);
      fields = WithdrawnSnapshot.pointingAt(withdrawn.parentId(), fields);
    }
    return new MetadataJson(fields, List.copyOf(snapshots.values()), mainLine);
  }

  /** Records a position in fields that are otherwise final, and seals what decides the rows. */
  public static void stamp(ObjectNode fields, Position position) {
    ObjectNode properties = (ObjectNode) fields.get("properties");
    properties
        .put(FORMAT, Integer.toString(NEWEST_FORMAT))
        .put(TABLE_ID, position.tableId())
        .put(SnapshotRecord.DELTA_VERSION, Long.toString(position.version()))
        .put(TIME, Long.toString(position.time().toEpochMilli()))
        .put(BOOKMARK, position.bookmark())
        .put(FOOTERS_READ, Boolean.toString(position.footersRead()))
        // Formats 2 and 3 had the second.
        .remove(List.of(LEFT_OUT, "trifold.doubts-log", NULL_PARTITION));
    if (position.nullPartition()) {
      properties.put(NULL_PARTITION, "true");
    }
    if (!position.leftOut().isEmpty()) {
      properties.put(LEFT_OUT, position.leftOut());
    }
    properties.put(SEAL, sealOf(fields));
  }

  /** Takes the folder of the file. */
  byte[] toJson(Location folder) {
    if (withdrawnFor().isEmpty()) {
      return toJson();
    }
    SnapshotRecord withdrawn = WithdrawnSnapshot.after(currentSnapshot(), fields, folder);
    return new MetadataJson(
            WithdrawnSnapshot.pointingAt(withdrawn.id(), fields),
            Stream.concat(snapshots.stream(), Stream.of(withdrawn)).toList(),
            Stream.concat(mainLine.stream(), Stream.of(withdrawn)).toList())
        .toJson();
  }

  /** See {@link TargetCommit#withdrawnFor}. */
  public Optional<String> withdrawnFor() {
    return Optional.of(property(WithdrawnSnapshot.CODE)).filter(code -> !code.isEmpty());
  }

  /** The version after this one, which differs only in whether it is withdrawn. */
  public MetadataJson nextWithdrawnFor(Optional<String> code, Location ownFile, Instant now) {
    ObjectNode next = nextFields(ownFile, now.toEpochMilli());
    ObjectNode properties = next.get("properties").deepCopy();
    code.ifPresentOrElse(
        cause -> properties.put(WithdrawnSnapshot.CODE, cause),
        () -> properties.remove(WithdrawnSnapshot.CODE));
    return new MetadataJson(next.set("properties", properties), snapshots, mainLine);
  }

  private byte[] toJson() {
    String rest = fields.toString();
    var json =
        new StringBuilder(rest.length() + 900 * snapshots.size())
            .append(rest, 0, rest.length() - 1)
            .append(",\"snapshots\":[");
    for (int i = 0; i < snapshots.size(); i++) {
      json.append(i == 0 ? "" : ",").append(snapshots.get(i).json());
    }
    json.append("],\"snapshot-log\":[");
    for (int i = 0; i < mainLine.size(); i++) {
      SnapshotRecord snapshot = mainLine.get(i);
      if (i > 0 && snapshot.follows() > mainLine.get(i - 1).deltaVersion()) {
        long since = Math.max(mainLine.get(i - 1).timeMillis() + 1, snapshot.gapMillis());
        appendToLog(json.append(','), Math.min(since, snapshot.timeMillis()), GAP);
      }
      appendToLog(json.append(i == 0 ? "" : ","), snapshot.timeMillis(), snapshot.id());
    }
    return json.append("]}").toString().getBytes(UTF_8);
  }

  private static void appendToLog(StringBuilder json, long millis, long snapshotId) {
    json.append("{\"timestamp-ms\":")
        .append(millis)
        .append(",\"snapshot-id\":")
        .append(snapshotId)
        .append('}');
  }

  /**
   * The fields of the version after this one, to be changed freely at the top level: this version's
   * file enters the metadata log.
   */
  public ObjectNode nextFields(Location ownFile, long nowMillis) {
    ObjectNode next = IcebergJson.object().setAll(fields);
    long updated = fields.path("last-updated-ms").asLong();
    next.put("last-updated-ms", Math.max(updated, nowMillis));
    JsonNode older = fields.path("metadata-log");
    if (older.path(older.size() - 1).path("metadata-file").asText().equals(ownFile.toString())) {
      // These fields are the next version's already, and get one more snapshot.
      return next;
    }
    ArrayNode log = next.putArray("metadata-log");
    for (int i = Math.max(0, older.size() - FILES_KEPT + 2); i < older.size(); i++) {
      log.add(older.get(i));
    }
    log.addObject().put("timestamp-ms", updated).put("metadata-file", ownFile.toString());
    return next;
  }

  boolean isOurs() {
    return fields.path("properties").has(FORMAT);
  }

  /** Present if someone else has changed what readers get from the main line. */
  public Optional<TrifoldException> foreignChange() {
    boolean intact =
        sealOf(fields).equals(property(SEAL))
            && !mainLine.isEmpty()
            && currentSnapshot().id() == fields.path("current-snapshot-id").asLong();
    return intact
        ? Optional.empty()
        : Optional.of(
            new TrifoldException(
                TrifoldException.Kind.DAMAGED_TARGET,
                ErrorCode.FOREIGN_COMMIT,
                "Someone else changed the Iceberg table's main line after source version "
                    + property(SnapshotRecord.DELTA_VERSION)
                    + ", and Trifold does not build on that.",
                Advice.of(
                    "Write only to the source, and ", Fix.rebuild(), " to discard the change.")));
  }

  public Position position() {
    return new Position(
        property(TABLE_ID),
        Long.parseLong(property(SnapshotRecord.DELTA_VERSION)),
        Instant.ofEpochMilli(Long.parseLong(property(TIME))),
        property(BOOKMARK),
        property(FOOTERS_READ).equals("true"),
        property(LEFT_OUT),
        property(NULL_PARTITION).equals("true"));
  }

  /**
   * Format 1 took bounds, null counts, sizes and NOT NULL from the log on trust, so none of its
   * entries may be carried on.
   */
  public boolean needsMigration() {
    return fields.path("properties").path(FORMAT).asInt() < 2;
  }

  /** Before format 4, nothing was noted of removed files. */
  public boolean notesRemovals() {
    return fields.path("properties").path(FORMAT).asInt() >= 4;
  }

  public CopyProperties copies() {
    return CopyProperties.in(fields.path("properties"));
  }

  public SnapshotRecord currentSnapshot() {
    return mainLine.get(mainLine.size() - 1);
  }

  /** Counts the snapshots ever made. One metadata version may add many. */
  public long sequenceNumber() {
    return fields.path("last-sequence-number").asLong();
  }

  public int formatVersion() {
    return fields.path("format-version").asInt();
  }

  public String location() {
    return fields.path("location").asText();
  }

  public int keepSnapshots() {
    return Math.max(
        1,
        fields
            .path("properties")
            .path(KEEP_SNAPSHOTS)
            .asInt(TargetSettings.DEFAULT_KEEP_SNAPSHOTS));
  }

  public Duration keepFor() {
    return Duration.ofMillis(fields.path("properties").path(KEEP_FOR).asLong());
  }

  /** How many snapshots a reader may have been given. */
  public int historyLength() {
    return Math.max(keepSnapshots(), mainLine.size());
  }

  public String property(String name) {
    return fields.path("properties").path(name).asText("");
  }

  /** The names of users' tags, and of the branches other than main. */
  public List<String> refNames() {
    return fields.path("refs").properties().stream()
        .filter(ref -> !VersionTags.isOne(ref.getValue()))
        .map(Map.Entry::getKey)
        .filter(name -> !name.equals("main"))
        .toList();
  }

  /** The snapshots of ours that the users' tags name. */
  public List<SnapshotRecord> taggedSnapshots() {
    Set<Long> ids = new HashSet<>();
    for (JsonNode ref : fields.path("refs")) {
      if (ref.path("type").asText().equals("tag") && !VersionTags.isOne(ref)) {
        ids.add(ref.path("snapshot-id").asLong());
      }
    }
    return snapshots.stream()
        .filter(snapshot -> snapshot.deltaVersion() >= 0 && ids.contains(snapshot.id()))
        .toList();
  }

  private static String sealOf(JsonNode fields) {
    var sealed = new StringBuilder(fields.path("properties").path(NAME_MAPPING).asText());
    for (String name :
        List.of("format-version", "current-snapshot-id", "current-schema-id", "default-spec-id")) {
      sealed.append('|').append(fields.path(name).asText());
    }
    for (String name : List.of(SnapshotRecord.DELTA_VERSION, TABLE_ID, TIME, BOOKMARK)) {
      sealed.append('|').append(fields.path("properties").path(name).asText());
    }
    for (String name :
        List.of(
            CopyProperties.REWRITE,
            CopyProperties.GENERATION,
            LEFT_OUT,
            CopyProperties.READERS,
            FOOTERS_READ)) {
      if (fields.path("properties").has(name)) {
        sealed.append('|').append(fields.path("properties").path(name).asText());
      }
    }
    return Long.toHexString(Fingerprint.of(sealed.toString()).low());
  }
}
