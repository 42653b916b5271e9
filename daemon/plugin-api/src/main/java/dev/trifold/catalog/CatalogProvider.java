package dev.trifold.catalog;

import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import java.util.Optional;

/**
 * One kind of catalog, which takes entries, lists Delta tables, or both. Nothing but a call to the
 * catalog may load its client library.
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

  /**
   * If so, the config gets the list {@code <name>_databases}, and the commands {@code
   * --from-<name>-database}.
   */
  default boolean listsDeltaTables() {
    return true;
  }

  /** A database's name as the catalog spells it. Throws {@code USAGE} for one that cannot be. */
  String databaseName(String typed);

  /** Whether it can own a table's commits. Every command then takes its flags. */
  default boolean ownsCommits() {
    return false;
  }

  /** Whether a table with these settings must ask it for {@link Catalog#sourceOf its commits}. */
  default boolean mayOwnCommits(Settings settings) {
    return false;
  }

  /** One client serves every table of a process. */
  Catalog open();
}
