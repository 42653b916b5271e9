package dev.trifold.catalog;

import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import java.util.List;
import java.util.Optional;

/**
 * One kind of catalog, which lists source tables and may take entries. The config gets the list
 * {@code <name>_databases}, and the commands {@code --from-<name>-database}. Nothing but a call to
 * the catalog may load its client library.
 */
public interface CatalogProvider extends Section {
  /** The name in messages. */
  String title();

  /** What this catalog calls a database, in messages. */
  default String databaseNoun() {
    return "database";
  }

  /** The database that these settings publish to, if any. */
  default Optional<String> publishesTo(Settings settings) {
    return Optional.empty();
  }

  /** Those of its settings that only a command which publishes needs. */
  default List<Setting<?>> publishingSettings() {
    return List.of();
  }

  /** A database's name as the catalog spells it. Throws {@code USAGE} for one that cannot be. */
  String databaseName(String typed);

  /** Whether a table with these settings must ask it for {@link Catalog#sourceOf its commits}. */
  default boolean mayOwnCommits(Settings settings) {
    return false;
  }

  /** One client serves every table of a process. */
  Catalog open();
}
