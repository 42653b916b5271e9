package dev.trifold.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Times each command and each route on a tiny table, a large one and a lake. */
final class EveryCommand {
  private static final int TABLES_OF_A_LAKE = 1000;

  /** In an order in which each finds what it needs. */
  private static final List<String> COMMANDS =
      List.of(
          "check",
          "sync --dry-run",
          "sync",
          "sync --json",
          "status",
          "history",
          "verify",
          "ddl --engine athena --database db",
          "tag kept",
          "sync --full",
          "purge --yes",
          "reset --yes --to iceberg,hudi");

  private static final Set<String> OF_ONE_TABLE = Set.of("history", "ddl", "tag", "purge", "reset");
  private static final List<String> ROUTES =
      List.of(
          "/ready",
          "/metrics",
          "/api/v1/status",
          "/api/v1/tables",
          "/api/v1/tables/db.t0",
          "/iceberg/v1/namespaces",
          "/iceberg/v1/namespaces/db/tables",
          "/iceberg/v1/namespaces/db/tables/t0");

  private final Path launcher;
  private final Map<String, List<Object>> rows = new LinkedHashMap<>();
  private final List<String> columns = new ArrayList<>(List.of("Command or route"));

  EveryCommand(Path launcher) {
    this.launcher = launcher;
  }

  void run(Path minio, Path scratch, int files) throws IOException, InterruptedException {
    var contents = new Contents(scratch.resolve("contents"));
    measure(
        "10 files",
        new BigTable(scratch.resolve("tiny/db/t0"), contents, 10, 2).root().toString(),
        Map.of());
    measure(
        files + " files",
        new BigTable(scratch.resolve("large/db/t0"), contents, files, 100).root().toString(),
        Map.of());
    Path lake = scratch.resolve("lake/db");
    for (int i = 0; i < TABLES_OF_A_LAKE; i++) {
      new BigTable(lake.resolve("t" + i), contents, 1, 0).append(1);
    }
    try (var store = new SlowMinio(minio, scratch)) {
      store.upload(scratch.resolve("tiny"), SlowMinio.BUCKET.resolve("tiny"));
      store.upload(lake, SlowMinio.BUCKET.resolve("lake/db"));
      measure(TABLES_OF_A_LAKE + " tables", lake.toString(), Map.of());
      measure("10 files, MinIO", SlowMinio.BUCKET + "/tiny/db/t0", store.environment());
      measure(
          TABLES_OF_A_LAKE + " tables, MinIO", SlowMinio.BUCKET + "/lake/db", store.environment());
    }
    Report.table("Wall s of each command, and ms of each route", columns.toArray(String[]::new));
    rows.values().forEach(row -> Report.row(row.toArray()));
  }

  private void measure(String shape, String path, Map<String, String> environment)
      throws IOException, InterruptedException {
    columns.add(shape);
    for (String command : COMMANDS) {
      List<String> words = new ArrayList<>(List.of(command.split(" ")));
      if (!path.endsWith("/t0") && OF_ONE_TABLE.contains(words.get(0))) {
        note(command, "");
        continue;
      }
      words.add(1, path);
      words.add(0, launcher.toString());
      note(command, Usage.of(words, environment).wallSeconds());
      if (command.equals("status")) {
        measureRoutes(path, environment);
      }
    }
  }

  private void measureRoutes(String path, Map<String, String> environment)
      throws IOException, InterruptedException {
    try (var daemon = new Served(launcher, path, environment, "--poll=1h")) {
      Loads.awaitTable(daemon.uri(ROUTES.get(ROUTES.size() - 1)));
      for (String route : ROUTES) {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < 11; i++) {
          long start = System.nanoTime();
          if (Loads.get(daemon.uri(route), "").status() != 200) {
            throw new IOException(route + " fails");
          }
          millis.add((System.nanoTime() - start) / 1e6);
        }
        note("GET " + route, Report.percentile(millis, 50));
      }
    }
  }

  private void note(String name, Object figure) {
    System.err.println(columns.get(columns.size() - 1) + ": " + name + " " + figure);
    rows.computeIfAbsent(name, key -> new ArrayList<>(List.of(key))).add(figure);
  }
}
