package dev.trifold.config;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.NameTemplate;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.util.Optional;

/** A place in which tables are found. */
public sealed interface TableOrigin {
  /** What its tables get, defaults included. */
  Settings settings();

  /** Empty unless the user set it. */
  default Optional<Duration> poll() {
    return settings().get(TableKeys.POLL);
  }

  /** How messages name it. */
  String label();

  /**
   * A folder with tables at any depth, or a table itself.
   *
   * @param discover false if its tables are synced only once they are registered
   */
  record Prefix(Location location, Globs globs, boolean discover, Settings settings)
      implements TableOrigin {
    public Prefix {
      settings = NameTemplate.below(location, settings);
    }

    public boolean contains(Location table) {
      return table.equals(location) || table.relativeTo(location).isPresent();
    }

    @Override
    public String label() {
      return location.display();
    }
  }

  /** The tables of a catalog's database. The globs apply to their {@code {table}}. */
  record Database(CatalogDatabase database, Globs globs, Settings settings) implements TableOrigin {
    static Database of(CatalogDatabase database, Globs globs, Settings settings) {
      return new Database(
          database,
          globs,
          Settings.NONE.with(TableKeys.NAMESPACE, database.name().replace('.', '_')).and(settings));
    }

    @Override
    public String label() {
      return database.label();
    }
  }
}
