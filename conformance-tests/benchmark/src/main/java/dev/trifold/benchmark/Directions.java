package dev.trifold.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Times one run of each direction from Iceberg and Hudi in a 512 MB heap, and a peer's. */
record Directions(Path launcher, Optional<String> peer, Path scratch) {
  static final int PARTITIONS = 100;
  private static final int FILES_PER_COMMIT = 10_000;

  /** Writes a source. */
  interface Appender {
    void append(int files) throws IOException;
  }

  void compare(int files) throws IOException, InterruptedException {
    Report.table(
        "Directions, " + files + " files",
        "Case",
        "CPU s",
        "Wall s",
        "Peak MB",
        "Peer CPU s",
        "Peer wall s",
        "Peer MB",
        "CPU ratio");
    Path iceberg = scratch.resolve("iceberg");
    compare(
        "iceberg",
        iceberg,
        new BigIceberg(
            iceberg, new Contents(scratch.resolve("with-ids"), Contents.USUAL_COLUMNS, true)),
        files,
        List.of("delta"));
    Path hudi = scratch.resolve("hudi");
    compare(
        "hudi",
        hudi,
        new BigHudi(hudi, new Contents(scratch.resolve("plain"))),
        files,
        List.of("iceberg", "delta"));
  }

  /** Ours go to an output, so that neither translator meets the other's files. */
  private void compare(String source, Path root, Appender table, int files, List<String> targets)
      throws IOException, InterruptedException {
    for (int left = files; left > 0; left -= FILES_PER_COMMIT) {
      table.append(Math.min(left, FILES_PER_COMMIT));
    }
    for (String step : List.of("first sync", "one commit of 10 files")) {
      for (String target : targets) {
        Usage we =
            Usage.of(
                List.of(
                    launcher.toString(),
                    "sync",
                    root.toString(),
                    "--from",
                    source,
                    "--to",
                    target,
                    "--output",
                    scratch + "/out/{table}/{target}"),
                Map.of("JAVA_OPTS", "-Xmx512m"));
        List<Object> cells =
            new ArrayList<>(
                List.of(
                    source + " to " + target + ", " + step,
                    we.cpuSeconds(),
                    we.wallSeconds(),
                    Math.round(we.peakMegabytes())));
        if (peer.isPresent()) {
          Usage they =
              Usage.of(
                  List.of(
                      "bash",
                      "-c",
                      peer.get()
                          .replace("{table}", "\"$TABLE\"")
                          .replace("{format}", target)
                          .replace("{source}", source)),
                  Map.of("TABLE", root.toString()));
          cells.addAll(
              List.of(
                  they.cpuSeconds(),
                  they.wallSeconds(),
                  Math.round(they.peakMegabytes()),
                  they.cpuSeconds() / we.cpuSeconds()));
        }
        Report.row(cells.toArray());
      }
      table.append(10);
    }
  }
}
