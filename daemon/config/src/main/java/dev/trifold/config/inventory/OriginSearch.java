package dev.trifold.config.inventory;

import dev.trifold.config.TableOrigin;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds the tables of a prefix, or of a catalog's database. */
public final class OriginSearch {
  private OriginSearch() {}

  /** Never throws. */
  public static SearchResult run(Clients clients, TableOrigin origin, Predicate<Location> known) {
    try {
      if (origin instanceof TableOrigin.Database database) {
        Set<Location> tables =
            new TreeSet<>(clients.tablesIn(database.database(), database.settings()));
        tables.removeIf(
            table ->
                !database
                    .globs()
                    .admit(clients.nameIn(database.database(), table).orElse(table.name())));
        return new SearchResult(tables, List.of());
      }
      var prefix = (TableOrigin.Prefix) origin;
      return prefix.discover()
          ? new PrefixSearch(prefix, clients).run(known)
          : new SearchResult(Set.of(), List.of());
    } catch (RuntimeException e) {
      return new SearchResult(Set.of(), List.of(TrifoldException.of(e)));
    }
  }

  /** An origin without a table is most likely mistyped. */
  public static Optional<TrifoldException> emptiness(TableOrigin origin, SearchResult findings) {
    boolean searches = !(origin instanceof TableOrigin.Prefix prefix) || prefix.discover();
    if (!searches || !findings.tables().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        TrifoldException.failed(
            ErrorCode.NO_TABLES,
            "There is no "
                + (origin.settings().has("from") ? "table of the chosen formats" : "Delta table")
                + " in "
                + origin.label()
                + ".",
            Advice.of(
                "Check the path and the include and exclude globs. For Iceberg or Hudi tables, set ",
                Fix.key("from"),
                ".")));
  }
}
