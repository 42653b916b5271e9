package dev.trifold.spark;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Spark with Iceberg and Spark with Hudi on one table, with no option that a user can do without.
 */
final class Readers {
  private final Path path;
  private final SparkSession iceberg;
  private final SparkSession hudi;
  private final SparkSession mirror;
  private final Map<String, String> hudiOptions = new HashMap<>();

  Readers(Path path, SparkSession iceberg, SparkSession hudi) {
    this.path = path;
    this.iceberg = iceberg;
    this.hudi = hudi;
    this.mirror = hudi.newSession();
    if (System.getProperty("readers.hudi", "").startsWith("0.")) {
      setForHudi("hoodie.metadata.enable", "true");
    }
  }

  void setForHudi(String key, String value) {
    hudi.conf().set(key, value);
    hudiOptions.put(key, value);
  }

  /** Without this, Hudi misses the null partition under a filter. */
  void listHudiPartitionsInFull() {
    setForHudi(
        "hoodie.datasource.read.file.index.listing.partition-path-prefix.analysis.enabled",
        "false");
  }

  /** Opens the target afresh, by path. */
  Dataset<Row> read(Format format) {
    return read(format, Map.of());
  }

  Dataset<Row> read(Format format, Map<String, String> options) {
    return switch (format) {
      case ICEBERG -> iceberg().read().format("iceberg").options(options).load(path + "/_iceberg");
      case HUDI ->
          withoutHudiColumns(
              hudi().read().format("hudi").options(hudiOptions).options(options).load("" + path));
      case HUDI_MIRROR ->
          withoutHudiColumns(mirror().read().format("hudi").options(options).load(path + "/_hudi"));
    };
  }

  /** The Iceberg table's name within the catalog {@code lake}. */
  String icebergName() {
    return path.getFileName() + "._iceberg";
  }

  /** Runs a statement in which {@code $t} stands for the Iceberg table. */
  Dataset<Row> icebergSql(String statement) {
    return iceberg().sql(statement.replace("$t", "lake." + icebergName()));
  }

  /** Reads Hudi through Spark's catalog, where the first call registers the table. */
  Dataset<Row> hudiFromCatalog() {
    return fromCatalog(hudi(), path.getFileName().toString(), path);
  }

  Dataset<Row> mirrorFromCatalog() {
    return fromCatalog(mirror(), path.getFileName() + "_mirror", path.resolve("_hudi"));
  }

  private static Dataset<Row> fromCatalog(SparkSession session, String name, Path location) {
    if (!session.catalog().tableExists(name)) {
      session.sql("CREATE TABLE " + name + " USING hudi LOCATION '" + location + "'");
    }
    session.sql("REFRESH TABLE " + name);
    return withoutHudiColumns(session.table(name));
  }

  SparkSession iceberg() {
    SparkSession.setActiveSession(iceberg);
    return iceberg;
  }

  /** Has none of the options that the in-place table needs. */
  private SparkSession mirror() {
    SparkSession.setActiveSession(mirror);
    return mirror;
  }

  private SparkSession hudi() {
    SparkSession.setActiveSession(hudi);
    return hudi;
  }

  private static Dataset<Row> withoutHudiColumns(Dataset<Row> data) {
    return data.drop(
        Stream.of(data.columns()).filter(c -> c.startsWith("_hoodie_")).toArray(String[]::new));
  }
}
