package dev.trifold.server.tables;

import dev.trifold.config.Config;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.TableSpec;
import dev.trifold.config.inventory.Inventory;
import dev.trifold.config.inventory.Registration;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.server.schedule.RunHistory;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.spi.Source;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The running tables. Every change goes through the inventory, and the runners follow it. Only
 * changes take the lock, and none holds it while it waits for the registry's store.
 */
public final class RunningTables {
  private static final Logger LOG = LoggerFactory.getLogger(RunningTables.class);

  /** What a new config did to the tables that were known. A search may add more. */
  public record TableChanges(int added, int changed, int removed) {}

  private final NameClaims claims;
  private final Clients clients;
  private final SchedulerContext scheduling;
  private final Map<Location, TableRunner> tables = new ConcurrentHashMap<>();
  private Predicate<Location> owned = table -> true;
  private volatile Inventory inventory;
  private volatile CatalogNames names = new CatalogNames(List.of(), Map.of());

  /** Those that the runners follow. */
  private Map<Location, Registration> registrations;

  /**
   * Tables that another daemon has named since the start, and that a search here may not have met.
   */
  private final Set<Location> namedElsewhere = new HashSet<>();

  private boolean namesOutdated;
  private boolean searchedOnce;
  private boolean foundAll;

  public RunningTables(
      Inventory inventory, NameClaims claims, Clients clients, SchedulerContext scheduling) {
    this.inventory = inventory;
    this.claims = claims;
    this.registrations = inventory.registry().entries();
    this.clients = clients;
    this.scheduling = scheduling;
  }

  /** Starts the tables that need no search. */
  public synchronized void start() {
    align(inventory.candidates());
    tables.values().forEach(TableRunner::sampleLag);
    scheduling.execution().every(RunHistory.SAMPLE_EVERY, this::tend);
  }

  /** The config in force. */
  public Config config() {
    return inventory.config();
  }

  /**
   * Tables whose settings stay the same run on untouched.
   *
   * @param first runs once the config is known to fit the registry. If it throws, no table changes.
   */
  synchronized TableChanges reconfigure(Config config, Runnable first) {
    Map<Location, TableRunner> before = Map.copyOf(tables);
    Inventory next = inventory.under(config);
    first.run();
    inventory = next;
    Set<Location> all = inventory.candidates();
    all.addAll(before.keySet());
    align(all);
    int kept = (int) before.keySet().stream().filter(tables::containsKey).count();
    int same = (int) before.entrySet().stream().filter(tables.entrySet()::contains).count();
    return new TableChanges(tables.size() - kept, kept - same, before.size() - kept);
  }

  public Optional<TableRunner> at(Location table) {
    return Optional.ofNullable(tables.get(table));
  }

  public Collection<TableRunner> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  public CatalogNames names() {
    return names;
  }

  /** Says which tables this daemon polls. */
  public synchronized void own(Predicate<Location> owned) {
    this.owned = owned;
    tables.values().forEach(this::assign);
  }

  /** For when notifications may have been missed. */
  public void pollAll() {
    tables.values().forEach(TableRunner::pollNow);
  }

  /**
   * Polls once more, and waits for the syncs that follow. A sidecar stops right after its writer,
   * so the writer's last commit would otherwise be left behind.
   */
  public void syncOnceMore(Duration atMost) throws InterruptedException {
    long end = System.nanoTime() + atMost.toNanos();
    List<TableRunner> busy = new ArrayList<>(tables.values());
    busy.removeIf(table -> !table.follows() || !table.isSeen());
    // Those that changed last are the likeliest to have changed again.
    Map<TableRunner, Instant> changedAt = new HashMap<>();
    busy.forEach(
        table -> changedAt.put(table, table.head().map(Source.Head::time).orElse(Instant.MIN)));
    busy.sort(
        Comparator.comparing(
            table -> changedAt.getOrDefault(table, Instant.MIN), Comparator.reverseOrder()));
    busy.forEach(TableRunner::refresh);
    while (!busy.isEmpty() && System.nanoTime() < end) {
      Thread.sleep(10);
      busy.removeIf(TableRunner::isIdle);
    }
  }

  /** Writes down which table has which name, if that has changed. */
  public void saveNames() {
    claims.save();
  }

  /**
   * From now on a table that has a name to itself keeps it. Before, that would go by which search
   * ends first.
   *
   * @param withoutErrors a table that has not been found is gone, and its name is free
   */
  synchronized void searchedEverywhere(boolean withoutErrors) {
    namesOutdated |= !searchedOnce || (withoutErrors && !foundAll);
    searchedOnce = true;
    foundAll |= withoutErrors;
    settleNames();
  }

