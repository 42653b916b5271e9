package dev.trifold.benchmark;

import dev.trifold.plugins.Format;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Times one-shot syncs of large commits and of millions of files, in a 512 MB heap. The tables have
 * two columns, so that the work for each file shows, and not that for its statistics.
 */
final class LargeTables {
  private static final int COLUMNS = 2;
  private static final int PARTITIONS = 100;
  private static final int FILES_OF_SMALL_TABLE = 100;
  private static final List<Format> FORMATS = List.of(Format.ICEBERG, Format.HUDI);

  private interface Commit {
    void apply(BigTable table) throws IOException;
  }

  private record Syncs(Usage first, Usage afterCommit) {}

  private final Path launcher;
  private final int runs;
  private final Path scratch;
  private final Contents contents;

  LargeTables(Path launcher, int runs, Path scratch) throws IOException {
    this.launcher = launcher;
    this.runs = runs;
    this.scratch = scratch;
    this.contents = new Contents(scratch.resolve("contents"), COLUMNS);
  }

  void commits(int files) throws IOException, InterruptedException {
    Report.table(
        "Large commits in a 512 MB heap, median of " + runs,
        "Case",
        "Target",
        "CPU s",
        "Against",
        "CPU s",
        "Ratio");
    Commit append = table -> table.append(files / 2);
    List<Syncs> onSmall = measure(FILES_OF_SMALL_TABLE, append, runs);
    List<Syncs> onLarge = measure(6 * files, append, runs);
    for (int i = 0; i < FORMATS.size(); i++) {
      compare(
          files / 2 + " files added to " + 6 * files,
          FORMATS.get(i),
          onLarge.get(i).afterCommit(),
          "added to " + FILES_OF_SMALL_TABLE,
          onSmall.get(i).afterCommit());
    }
    List<Syncs> removal = measure(10 * files, table -> table.removeOldestFiles(10 * files), runs);
    for (int i = 0; i < FORMATS.size(); i++) {
      compare(
          10 * files + " files removed",
          FORMATS.get(i),
          removal.get(i).afterCommit(),
          "their first sync",
          removal.get(i).first());
    }
  }

  void scale(int files) throws IOException, InterruptedException {
    Report.table(
        "A first sync, then one commit of 10 files, in a 512 MB heap, one run",
        "Files",
        "Target",
        "CPU s",
        "Wall s",
        "Peak MB",
        "Commit: CPU s",
        "Wall s",
        "Peak MB");
    for (int count : List.of(10 * files, 100 * files)) {
      List<Syncs> syncs = measure(count, table -> table.append(10), 1);
      for (int i = 0; i < FORMATS.size(); i++) {
        Usage first = syncs.get(i).first();
        Usage next = syncs.get(i).afterCommit();
        Report.row(
            count,
            FORMATS.get(i).label(),
            first.cpuSeconds(),
            first.wallSeconds(),
            Math.round(first.peakMegabytes()),
            next.cpuSeconds(),
            next.wallSeconds(),
            Math.round(next.peakMegabytes()));
      }
    }
  }

  /** For each format, the medians of a first sync and of the sync of one more commit. */
  private List<Syncs> measure(int files, Commit commit, int times)
      throws IOException, InterruptedException {
    var table = new BigTable(scratch.resolve("table"), contents, files, PARTITIONS);
    commit.apply(table);
    Path last = table.commitFile(table.version());
    Path aside = scratch.resolve("commit");
    List<Syncs> medians = new ArrayList<>();
    for (Format format : FORMATS) {
      List<Usage> first = new ArrayList<>();
      List<Usage> next = new ArrayList<>();
      for (int run = 0; run < times; run++) {
        WholeProcess.removeTargets(table);
        Files.move(last, aside);
        first.add(sync(table, format));
        Files.move(aside, last);
        next.add(sync(table, format));
      }
      medians.add(new Syncs(Usage.median(first), Usage.median(next)));
    }
    new LocalStorage().deleteTree(Location.of(table.root()));
    return medians;
  }

  private Usage sync(BigTable table, Format format) throws IOException, InterruptedException {
    return Usage.of(
        // Most files of the largest tables are only in the log.
        List.of(
            launcher.toString(),
            "sync",
            table.root().toString(),
            "--to",
            format.label(),
            "--no-footers"),
        Map.of("JAVA_OPTS", "-Xmx512m"));
  }

  private static void compare(
      String name, Format format, Usage usage, String other, Usage against) {
    Report.row(
        name,
        format.label(),
        usage.cpuSeconds(),
        other,
        against.cpuSeconds(),
        usage.cpuSeconds() / against.cpuSeconds());
  }
}
