package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the common commands on a scratch table, so that the launcher can record which classes they
 * load and archive them for a faster start.
 */
public final class ClassArchiveWarmup {
  private ClassArchiveWarmup() {}

  /** Takes a copy of a Delta table, which it syncs in steps. */
  public static void main(String[] args) throws IOException {
    Main.silenceLibraries();
    String table = args[0];
    Path log = Path.of(table, BuiltInPlugins.ALL.sources().get(0).metadataFolder());
    List<Path> hidden;
    try (Stream<Path> files = Files.list(log)) {
      hidden =
          files
              .filter(file -> file.getFileName().toString().compareTo("00000000000000000002") > 0)
              .sorted()
              .toList();
    }
    for (Path file : hidden) {
      Files.move(file, Path.of(table).resolve(file.getFileName()));
    }
    run("sync", table, "--keep-snapshots", "2");
    for (Path file : hidden) {
      Files.move(Path.of(table).resolve(file.getFileName()), file);
      run("sync", table);
    }
    run("sync", table, "--json");
    run("sync", table, "--full", "--to", "iceberg,hudi");
    run("sync", table, "--full", "--dry-run");
    run("check", table);
    run("status", table, "--max-lag", "1m");
    run("sync", log.resolve("missing").toString());
    run("--help");
  }

  private static void run(String... args) {
    var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Main.run(args, InputStream.nullInputStream(), nowhere, nowhere);
  }
}
