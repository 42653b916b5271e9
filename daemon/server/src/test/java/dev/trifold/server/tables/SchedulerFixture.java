package dev.trifold.server.tables;

import dev.trifold.config.Config;
import dev.trifold.config.ConfigFile;
import dev.trifold.config.ConfigReader;
import dev.trifold.config.Flags;
import dev.trifold.config.inventory.Inventory;
import dev.trifold.config.inventory.Registry;
import dev.trifold.delta.TestTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.job.Jobs;
import dev.trifold.server.schedule.DaemonThreads;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.HeapGauge;
import dev.trifold.server.schedule.ManualExecution;
import dev.trifold.server.schedule.RunRecord;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.StoreWatch;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.server.schedule.WarmSyncs;
import dev.trifold.server.schedule.Workers;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.testing.FakeClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;

/** All of a daemon but HTTP and Kafka, over tables in memory, on one thread and a fake clock. */
abstract class SchedulerFixture implements SchedulerContext.Observer {
  static final Location LAKE = Location.parse("s3://lake");

  final FakeClock clock = new FakeClock();
  final Storage storage = new MemoryStorage(clock);

  /** The daemon's calls, each as its kind and its path in the bucket. */
  final List<String> calls = new ArrayList<>();

  final List<ErrorRecord> errors = new ArrayList<>();
  Consumer<String> beforeCall = call -> {};
  WarmSyncs warm = WarmSyncs.forHeapOf(512L << 20);
  ManualExecution execution = new ManualExecution(clock);
  double heapInUse;
  double heapLive;
  @TempDir Path folder;

  private record Parts(
      RunningTables lake, Discovery discovery, Reloader reloader, Registrar registrar) {}

  private Optional<Parts> parts = Optional.empty();

  /** Starts a daemon, in place of any earlier one, and lets it do all that is due at once. */
  void start(String yaml) {
    Path path = writeConfig(yaml);
    Flags flags =
        Flags.of(Map.of("--registry", List.of(folder.resolve("registry.json").toString())));
    var file =
        new ConfigFile(
            path, () -> ConfigReader.load(Optional.of(path), flags, Map.of(), Jobs.PLUGINS));
    Config config = file.read();
    execution = new ManualExecution(clock);
    var stores = new StoreWatch(clock);
    var scheduling =
        new SchedulerContext(
            execution,
            new Workers(config.workers(), execution, stores),
            stores,
            warm,
            new HeapGauge(() -> heapInUse, () -> heapInUse = heapLive),
            clock,
            this);
    var clients =
        new Clients(
            Jobs.PLUGINS,
            DaemonThreads.pool("unused"),
            1,
            0,
            real -> stores.watched(intercepted()),
            clock);
    var registry = new Registry(new LocalStorage(), config.registry());
    var lake =
        new RunningTables(
            new Inventory(config, registry),
            new NameClaims(new LocalStorage(), config.registry()),
            clients,
            scheduling);
    var discovery = new Discovery(lake, clients, scheduling);
    var reloader = new Reloader(Optional.of(file), http -> {}, lake, discovery, scheduling);
    parts =
        Optional.of(new Parts(lake, discovery, reloader, new Registrar(registry, lake, clients)));
    lake.start();
    discovery.start();
    reloader.start();
    pass(Duration.ZERO);
  }

  Path writeConfig(String yaml) {
    try {
      return Files.writeString(folder.resolve("trifold.yaml"), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void pass(Duration time) {
    execution.pass(time);
  }

  TestTable create(String path) {
    return TestTable.create(storage, LAKE.resolve(path));
  }

  RunningTables lake() {
    return parts.orElseThrow().lake();
  }

  Discovery discovery() {
    return parts.orElseThrow().discovery();
  }

  Reloader reloader() {
    return parts.orElseThrow().reloader();
  }

  Registrar registrar() {
    return parts.orElseThrow().registrar();
  }

  TableRunner runner(String path) {
    return lake().at(LAKE.resolve(path)).orElseThrow();
  }

  TargetView firstTarget(String path) {
    return runner(path).view().targets().get(0);
  }

  /** Oldest first, each as "trigger status". */
  List<String> runs(String path) {
    List<String> runs = new ArrayList<>();
    runner(path)
        .history()
        .runs()
        .forEach(run -> runs.add(0, run.trigger().label() + " " + run.status().label()));
    return runs;
  }

  void failCalls(String containing, Supplier<Error> error) {
    beforeCall =
        call -> {
          if (call.contains(containing)) {
            throw error.get();
          }
        };
  }

  void denyCalls(String containing) {
    beforeCall =
        call -> {
          if (call.contains(containing)) {
            throw TrifoldException.failed(ErrorCode.ACCESS_DENIED, "No.", "Grant it.");
          }
        };
  }

  void allowCalls() {
    beforeCall = call -> {};
  }

  @Override
  public void synced(RunRecord run) {}

  @Override
  public void failed(ErrorRecord problem) {
    errors.add(problem);
  }

  private Storage intercepted() {
    return new InterceptedStorage(
        storage,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            String line = call + " " + locations.iterator().next().relativeTo(LAKE).orElse("");
            calls.add(line);
            beforeCall.accept(line);
            return proceed.get();
          }
        });
  }
}
