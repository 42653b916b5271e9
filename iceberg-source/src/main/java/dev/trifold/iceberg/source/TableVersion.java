package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/**
 * One metadata file. Each is a version of the source, since one may change the columns and no
 * snapshot.
 */
record TableVersion(Location file, TableMetadata metadata, StorageFileIO io) {
  private static final int NEWEST_FORMAT = 3;

  /** A version as the newest one's log has it. */
  record Logged(long version, Location file, Instant time) {}

  static TableVersion read(Location file, StorageFileIO io) {
    TableMetadata metadata =
        StorageFileIO.explained(() -> TableMetadataParser.read(io, file.toString()));
    if (metadata.properties().keySet().stream().anyMatch(key -> key.startsWith("trifold."))) {
      throw TrifoldException.ownTarget();
    }
    return new TableVersion(file, metadata, io);
  }

  /**
   * This version and the earlier ones that it names, by rising number. That is the one in the
   * file's name, or else its time in milliseconds, where a catalog's names do not count up.
   */
  NavigableMap<Long, Logged> log() {
    List<Logged> all = new ArrayList<>();
    metadata.previousFiles().stream()
        .filter(entry -> Location.isAbsolute(entry.file()))
        .forEach(
            entry ->
                all.add(
                    new Logged(
                        0,
                        io.locate(entry.file()),
                        Instant.ofEpochMilli(entry.timestampMillis()))));
    all.add(new Logged(0, file, time()));
    NavigableMap<Long, Logged> log = new TreeMap<>();
    long before = -1;
    for (Logged entry : all) {
      long number = MetadataPointer.numberOf(entry.file().name()).orElse(-1);
      long version = number > before ? number : entry.time().toEpochMilli();
      before = number;
      log.tailMap(version, true).clear();
      log.put(version, new Logged(version, entry.file(), entry.time()));
    }
    return log;
  }

  Instant time() {
    return Instant.ofEpochMilli(metadata.lastUpdatedMillis());
  }

  /** Format 1 may have none. */
  String tableId() {
    return Objects.requireNonNullElse(metadata.uuid(), metadata.location());
  }

  /** That of main. */
  Optional<Snapshot> snapshot() {
    return Optional.ofNullable(metadata.currentSnapshot());
  }

  Position position(long version) {
    if (metadata.formatVersion() > NEWEST_FORMAT) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_PROTOCOL,
          "The table has Iceberg's format version "
              + metadata.formatVersion()
              + ", and Trifold knows up to "
              + NEWEST_FORMAT
              + ".",
          "Upgrade Trifold.");
    }
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_FEATURE,
          "The Iceberg table is encrypted, and no target can hold its keys.",
          "Write the rows into a table without encryption.");
    }
    var bookmark =
        new IcebergBookmark(
            IcebergBookmark.FORMAT,
            file.name(),
            snapshot().map(Snapshot::snapshotId).orElse(-1L),
            SchemaParser.toJson(metadata.schema()),
            metadata.property(TableProperties.DEFAULT_NAME_MAPPING, ""),
            partitionColumns(),
            metadata.property("comment", ""),
            metadata.propertyAsLong(
                TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    return new Position(tableId(), version, time(), bookmark.text());
  }

  /**
   * A hidden partition needs no column: the statistics of the one that it comes from skip as many
   * files.
   */
  private List<Integer> partitionColumns() {
    List<PartitionSpec> specs =
        ManifestSet.of(snapshot(), io).data().stream()
            .map(ManifestFile::partitionSpecId)
            .distinct()
            .sorted()
            .map(metadata::spec)
            .toList();
    List<Integer> columns =
        new ArrayList<>(
            identities(specs.isEmpty() ? metadata.spec() : specs.get(specs.size() - 1)));
    specs.forEach(spec -> columns.retainAll(identities(spec)));
    return columns;
  }

  private List<Integer> identities(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(
            field ->
                field.transform().isIdentity()
                    && metadata.schema().asStruct().field(field.sourceId()) != null)
        .map(PartitionField::sourceId)
        .distinct()
        .toList();
  }
}
