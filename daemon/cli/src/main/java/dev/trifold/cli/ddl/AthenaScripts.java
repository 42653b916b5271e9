package dev.trifold.cli.ddl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.catalog.hivetable.HiveTypes;
import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.model.TableState;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.CatalogEntry;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Registers a target for Athena, which finds every table through Glue. */
final class AthenaScripts {
  /** Keeps a statement well below Athena's limit of 262,144 bytes. */
  private static final int PARTITIONS_IN_A_STATEMENT = 100;

  private AthenaScripts() {}

  /** Athena has no statement that adopts an Iceberg table, so this is a call to Glue. */
  static String iceberg(TableToRegister subject) {
    TableDefinition definition = subject.definition();
    JsonMapper json = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    ObjectNode input = json.createObjectNode();
    input.put("Name", subject.name()).put("TableType", "EXTERNAL_TABLE");
    definition.parameters().forEach(input.putObject("Parameters")::put);
    ArrayNode columns =
        input
            .putObject("StorageDescriptor")
            .put("Location", definition.location().toString())
            .putArray("Columns");
    for (TableDefinition.HiveColumn column : definition.columns()) {
      ObjectNode node = columns.addObject().put("Name", column.name()).put("Type", column.type());
      column.comment().ifPresent(comment -> node.put("Comment", comment));
    }
    try {
      return """
          # %s
          # Prefer trifold sync --glue-database, which keeps the entry current.
          # Athena reads only Iceberg version 2. Remove the entry with aws glue delete-table, never
          # with DROP TABLE, and give its readers no right to write or delete in the table's folder.
          aws glue create-table --database-name=%s --table-input=%s
          """
          .formatted(
              subject.staysBehind(),
              Quoting.shellWord(subject.database()),
              Quoting.shellWord(json.writeValueAsString(input)));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  static String hudi(TableToRegister subject) {
    return """
        -- Run one statement at a time. New columns and partitions do not appear by themselves;
        -- trifold sync --glue-database keeps them current.
        """
        + createHudiTable(subject);
  }

  /** In Hive's dialect. */
  static String createHudiTable(TableToRegister subject) {
    TableState state = subject.held().state();
    TableDefinition.Serde serde = subject.definition().serde().orElseThrow();
    String table = Quoting.hiveName(subject.database(), subject.name());
    return """
        CREATE EXTERNAL TABLE %s %s%s
        ROW FORMAT SERDE %s
        STORED AS INPUTFORMAT %s
        OUTPUTFORMAT %s
        LOCATION %s
        TBLPROPERTIES ('hudi.metadata-listing-enabled' = '%s');
        %s"""
        .formatted(
            table,
            columns(TableDefinition.dataColumns(state)),
            state.partitionBy().isEmpty() ? "" : "\nPARTITIONED BY " + columns(state.partitionBy()),
            Quoting.hiveText(serde.library()),
            Quoting.hiveText(serde.inputFormat()),
            Quoting.hiveText(serde.outputFormat()),
            Quoting.hiveText(subject.metadata() + "/"),
            subject.isMirror() ? "FALSE" : "TRUE",
            state.partitionBy().isEmpty() ? "" : partitions(table, subject));
  }

  private static String columns(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                Quoting.hiveName(field.name())
                    + " "
                    + HiveTypes.of(field.type(), Quoting::hiveName))
        .collect(Collectors.joining(",\n  ", "(\n  ", ")"));
  }

  /** MSCK REPAIR TABLE does not work on Hudi tables, so each partition is named. */
  private static String partitions(String table, TableToRegister subject) {
    List<CatalogEntry.Partition> all = subject.held().entry().listedPartitions();
    var script = new StringBuilder();
    for (int from = 0; from < all.size(); from += PARTITIONS_IN_A_STATEMENT) {
      script.append("ALTER TABLE ").append(table).append(" ADD IF NOT EXISTS");
      for (CatalogEntry.Partition partition :
          all.subList(from, Math.min(all.size(), from + PARTITIONS_IN_A_STATEMENT))) {
        script.append("\n  ").append(clause(partition, subject));
      }
      script.append(";\n");
    }
    return script.toString();
  }

  private static String clause(CatalogEntry.Partition partition, TableToRegister subject) {
    List<Field> keys = subject.held().state().partitionBy();
    var values = new StringJoiner(", ", "PARTITION (", ")");
    for (int i = 0; i < keys.size(); i++) {
      values.add(
          Quoting.hiveName(keys.get(i).name())
              + " = "
              + Quoting.hiveText(partition.values().get(i)));
    }
    return values
        + " LOCATION "
        + Quoting.hiveText(subject.metadata().resolve(partition.folder()) + "/");
  }
}
