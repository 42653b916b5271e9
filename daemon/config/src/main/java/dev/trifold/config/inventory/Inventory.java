package dev.trifold.config.inventory;

import static java.util.Objects.requireNonNull;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.config.Config;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.TableSpec;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Works out which tables are to be synced, and how, from the config, the searches and the registry.
 * It starts nothing, and is for one thread at a time.
 */
public final class Inventory {
  private final Config config;
  private final Registry registry;
  private final Map<TableOrigin, Set<Location>> found = new LinkedHashMap<>();

  private final Map<Location, String> catalogNames = new HashMap<>();

  public Inventory(Config config, Registry registry) {
    this.config = config;
    this.registry = registry;
    config.origins().forEach(origin -> found.put(origin, new HashSet<>()));
    for (Location table : registry.tables()) {
      try {
        // An entry for a table that is out of reach is another daemon's.
        if (mayFind(table)) {
          spec(table, registry.get(table));
        }
      } catch (TrifoldException e) {
        throw misfit(table, e);
      }
    }
  }

  /** The error for an entry of the registry that the config has no place for. */
  public TrifoldException misfit(Location table, TrifoldException cause) {
    return TrifoldException.usage(
        cause.errorCode(),
        registry.file().display() + ", for " + table.display() + ": " + cause.problem(),
        "Put the template back in the config, or edit the entry.");
  }

  public Config config() {
    return config;
  }

  /**
   * The inventory under another config. It starts with the tables that the new origins are sure to
   * find, so that those run on. Throws if the registry does not fit the config.
   */
  public Inventory under(Config next) {
    var inventory = new Inventory(next, registry);
    inventory.catalogNames.putAll(catalogNames);
    inventory.found.forEach(
        (origin, kept) ->
            found.forEach(
                (old, tables) ->
                    tables.stream()
                        .filter(table -> stillFinds(origin, old, table))
                        .forEach(kept::add)));
    return inventory;
  }

  /** Whether the table could turn up in a search. */
  public boolean mayFind(Location table) {
    return config.covers(table)
        || config.origins().stream().anyMatch(TableOrigin.Database.class::isInstance);
  }

  /** The tables last found in an origin. The caller updates the set. */
  public Set<Location> foundIn(TableOrigin origin) {
    return requireNonNull(found.get(origin));
  }

  /** Notes what a database calls the tables that were found in it. */
  public void learnNames(TableOrigin origin, Clients clients) {
    if (origin instanceof TableOrigin.Database listed) {
      for (Location table : foundIn(origin)) {
        clients.nameIn(listed.database(), table).ifPresent(name -> catalogNames.put(table, name));
      }
    }
  }

  /** Every location that may be a table to sync, sorted. */
  public Set<Location> candidates() {
    Set<Location> all = new TreeSet<>(config.tables().keySet());
    found.values().forEach(all::addAll);
    all.addAll(registry.tables());
    return all;
  }

  /** Empty if the table is not to be synced. */
  public Optional<TableSpec> spec(Location table) {
    Registration entry = registry.get(table);
    Optional<TableOrigin> origin = originOf(table);
    boolean wanted =
        switch (entry.membership()) {
          case REMOVED -> false;
          case REGISTERED -> config.covers(table) || origin.isPresent();
          case CONFIGURED -> config.tables().containsKey(table) || origin.isPresent();
        };
    return wanted ? Optional.of(spec(table, entry)) : Optional.empty();
  }

  /** The table as it would be with this entry. Throws if the entry's settings are wrong. */
  public TableSpec spec(Location table, Registration entry) {
    Optional<TableOrigin> origin = originOf(table);
    Settings configured = config.spec(table, origin).settings();
    String name = catalogNames.get(table);
    if (name != null && origin.orElse(null) instanceof TableOrigin.Database listed) {
      configured = NameTemplate.named(listed.database().name(), name, configured);
    }
    return config.specWith(table, configured.and(config.registered(entry.settings())));
  }

  public Registry registry() {
    return registry;
  }

  /** Whether other daemons may not know of the table, since only a registry on this disk has it. */
  public boolean mayBeOnlyOurs(Location table) {
    return registry.file().isLocal()
        && registry.get(table).membership() == Registration.Membership.REGISTERED;
  }

  public boolean isPaused(Location table) {
    return registry.get(table).paused();
  }

  private boolean stillFinds(TableOrigin origin, TableOrigin old, Location table) {
    if (origin instanceof TableOrigin.Database now) {
      return old instanceof TableOrigin.Database before
          && before.database().equals(now.database())
          && now.globs().admit(catalogNames.getOrDefault(table, table.name()));
    }
    var now = (TableOrigin.Prefix) origin;
    // A table behind a link lies outside the prefix that found it.
    boolean sameSearch =
        old instanceof TableOrigin.Prefix before
            && now.discover()
            && before.location().equals(now.location())
            && before.globs().equals(now.globs());
    return sameSearch || PrefixSearch.reaches(now, table);
  }

  /** The innermost prefix that found the table, or else the first origin that did. */
  private Optional<TableOrigin> originOf(Location table) {
    return found.entrySet().stream()
        .filter(origin -> origin.getValue().contains(table))
        .map(Map.Entry::getKey)
        .max(
            Comparator.comparingInt(
                origin ->
                    origin instanceof TableOrigin.Prefix prefix
                        ? prefix.location().path().length()
                        : -1));
  }
}
