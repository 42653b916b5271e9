package dev.trifold.config.inventory;

import dev.trifold.config.Config;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.TableSpec;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.storage.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The tables that {@code serve} would keep current, for a command that goes over them once. */
public final class ConfiguredTables {
  private ConfiguredTables() {}

  /**
   * In the order of their paths, each with whether it is paused.
   *
   * @param failures hears of a place that cannot be searched, or that holds no table
   */
  public static Map<TableSpec, Boolean> of(
      Config config, Clients clients, BiConsumer<Location, TrifoldException> failures) {
    var inventory =
        new Inventory(config, new Registry(clients.storage(config.defaults()), config.registry()));
    for (TableOrigin origin : config.origins()) {
      SearchResult found = OriginSearch.run(clients, origin, table -> false);
      inventory.foundIn(origin).addAll(found.tables());
      inventory.learnNames(origin, clients);
      List<TrifoldException> errors =
          found.errors().isEmpty()
              ? OriginSearch.emptiness(origin, found).stream().toList()
              : found.errors();
      errors.forEach(error -> failures.accept(placeOf(origin), error));
    }
    Map<TableSpec, Boolean> tables = new LinkedHashMap<>();
    for (Location table : inventory.candidates()) {
      inventory.spec(table).ifPresent(spec -> tables.put(spec, inventory.isPaused(table)));
    }
    return tables;
  }

  private static Location placeOf(TableOrigin origin) {
    if (origin instanceof TableOrigin.Database listed) {
      return new Location(listed.database().catalog().name(), listed.database().name(), "");
    }
    return ((TableOrigin.Prefix) origin).location();
  }
}
