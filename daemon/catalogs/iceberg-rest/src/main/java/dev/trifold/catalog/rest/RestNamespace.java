package dev.trifold.catalog.rest;

import dev.trifold.catalog.ListedTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.BaseSessionCatalog.AsCatalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The calls for the tables of one namespace. */
final class RestNamespace {
  private static final String SEE_LOG = "See the catalog's log.";
  private static final String NEEDS_OVERWRITE =
      "The catalog must be able to read the table's folder, and to register with overwrite, as Polaris can from 1.6 on. Lakekeeper must be 0.10.1 or later.";

  private final RestSession session;
  private final Namespace namespace;

  RestNamespace(RestSession session, String namespace) {
    this.session = session;
    this.namespace = Namespace.of(namespace.split("\\."));
  }

  /**
   * Reads an entry.
   *
   * @param folder the target's, by which an entry that cannot be loaded is known to be ours
   */
  Optional<RestEntry> load(String table, Location folder) {
    String action = "read the " + label(table);
    try {
      return Optional.of(session.call(action, catalog -> RestEntry.of(metadataOf(catalog, table))));
    } catch (Refusal e) {
      Optional<RestEntry> unreadable = RestEntry.namedIn(e.reason(), folder);
      if (e.status() == 404 || (e.status() == 400 && unreadable.isPresent())) {
        return unreadable;
      }
      throw session.failure(action, e, SEE_LOG);
    }
  }

  /**
   * Points an entry at a file, and creates the namespace if there is none.
   *
   * @return the catalog's refusal, if it says that the table exists or has just changed
   */
  Optional<TrifoldException> register(String table, Location file, boolean overwrite) {
    String action = "write the " + label(table);
    Consumer<AsCatalog> register =
        catalog -> catalog.registerTable(idOf(table), file.toString(), overwrite);
    Optional<Refusal> refusal = attempt(action, register);
    if (!overwrite && refusal.filter(e -> e.status() == 404).isPresent()) {
      createIfMissing(namespace);
      refusal = attempt(action, register);
    }
    Optional<TrifoldException> error =
        refusal.map(e -> session.failure(action, e, NEEDS_OVERWRITE));
    // Lakekeeper up to 0.10.0 answers 409 to a table property that it does not know.
    if (refusal
        .filter(e -> e.status() != 409 || e.reason().matches("(?is).*\\bpropert(y|ies)\\b.*"))
        .isPresent()) {
      throw error.orElseThrow();
    }
    return error;
  }

  List<String> names() {
    String action = "list the REST catalog namespace " + namespace;
    try {
      return session.call(
          action,
          catalog -> catalog.listTables(namespace).stream().map(TableIdentifier::name).toList());
    } catch (Refusal e) {
      throw session.failure(action, e, "Check the namespace's name.");
    }
  }

  /** Empty if there is no such table, or if it is a target of ours. */
  Optional<ListedTable> source(String table) {
    String action = "read the " + label(table);
    try {
      return Optional.of(session.call(action, catalog -> metadataOf(catalog, table)))
          .filter(loaded -> !RestEntry.of(loaded).byTrifold())
          .map(
              loaded ->
                  new ListedTable(
                      ListedTable.ICEBERG,
                      table,
                      Location.parse(loaded.location()),
                      Optional.ofNullable(loaded.metadataFileLocation()).map(Location::parse)));
    } catch (Refusal e) {
      requireDone(action, Optional.of(e), 404, SEE_LOG);
      return Optional.empty();
    }
  }

  /** Leaves the files. */
  void drop(String table) {
    String action = "delete the " + label(table);
    requireDone(
        action, attempt(action, catalog -> catalog.dropTable(idOf(table), false)), 404, SEE_LOG);
  }

  private void createIfMissing(Namespace missing) {
    String action = "create the missing REST catalog namespace " + missing;
    if (attempt(action, catalog -> catalog.loadNamespaceMetadata(missing))
        .filter(e -> e.status() == 404)
        .isEmpty()) {
      return;
    }
    if (missing.length() > 1) {
      createIfMissing(Namespace.of(Arrays.copyOf(missing.levels(), missing.length() - 1)));
    }
    requireDone(
        action,
        attempt(action, catalog -> catalog.createNamespace(missing)),
        409,
        "Create it in the catalog.");
  }

  private Optional<Refusal> attempt(String action, Consumer<AsCatalog> request) {
    try {
      return session.call(
          action,
          catalog -> {
            request.accept(catalog);
            return Optional.empty();
          });
    } catch (Refusal e) {
      return Optional.of(e);
    }
  }

  private void requireDone(String action, Optional<Refusal> refusal, int harmless, String remedy) {
    if (refusal.isPresent() && refusal.get().status() != harmless) {
      throw session.failure(action, refusal.get(), remedy);
    }
  }

  private TableIdentifier idOf(String table) {
    return TableIdentifier.of(namespace, table);
  }

  private String label(String table) {
    return "REST catalog table " + namespace + "." + table;
  }

  private TableMetadata metadataOf(AsCatalog catalog, String table) {
    return ((HasTableOperations) catalog.loadTable(idOf(table))).operations().current();
  }
}
