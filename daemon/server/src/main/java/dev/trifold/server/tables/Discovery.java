package dev.trifold.server.tables;

import dev.trifold.config.Config;
import dev.trifold.config.TableOrigin;
import dev.trifold.config.inventory.OriginSearch;
import dev.trifold.config.inventory.PrefixSearch;
import dev.trifold.config.inventory.SearchResult;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.SourceKeys;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.Execution;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.StoreHealth;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.Workers.Pool;
import dev.trifold.settings.LocationInput;
import dev.trifold.storage.Location;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Searches each origin again and again for new and dropped tables, and takes in a new table as soon
 * as a notification names it.
 */
public final class Discovery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

  /** More unknown tables than this are left to the next search. */
  private static final int MAX_WAITING_ARRIVALS = 10_000;

  private final RunningTables lake;
  private final Clients clients;
  private final SchedulerContext scheduling;
  private final VanishedTables vanished = new VanishedTables();
  private final DroppedEntries dropped;
  private final SearchPace pace = new SearchPace();
  private final Map<TableOrigin, AtomicBoolean> searches = new ConcurrentHashMap<>();
  private final Set<Location> arriving = ConcurrentHashMap.newKeySet();
  private final Set<TableOrigin> searched = ConcurrentHashMap.newKeySet();
  private final Map<TableOrigin, ErrorRecord> problems = new ConcurrentHashMap<>();
  private Set<String> loggedClashes = Set.of();
  private Execution.Alarm rounds = Execution.Alarm.NONE;
  private volatile boolean ready;
  private volatile boolean closed;

  public Discovery(RunningTables lake, Clients clients, SchedulerContext scheduling) {

    this.lake = lake;
    this.clients = clients;
    this.scheduling = scheduling;
    this.dropped = new DroppedEntries(table -> lake.at(table).isPresent());
  }

  /** Searches every origin of the config in force, now and from now on. Call it after a reload. */
  public synchronized void start() {
    Config config = lake.config();
    problems.keySet().retainAll(config.origins());
    searched.retainAll(config.origins());
    searches.keySet().retainAll(config.origins());
    dropped.keepOnly(config.origins());
    rounds.cancel();
    rounds =
        scheduling
            .execution()
            .every(config.discoverEvery().orElse(SearchPace.ROUND), this::searchThoseDue);
    searchAll(config.origins());
  }

  /**
   * Whether each origin has been searched once, with or without success, or lies in a store that
   * does not answer. Once true, it stays so.
   */
  public boolean hasSearched() {
    if (!ready && lake.config().origins().stream().allMatch(this::isSearchedOrHangs)) {
      ready = true;
    }
    return ready;
  }

  /** What kept the last searches from finding tables. */
  public List<ErrorRecord> problems() {
    return lake.config().origins().stream().map(problems::get).filter(Objects::nonNull).toList();
  }

  public List<ErrorRecord> vanishedTables() {
    return vanished.notices();
  }

  /**
   * Marks a table dirty, or has it looked for if it is new. Never calls the storage.
   *
   * @return false if the table is none of this daemon's
   */
  public boolean notified(Location table, OptionalLong version) {
    Optional<TableRunner> known = lake.at(table);
    if (known.isPresent()) {
      known.get().notified(version);
      return true;
    }
    Optional<TableOrigin.Prefix> prefix =
        lake.config().prefixesOf(table).stream()
            .filter(p -> PrefixSearch.reaches(p, table))
            .findFirst();
    if (prefix.isEmpty() || isInsideAnother(table)) {
      return false;
    }
    if (arriving.size() < MAX_WAITING_ARRIVALS && arriving.add(table)) {
      scheduling.workers().run(Pool.POLL, storeOf(prefix.get()), () -> admit(prefix.get(), table));
    }
    return true;
  }

  /**
   * Whether a commit of this format may be news here. The commits of our own targets are none: they
   * lie in a table of another format, or in a folder inside one. Never calls the storage.
   */
  public boolean mayHaveFormat(Location table, String format) {
    Config config = lake.config();
    return lake
        .at(table)
        .map(runner -> List.of(runner.job().sources().lastKnown()))
        .orElseGet(
            () ->
                isInsideAnother(table)
                    ? config.plugins().sources().subList(0, 1)
                    : SourceKeys.searched(
                        config.spec(table, Optional.empty()).settings(), config.plugins()))
        .stream()
        .anyMatch(kind -> kind.name().equals(format));
  }

  @Override
  public void close() {
    closed = true;
  }

  private void searchThoseDue() {
    Config config = lake.config();
    searchAll(
        config.discoverEvery().isPresent() ? config.origins() : pace.nextRound(config.origins()));
  }

  private void searchAll(Collection<TableOrigin> origins) {
    origins.forEach(this::queueSearch);
    if (origins.isEmpty()) {
      scheduling
          .workers()
          .run(Pool.BACKGROUND, scheduling.stores().named("the config"), this::afterSearch);
    }
  }

  private void queueSearch(TableOrigin origin) {
    // A flag is cleared without allocating, so a full heap cannot leave one set for good.
    var running = searches.computeIfAbsent(origin, key -> new AtomicBoolean());
    Runnable job =
        () -> {
          try {
            search(origin);
            searched.add(origin);
            afterSearch();
          } finally {
            running.set(false);
          }
        };
    if (running.compareAndSet(false, true)) {
      try {
        scheduling.workers().run(Pool.BACKGROUND, storeOf(origin), job);
      } catch (OutOfMemoryError e) {
        running.set(false);
      }
    }
  }

  private void afterSearch() {
    if (closed) {
      return;
    }
    if (hasSearched()) {
      lake.searchedEverywhere(
          searched.containsAll(lake.config().origins())
              && problems().stream().allMatch(problem -> problem.is(ErrorCode.NO_TABLES)));
      lake.saveNames();
    }
    vanished.prune(table -> lake.at(table).isPresent(), scheduling.clock().instant());
    logNewClashes();
  }

  private boolean isSearchedOrHangs(TableOrigin origin) {
    return searched.contains(origin) || storeOf(origin).problem().isPresent();
  }

  private StoreHealth storeOf(TableOrigin origin) {
    return origin instanceof TableOrigin.Prefix prefix
        ? scheduling.stores().of(prefix.location())
        : scheduling.stores().named(origin.label());
  }

  private void search(TableOrigin origin) {
    // Only what was known before the search can be missed by it, not what arrived meanwhile.
    Set<Location> before = lake.foundIn(origin);
    SearchResult findings =
        OriginSearch.run(
            clients, origin, table -> lake.at(table).filter(TableRunner::isSeen).isPresent());
    if (closed) {
      return;
    }
    if (origin instanceof TableOrigin.Prefix prefix && clients.isCharged(prefix.location())) {
      pace.searched(origin, findings.folders());
    }
    Set<Location> gone = new HashSet<>(before);
    gone.removeAll(findings.tables());
    if (!findings.errors().isEmpty()) {
      gone.removeIf(table -> !isSurelyGone(origin, table));
    }
    List<TableRunner> missed = gone.stream().flatMap(table -> lake.at(table).stream()).toList();
    for (Location table : lake.found(origin, findings.tables(), gone)) {
      vanished.add(table, scheduling.clock().instant());
    }
    long added = findings.tables().stream().filter(table -> !before.contains(table)).count();
    if (added > 0) {
      LOG.info("{}: found {}.", origin.label(), Text.count(added, "new table"));
    }
    report(
        origin,
        findings.errors().stream().findFirst().or(() -> OriginSearch.emptiness(origin, findings)));
    dropped.afterSearch(origin, missed, findings.errors().isEmpty());
  }

  /** One folder that cannot be listed must not keep the dropped tables of the others for ever. */
  private boolean isSurelyGone(TableOrigin origin, Location table) {
    try {
      return lake.at(table).filter(TableRunner::isSeen).isEmpty()
          && table.isLocal()
          && !clients.isTable(table, origin.settings());
    } catch (TrifoldException e) {
      return false;
    }
  }

  private void admit(TableOrigin.Prefix prefix, Location table) {
    arriving.remove(table);
    try {
      if (clients.isTable(
          table, PrefixSearch.kindsAt(prefix, table, clients.plugins()), prefix.settings())) {
        // A link is left to the search, which knows it by its real path.
        if (!table.isLocal() || LocationInput.resolve(table.path()).equals(table)) {
          lake.found(prefix, Set.of(table), Set.of());
          lake.at(table).ifPresent(runner -> runner.notified(OptionalLong.empty()));
        }
      } else {
        LOG.debug("{}: a notification names it, but it is no table.", table.display());
      }
    } catch (TrifoldException e) {
      LOG.debug("{}: {}", table.display(), e.getMessage());
    }
  }

  private boolean isInsideAnother(Location table) {
    for (Location up = table; !up.path().isEmpty(); up = up.parent()) {
      if (lake.at(up.parent()).isPresent()) {
        return true;
      }
    }
    return false;
  }

  private void report(TableOrigin origin, Optional<TrifoldException> error) {
    Optional<ErrorRecord> before = Optional.ofNullable(problems.get(origin));
    if (error.isEmpty()) {
      problems.remove(origin);
      return;
    }
    ErrorRecord problem = ErrorRecord.of(error.get(), before, scheduling.clock().instant());
    problems.put(origin, problem);
    scheduling.observer().failed(problem);
    if (before.filter(old -> old.code().equals(problem.code())).isEmpty()) {
      LOG.warn("Searching {}: {}", origin.label(), problem.text(), error.get());
    }
  }

  private synchronized void logNewClashes() {
    Set<String> clashes =
        lake.names().clashes().stream().map(Throwable::getMessage).collect(Collectors.toSet());
    clashes.stream().filter(c -> !loggedClashes.contains(c)).forEach(c -> LOG.warn("{}", c));
    loggedClashes = clashes;
  }

  /** How many tables a search has lost within the last day, and not found again. */
  public int vanishedCount() {
    return vanished.count();
  }
}
