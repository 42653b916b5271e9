package dev.trifold.conformance.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of standard input as a statement. It prints a line that starts with "row" for each
 * row, and then "done", or "failed" and the reason.
 */
public final class SqlShell {
  private SqlShell() {}

  /** Takes the S3 endpoint. The credentials come from the environment. */
  public static void main(String[] args) throws IOException {
    var out = new PrintStream(System.out, true, UTF_8);
    try (SparkSession spark = session(args[0]);
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      spark.sparkContext().setLogLevel("ERROR");
      for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
        try {
          for (Row row : run(spark, sql)) {
            out.println("row " + row.mkString("|"));
          }
          out.println("done");
        } catch (Exception e) {
          out.println("failed " + e.toString().replace('\n', ' '));
        }
      }
    }
  }

  /** Hudi's SQL would need a session of its own, so {@code UPSERT path query} stands in for it. */
  private static List<Row> run(SparkSession spark, String sql) {
    String[] words = sql.split(" ", 3);
    if (!words[0].equals("UPSERT")) {
      return spark.sql(sql).collectAsList();
    }
    spark
        .sql(words[2])
        .write()
        .format("hudi")
        .mode("append")
        .option("hoodie.table.name", "upserted")
        .option("hoodie.datasource.write.recordkey.field", "id")
        .option("hoodie.datasource.write.partitionpath.field", "zone")
        .option("hoodie.embed.timeline.server", false)
        .option("hoodie.metadata.enable", false)
        .save(words[1]);
    return List.of();
  }

  private static SparkSession session(String endpoint) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.codegen.wholeStage", "false")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .config("spark.hadoop.fs.s3a.endpoint", endpoint)
        .config("spark.hadoop.fs.s3a.endpoint.region", "us-east-1")
        .config("spark.hadoop.fs.s3a.path.style.access", "true")
        .config(
            "spark.hadoop.fs.s3a.aws.credentials.provider",
            "com.amazonaws.auth.EnvironmentVariableCredentialsProvider")
        .getOrCreate();
  }
}
