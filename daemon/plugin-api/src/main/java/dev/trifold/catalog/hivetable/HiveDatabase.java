package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.ListedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One database of Glue or of a Hive Metastore, for one thread and one task. */
public interface HiveDatabase extends AutoCloseable {
  Optional<HiveTable> table(String name);

  /** Throws if there is no such database. */
  void forEachTable(Consumer<HiveTable> action);

  /** Also creates the database, if there is none. After false, read the table and try again. */
  boolean create(String name, TableDefinition definition, Map<String, String> parameters);

  HivePartitions partitions(String table, TableDefinition definition);

  /** Whether every server of this kind checks the condition of a write. */
  boolean alwaysCompares();

  @Override
  void close();

  default List<ListedTable> sources() {
    List<ListedTable> tables = new ArrayList<>();
    forEachTable(entry -> entry.source().ifPresent(tables::add));
    return tables;
  }
}
