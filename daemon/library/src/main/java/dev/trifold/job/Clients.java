package dev.trifold.job;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.store.Stores;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/**
 * The stores, catalogs and I/O threads of one process. Nothing is started until it is used, and
 * tables with equal settings share their clients. Safe for many threads.
 */
public final class Clients implements AutoCloseable {
  private static final int CALLS_OF_A_COMMAND = 16;

  private final Plugins plugins;
  private final ExecutorService threads;
  private final int width;
  private final int threadsOfAStore;
  private final Map<String, ParallelCalls> callsByStore = new ConcurrentHashMap<>();
  private final UnaryOperator<Storage> wrap;
  private final Clock clock;
  private final SharedFooters footers = new SharedFooters();
  private final Map<Settings, Stores> stores = new ConcurrentHashMap<>();
  private final Map<String, Catalog> catalogs = new ConcurrentHashMap<>();

  /**
   * Takes over the threads.
   *
   * @param width how many storage calls one job has under way
   * @param wrap stands before every storage, and may count its calls
   */
  public Clients(
      Plugins plugins,
      ExecutorService threads,
      int width,
      UnaryOperator<Storage> wrap,
      Clock clock) {
    this(plugins, threads, width, Integer.MAX_VALUE, wrap, clock);
  }

  /** With a limit on the threads that one store can take, and so hold while it hangs. */
  public Clients(
      Plugins plugins,
      ExecutorService threads,
      int width,
      int threadsOfAStore,
      UnaryOperator<Storage> wrap,
      Clock clock) {
    this.plugins = plugins;
    this.threads = threads;
    this.width = width;
    this.threadsOfAStore = threadsOfAStore;
    this.wrap = wrap;
    this.clock = clock;
  }

  /** For one command, or one client of the API. */
  public static Clients forCommand(Plugins plugins) {
    ExecutorService threads =
        Executors.newCachedThreadPool(
            task -> {
              var thread = new Thread(task, "trifold-io");
              thread.setDaemon(true);
              return thread;
            });
    return new Clients(
        plugins, threads, CALLS_OF_A_COMMAND, UnaryOperator.identity(), Clock.systemUTC());
  }

  /** The bucket of a location, or the local disk, as messages name it. */
  public static String storeOf(Location location) {
    return location.isLocal() ? "the local disk" : location.scheme() + "://" + location.authority();
  }

  /** Whether each request to this location costs money. */
  public boolean isCharged(Location location) {
    return plugins.stores().stream()
        .anyMatch(store -> store.hasScheme(location.scheme()) && store.chargesForRequests());
  }

  public Plugins plugins() {
    return plugins;
  }

  /** Calls no store and no catalog. */
  public TableJob job(Location table, Settings access) {
    List<Publisher> publishers =
        plugins.publishingTo(access).stream()
            .map(database -> catalogOf(database.catalog()).publisher(database.name(), access))
            .toList();
    List<SourceProvider> sources =
        plugins.catalogs().stream()
            .filter(catalog -> catalog.mayOwnCommits(access))
            .findFirst()
            .map(catalog -> List.of(catalogOf(catalog).sourceOf(table, access)))
            .orElse(plugins.sources());
    Storage storage = storage(access);
    return new TableJob(
        table,
        new SourceChoice(table, sources, storage),
        OutputTemplate.in(access).map(output -> output.folderOf(table, access, plugins)),
        plugins.targets(),
        SyncKeys.targetSettings(access),
        SyncKeys.options(access),
        publishers,
        footers,
        new SyncContext(storage, calls(table), clock));
  }

  /** Whether a folder is a table of any kind. Calls the storage. */
  public boolean isTable(Location folder, Settings access) {
    return plugins.sourceAt(storage(access), folder).isPresent();
  }

  public Storage storage(Settings settings) {
    Settings access =
        plugins.stores().stream()
            .map(store -> settings.of(store.name()))
            .reduce(Settings.NONE, Settings::and);
    return wrap.apply(stores.computeIfAbsent(access, key -> new Stores(plugins.stores(), key)));
  }

  public List<Location> deltaTables(CatalogDatabase database, Settings access) {
    return catalogOf(database.catalog()).deltaTables(database.name(), access);
  }

  /** What the database calls a table that it has listed, if not by its folder. Calls nothing. */
  public Optional<String> nameIn(CatalogDatabase database, Location table) {
    return catalogOf(database.catalog()).nameOf(table);
  }

  /** For the storage calls of one job that may span stores. */
  public ParallelCalls calls() {
    return callsOf("");
  }

  /** For the calls of one job to the store of this location. */
  public ParallelCalls calls(Location location) {
    return callsOf(storeOf(location));
  }

  /** For so many jobs side by side. */
  public ParallelCalls calls(int width) {
    return new ParallelCalls(threads, width);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    catalogs.values().forEach(Catalog::close);
    stores.values().forEach(Stores::close);
  }

  private ParallelCalls callsOf(String store) {
    return callsByStore.computeIfAbsent(
        store, name -> new ParallelCalls(new ThreadShare(threads, threadsOfAStore), width));
  }

  private Catalog catalogOf(CatalogProvider catalog) {
    return catalogs.computeIfAbsent(catalog.name(), name -> catalog.open());
  }
}
