package dev.trifold.catalog;

import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import dev.trifold.store.CredentialVendor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A catalog's client. Safe for many threads. The settings are a table's, with all levels stacked.
 */
public interface Catalog extends AutoCloseable {
  /**
   * Registers the targets of any number of tables in one database, as {@code CatalogContract} says.
   * Asked only for a database that {@code CatalogProvider.publishesTo} gave.
   */
  default Publisher publisher(String database, Settings settings) {
    throw new UnsupportedOperationException("This catalog only lists tables.");
  }

  /**
   * The tables of a database, without the entries of our own targets. It may leave out those that
   * have none of these formats.
   */
  List<ListedTable> tables(String database, Set<String> formats, Settings settings);

  /** One table as it is now. Empty if there is no such entry, or if it is one of ours. */
  default Optional<ListedTable> table(String database, String name, Settings settings) {
    return Optional.empty();
  }

  /**
   * The name under which {@link #tables} last showed a table, if its folder's name would not do.
   * Calls nothing.
   */
  default Optional<String> nameOf(Location table) {
    return Optional.empty();
  }

  /**
   * How to read a table whose commits this catalog may decide. Calls nothing. Asked only if {@code
   * CatalogProvider.mayOwnCommits}.
   */
  default SourceProvider sourceOf(Location table, Settings settings) {
    throw new UnsupportedOperationException("This catalog decides no commits.");
  }

  /**
   * What gives credentials to read a table's folder, if the settings ask for the catalog's. Calls
   * nothing. Asked only if {@code CatalogProvider.mayOwnCommits}.
   */
  default Optional<Supplier<CredentialVendor.Lease>> credentialsOf(
      Location table, Settings settings) {
    return Optional.empty();
  }

  @Override
  void close();
}