  synchronized Set<Location> foundIn(TableOrigin origin) {
    return config().origins().contains(origin) ? Set.copyOf(inventory.foundIn(origin)) : Set.of();
  }

  /** Gives the tables that have stopped for being gone. A search under an old config is ignored. */
  synchronized List<Location> found(TableOrigin origin, Set<Location> present, Set<Location> gone) {
    if (!config().origins().contains(origin)) {
      return List.of();
    }
    Set<Location> known = inventory.foundIn(origin);
    List<Location> wereRunning = gone.stream().filter(tables::containsKey).toList();
    List<Location> changed = new ArrayList<>(gone);
    known.removeAll(gone);
    for (Location table : present) {
      // A table that is known but does not run may have met a full heap.
      if (known.add(table) || !tables.containsKey(table)) {
        changed.add(table);
      }
    }
    inventory.learnNames(origin, clients);
    align(changed);
    return wereRunning.stream().filter(table -> !tables.containsKey(table)).toList();
  }

  /** Throws if a table could not run with this entry. */
  synchronized void check(Location table, Registration entry) {
    inventory.spec(table, entry);
  }

  /**
   * Reads the registry and the names, and has the runners follow them.
   *
   * @return what is wrong with an entry that does not fit this daemon's config, if one does not
   */
  Optional<TrifoldException> refresh() {
    synchronized (claims) {
      // A name is stored after the entry that gives it, so it is read before.
      Map<Location, String> named = claims.read();
      inventory.registry().refresh();
      return follow(Optional.of(named));
    }
  }

  /** Like {@link #refresh}, for the registry as it is known. */
  synchronized Optional<TrifoldException> follow(Optional<Map<Location, String>> named) {
    Set<Location> renamed = named.map(claims::adopt).orElse(Set.of());
    namedElsewhere.addAll(renamed);
    namesOutdated |= !renamed.isEmpty();
    Map<Location, Registration> now = inventory.registry().entries();
    Set<Location> changed = new HashSet<>(now.keySet());
    changed.addAll(registrations.keySet());
    changed.removeIf(table -> Objects.equals(now.get(table), registrations.get(table)));
    Map<Location, Registration> followed = new HashMap<>(now);
    Optional<TrifoldException> misfit = Optional.empty();
    for (Location table : changed) {
      try {
        align(table);
      } catch (TrifoldException e) {
        at(table).ifPresent(this::assign);
        followed.remove(table);
        misfit = Optional.of(inventory.misfit(table, e));
      }
    }
    registrations = followed;
    settleNames();
    return misfit;
  }

  private void align(Collection<Location> changed) {
    changed.forEach(this::align);
    settleNames();
  }

  private void settleNames() {
    if (!namesOutdated) {
      return;
    }
    Map<Location, String> valid = new HashMap<>();
    namedElsewhere.removeIf(tables::containsKey);
    claims
        .all()
        .forEach(
            (table, name) -> {
              Optional<TableRunner> holder = at(table);
              boolean awaited =
                  holder.isEmpty()
                      && (!foundAll || namedElsewhere.contains(table))
                      && inventory.mayFind(table);
              if (awaited
                  || holder
                      .filter(t -> t.spec().qualifiedName().equalsIgnoreCase(name))
                      .isPresent()) {
                valid.put(table, name);
              } else if (holder.isPresent() || config().covers(table)) {
                claims.release(table);
              }
            });
    names = new CatalogNames(tables.values(), valid);
    if (searchedOnce) {
      names
          .winners()
          .map(TableRunner::spec)
          .forEach(spec -> claims.claim(spec.location(), spec.qualifiedName()));
    }
    namesOutdated = false;
  }

  private void align(Location table) {
    Optional<TableSpec> spec = inventory.spec(table);
    Optional<TableRunner> old = at(table);
    if (!spec.equals(old.map(TableRunner::spec))) {
      namesOutdated = true;
      if (spec.isPresent()) {
        RunHistory history = old.map(TableRunner::history).orElseGet(RunHistory::new);
        tables.put(
            table,
            new TableRunner(
                spec.get(),
                clients.job(table, spec.get().settings()),
                clients.isCharged(table),
                history,
                scheduling));
        LOG.debug("{}: watched as {}.", table.display(), spec.get().qualifiedName());
      } else {
        tables.remove(table);
        claims.release(table);
        LOG.info("{}: no longer watched.", table.display());
      }
      old.ifPresent(TableRunner::stop);
    }
    at(table).ifPresent(this::assign);
  }

  private void assign(TableRunner runner) {
    Location table = runner.spec().location();
    runner.assign(inventory.isPaused(table), owned.test(table) || inventory.mayBeOnlyOurs(table));
  }

  private void tend() {
    for (TableRunner table : tables.values()) {
      table.tick();
      table.sampleLag();
    }
  }
}
