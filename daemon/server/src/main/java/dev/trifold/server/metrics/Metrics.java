package dev.trifold.server.metrics;

import static java.util.Objects.requireNonNull;

import dev.trifold.server.events.Inbox;
import dev.trifold.server.kafka.Subscriber;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.RunRecord;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.sqs.QueueReader;
import dev.trifold.server.tables.Discovery;
import dev.trifold.server.tables.RegistryWatch;
import dev.trifold.server.tables.RunningTables;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.sync.Copied;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Counters and timers. None is kept for a table, so their number is bounded. */
public final class Metrics implements SchedulerContext.Observer, AutoCloseable {
  private static final Duration[] SYNC_BUCKETS =
      LongStream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private final Map<Call, Counter> storageCalls = new EnumMap<>(Call.class);

  public Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    for (Call call : Call.values()) {
      storageCalls.put(
          call,
          Counter.builder("trifold.storage.calls")
              .description("Calls to the disk or the object store.")
              .tag("call", lowerCase(call))
              .register(registry));
    }
  }

  /** The text that Prometheus scrapes. */
  public String scrape(RunningTables lake) {
    return registry.scrape() + TableGauges.of(lake.tables());
  }

  public Storage counted(Storage storage, RequestRates rates) {
    return new InterceptedStorage(
        storage,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            requireNonNull(storageCalls.get(call)).increment();
            rates.count(call);
            return proceed.get();
          }
        });
  }

  public void watch(
      RunningTables lake,
      Discovery discovery,
      RegistryWatch registryWatch,
      SchedulerContext scheduling) {
    gauge(
        "trifold.registry.failing",
        "1 while the registry cannot be followed.",
        () -> registryWatch.problem().isPresent() ? 1 : 0);
    gauge(
        "trifold.syncs.waiting",
        "Syncs that wait for a worker.",
        scheduling.workers()::waitingSyncs);
    gauge(
        "trifold.tables.vanished",
        "Tables that are gone since a day or less.",
        discovery::vanishedCount);
    gauge(
        "trifold.targets.warm",
        "Targets whose caches are kept in memory.",
        scheduling.warm()::size);
    gauge(
        "trifold.stores.unresponsive",
        "Stores that do not answer.",
        () -> scheduling.stores().problems().size());
    gauge(
        "trifold.search.problems",
        "Prefixes and catalog databases whose last search failed or found no table.",
        () -> discovery.problems().size());
    gauge(
        "trifold.name.clashes",
        "Catalog names that more than one table has.",
        () -> lake.names().clashCount());
  }

  public void watch(Subscriber kafka) {
    gauge(
        "trifold.kafka.connected",
        "1 while the daemon is a member of its consumer group.",
        () -> kafka.isConnected() ? 1 : 0);
    gauge(
        "trifold.kafka.partitions",
        "Partitions of the first topic that this daemon owns.",
        () -> kafka.share().owned().size());
    countMessages("trifold.kafka.messages", kafka.inbox());
  }

  public void watch(QueueReader sqs) {
    gauge(
        "trifold.sqs.connected",
        "1 while the daemon can read its queue.",
        () -> sqs.isConnected() ? 1 : 0);
    countMessages("trifold.sqs.messages", sqs.inbox());
  }

  @Override
  public void synced(RunRecord run) {
    Timer.builder("trifold.sync")
        .description("The time of one sync of one target.")
        .tags("target", run.target(), "status", run.status().label())
        .serviceLevelObjectives(SYNC_BUCKETS)
        .register(registry)
        .record(run.took());
  }

  @Override
  public void copied(String target, Copied copied) {
    Counter.builder("trifold.copied.files")
        .description("Data files that were copied.")
        .tag("target", target)
        .register(registry)
        .increment((double) copied.files());
    Counter.builder("trifold.copied.bytes")
        .description("The size of the copies that were written.")
        .tag("target", target)
        .register(registry)
        .increment((double) copied.bytes());
  }

  @Override
  public void failed(ErrorRecord problem) {
    Counter.builder("trifold.errors")
        .description("Errors of polls, syncs, catalogs and searches.")
        .tags("kind", lowerCase(problem.kind()), "code", problem.code())
        .register(registry)
        .increment();
  }

  /** The caller is a token's name, or one word for all of a kind. */
  public void audited(String event, String caller) {
    Counter.builder("trifold.audit.events")
        .description("Lines of the audit log.")
        .tags("event", event, "caller", caller)
        .register(registry)
        .increment();
  }

  @Override
  public void close() {
    registry.close();
  }

  private void countMessages(String name, Inbox inbox) {
    for (Inbox.Outcome outcome : Inbox.Outcome.values()) {
      FunctionCounter.builder(name, inbox, box -> box.count(outcome))
          .description("Messages received, by what became of them.")
          .tag("outcome", outcome.label())
          .register(registry);
    }
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
