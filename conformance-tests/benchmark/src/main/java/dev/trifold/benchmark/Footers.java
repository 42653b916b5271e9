package dev.trifold.benchmark;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.job.TableJob;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * How many footers a first sync gets through when every storage call waits, as on an object store.
 */
final class Footers {
  private Footers() {}

  static void run(Path scratch, int files) throws IOException {
    var table =
        new BigTable(
            scratch.resolve("table"), new Contents(scratch.resolve("contents")), files, 100);
    var delay =
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(
              InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
            LockSupport.parkNanos(SlowMinio.DELAY.toNanos());
            return proceed.get();
          }
        };
    Report.table(
        "A first sync of "
            + files
            + " files, with "
            + SlowMinio.DELAY.toMillis()
            + " ms added to each call",
        "Target",
        "Wall s",
        "Footers a second");
    try (Clients clients = Clients.forCommand(BuiltInPlugins.ALL)) {
      TableJob job = clients.job(Location.of(table.root()), Settings.NONE);
      job =
          job.within(
              new SyncContext(
                  new InterceptedStorage(job.context().storage(), delay),
                  job.context().ioExecutor(),
                  job.context().clock()));
      for (Format format : List.of(Format.ICEBERG, Format.HUDI)) {
        SyncResult result = job.open(format.provider()).run(SyncOptions.DEFAULT);
        result
            .error()
            .ifPresent(
                error -> {
                  throw error;
                });
        double seconds = result.took().toMillis() / 1000.0;
        Report.row(format.label(), seconds, Math.round(result.filesAdded() / seconds));
      }
    }
  }
}
