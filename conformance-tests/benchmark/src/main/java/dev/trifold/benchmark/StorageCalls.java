package dev.trifold.benchmark;

import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Clients;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.DryRunStorage;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Counts the storage calls of a sync, and how many of them must wait for one another. */
final class StorageCalls implements InterceptedStorage.Interceptor {
  private static final Duration AS_ON_S3 = Duration.ofMillis(20);
  private static final int BACKLOG = 1000;
  private static final int COMMITS_PER_SECOND = 50;
  private static final int BUSY_SECONDS = 30;
  private static final List<Format> SHARING = List.of(Format.ICEBERG, Format.HUDI);

  private record Span(InterceptedStorage.Call call, String name, long start, long end) {}

  private final List<Span> spans = Collections.synchronizedList(new ArrayList<>());
  private final Duration delay;

  private StorageCalls(Duration delay) {
    this.delay = delay;
  }

  /** The calls that a sync would make now. */
  static int ofDryRun(BigTable table, Format format) {
    var calls = new StorageCalls(Duration.ZERO);
    sync(
        open(
            new InterceptedStorage(new DryRunStorage(new LocalStorage(), Clock.systemUTC()), calls),
            table,
            format));
    return calls.spans.size();
  }

  static void run(Path scratch, int files) throws IOException {
    var table =
        new BigTable(
            scratch.resolve("table"), new Contents(scratch.resolve("contents")), files, 100);
    Report.table(
        files + " files, with " + AS_ON_S3.toMillis() + " ms added to every storage call",
        "Case",
        "Calls",
        "Round trips in a row",
        "Wall s");
    var slow = new StorageCalls(AS_ON_S3);
    Storage storage = new InterceptedStorage(new LocalStorage(), slow);
    Map<Format, TargetSync> warm = new EnumMap<>(Format.class);
    SHARING.forEach(format -> warm.put(format, open(storage, table, format)));
    warm.forEach((format, sync) -> slow.report("First sync to " + format.label(), sync));
    // The second sync of a process still reads a file that later ones remember.
    table.append(10);
    warm.values().forEach(StorageCalls::sync);
    table.append(10);
    warm.forEach((format, sync) -> slow.report("One append, warm, to " + format.label(), sync));
    table.removeOldestFile();
    warm.forEach((format, sync) -> slow.report("One removal, warm, to " + format.label(), sync));
    table.append(10);
    warm.keySet()
        .forEach(
            format ->
                slow.report(
                    "One append, cold, to " + format.label(), open(storage, table, format)));
    warm.keySet()
        .forEach(
            format ->
                slow.report(
                    "Nothing to do, cold, " + format.label(), open(storage, table, format)));

    Report.table(
        COMMITS_PER_SECOND + " commits a second for " + BUSY_SECONDS + " s, with the same delay",
        "Target",
        "Most commits behind: first third",
        "Last third");
    warm.forEach((format, sync) -> followBusyWriter(table, format, sync));

    Report.table(
        "A backlog of " + BACKLOG + " commits on local disk",
        "Target",
        "Reads of Delta commits",
        "Reads of table metadata",
        "Listings",
        "All calls",
        "Wall s");
    warm.values().forEach(StorageCalls::sync);
    for (int i = 0; i < BACKLOG; i++) {
      table.append(1);
    }
    for (Format format : SHARING) {
      var calls = new StorageCalls(Duration.ZERO);
      double seconds = sync(open(new InterceptedStorage(new LocalStorage(), calls), table, format));
      Report.row(
          format.label(),
          calls.count(InterceptedStorage.Call.READ, "\\d{20}\\.json"),
          calls.count(InterceptedStorage.Call.READ, ".*(metadata\\.json|commit|\\.properties)"),
          calls.count(InterceptedStorage.Call.LIST, ".*"),
          calls.spans.size(),
          seconds);
    }
  }

  @Override
  public <T> T around(
      InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
    long start = System.nanoTime();
    try {
      for (long left = delay.toNanos();
          left > 0;
          left = start + delay.toNanos() - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
      return proceed.get();
    } finally {
      spans.add(new Span(call, locations.iterator().next().name(), start, System.nanoTime()));
    }
  }

  /** Each sync finds the commits that came while the one before it ran. */
  private static void followBusyWriter(BigTable table, Format format, TargetSync sync) {
    sync(sync);
    long[] mostBehind = new long[3];
    long start = System.nanoTime();
    long commits = (long) COMMITS_PER_SECOND * BUSY_SECONDS;
    for (long made = 0; made < commits; ) {
      long due =
          Math.min(commits, 1 + (System.nanoTime() - start) * COMMITS_PER_SECOND / 1_000_000_000L);
      int third = (int) ((due - 1) * 3 / commits);
      mostBehind[third] = Math.max(mostBehind[third], due - made);
      try {
        for (; made < due; made++) {
          table.append(1);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      sync(sync);
    }
    Report.row(format.label(), mostBehind[0], mostBehind[2]);
  }

  private void report(String name, TargetSync sync) {
    spans.clear();
    double seconds = sync(sync);
    Report.row(name, spans.size(), longestChain(), seconds);
  }

  /** The most calls of which each began only after the one before had ended. */
  private int longestChain() {
    int length = 0;
    long end = Long.MIN_VALUE;
    for (Span span : spans.stream().sorted(Comparator.comparingLong(Span::end)).toList()) {
      if (span.start() >= end) {
        length++;
        end = span.end();
      }
    }
    return length;
  }

  private long count(InterceptedStorage.Call call, String namePattern) {
    return spans.stream()
        .filter(span -> span.call() == call && span.name().matches(namePattern))
        .count();
  }

  private static TargetSync open(Storage storage, BigTable table, Format format) {
    return Clients.forCommand(BuiltInPlugins.ALL)
        .job(Location.of(table.root()), Settings.NONE)
        .within(
            new SyncContext(
                storage,
                new ParallelCalls(task -> new Thread(task).start(), 16),
                Clock.systemUTC()))
        .open(format.provider());
  }

  private static double sync(TargetSync sync) {
    SyncResult result = sync.run(SyncOptions.DEFAULT);
    if (result.error().isPresent()) {
      throw result.error().get();
    }
    return result.took().toNanos() / 1e9;
  }
}
