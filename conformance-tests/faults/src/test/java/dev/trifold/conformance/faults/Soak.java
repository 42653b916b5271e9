package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Steady commits under {@code trifold serve}, on Linux. Its name keeps it out of the build's own
 * tests; docs/internals/faults.md has the command.
 */
class Soak {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("faults.minutes", 20));
  private static final int TABLES = 100;
  private static final int COMMITS_PER_SECOND = 4;
  private static final int SAMPLES = 30;

  private record Sample(long heapBytes, long threads, long openFiles) {}

  @TempDir Path folder;
  private final Storage storage = new LocalStorage();

  @Test
  void heapThreadsAndOpenFilesStayFlat() throws Exception {
    var random = new Random(0);
    List<DeltaWriter> writers = new ArrayList<>();
    for (int i = 0; i < TABLES; i++) {
      writers.add(new DeltaWriter(storage, Location.of(folder.resolve("lake/table" + i)), random));
      writers.get(i).append(10);
    }
    try (var launcher = new Launcher(folder)) {
      // With little history kept, every table reaches its steady size in the first third.
      Child daemon =
          launcher.trifold(
              "serve", "lake", "--port", "0", "--keep-snapshots", "3", "--reader-grace", "0s");
      awaitCurrent(writers, daemon);
      List<Sample> samples = commitAndSample(writers, daemon);
      awaitCurrent(writers, daemon);
      daemon.process().destroy();
      assertThat(daemon.awaitSuccess())
          .doesNotContain("ERROR")
          .doesNotContainPattern("WARN (?!.*ClickHouse)");

      assertFlat("heap after GC", samples, Sample::heapBytes, 1.05, 0);
      assertFlat("threads", samples, Sample::threads, 1, 3);
      assertFlat("open files", samples, Sample::openFiles, 1, 3);
    }
  }

  private List<Sample> commitAndSample(List<DeltaWriter> writers, Child daemon) throws Exception {
    List<Sample> samples = new ArrayList<>();
    long commits = LENGTH.toSeconds() * COMMITS_PER_SECOND;
    long start = System.nanoTime();
    for (long commit = 1; commit <= commits; commit++) {
      TimeUnit.NANOSECONDS.sleep(start + LENGTH.toNanos() / commits * commit - System.nanoTime());
      DeltaWriter writer = writers.get((int) (commit % TABLES));
      writer.update();
      if (writer.head().version() % 10 == 0) {
        writer.checkpoint();
      }
      if (commit % (commits / SAMPLES) == 0) {
        samples.add(sample(daemon.process().pid()));
        System.out.println("after " + commit + " commits: " + samples.get(samples.size() - 1));
      }
    }
    return samples;
  }

  private void awaitCurrent(List<DeltaWriter> writers, Child daemon) throws Exception {
    var context = new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC());
    Instant deadline = Instant.now().plus(Duration.ofMinutes(5));
    for (DeltaWriter writer : writers) {
      for (Format format : List.of(Format.ICEBERG, Format.HUDI)) {
        TargetRef target =
            TargetRef.in(writer.location(), format.provider(), TargetSettings.REMEMBERED, context);
        while (target.open().current().map(held -> held.position().version()).orElse(-1L)
            < writer.head().version()) {
          assertThat(daemon.process().isAlive() && Instant.now().isBefore(deadline))
              .as(daemon.printed())
              .isTrue();
          Thread.sleep(500);
        }
        assertThat(writer.check(target)).isEqualTo(writer.head().version());
      }
    }
  }

  /** Compares the last third with the middle one. The first is warm-up. */
  private static void assertFlat(
      String what,
      List<Sample> samples,
      ToLongFunction<Sample> measure,
      double factor,
      long slack) {
    int third = samples.size() / 3;
    double middle =
        samples.subList(third, 2 * third).stream().mapToLong(measure).average().orElseThrow();
    double last =
        samples.subList(2 * third, samples.size()).stream()
            .mapToLong(measure)
            .average()
            .orElseThrow();
    System.out.printf("%s: %.1f in the middle third, %.1f in the last%n", what, middle, last);
    assertThat(last).as(what).isLessThanOrEqualTo(middle * factor + slack);
  }

  private Sample sample(long pid) throws Exception {
    Path process = Path.of("/proc", Long.toString(pid));
    return new Sample(
        liveHeapBytes(pid), entriesIn(process.resolve("task")), entriesIn(process.resolve("fd")));
  }

  /** A class histogram collects first, and ends with the total of what is live. */
  private long liveHeapBytes(long pid) throws Exception {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (var launcher = new Launcher(folder)) {
      Child histogram = launcher.start(List.of(jcmd, Long.toString(pid), "GC.class_histogram"));
      String[] words = histogram.awaitSuccess().strip().split("\\s+");
      return Long.parseLong(words[words.length - 1]);
    }
  }

  private static long entriesIn(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.count();
    }
  }
}
