package dev.trifold.benchmark;

import dev.trifold.plugins.Format;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Times one-shot syncs through the launcher, and a peer's on a twin table. */
final class WholeProcess {
  private static final int PARTITIONS = 100;

  private interface Step {
    void apply(BigTable table) throws IOException;
  }

  private final Path launcher;
  private final Optional<String> peer;
  private final int runs;
  private final Path scratch;
  private final Contents contents;
  private int tableCount;

  WholeProcess(Path launcher, Optional<String> peer, int runs, Path scratch) throws IOException {
    this.launcher = launcher;
    this.peer = peer;
    this.runs = runs;
    this.scratch = scratch;
    this.contents = new Contents(scratch.resolve("contents"));
  }

  void compare(int files) throws IOException, InterruptedException {
    Report.table(
        "Whole process, median of " + runs,
        "Case",
        "CPU s",
        "Wall s",
        "Peak MB",
        "Storage calls",
        "No footers: CPU s",
        "Peer CPU s",
        "Peer wall s",
        "Peer MB",
        "CPU ratio");
    List<BigTable> small = twins(10);
    measure("10 files, first sync", small, Format.ICEBERG, WholeProcess::removeTargets);
    List<BigTable> large = twins(files);
    for (String log : List.of(files + " files", files + " files with a checkpoint")) {
      for (Format format : List.of(Format.ICEBERG, Format.HUDI)) {
        measure(log + ", first sync", large, format, WholeProcess::removeTargets);
        measure("then one commit of 10 files", large, format, table -> table.append(10));
      }
      for (BigTable table : large) {
        table.checkpoint();
      }
    }
    // A peer that ignores deletion vectors does less work, and gets it wrong, so there is nothing
    // to compare.
    for (BigTable table : large.subList(0, 2)) {
      table.deleteRows(files / 100);
    }
    measure(
        files + " files, " + files / 100 + " with deletion vectors, first sync",
        large.subList(0, 2),
        Format.ICEBERG,
        WholeProcess::removeTargets);
  }

  /** One for our defaults, one for syncs without footers, and one for the peer. */
  private List<BigTable> twins(int files) throws IOException {
    List<BigTable> tables = new ArrayList<>();
    while (tables.size() < (peer.isPresent() ? 3 : 2)) {
      tables.add(
          new BigTable(scratch.resolve("table" + tableCount++), contents, files, PARTITIONS));
    }
    return tables;
  }

  private void measure(String name, List<BigTable> tables, Format format, Step prepare)
      throws IOException, InterruptedException {
    List<Usage> ours = new ArrayList<>();
    List<Usage> withoutFooters = new ArrayList<>();
    List<Usage> theirs = new ArrayList<>();
    int calls = 0;
    for (int run = 0; run < runs; run++) {
      for (BigTable table : tables) {
        prepare.apply(table);
      }
      withoutFooters.add(sync(tables.get(1), format, "--no-footers"));
      calls = run == 0 ? StorageCalls.ofDryRun(tables.get(0), format) : calls;
      ours.add(sync(tables.get(0), format));
      if (tables.size() > 2) {
        theirs.add(
            Usage.of(
                List.of(
                    "bash",
                    "-c",
                    peer.orElseThrow()
                        .replace("{table}", "\"$TABLE\"")
                        .replace("{format}", format.label())),
                Map.of("TABLE", tables.get(2).root().toString())));
      }
    }
    Usage we = Usage.median(ours);
    Usage they = Usage.median(theirs);
    List<Object> cells =
        new ArrayList<>(
            List.of(
                name + " to " + format.label(),
                we.cpuSeconds(),
                we.wallSeconds(),
                Math.round(we.peakMegabytes()),
                calls,
                Usage.median(withoutFooters).cpuSeconds()));
    cells.addAll(
        theirs.isEmpty()
            ? List.of("", "", "", "")
            : List.of(
                they.cpuSeconds(),
                they.wallSeconds(),
                Math.round(they.peakMegabytes()),
                they.cpuSeconds() / we.cpuSeconds()));
    Report.row(cells.toArray());
  }

  private Usage sync(BigTable table, Format format, String... flags)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(launcher.toString(), "sync", table.root().toString(), "--to", format.label()));
    command.addAll(List.of(flags));
    return Usage.of(command, Map.of());
  }

  /** Ours, and where other translators put Iceberg's metadata. */
  static void removeTargets(BigTable table) {
    List.of("_iceberg", ".hoodie", "metadata")
        .forEach(
            folder -> new LocalStorage().deleteTree(Location.of(table.root().resolve(folder))));
  }
}
