package dev.trifold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.config.Config;
import dev.trifold.config.ConfigFile;
import dev.trifold.config.HttpSettings;
import dev.trifold.config.inventory.Inventory;
import dev.trifold.config.inventory.Registry;
import dev.trifold.job.Clients;
import dev.trifold.server.admin.AdminApi;
import dev.trifold.server.admin.Pages;
import dev.trifold.server.events.Inbox;
import dev.trifold.server.http.AuditLog;
import dev.trifold.server.http.Endpoint;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.WebServer;
import dev.trifold.server.iceberg.CredentialVending;
import dev.trifold.server.iceberg.RestCatalog;
import dev.trifold.server.kafka.Subscriber;
import dev.trifold.server.metrics.Metrics;
import dev.trifold.server.metrics.RequestRates;
import dev.trifold.server.schedule.DaemonThreads;
import dev.trifold.server.schedule.HeapGauge;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.StoreWatch;
import dev.trifold.server.schedule.WarmSyncs;
import dev.trifold.server.schedule.Workers;
import dev.trifold.server.sqs.QueueReader;
import dev.trifold.server.tables.Discovery;
import dev.trifold.server.tables.NameClaims;
import dev.trifold.server.tables.Registrar;
import dev.trifold.server.tables.RegistryWatch;
import dev.trifold.server.tables.Reloader;
import dev.trifold.server.tables.RunningTables;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running {@code trifold serve}. */
public final class Daemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  private static final int CALLS_OF_ONE_JOB = 8;
  private static final int CALLS_OF_ONE_STORE = 32;

  // Together these stay under the ten seconds that a supervisor allows.
  private static final Duration TO_SYNC_ONCE_MORE = Duration.ofSeconds(4);
  private static final Duration TO_FINISH = Duration.ofSeconds(1);
  private static final Duration TO_ABORT = Duration.ofSeconds(2);
  private static final Duration TO_LEAVE_GROUP = Duration.ofSeconds(2);

  private final Metrics metrics = new Metrics();
  private final Clients clients;
  private final DaemonThreads threads;
  private final Workers workers;
  private final Reloader reloader;
  private final RunningTables lake;
  private final RegistryWatch registryWatch;
  private final Discovery discovery;
  private final Optional<Subscriber> kafka;
  private final Optional<QueueReader> sqs;
  private final CredentialVending vending;
  private final WebServer server;
  private final AtomicBoolean stopping = new AtomicBoolean();

  private Daemon(
      Config config,
      Optional<ConfigFile> file,
      Optional<String> token,
      UnaryOperator<Storage> wrap,
      Clock clock) {

    var stores = new StoreWatch(clock);
    var rates = new RequestRates(clock);
    clients =
        new Clients(
            config.plugins(),
            DaemonThreads.pool("storage"),
            CALLS_OF_ONE_JOB,
            CALLS_OF_ONE_STORE,
            storage -> metrics.counted(stores.watched(wrap.apply(storage)), rates),
            clock);
    // Calls to a local registry are not worth counting.
    Storage shared =
        config.registry().isLocal() ? new LocalStorage() : clients.storage(config.defaults());
    var registry = new Registry(shared, config.registry());
    var inventory = new Inventory(config, registry);
    threads = new DaemonThreads();
    workers = new Workers(config.workers(), threads, stores);
    var warm = WarmSyncs.forHeapOf(Runtime.getRuntime().maxMemory());
    var scheduling =
        new SchedulerContext(
            threads, workers, stores, warm, HeapGauge.ofThisProcess(warm), clock, metrics);
    lake =
        new RunningTables(
            inventory, new NameClaims(shared, config.registry()), clients, scheduling);
    registryWatch = new RegistryWatch(lake, scheduling);
    discovery = new Discovery(lake, clients, scheduling);
    reloader = new Reloader(file, this::reloadServer, lake, discovery, scheduling);
    var inbox =
        new Inbox(discovery::notified, discovery::mayHaveFormat, config.plugins().sources(), clock);
    Consumer<Predicate<Location>> own = lake::own;
    kafka =
        config.kafka().map(settings -> new Subscriber(settings, inbox, own, lake::pollAll, clock));
    var queueInbox =
        new Inbox(discovery::notified, discovery::mayHaveFormat, config.plugins().sources(), clock);
    sqs =
        config
            .sqs()
            .map(
                queue ->
                    new QueueReader(queue, config.defaults(), queueInbox, lake::pollAll, clock));
    metrics.watch(lake, discovery, registryWatch, scheduling);
    kafka.ifPresent(metrics::watch);
    sqs.ifPresent(metrics::watch);

    vending = new CredentialVending(lake, scheduling);
    var registrar = new Registrar(registry, lake, clients);
    Map<String, Endpoint> endpoints = new HashMap<>(Pages.endpoints());
    endpoints.put(
        "api",
        new AdminApi(
            lake,
            discovery,
            registrar,
            registryWatch,
            reloader,
            kafka,
            sqs,
            rates,
            vending::isOnFor,
            scheduling));
    endpoints.put("iceberg", new RestCatalog(lake, clients, vending, discovery::hasSearched));
    endpoints.put("health", Endpoint.reading(() -> verdict(200, "up")));
    endpoints.put("ready", Endpoint.reading(this::readiness));
    endpoints.put("metrics", Endpoint.reading(this::scrape));
    server = new WebServer(config.http(), token, endpoints, new AuditLog(metrics::audited), clock);
  }

  /**
   * Listens, and starts to look for tables. Nothing is synced if the port cannot be had.
   *
   * @param wrap stands between the daemon and each storage
   */
  public static Daemon start(
      Config config, Optional<String> token, UnaryOperator<Storage> wrap, Clock clock) {
    return start(config, Optional.empty(), token, wrap, clock);
  }

  /** Starts a daemon that follows the file from which its config was read, if there is one. */
  public static Daemon start(
      Config config,
      Optional<ConfigFile> file,
      Optional<String> token,
      UnaryOperator<Storage> wrap,
      Clock clock) {
    var daemon = new Daemon(config, file, token, wrap, clock);
    try {
      daemon.server.start();
      daemon.lake.start();
      daemon.discovery.start();
      daemon.reloader.start();
      daemon.registryWatch.start();
      daemon.kafka.ifPresent(Subscriber::start);
      daemon.sqs.ifPresent(QueueReader::start);
      return daemon;
    } catch (RuntimeException e) {
      daemon.close();
      throw e;
    }
  }

  public String url() {
    return server.url();
  }

  /** Reads the config file again. The log and the status tell how that went. */
  public void reload() {
    reloader.reloadAndLog();
  }

  /** Polls and syncs for a few seconds more, and then aborts what runs, which is always safe. */
  @Override
  public void close() {
    if (stopping.getAndSet(true)) {
      return;
    }
    try {
      lake.syncOnceMore(TO_SYNC_ONCE_MORE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    kafka.ifPresent(Subscriber::stop);
    sqs.ifPresent(QueueReader::close);
    discovery.close();
    workers.close();
    try {
      threads.stop(TO_FINISH, TO_ABORT);
      if (kafka.isPresent()) {
        kafka.get().awaitStop(TO_LEAVE_GROUP);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    lake.saveNames();
    server.close();
    vending.close();
    clients.close();
    metrics.close();
    LOG.debug("Stopped.");
  }

  private void reloadServer(HttpSettings http) {
    server.reload(http);
  }

  private Reply readiness() {
    if (stopping.get()) {
      return verdict(503, "stopping");
    }
    return discovery.hasSearched() ? verdict(200, "ready") : verdict(503, "starting");
  }

  private Reply scrape() {
    return Reply.of(
        200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape(lake).getBytes(UTF_8));
  }

  private static Reply verdict(int status, String word) {
    return Reply.json(status, Reply.object().put("status", word));
  }
}
