package dev.trifold.iceberg.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.iceberg.metadata.FutureDates;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.RemovedFiles;
import dev.trifold.iceberg.metadata.SnapshotExpiry;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.iceberg.metadata.Tags;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Target.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Builds the metadata that a planned commit leaves, once its snapshot is written. */
public record NextMetadata(CommitPlan plan) {
  public MetadataJson with(
      ObjectNode snapshot,
      Map<String, String> defaults,
      Optional<Eraser.Removal> removal,
      Position position,
      Duration readerGrace,
      Instant now) {
    SnapshotRecord added = SnapshotRecord.of(snapshot);
    long updated = Math.max(now.toEpochMilli(), added.timeMillis());
    Optional<MetadataJson> continued =
        plan.base()
            .metadata()
            .filter(metadata -> plan.keepsTable())
            .map(
                metadata ->
                    plan.mode() == Mode.TAG
                        ? metadata
                        : FutureDates.corrected(metadata, added.timeMillis(), plan.started()));
    ObjectNode fields =
        continued
            .map(
                metadata ->
                    metadata.nextFields(plan.folder().metadataFile(plan.base().version()), updated))
            .orElseGet(() -> firstFields(updated));
    fields.put("last-sequence-number", plan.sequenceNumber());
    if (plan.formatVersion() > 2) {
      fields.put("next-row-id", plan.firstRowId() + snapshot.path("added-rows").asLong());
    }
    if (plan.mode() == Mode.TAG) {
      return SnapshotExpiry.withoutUnnamed(
          Tags.restore(continued.orElseThrow(), fields, snapshot), now);
    }
    fields.setAll(plan.schemaAndSpec().fields());
    fields.put("format-version", plan.formatVersion()).put("current-snapshot-id", added.id());
    ObjectNode refs = fields.has("refs") ? fields.get("refs").deepCopy() : IcebergJson.object();
    refs.withObjectProperty("main").put("snapshot-id", added.id()).put("type", "branch");
    fields.set("refs", refs);
    ObjectNode properties = properties(defaults);
    plan.base().copies().next(plan.rewrite(), plan.readers()).putInto(properties);
    plan.base()
        .metadata()
        .ifPresent(earlier -> noteRemovals(earlier, removal, now.plus(readerGrace), properties));
    fields.set("properties", properties);
    MetadataJson.stamp(fields, position);

    List<SnapshotRecord> snapshots =
        new ArrayList<>(continued.map(MetadataJson::snapshots).orElse(List.of()));
    List<SnapshotRecord> mainLine =
        new ArrayList<>(
            continued
                .filter(metadata -> plan.parent().isPresent())
                .map(MetadataJson::mainLine)
                .orElse(List.of()));
    snapshots.add(added);
    mainLine.add(added);
    return SnapshotExpiry.apply(
        new MetadataJson(fields, snapshots, mainLine), plan.state().fileRetention(), now);
  }

  /**
   * Where the removed files are not known, a time stands in: the end of the grace if the history
   * starts over, and the end of Delta's retention for an earlier release's last removal.
   */
  private void noteRemovals(
      MetadataJson earlier,
      Optional<Eraser.Removal> removal,
      Instant afterGrace,
      ObjectNode properties) {
    List<Eraser.Removal> added = new ArrayList<>(removal.stream().toList());
    if (plan.parent().isEmpty()) {
      added.add(new Eraser.Removal(plan.state().version(), Optional.empty(), afterGrace));
    } else if (!earlier.notesRemovals()) {
      earlier.mainLine().stream()
          .filter(snapshot -> snapshot.summary().has("deleted-data-files"))
          .reduce((older, newer) -> newer)
          .ifPresent(
              last ->
                  added.add(
                      new Eraser.Removal(
                          last.deltaVersion(),
                          Optional.empty(),
                          plan.started().plus(plan.state().fileRetention()))));
    }
    if (!added.isEmpty()) {
      RemovedFiles removed = RemovedFiles.in(earlier).upTo(plan.state().version());
      for (Eraser.Removal each : added) {
        removed = removed.with(new RemovedFiles.Entry(each, plan.attempt().version()));
      }
      removed.trimmed(earlier).putInto(properties);
    }
  }

  /**
   * A restart keeps the table's UUID, which readers that have it open compare. A copy gets its own.
   */
  private ObjectNode firstFields(long updated) {
    String location = plan.folder().root().toString();
    Fingerprint random = Fingerprint.of(location + plan.attempt().snapshotId() + updated);
    String uuid =
        plan.base()
            .metadata()
            .filter(metadata -> metadata.location().equals(location))
            .map(metadata -> metadata.fields().path("table-uuid").asText())
            .orElseGet(
                () ->
                    new UUID(
                            (random.high() & ~0xF000L) | 0x4000L,
                            (random.low() >>> 2) | Long.MIN_VALUE)
                        .toString());
    ObjectNode fields =
        IcebergJson.object()
            .put("format-version", plan.formatVersion())
            .put("table-uuid", uuid)
            .put("location", location)
            .put("last-updated-ms", updated)
            .put("default-sort-order-id", 0);
    fields.putArray("sort-orders").addObject().put("order-id", 0).putArray("fields");
    fields.putArray("metadata-log");
    return fields;
  }

  private ObjectNode properties(Map<String, String> defaults) {
    ObjectNode properties = IcebergJson.object();
    defaults.forEach(properties::put);
    plan.base()
        .metadata()
        .ifPresent(metadata -> properties.setAll((ObjectNode) metadata.fields().get("properties")));
    // Keeps a reader's DROP ... PURGE or snapshot expiry from deleting Delta's files.
    properties.put("gc.enabled", "false");
    // Delta's bounds are safe but not exact. This keeps Spark from answering min and max out of
    // them.
    properties.put("write.metadata.metrics.default", "counts");
    properties
        .put(MetadataJson.NAME_MAPPING, plan.schemaAndSpec().nameMapping())
        .put(MetadataJson.KEEP_SNAPSHOTS, Integer.toString(plan.keepSnapshots()));
    properties.remove(List.of("comment", MetadataJson.KEEP_FOR));
    if (!plan.keepFor().isZero()) {
      properties.put(MetadataJson.KEEP_FOR, Long.toString(plan.keepFor().toMillis()));
    }
    plan.state().description().ifPresent(comment -> properties.put("comment", comment));
    return properties;
  }
}
