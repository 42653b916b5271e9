package dev.trifold.spark;

import io.delta.sql.DeltaSparkSessionExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * A Spark on loopback, tuned for tiny tables. Each format gets a session of its own, so that one
 * format's planner rules never touch another's reads.
 */
final class LocalSpark implements AutoCloseable {
  private final Path scratch;
  private final SparkContext context;

  LocalSpark() throws IOException {
    scratch = Files.createTempDirectory("trifold-spark");
    SparkConf conf =
        new SparkConf()
            .setMaster("local[1]")
            .setAppName("trifold")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
            .set("spark.sql.session.timeZone", "UTC")
            .set("spark.sql.datetime.java8API.enabled", "true")
            .set("spark.hadoop.fs.file.impl", ForklessFileSystem.class.getName())
            .set("spark.delta.logStore.class", "io.delta.storage.LocalLogStore")
            // Hudi insists on Kryo.
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            // On a few rows, compiling a query and describing its plan cost more than running it.
            .set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .set("spark.sql.codegen.wholeStage", "false")
            .set("spark.sql.adaptive.enabled", "false")
            .set("spark.sql.ui.explainMode", "simple")
            .set("spark.sql.ui.retainedExecutions", "1")
            .set("spark.sql.shuffle.partitions", "1")
            .set("spark.broadcast.compress", "false")
            .set("spark.shuffle.compress", "false")
            .set("spark.sql.sources.parallelPartitionDiscovery.parallelism", "1")
            .set("spark.databricks.delta.snapshotPartitions", "1");
    context = new SparkContext(conf);
  }

  SparkSession delta() {
    return session(
        new DeltaSparkSessionExtension(),
        Map.of(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"));
  }

  /** Has the Hadoop catalog {@code lake} over a folder, and reads nothing from a cache. */
  SparkSession iceberg(Path warehouse) {
    Map<String, Object> settings = new HashMap<>();
    // Reads by path go through default_iceberg, which would otherwise look for a Hive metastore.
    for (String name : List.of("lake", "default_iceberg")) {
      String catalog = "spark.sql.catalog." + name;
      settings.put(catalog, "org.apache.iceberg.spark.SparkCatalog");
      settings.put(catalog + ".type", "hadoop");
      settings.put(catalog + ".warehouse", warehouse.toString());
      settings.put(catalog + ".cache-enabled", "false");
    }
    return session(new IcebergSparkSessionExtensions(), settings);
  }

  /** A folder that is deleted on closing. */
  Path scratch() {
    return scratch;
  }

  SparkSession session(
      Function1<SparkSessionExtensions, BoxedUnit> extension, Map<String, Object> settings) {
    // Otherwise the builder hands back the previous session, without the extension.
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    return SparkSession.builder().withExtensions(extension).config(settings).getOrCreate();
  }

  @Override
  public void close() throws IOException {
    context.stop();
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
