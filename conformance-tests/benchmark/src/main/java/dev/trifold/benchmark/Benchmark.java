package dev.trifold.benchmark;

import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point. It needs Linux, whose /proc gives CPU time and peak memory. */
@Command(name = "run", description = "Benchmarks bin/trifold.")
public final class Benchmark implements Callable<Integer> {
  /** The parts of the benchmark. */
  enum Part {
    PROCESS,
    LARGE,
    SCALE,
    WARM,
    CALLS,
    BACKLOG,
    KAFKA,
    REWRITE,
    LOADS,
    FOOTERS,
    COMMANDS,
    DIRECTIONS
  }

  @Parameters(paramLabel = "<part>", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = new ArrayList<>();

  @Option(
      names = "--peer",
      paramLabel = "'CMD {table} {format}'",
      description = "Another translator, run by bash in alternation with ours.")
  private @Nullable String peer;

  @Option(names = "--runs", description = "Runs of each case; the median counts. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--files",
      description = "Files of the large table; large and scale take multiples. Default: 100000.")
  private int files = 100_000;

  @Option(
      names = "--minio",
      description =
          "MinIO's executable, for backlog, loads and commands. Default: the one on the PATH.")
  private Path minio = Path.of("minio");

  @Option(names = "--launcher", required = true, description = "The bin/trifold to measure.")
  private Path launcher = Path.of("");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Usage.of(List.of(launcher.toString(), "--version"), Map.of());
    for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
      Path scratch = Files.createTempDirectory("trifold-benchmark").toRealPath();
      try {
        switch (part) {
          case PROCESS ->
              new WholeProcess(launcher, Optional.ofNullable(peer), runs, scratch).compare(files);
          case LARGE -> new LargeTables(launcher, runs, scratch).commits(files);
          case SCALE -> new LargeTables(launcher, runs, scratch).scale(files);
          case WARM -> WarmDaemon.run(launcher, scratch, files);
          case CALLS -> StorageCalls.run(scratch, files);
          case BACKLOG -> Backlogs.run(launcher, minio, scratch, runs);
          case REWRITE -> new Rewrites(launcher, runs, scratch).run();
          case LOADS -> Loads.run(launcher, minio, scratch);
          case FOOTERS -> Footers.run(scratch, files);
          case COMMANDS -> new EveryCommand(launcher).run(minio, scratch, files);
          case DIRECTIONS ->
              new Directions(launcher, Optional.ofNullable(peer), scratch).compare(files);
          case KAFKA -> KafkaLag.run(launcher, scratch);
        }
      } finally {
        new LocalStorage().deleteTree(Location.of(scratch));
      }
    }
    return 0;
  }
}
