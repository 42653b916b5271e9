package dev.trifold.catalog.glue;

import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.catalog.hivetable.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.SerDeInfo;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** A Glue table at the version that was read. */
final class GlueEntry implements HiveTable {
  private final GlueTables tables;
  private final Table table;

  GlueEntry(GlueTables tables, Table table) {
    this.tables = tables;
    this.table = table;
  }

  static TableInput.Builder input(
      String name, TableDefinition definition, Map<String, String> parameters) {
    return TableInput.builder()
        .name(name)
        .tableType("EXTERNAL_TABLE")
        .description(definition.description().orElse(null))
        .parameters(parameters)
        .partitionKeys(columns(definition.partitionKeys()))
        .storageDescriptor(storage(definition));
  }

  static StorageDescriptor storage(TableDefinition definition) {
    StorageDescriptor.Builder storage =
        StorageDescriptor.builder()
            .location(definition.location().toString())
            .columns(columns(definition.columns()));
    definition
        .serde()
        .ifPresent(
            serde ->
                storage
                    .inputFormat(serde.inputFormat())
                    .outputFormat(serde.outputFormat())
                    .serdeInfo(
                        info ->
                            info.serializationLibrary(serde.library())
                                .parameters(serde.parameters())));
    return storage.build();
  }

  static List<String> shapes(List<Column> columns) {
    return columns.stream()
        .map(column -> TableDefinition.HiveColumn.shape(column.name(), column.type()))
        .toList();
  }

  @Override
  public Map<String, String> parameters() {
    return table.parameters();
  }

  @Override
  public Map<String, String> serdeParameters() {
    return Optional.ofNullable(table.storageDescriptor())
        .map(StorageDescriptor::serdeInfo)
        .map(SerDeInfo::parameters)
        .orElse(Map.of());
  }

  @Override
  public Optional<String> location() {
    return Optional.ofNullable(table.storageDescriptor()).map(StorageDescriptor::location);
  }

  @Override
  public List<String> partitionKeys() {
    return shapes(table.partitionKeys());
  }

  @Override
  public boolean replace(TableDefinition definition, Map<String, String> parameters) {
    return tables.replace(
        table,
        input(table.name(), definition, parameters)
            .owner(table.owner())
            .description(definition.description().orElse(table.description()))
            .build());
  }

  @Override
  public boolean replaceParameters(Map<String, String> parameters) {
    return tables.replace(
        table,
        TableInput.builder()
            .name(table.name())
            .tableType(table.tableType())
            .owner(table.owner())
            .description(table.description())
            .parameters(parameters)
            .partitionKeys(table.partitionKeys())
            .storageDescriptor(table.storageDescriptor())
            .build());
  }

  @Override
  public void delete() {
    tables.delete(table.name());
  }

  private static List<Column> columns(List<TableDefinition.HiveColumn> columns) {
    return columns.stream()
        .map(
            column ->
                Column.builder()
                    .name(column.name())
                    .type(column.type())
                    .comment(column.comment().orElse(null))
                    .build())
        .toList();
  }

  @Override
  public String name() {
    return table.name();
  }
}
