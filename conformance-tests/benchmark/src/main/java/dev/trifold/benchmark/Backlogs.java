package dev.trifold.benchmark;

import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Whole processes that catch up on MinIO, with a delay on every request. */
final class Backlogs {

  private static final int FILES = 1000;
  private static final int COMMITS = 300;

  private static final Location TABLE = Location.parse("s3://lake/table");

  private final Path launcher;
  private final SlowMinio store;
  private final BigTable table;

  private Backlogs(Path launcher, SlowMinio store, Path scratch) throws IOException {
    this.launcher = launcher;
    this.store = store;
    this.table =
        new BigTable(
            scratch.resolve("table"), new Contents(scratch.resolve("contents")), FILES, 10);
  }

  static void run(Path launcher, Path minio, Path scratch, int runs)
      throws IOException, InterruptedException {
    try (var store = new SlowMinio(minio, scratch)) {
      new Backlogs(launcher, store, scratch).measure(runs);
    }
  }

  private void measure(int runs) throws IOException, InterruptedException {
    Report.table(
        "Whole processes on MinIO, with "
            + SlowMinio.DELAY.toMillis()
            + " ms added to every request",
        "Case",
        "Target",
        "Wall s",
        "CPU s",
        "Requests",
        "Wall ratio");
    List<Format> formats = List.of(Format.ICEBERG, Format.HUDI);
    store.upload(table.root(), TABLE);
    for (Format format : formats) {
      sync(format);
    }
    Map<Format, Double> ofOneCommit = new EnumMap<>(Format.class);
    for (String name :
        List.of("One commit", COMMITS + " appends", COMMITS + " commits, every second a removal")) {
      Map<Format, List<Usage>> usages = new EnumMap<>(Format.class);
      Map<Format, Integer> requests = new EnumMap<>(Format.class);
      for (int run = 0; run < runs; run++) {
        commit(name.startsWith("One") ? 1 : COMMITS, name.endsWith("removal"));
        for (Format format : formats) {
          store.takeRequests();
          usages.computeIfAbsent(format, key -> new ArrayList<>()).add(sync(format));
          requests.put(format, store.takeRequests());
        }
      }
      usages.forEach(
          (format, all) -> {
            Usage usage = Usage.median(all);
            double one = ofOneCommit.computeIfAbsent(format, key -> usage.wallSeconds());
            Report.row(
                name,
                format.label(),
                usage.wallSeconds(),
                usage.cpuSeconds(),
                requests.getOrDefault(format, 0),
                usage.wallSeconds() / one);
          });
    }
  }

  private void commit(int commits, boolean withRemovals) throws IOException {
    for (int i = 0; i < commits; i++) {
      if (withRemovals && i % 2 == 1) {
        table.removeOldestFile();
      } else {
        table.append(1);
      }
    }
    store.upload(table.root(), TABLE);
  }

  private Usage sync(Format format) throws IOException, InterruptedException {
    return Usage.of(
        List.of(launcher.toString(), "sync", TABLE.toString(), "--to", format.label()),
        store.environment());
  }
}
