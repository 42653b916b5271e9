package dev.trifold.job;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.ListedTable;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What searches have learned about tables, so that their jobs need not ask again. */
final class KnownTables {
  private final Map<Location, String> formats = new ConcurrentHashMap<>();
  private final Map<Location, SourceKeys.Entry> entries = new ConcurrentHashMap<>();

  void found(Location table, SourceProvider kind) {
    formats.put(table, kind.name());
  }

  void listed(CatalogDatabase database, ListedTable table) {
    formats.put(table.folder(), table.format());
    if (table.metadataFile().isPresent()) {
      entries.put(table.folder(), new SourceKeys.Entry(database, table.name()));
    }
  }

  Optional<String> formatOf(Location table) {
    return Optional.ofNullable(formats.get(table));
  }

  /** The entry that decides a table's current metadata, if a catalog has listed one. */
  Optional<SourceKeys.Entry> entryOf(Location table) {
    return Optional.ofNullable(entries.get(table));
  }
}
