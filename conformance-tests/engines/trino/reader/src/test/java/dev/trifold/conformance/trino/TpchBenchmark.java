package dev.trifold.conformance.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times TPC-H in Trino: Delta tables through {@code /iceberg}, against the same rows and partitions
 * that Spark wrote with Iceberg. It runs only when it is named; see docs/internals/performance.md.
 */
@ExtendWith(Lake.Shared.class)
class TpchBenchmark {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.2"));
  private static final int RUNS = Integer.getInteger("tpch.runs", 3);
  private static final Map<String, String> PARTITIONED_BY_YEAR_OF =
      Map.of("lineitem", "l_shipdate", "orders", "o_orderdate");

  @Test
  void run(Lake lake, @TempDir Path folder) throws Exception {
    lake.spark("SET spark.sql.codegen.wholeStage=true");
    lake.spark("SET spark.sql.catalog.own=org.apache.iceberg.spark.SparkCatalog");
    lake.spark("SET spark.sql.catalog.own.type=hadoop");
    lake.spark("SET spark.sql.catalog.own.warehouse=file://%s/own", folder);
    for (TpchTable<?> table : TpchTable.getTables()) {
      write(lake, table, folder);
    }
    int port = Launcher.freePort();
    Child daemon =
        lake.startTrifold(
            "serve", folder + "/delta", "--to=iceberg", "--port=" + port, "--namespace=tpch");
    daemon.awaitLine(Pattern.compile("http://"));
    Trino trino = lake.trino();
    String local = "\"fs.local.enabled\" = 'true', \"local.location\" = '/', ";
    trino.rows(
        "CREATE CATALOG served USING iceberg WITH (%s\"iceberg.catalog.type\" = 'rest', \"iceberg.rest-catalog.uri\" = 'http://127.0.0.1:%d/iceberg')"
            .formatted(local, port));
    trino.rows(
        "CREATE CATALOG own USING iceberg WITH (%s\"iceberg.catalog.type\" = 'TESTING_FILE_METASTORE', \"hive.metastore.catalog.dir\" = 'file://%s/metastore', \"iceberg.register-table-procedure.enabled\" = 'true')"
            .formatted(local, folder));
    trino.rows("CREATE SCHEMA own.tpch");
    compare("As written", lake, folder);

    for (TpchTable<?> table : TpchTable.getTables()) {
      String keys =
          table.getColumns().stream()
              .limit(4)
              .map(TpchColumn::getColumnName)
              .collect(Collectors.joining(", "));
      if (table.getColumns().size() > 4) {
        for (String name : List.of(delta(folder, table), "own.tpch." + table.getTableName())) {
          lake.spark("DELETE FROM %s WHERE pmod(hash(%s), 20) = 0", name, keys);
        }
      }
      trino.rows("CALL own.system.unregister_table('tpch', '%s')".formatted(table.getTableName()));
    }
    compare("With 5% of rows deleted", lake, folder);
  }

  private static <E extends TpchEntity> void write(Lake lake, TpchTable<E> table, Path folder)
      throws Exception {
    String name = table.getTableName();
    Path text = folder.resolve(name + ".tbl");
    try (Writer out = Files.newBufferedWriter(text)) {
      for (E row : table.createGenerator(SCALE, 1, 1)) {
        out.write(row.toLine() + "\n");
      }
    }
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + typeOf(column))
            .collect(Collectors.joining(", "));
    lake.spark(
        "CREATE TEMPORARY VIEW %s (%s) USING csv OPTIONS (path 'file://%s', sep '|')",
        name, columns, text);
    String date = PARTITIONED_BY_YEAR_OF.get(name);
    String partitions = date == null ? "" : "PARTITIONED BY (yr)";
    String rows =
        date == null
            ? "SELECT /*+ COALESCE(1) */ * FROM " + name
            : "SELECT /*+ REPARTITION(2, yr) */ *, year(%s) yr FROM %s".formatted(date, name);
    lake.spark(
        "CREATE TABLE %s USING delta %s TBLPROPERTIES (delta.enableDeletionVectors = true) AS %s",
        delta(folder, table), partitions, rows);
    // Both get Spark's codec, so that only the metadata and the writer differ.
    lake.spark(
        "CREATE TABLE own.tpch.%s USING iceberg %s TBLPROPERTIES ('write.parquet.compression-codec' = 'snappy', 'write.delete.mode' = 'merge-on-read') AS %s",
        name, partitions, rows);
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(12,2)";
      case VARCHAR -> "string";
    };
  }

  private static String delta(Path folder, TpchTable<?> table) {
    return "delta.`file://" + folder + "/delta/" + table.getTableName() + "`";
  }

  private static void compare(String title, Lake lake, Path folder) throws Exception {
    Trino trino = lake.trino();
    lake.trifold("sync", folder + "/delta", "--to=iceberg");
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path metadata = folder.resolve("own/tpch/" + table.getTableName() + "/metadata");
      trino.rows(
          "CALL own.system.register_table('tpch', '%s', 'file://%s', 'v%s.metadata.json')"
              .formatted(
                  table.getTableName(),
                  metadata.getParent(),
                  Files.readString(metadata.resolve("version-hint.text")).strip()));
    }
    double[][] best = new double[2][22];
    for (int run = 0; run <= RUNS; run++) {
      for (int query = 0; query < 22; query++) {
        List<List<String>> answers = new ArrayList<>();
        for (int turn = 0; turn < 2; turn++) {
          int side = (turn + run) % 2;
          long start = System.nanoTime();
          answers.add(trino.rowsIn(side == 0 ? "served" : "own", "tpch", query(query + 1)));
          double seconds = (System.nanoTime() - start) / 1e9;
          best[side][query] = run == 0 ? seconds : Math.min(seconds, best[side][query]);
        }
        assertThat(answers.get(0))
            .as("query %d", query + 1)
            .containsExactlyInAnyOrderElementsOf(answers.get(1));
      }
    }
    System.out.printf(
        "%n%s, best s of %d%n%n| Query | Trifold | Iceberg | Ratio |%n|---|---|---|---|%n",
        title, RUNS + 1);
    for (int query = 0; query < 22; query++) {
      print(Integer.toString(query + 1), best[0][query], best[1][query]);
    }
    print("All", Arrays.stream(best[0]).sum(), Arrays.stream(best[1]).sum());
  }

  private static void print(String name, double ours, double own) {
    System.out.printf(Locale.ROOT, "| %s | %.2f | %.2f | %.2f |%n", name, ours, own, ours / own);
  }

  /** The catalog is read-only, so the one query with a view gets it as a WITH clause. */
  private static String query(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(in.readAllBytes(), UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
          .replace(";", "");
    }
  }
}
