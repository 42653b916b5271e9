package dev.trifold.catalog.hivetable;

import dev.trifold.error.Text;
import dev.trifold.model.TableState;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What an entry must say for readers to open a target, within Glue's limits on each text. The
 * publishers and {@code trifold ddl} all register this.
 *
 * @param serde how Hive's readers open the files; none for Iceberg
 */
public record TableDefinition(
    Location location,
    Optional<String> description,
    List<HiveColumn> columns,
    List<HiveColumn> partitionKeys,
    Map<String, String> parameters,
    Optional<Serde> serde) {
  /** One column of an entry. */
  public record HiveColumn(String name, String type, Optional<String> comment) {
    /** All that matters to a reader. */
    public static String shape(String name, String type) {
      return name + " " + type;
    }

    static List<String> shapes(List<HiveColumn> columns) {
      return columns.stream().map(column -> shape(column.name(), column.type())).toList();
    }
  }

  /** The classes that read a table's files, and their options. */
  public record Serde(
      String library, String inputFormat, String outputFormat, Map<String, String> parameters) {}

  public static final String METADATA_LOCATION = "metadata_location";

  private static final int MAX_IN_A_NAME = 255;
  private static final int MAX_IN_A_DESCRIPTION = 2048;
  private static final int MAX_IN_A_TYPE = 131_072;

  public static TableDefinition of(Publisher.Publication held) {
    Location folder = held.synced().location();
    if (held.entry() instanceof CatalogEntry.IcebergTable table) {
      return iceberg(folder, table.metadataFile(), held.state());
    }
    return held.entry() instanceof CatalogEntry.DeltaTable
        ? delta(folder, held.state())
        : hudi(folder, held.state(), sharesDeltasFolder(held));
  }

  /** True of the Hudi table in place. A mirror's folder holds only its own files. */
  public static boolean sharesDeltasFolder(Publisher.Publication held) {
    return held.synced().location().equals(held.table());
  }

  /** The columns that a Hudi table's files hold: all but the partition columns. */
  public static List<Field> dataColumns(TableState state) {
    List<String> keys = state.partitionBy().stream().map(Field::name).toList();
    return state.schema().fields().stream().filter(field -> !keys.contains(field.name())).toList();
  }

  /** Readers take the schema from the metadata file; the columns here are for people. */
  private static TableDefinition iceberg(Location location, Location metadata, TableState state) {
    return new TableDefinition(
        location,
        description(state),
        columns(state.schema().fields()),
        List.of(),
        new TreeMap<>(
            Map.of(
                "EXTERNAL",
                "TRUE",
                "table_type",
                "ICEBERG",
                METADATA_LOCATION,
                metadata.toString())),
        Optional.empty());
  }

  /**
   * Readers take the schema from the log. Spark wants none in the entry, and Trino and Athena know
   * the format by these parameters. Hive's own reader fails on these classes, as it should.
   */
  private static TableDefinition delta(Location table, TableState state) {
    Map<String, String> parameters = SparkSchema.properties(List.of(), List.of());
    parameters.putAll(
        Map.of(
            "EXTERNAL",
            "TRUE",
            "table_type",
            "delta",
            "spark.sql.sources.provider",
            "delta",
            "spark.sql.partitionProvider",
            "catalog"));
    var serde =
        new Serde(
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.SequenceFileInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
            Map.of("path", table.toString()));
    return new TableDefinition(
        table,
        description(state),
        columns(state.schema().fields()),
        List.of(),
        parameters,
        Optional.of(serde));
  }

  private static TableDefinition hudi(Location table, TableState state, boolean inPlace) {
    List<Field> data = dataColumns(state);

    Map<String, String> parameters = SparkSchema.properties(data, state.partitionBy());
    parameters.put("spark.sql.sources.provider", "hudi");
    // In place, a reader without either of these lists the folders and reads files that Delta has
    // removed. A mirror has no metadata table.
    parameters.put("hudi.metadata-listing-enabled", inPlace ? "TRUE" : "FALSE");
    Map<String, String> options =
        Map.of("path", table.toString(), "hoodie.metadata.enable", Boolean.toString(inPlace));
    parameters.put("EXTERNAL", "TRUE");
    var serde =
        new Serde(
            "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
            "org.apache.hudi.hadoop.HoodieParquetInputFormat",
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
            new TreeMap<>(options));
    return new TableDefinition(
        table,
        description(state),
        columns(data),
        columns(state.partitionBy()),
        parameters,
        Optional.of(serde));
  }

  private static Optional<String> description(TableState state) {
    return state.description().map(text -> line(text, MAX_IN_A_DESCRIPTION));
  }

  private static List<HiveColumn> columns(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                new HiveColumn(
                    line(field.name().toLowerCase(Locale.ROOT), MAX_IN_A_NAME),
                    line(HiveTypes.of(field.type(), name -> name), MAX_IN_A_TYPE),
                    field.comment().map(text -> line(text, MAX_IN_A_NAME))))
        .toList();
  }

  /** Glue rejects a whole entry over a line break in one comment. */
  private static String line(String text, int most) {
    String line = Text.oneLine(text);
    if (line.length() <= most) {
      return line;
    }
    return line.substring(0, Character.isLowSurrogate(line.charAt(most)) ? most - 1 : most);
  }
}
