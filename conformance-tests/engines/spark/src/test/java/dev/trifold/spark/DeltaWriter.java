package dev.trifold.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** Spark with Delta on one table: the writer, and the oracle for what the targets must read. */
final class DeltaWriter {
  /** The column that names a row's data file. */
  static final String FILE = "data_file";

  private final Path path;
  private final SparkSession session;
  private final Map<Long, Rows> rowsByVersion = new HashMap<>();
  private final Map<Long, Rows> rowsWithFileByVersion = new HashMap<>();

  DeltaWriter(Path path, SparkSession session) {
    this.path = path;
    this.session = session;
    // Delta's vectorized reader throws on nested fields added under column mapping by id.
    set("spark.sql.parquet.enableNestedColumnVectorizedReader", "false");
    set("spark.databricks.delta.retentionDurationCheck.enabled", "false");
    set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
  }

  Path path() {
    return path;
  }

  /** The table's name in SQL. */
  String name() {
    return "delta.`" + path + "`";
  }

  /** Changes a setting for this table's statements alone. */
  void set(String key, String value) {
    session.conf().set(key, value);
  }

  SparkSession session() {
    SparkSession.setActiveSession(session);
    return session;
  }

  /** Runs a statement in which {@code $t} stands for the table. */
  Dataset<Row> sql(String statement) {
    return session().sql(statement.replace("$t", name()));
  }

  /** Replaces rows, schema and partitioning in one commit. */
  void overwrite(String query, String... partitionBy) {
    sql(query)
        .write()
        .format("delta")
        .mode("overwrite")
        .option("overwriteSchema", true)
        .partitionBy(partitionBy)
        .save(path.toString());
  }

  long version() {
    try (Stream<Path> log = Files.list(path.resolve("_delta_log"))) {
      return log.map(file -> file.getFileName().toString())
          .filter(name -> name.matches("\\d{20}\\.json"))
          .mapToLong(name -> Long.parseLong(name.substring(0, 20)))
          .max()
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path commitFile(long version) {
    return path.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  Rows rows() {
    return rowsByVersion.computeIfAbsent(version(), head -> Rows.of(sql("SELECT * FROM $t")));
  }

  Rows rowsAt(long version) {
    return rowsByVersion.computeIfAbsent(
        version, old -> Rows.of(sql("SELECT * FROM $t VERSION AS OF " + old)));
  }

  /** The current rows of each data file, in the order of their {@code id}s. */
  Map<String, List<Row>> rowsByFile() {
    Rows rows =
        rowsWithFileByVersion.computeIfAbsent(
            version(),
            head -> Rows.of(sql("SELECT *, _metadata.file_path AS " + FILE + " FROM $t")));
    Map<String, List<Row>> files = new LinkedHashMap<>();
    rows.collected().stream()
        .sorted(Comparator.comparing(row -> row.<Long>getAs("id")))
        .forEach(row -> files.computeIfAbsent(row.getAs(FILE), f -> new ArrayList<>()).add(row));
    return files;
  }

  /** For a version that another writer made: its rows, with {@link #FILE}, replace Spark's scan. */
  void takeAsReference(Dataset<Row> rowsWithFile) {
    Rows rows = Rows.of(rowsWithFile);
    rowsWithFileByVersion.put(version(), rows);
    rowsByVersion.put(version(), Rows.of(rows.toDataset(session()).drop(FILE)));
  }

  /** The current rows in memory, so that a query on them owes nothing to Delta's statistics. */
  Dataset<Row> inMemory() {
    return rows().toDataset(session());
  }

  /** The time of each commit, by version. */
  Map<Long, Instant> commitTimes() {
    return sql("DESCRIBE HISTORY $t").select("version", "timestamp").collectAsList().stream()
        .collect(Collectors.toMap(row -> row.getLong(0), row -> row.getInstant(1)));
  }

  long filesWithDeletionVectors() {
    return DeltaLog.forTable(session(), path.toString())
        .unsafeVolatileSnapshot()
        .allFiles()
        .where("deletionVector IS NOT NULL")
        .count();
  }
}
