package dev.trifold.catalog.hive;

import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.catalog.hivetable.TableDefinition.HiveColumn;
import dev.trifold.storage.Location;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A target's definition as the metastore's Thrift structures. */
final class ThriftTables {
  /** Differs after each of our writes, since the metastore has no version of its own. */
  static final String REVISION = "trifold.revision";

  /** Without it, the server lists all of a table's files on every write. */
  static final String NO_STATISTICS = "DO_NOT_UPDATE_STATS";

  /** The formats are abstract, so a reader that does not know Iceberg fails, and reads no file. */
  private static final TableDefinition.Serde UNREADABLE =
      new TableDefinition.Serde(
          "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
          "org.apache.hadoop.mapred.FileInputFormat",
          "org.apache.hadoop.mapred.FileOutputFormat",
          Map.of());

  private ThriftTables() {}

  /** Sets all that we own in a table, and leaves the rest. */
  static Table define(Table table, TableDefinition definition, Map<String, String> parameters) {
    Map<String, String> all = revised(parameters);
    definition.description().ifPresent(text -> all.put("comment", text));
    table.setTableType("EXTERNAL_TABLE");
    table.setParameters(all);
    table.setPartitionKeys(columns(definition.partitionKeys()));
    table.setSd(storage(definition, definition.location()));
    return table;
  }

  static Map<String, String> revised(Map<String, String> parameters) {
    Map<String, String> all = new HashMap<>(parameters);
    all.put(REVISION, UUID.randomUUID().toString());
    return all;
  }

  static StorageDescriptor storage(TableDefinition definition, Location folder) {
    TableDefinition.Serde serde = definition.serde().orElse(UNREADABLE);
    Map<String, String> options = new HashMap<>(serde.parameters());
    options.computeIfPresent("path", (key, path) -> forHadoop(Location.parse(path)));
    var info = new SerDeInfo();
    info.setSerializationLib(serde.library());
    info.setParameters(options);
    var storage = new StorageDescriptor();
    storage.setLocation(forHadoop(folder));
    storage.setCols(columns(definition.columns()));
    storage.setInputFormat(serde.inputFormat());
    storage.setOutputFormat(serde.outputFormat());
    storage.setSerdeInfo(info);
    storage.setNumBuckets(-1);
    storage.setParameters(Map.of());
    return storage;
  }

  static EnvironmentContext context(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(NO_STATISTICS, "true");
    return new EnvironmentContext(all);
  }

  static List<String> shapes(@Nullable List<FieldSchema> columns) {
    return columns == null
        ? List.of()
        : columns.stream()
            .map(column -> HiveColumn.shape(column.getName(), column.getType()))
            .toList();
  }

  /** The server opens each location, and Hadoop knows S3 only as {@code s3a}. */
  private static String forHadoop(Location location) {
    return location.scheme().equals("s3")
        ? "s3a://" + location.authority() + location.path()
        : location.toString();
  }

  /** The server refuses a type that Hive lacks. Only Iceberg has variants, and its own schema. */
  private static List<FieldSchema> columns(List<HiveColumn> columns) {
    return columns.stream()
        .map(
            column ->
                new FieldSchema(
                    column.name(),
                    column.type().equals("variant")
                        ? "struct<metadata:binary,value:binary>"
                        : column.type(),
                    column.comment().orElse(null)))
        .toList();
  }
}
