package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.CatalogTerms;
import dev.trifold.catalog.ListedTable;
import dev.trifold.model.Position;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A table that we created. Its {@code trifold.} parameters say whose it is, and how new. */
final class OwnEntry {
  private static final String PREFIX = "trifold.";
  private static final String LAYOUT = HiveTable.MARK;
  private static final String SOURCE = PREFIX + "source";
  private static final String TARGET = PREFIX + "target";
  private static final String TABLE_ID = PREFIX + "delta-table-id";
  private static final String VERSION = PREFIX + "delta-version";
  private static final String PUBLISHED = PREFIX + "metadata";
  private static final String PARTITIONS = PREFIX + "partitions";
  private static final String THIS_LAYOUT = "1";
  private static final String PREVIOUS_METADATA = "previous_metadata_location";

  private final HiveTable table;

  private OwnEntry(HiveTable table) {
    this.table = table;
  }

  /** Throws unless this publication may update the table. */
  static OwnEntry claim(
      HiveTable table, Publication publication, CatalogTerms terms, String label) {
    var entry = new OwnEntry(table);
    if (entry.parameter(LAYOUT).isEmpty()) {
      throw terms.foreign(label, publication.target());
    }
    if (!entry.parameter(LAYOUT).equals(THIS_LAYOUT)) {
      throw terms.newer(label);
    }
    if (!entry.standsFor(publication.table(), publication.target())) {
      throw terms.taken(
          label,
          entry.parameter(SOURCE) + " as " + entry.parameter(TARGET),
          publication.table() + " as " + publication.target(),
          publication.target());
    }
    if (!entry.opens(entry.parameter(PUBLISHED))
        && !entry.opens(publication.synced().metadata().toString())) {
      throw terms.moved(label, entry.opened());
    }
    return entry;
  }

  /** Whether the table was published for this target. Throws if it was, but must stay. */
  static boolean isRemovable(
      HiveTable table, TargetPlace place, String target, CatalogTerms terms, String label) {
    var entry = new OwnEntry(table);
    if (entry.parameter(LAYOUT).isEmpty()) {
      return false;
    }
    if (!entry.parameter(LAYOUT).equals(THIS_LAYOUT)) {
      throw terms.newer(label);
    }
    // One source may have targets in several folders.
    boolean isOurs =
        entry.standsFor(place.table(), target)
            && parse(entry.parameter(PUBLISHED))
                .filter(
                    named ->
                        named.equals(place.table())
                            || named.equals(place.folder())
                            || named.relativeTo(place.folder()).isPresent())
                .isPresent();
    if (isOurs && !entry.opens(entry.parameter(PUBLISHED))) {
      throw terms.moved(label, entry.opened());
    }
    return isOurs;
  }

  /**
   * The parameters for a publication. Those that others added to the old ones are kept.
   *
   * @param partitions the digest of the partitions that the catalog lists, once they are right
   */
  static Map<String, String> parameters(
      Publication publication,
      TableDefinition definition,
      Map<String, String> old,
      Optional<String> partitions) {
    Map<String, String> parameters = new TreeMap<>(old);
    parameters
        .keySet()
        .removeIf(key -> key.startsWith(PREFIX) || key.startsWith(SparkSchema.PREFIX));
    String before = parameters.get(TableDefinition.METADATA_LOCATION);
    parameters.putAll(definition.parameters());
    if (before != null && !before.equals(parameters.get(TableDefinition.METADATA_LOCATION))) {
      parameters.put(PREVIOUS_METADATA, before);
    }
    parameters.put(LAYOUT, THIS_LAYOUT);
    parameters.put(SOURCE, publication.table().toString());
    parameters.put(TARGET, publication.target());
    parameters.putAll(commitOf(publication));
    partitions.ifPresent(digest -> parameters.put(PARTITIONS, digest));
    return parameters;
  }

  HiveTable table() {
    return table;
  }

  boolean names(Publication publication) {
    return table.parameters().entrySet().containsAll(commitOf(publication).entrySet());
  }

  /** True only where the numbers prove it: an earlier version of the same table. */
  boolean isBehind(Publication publication) {
    Position position = publication.synced().position();
    return parameter(TABLE_ID).equals(position.tableId()) && version() < position.version();
  }

  /** The source's version that the entry stands for; -1 if someone garbled it. */
  long version() {
    return parameter(VERSION).matches("\\d{1,18}") ? Long.parseLong(parameter(VERSION)) : -1;
  }

  /** Empty while the catalog's partitions may differ from the target's. */
  Optional<String> partitions() {
    return Optional.ofNullable(table.parameters().get(PARTITIONS));
  }

  boolean isComplete() {
    return table.partitionKeys().isEmpty() || partitions().isPresent();
  }

  boolean hasKeysOf(TableDefinition definition) {
    return table
        .partitionKeys()
        .equals(TableDefinition.HiveColumn.shapes(definition.partitionKeys()));
  }

  /** Makes the next publication compare the partitions. Returns whether the write won. */
  boolean doubtPartitions() {
    Map<String, String> parameters = new TreeMap<>(table.parameters());
    parameters.remove(PARTITIONS);
    return table.replaceParameters(parameters);
  }

  private boolean standsFor(Location source, String target) {
    return parameter(SOURCE).equals(source.toString()) && parameter(TARGET).equals(target);
  }

  /** A metastore spells a location its own way. */
  private boolean opens(String location) {
    return parse(opened()).equals(parse(location));
  }

  /** What a reader of this entry opens. */
  private String opened() {
    return parameter(TARGET).equals(ListedTable.ICEBERG)
        ? parameter(TableDefinition.METADATA_LOCATION)
        : table.location().orElse("");
  }

  private String parameter(String key) {
    return table.parameters().getOrDefault(key, "");
  }

  private static Optional<Location> parse(String location) {
    return Optional.of(location).filter(Location::isAbsolute).map(Location::parse);
  }

  private static Map<String, String> commitOf(Publication publication) {
    TargetCommit synced = publication.synced();
    return Map.of(
        TABLE_ID, synced.position().tableId(),
        VERSION, Long.toString(synced.position().version()),
        PUBLISHED, synced.metadata().toString());
  }
}
