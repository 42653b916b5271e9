package dev.trifold.job;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.ListedTable;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SourceSettings;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor;
import dev.trifold.store.Stores;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The stores, catalogs and I/O threads of one process. Nothing is started until it is used, and
 * tables with equal settings share their clients. Safe for many threads.
 */
public final class Clients implements AutoCloseable {
  private static final int CALLS_OF_A_COMMAND = 16;

  private record Leased(Location table, Settings access) {}

  private final Plugins plugins;
  private final ExecutorService threads;
  private final int width;
  private final int threadsOfAStore;
  private final Map<String, ParallelCalls> callsByStore = new ConcurrentHashMap<>();
  private final UnaryOperator<Storage> wrap;
  private final Clock clock;
  private final SharedFooters footers = new SharedFooters();
  private final KnownTables known = new KnownTables();
  private final Map<Settings, Stores> stores = new ConcurrentHashMap<>();
  private final Map<Leased, Stores> leased = new ConcurrentHashMap<>();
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

  /** Takes a table's folder or its metadata file. Calls no store and no catalog. */
  public TableJob job(Location place, Settings access) {
    Location table = plugins.tableOf(place).orElse(place);
    List<Publisher> publishers =
        plugins.publishingTo(access).stream()
            .map(database -> catalogOf(database.catalog()).publisher(database.name(), access))
            .toList();
    Storage storage = storageOf(table, access);
    return new TableJob(
        table,
        new SourceChoice(
            kindsOf(place, access),
            table,
            storage,
            () -> new SourceSettings(SyncKeys.choicesIn(access), metadataFileOf(place, access))),
        OutputTemplate.in(access).map(output -> output.folderOf(table, access, plugins)),
        plugins.targets(),
        SyncKeys.targetSettings(access),
        SyncKeys.options(access),
        publishers,
        footers,
        new SyncContext(storage, calls(table), clock));
  }

  /** Whether a place is a table of any kind, or a metadata file. Calls the storage. */
  public boolean isTable(Location place, Settings access) {
    return plugins.tableOf(place).isPresent()
        || isTable(place, SourceKeys.preferred(access, plugins), access);
  }

  /** Whether a folder is a table of one of these kinds. Calls the storage. */
  public boolean isTable(Location folder, List<SourceProvider> kinds, Settings access) {
    Storage storage = storage(access);
    Optional<SourceProvider> found =
        kinds.stream().filter(kind -> kind.isTable(storage, folder)).findFirst();
    found.ifPresent(kind -> known.found(folder, kind));
    return found.isPresent();
  }

  public Storage storage(Settings settings) {
    return wrap.apply(storesOf(settings));
  }

  /** The tables of a database that a search takes: each once, sorted. */
  public List<Location> tablesIn(CatalogDatabase database, Settings access) {
    Set<String> formats =
        SourceKeys.searched(access, plugins).stream()
            .map(SourceProvider::name)
            .collect(Collectors.toSet());
    Set<Location> folders = new TreeSet<>();
    for (ListedTable table :
        catalogOf(database.catalog()).tables(database.name(), formats, access)) {
      if (formats.contains(table.format()) && folders.add(table.folder())) {
        known.listed(database, table);
      }
    }
    return List.copyOf(folders);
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
    leased.values().forEach(Stores::close);
    stores.values().forEach(Stores::close);
  }

  private Stores storesOf(Settings settings) {
    Settings access =
        plugins.stores().stream()
            .map(store -> settings.of(store.name()))
            .reduce(Settings.NONE, Settings::and);
    return stores.computeIfAbsent(access, key -> new Stores(plugins.stores(), key));
  }

  private Storage storageOf(Location table, Settings access) {
    Optional<Supplier<CredentialVendor.Lease>> lease =
        ownerOf(access).flatMap(catalog -> catalog.credentialsOf(table, access));
    if (lease.isEmpty()) {
      return storage(access);
    }
    if (OutputTemplate.in(access).isEmpty()) {
      throw new TrifoldException(
          TrifoldException.Kind.USAGE,
          ErrorCode.BAD_OPTION,
          "A catalog's credentials only read the table, so its targets need another place.",
          Advice.of("Name one with ", Fix.key("output"), "."));
    }
    return wrap.apply(
        leased.computeIfAbsent(
            new Leased(table, access),
            key -> storesOf(access).leasing(table, access, lease.get())));
  }

  private Optional<Catalog> ownerOf(Settings access) {
    return plugins.catalogs().stream()
        .filter(catalog -> catalog.mayOwnCommits(access))
        .findFirst()
        .map(this::catalogOf);
  }

  /** The kinds that a table may be of, the likeliest first. */
  private List<SourceProvider> kindsOf(Location place, Settings access) {
    List<SourceProvider> kinds = SourceKeys.preferred(access, plugins);
    Optional<String> format =
        SourceKeys.entryOf(place, access)
            .map(any -> ListedTable.ICEBERG)
            .or(() -> known.formatOf(place));
    Optional<SourceProvider> sure =
        kinds.stream()
            .filter(kind -> kind.isMetadataFile(place.name()))
            .findFirst()
            .or(
                () ->
                    kinds.stream()
                        .filter(kind -> format.equals(Optional.of(kind.name())))
                        .findFirst());
    return ownerOf(access)
        .map(catalog -> catalog.sourceOf(place, access))
        .filter(owned -> sure.map(kind -> kind.name().equals(owned.name())).orElse(true))
        .or(() -> sure)
        .map(List::of)
        .orElse(kinds);
  }

  private Optional<Supplier<Location>> metadataFileOf(Location place, Settings access) {
    return plugins.tableOf(place).isPresent()
        ? Optional.of(() -> place)
        : SourceKeys.entryOf(place, access)
            .or(() -> known.entryOf(place))
            .map(entry -> () -> metadataFileIn(entry, place, access));
  }

  /** An entry that has come to stand for another table must not feed this one's targets. */
  private Location metadataFileIn(SourceKeys.Entry entry, Location table, Settings access) {
    String label = "The entry " + entry.name() + " of the " + entry.database().label();
    ListedTable listed =
        catalogOf(entry.database().catalog())
            .table(entry.database().name(), entry.name(), access)
            .filter(found -> found.metadataFile().isPresent())
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.NO_CURRENT_METADATA,
                        label + " does not exist, or is no Iceberg source.",
                        Advice.of("Check ", Fix.key("source_entry"), ".")));
    if (!listed.folder().equals(table)
        && !plugins.locate(listed.folder().toString()).equals(table)) {
      throw TrifoldException.failed(
          ErrorCode.NO_CURRENT_METADATA,
          label + " stands for the table at " + listed.folder().display() + ".",
          "Name that folder, or this table's entry.");
    }
    return listed.metadataFile().orElseThrow();
  }

  private ParallelCalls callsOf(String store) {
    return callsByStore.computeIfAbsent(
        store, name -> new ParallelCalls(new ThreadShare(threads, threadsOfAStore), width));
  }

  private Catalog catalogOf(CatalogProvider catalog) {
    return catalogs.computeIfAbsent(catalog.name(), name -> catalog.open());
  }
}
