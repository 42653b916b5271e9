package dev.trifold.benchmark;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Compares Hudi's slowest warm sync, which compacts, with its median one. */
final class SlowestSync implements InterceptedStorage.Interceptor {
  private static final int WARM_UP = 110;
  private static final int MEASURED = 300;

  private volatile Duration delay = Duration.ZERO;

  private SlowestSync() {}

  static void run(Path folder, Contents contents, int files) throws IOException {
    Report.table(
        MEASURED + " warm syncs of one commit to Hudi, on " + files + " files",
        "Added to each call",
        "Median ms",
        "Slowest ms",
        "Ratio",
        "Most CPU ms");
    var table = new BigTable(folder, contents, files, 100);
    var storage = new SlowestSync();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      TargetSync sync =
          Clients.forCommand(BuiltInPlugins.ALL)
              .job(Location.of(table.root()), Settings.NONE)
              .within(
                  new SyncContext(
                      new InterceptedStorage(new LocalStorage(), storage),
                      new ParallelCalls(threads, 16),
                      Clock.systemUTC()))
              .open(Format.HUDI.provider());
      for (int round = 0; round < WARM_UP; round++) {
        commitAndSync(table, round, sync);
      }
      for (int millis : List.of(0, 20)) {
        storage.delay = Duration.ofMillis(millis);
        measure(millis + " ms", table, sync);
      }
    } finally {
      threads.shutdown();
    }
  }

  @Override
  public <T> T around(
      InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
    long end = System.nanoTime() + delay.toNanos();
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
    return proceed.get();
  }

  private static void measure(String name, BigTable table, TargetSync sync) throws IOException {
    List<Double> millis = new ArrayList<>();
    long mostCpu = 0;
    for (int round = 0; round < MEASURED; round++) {
      long cpu = cpuMillis();
      millis.add(commitAndSync(table, round, sync));
      mostCpu = Math.max(mostCpu, cpuMillis() - cpu);
    }
    double median = Report.percentile(millis, 50);
    double slowest = Collections.max(millis);
    Report.row(name, median, slowest, slowest / median, mostCpu);
  }

  private static double commitAndSync(BigTable table, int round, TargetSync sync)
      throws IOException {
    if (round % 2 == 0) {
      table.append(1);
    } else {
      table.removeOldestFile();
    }
    SyncResult result = sync.run(SyncOptions.DEFAULT);
    if (result.error().isPresent()) {
      throw result.error().get();
    }
    return result.took().toNanos() / 1e6;
  }

  private static long cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }
}
