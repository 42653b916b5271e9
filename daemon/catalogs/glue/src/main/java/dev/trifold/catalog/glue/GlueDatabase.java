package dev.trifold.catalog.glue;

import dev.trifold.catalog.hivetable.HiveDatabase;
import dev.trifold.catalog.hivetable.HivePartitions;
import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.catalog.hivetable.TableDefinition;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One database of Glue, in Hive's terms. */
final class GlueDatabase implements HiveDatabase {
  private final GlueTables tables;

  GlueDatabase(GlueConnection connection, GlueSettings settings) {
    this.tables = new GlueTables(connection, settings);
  }

  @Override
  public Optional<HiveTable> table(String name) {
    return tables.table(name).map(table -> new GlueEntry(tables, table));
  }

  @Override
  public void forEachTable(Consumer<HiveTable> action) {
    tables.forEachTable(table -> action.accept(new GlueEntry(tables, table)));
  }

  @Override
  public boolean create(String name, TableDefinition definition, Map<String, String> parameters) {
    return tables.create(GlueEntry.input(name, definition, parameters).build());
  }

  @Override
  public HivePartitions partitions(String table, TableDefinition definition) {
    return new GluePartitions(tables, table, definition);
  }

  @Override
  public boolean alwaysCompares() {
    return true;
  }

  /** The connection is shared, and stays open. */
  @Override
  public void close() {}
}
