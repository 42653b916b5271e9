package dev.trifold.toys;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.ListedTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A catalog in memory, which is its own client. A process may have several, under other names. */
final class ToyCatalog implements CatalogProvider, Catalog {
  /**
   * One table of the catalog.
   *
   * @param synced empty if someone else made the entry
   */
  record Row(Location table, Optional<TargetCommit> synced, boolean isDelta, long revision) {}

  private final String name;
  private final Setting<String> database;
  private final Map<String, Row> rows = new TreeMap<>();
  private long revisions;
  private boolean down;

  ToyCatalog(String name) {
    this.name = name;
    this.database =
        Setting.text(
            name + ".database", "--" + name + "-database", "<name>", "Where targets are listed.");
  }

  synchronized void setDown(boolean down) {
    this.down = down;
  }

  /** Makes an entry, such as {@code sales.orders}, as another program would. */
  synchronized void register(String entry, Location table, boolean isDelta) {
    rows.put(entry, new Row(table, Optional.empty(), isDelta, ++revisions));
  }

  synchronized Optional<Row> row(String entry) {
    return Optional.ofNullable(rows.get(entry));
  }

  Optional<Long> versionOf(String entry) {
    return row(entry).flatMap(Row::synced).map(synced -> synced.position().version());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String title() {
    return name;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(database);
  }

  @Override
  public void checkEach(Settings settings) {}

  @Override
  public Optional<String> publishesTo(Settings settings) {
    return settings.get(database).map(this::databaseName);
  }

  @Override
  public String databaseName(String typed) {
    return typed.toLowerCase(Locale.ROOT);
  }

  @Override
  public Catalog open() {
    return this;
  }

  @Override
  public Publisher publisher(String database, Settings settings) {
    return new Publisher() {
      @Override
      public String address() {
        return name;
      }

      @Override
      public String entryName(Location table, String target) {
        return database + "." + table.name() + "_" + target.replace('-', '_');
      }

      @Override
      public Optional<String> unpublish(TargetPlace place, String target) {
        String entry = entryName(place.table(), target);
        return remove(entry, place) ? Optional.of(name + " entry " + entry) : Optional.empty();
      }

      @Override
      public void publish(Publication publication) {
        advance(entryName(publication.table(), publication.target()), publication);
      }

      @Override
      public void inspect(Publication publication) {
        String entry = entryName(publication.table(), publication.target());
        if (lacks(entry, publication)) {
          throw TrifoldException.failed(
              ErrorCode.NOT_SYNCED, "The " + name + " entry " + entry + " is behind.", "Sync it.");
        }
      }
    };
  }

  @Override
  public synchronized List<ListedTable> tables(
      String database, Set<String> formats, Settings settings) {
    requireUp();
    return rows.entrySet().stream()
        .filter(row -> row.getKey().startsWith(database + ".") && row.getValue().isDelta())
        .map(
            row ->
                ListedTable.delta(
                    row.getKey().substring(database.length() + 1), row.getValue().table()))
        .toList();
  }

  @Override
  public void close() {}

  private synchronized void advance(String entry, Publication publication) {
    if (lacks(entry, publication)) {
      rows.put(
          entry,
          new Row(publication.table(), Optional.of(publication.synced()), false, ++revisions));
    }
  }

  private synchronized boolean remove(String entry, TargetPlace place) {
    requireUp();
    return row(entry)
            .filter(row -> row.table().equals(place.table()))
            .flatMap(Row::synced)
            .filter(
                synced ->
                    synced.location().equals(place.folder())
                        || synced.location().equals(place.table()))
            .isPresent()
        && rows.remove(entry) != null;
  }

  private synchronized boolean lacks(String entry, Publication publication) {
    requireUp();
    Row row = rows.get(entry);
    if (row == null) {
      return true;
    }
    if (row.synced().isEmpty() || !row.table().equals(publication.table())) {
      throw TrifoldException.failed(
          ErrorCode.FOREIGN_TABLE, "The " + name + " entry " + entry + " is taken.", "Drop it.");
    }
    Position held = row.synced().get().position();
    Position offered = publication.synced().position();
    boolean later = held.tableId().equals(offered.tableId()) && offered.version() > held.version();
    return !row.synced().get().equals(publication.synced())
        && (later || publication.isNewest().getAsBoolean());
  }

  private void requireUp() {
    if (down) {
      throw new TrifoldException(
          TrifoldException.Kind.TRANSIENT,
          ErrorCode.STORAGE_ERROR,
          "The " + name + " is down.",
          "");
    }
  }
}
