package dev.trifold.catalog.hive;

import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.catalog.hivetable.TableDefinition;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.thrift.TException;
import org.slf4j.LoggerFactory;

/** A metastore's table as it was read. */
final class MetastoreEntry implements HiveTable {
  private static final String CHECKS_TYPES =
      "hive.metastore.disallow.incompatible.col.type.changes";

  private final MetastoreConnection connection;
  private final Table table;

  MetastoreEntry(MetastoreConnection connection, Table table) {
    this.connection = connection;
    this.table = table;
  }

  /** False if the name is taken. */
  static boolean create(MetastoreConnection connection, Table table) {
    // On creation, the server looks for this among the table's own parameters.
    table.putToParameters(ThriftTables.NO_STATISTICS, "true");
    return connection.call(
        writing(table),
        metastore -> {
          try {
            metastore.createTableWithEnvironmentContext(table, ThriftTables.context(Map.of()));
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }

  @Override
  public String name() {
    return table.getTableName();
  }

  @Override
  public Map<String, String> parameters() {
    return Objects.requireNonNullElse(table.getParameters(), Map.of());
  }

  @Override
  public Map<String, String> serdeParameters() {
    return Optional.ofNullable(table.getSd())
        .map(StorageDescriptor::getSerdeInfo)
        .map(SerDeInfo::getParameters)
        .orElse(Map.of());
  }

  @Override
  public Optional<String> location() {
    return Optional.ofNullable(table.getSd()).map(StorageDescriptor::getLocation);
  }

  @Override
  public List<String> partitionKeys() {
    return ThriftTables.shapes(table.getPartitionKeys());
  }

  @Override
  public boolean replace(TableDefinition definition, Map<String, String> parameters) {
    Table next = ThriftTables.define(table.deepCopy(), definition, parameters);
    if (ThriftTables.shapes(next.getPartitionKeys()).equals(partitionKeys())) {
      return alter(next);
    }
    // The server lets no table change its partition keys. The first write shows that it is as read.
    if (!replaceParameters(parameters())) {
      return false;
    }
    delete();
    return create(connection, next);
  }

  @Override
  public boolean replaceParameters(Map<String, String> parameters) {
    Table next = table.deepCopy();
    next.setParameters(ThriftTables.revised(parameters));
    return alter(next);
  }

  @Override
  public void delete() {
    connection.call(
        "delete the Hive Metastore table " + table.getDbName() + "." + table.getTableName(),
        metastore -> {
          try {
            metastore.dropTable(table.getDbName(), table.getTableName(), /* deleteData= */ false);
            return true;
          } catch (NoSuchObjectException e) {
            return false;
          }
        });
  }

  /** The server compares one parameter. Iceberg's other writers change only the location. */
  private boolean alter(Table next) {
    String key =
        parameters().containsKey(TableDefinition.METADATA_LOCATION)
            ? TableDefinition.METADATA_LOCATION
            : ThriftTables.REVISION;
    String seen = parameters().get(key);
    Map<String, String> expected =
        seen == null
            ? Map.of()
            : Map.of("expected_parameter_key", key, "expected_parameter_value", seen);
    return connection.call(
        writing(table),
        metastore -> {
          if (table.getSd() == null
              || !Objects.equals(table.getSd().getCols(), next.getSd().getCols())) {
            allowAnyColumns(metastore);
          }
          try {
            metastore.alterTableWithEnvironmentContext(
                table.getDbName(), table.getTableName(), next, ThriftTables.context(expected));
            return true;
          } catch (MetaException e) {
            if (String.valueOf(e.getMessage()).contains("The table has been modified")) {
              return false;
            }
            throw e;
          }
        });
  }

  /**
   * By default the server compares old and new columns by position, and so refuses most drops. The
   * setting holds for this connection only.
   */
  private static void allowAnyColumns(ThriftHiveMetastore.Iface metastore) throws TException {
    try {
      metastore.setMetaConf(CHECKS_TYPES, "false");
    } catch (MetaException e) {
      LoggerFactory.getLogger(MetastoreEntry.class).debug("The server keeps {}", CHECKS_TYPES, e);
    }
  }

  private static String writing(Table table) {
    return "write the Hive Metastore table " + table.getDbName() + "." + table.getTableName();
  }
}
