package dev.trifold.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * Measures what Trifold's manifest layout costs a reader: Spark's time to plan a one-partition
 * query, on the synced table and on a copy of its metadata after Iceberg's {@code
 * rewrite_manifests}. The synced table is only read.
 */
public final class ReaderPlanning {
  private static final int WARM_UP_ROUNDS = 50;
  private static final int MEASURED_ROUNDS = 101;
  private static final String COPY = "lake.copy.rewritten";

  private final SparkSession spark;

  private ReaderPlanning(SparkSession spark) {
    this.spark = spark;
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || !Files.isDirectory(Path.of(args[0], "_iceberg"))) {
      System.err.println("usage: ReaderPlanning <partitioned table that is synced to Iceberg>");
      System.exit(2);
    }
    Path synced = Path.of(args[0], "_iceberg").toRealPath();
    try (LocalSpark local = new LocalSpark()) {
      Path copy = local.scratch().resolve("copy/rewritten");
      copyMetadata(synced, copy);
      SparkSession spark = local.iceberg(local.scratch());
      spark.sql("CALL lake.system.rewrite_manifests('" + COPY + "')");
      new ReaderPlanning(spark).compare(synced, copy);
    }
  }

  /** The copy names the same manifests, but writes to its own folder and can delete no old file. */
  private static void copyMetadata(Path synced, Path copy) throws IOException {
    String version = Files.readString(synced.resolve("metadata/version-hint.text")).strip();
    ObjectMapper json = new ObjectMapper();
    ObjectNode metadata =
        (ObjectNode)
            json.readTree(synced.resolve("metadata/v" + version + ".metadata.json").toFile());
    metadata.put("location", copy.toString());
    metadata.remove("metadata-log");
    Files.createDirectories(copy.resolve("metadata"));
    json.writeValue(copy.resolve("metadata/v1.metadata.json").toFile(), metadata);
    Files.writeString(copy.resolve("metadata/version-hint.text"), "1");
  }

  /** Takes turns between the two tables, so that neither gains from the JVM's warming up. */
  private void compare(Path synced, Path copy) {
    List<Row> partitions = load(copy + "#partitions").select("partition.*").collectAsList();
    Row first = partitions.get(0);
    long rows = onePartition(synced, first).count();
    if (rows == 0 || rows != onePartition(copy, first).count()) {
      throw new IllegalStateException("The two tables disagree about partition " + first);
    }
    double[] ours = new double[MEASURED_ROUNDS];
    double[] rewritten = new double[MEASURED_ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < MEASURED_ROUNDS; round++) {
      Row partition = partitions.get(Math.floorMod(round, partitions.size()));
      int slot = Math.max(round, 0);
      ours[slot] = millisToPlan(synced, partition);
      rewritten[slot] = millisToPlan(copy, partition);
    }
    report("as synced", synced, median(ours));
    report("after rewrite_manifests", copy, median(rewritten));
    System.out.printf(Locale.ROOT, "ratio %.2f%n", median(ours) / median(rewritten));
  }

  /** From loading the table to knowing the scan's tasks. No data file is opened. */
  private double millisToPlan(Path table, Row partition) {
    long start = System.nanoTime();
    int tasks = onePartition(table, partition).queryExecution().toRdd().getNumPartitions();
    long nanos = System.nanoTime() - start;
    if (tasks == 0) {
      throw new IllegalStateException("No files were planned for partition " + partition);
    }
    return nanos / 1e6;
  }

  private Dataset<Row> onePartition(Path table, Row partition) {
    Dataset<Row> query = load(table.toString());
    for (int i = 0; i < partition.size(); i++) {
      String column = partition.schema().fieldNames()[i];
      query = query.where(functions.col(column).eqNullSafe(partition.get(i)));
    }
    return query;
  }

  private void report(String label, Path table, double millis) {
    long manifests = load(table + "#manifests").count();
    System.out.printf(Locale.ROOT, "%-24s %8.1f ms  %d manifests%n", label, millis, manifests);
  }

  private Dataset<Row> load(String path) {
    return spark.read().format("iceberg").load(path);
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
