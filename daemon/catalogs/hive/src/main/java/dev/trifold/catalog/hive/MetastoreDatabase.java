package dev.trifold.catalog.hive;

import dev.trifold.catalog.hivetable.HiveDatabase;
import dev.trifold.catalog.hivetable.HivePartitions;
import dev.trifold.catalog.hivetable.HiveTable;
import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One database of a Hive Metastore. Closing it closes the connection. */
final class MetastoreDatabase implements HiveDatabase {
  private static final int TABLES_IN_A_READ = 100;

  private final MetastoreConnection connection;
  private final String database;

  MetastoreDatabase(MetastoreConnection connection, String database) {
    this.connection = connection;
    this.database = database;
  }

  @Override
  public Optional<HiveTable> table(String name) {
    var request = new GetTableRequest(database, name);
    request.setCapabilities(anyKindOfTable());
    return connection.call(
        "read the Hive Metastore table " + database + "." + name,
        metastore -> {
          try {
            return Optional.of(
                new MetastoreEntry(connection, metastore.getTableReq(request).getTable()));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  @Override
  public void forEachTable(Consumer<HiveTable> action) {
    String listing = "list the Hive Metastore database " + database;
    if (!exists()) {
      throw TrifoldException.failed(
          ErrorCode.CATALOG_DATABASE_MISSING,
          "Cannot " + listing + ": it does not exist.",
          Advice.of("Check its name, and ", Fix.key("hive.uri"), "."));
    }
    List<String> names = connection.call(listing, metastore -> metastore.getAllTables(database));
    for (int from = 0; from < names.size(); from += TABLES_IN_A_READ) {
      var request = new GetTablesRequest(database);
      request.setTblNames(names.subList(from, Math.min(names.size(), from + TABLES_IN_A_READ)));
      request.setCapabilities(anyKindOfTable());
      connection
          .call(listing, metastore -> metastore.getTableObjectsByNameReq(request).getTables())
          .forEach(table -> action.accept(new MetastoreEntry(connection, table)));
    }
  }

  @Override
  public boolean create(String name, TableDefinition definition, Map<String, String> parameters) {
    if (!exists()) {
      createDatabase();
    }
    var table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setOwner(MetastoreConnection.user());
    table.setCreateTime((int) Instant.now().getEpochSecond());
    try {
      return MetastoreEntry.create(connection, ThriftTables.define(table, definition, parameters));
    } catch (TrifoldException e) {
      if (isRefusal(e) && table(name).isPresent()) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public HivePartitions partitions(String table, TableDefinition definition) {
    return new MetastorePartitions(connection, database, table, definition);
  }

  /** A server without HIVE-26882, such as Hive 3.1, ignores the expected value. */
  @Override
  public boolean alwaysCompares() {
    return false;
  }

  @Override
  public void close() {
    connection.close();
  }

  private boolean exists() {
    return connection.call(
        "read the Hive Metastore database " + database,
        metastore -> {
          try {
            metastore.getDatabase(database);
            return true;
          } catch (NoSuchObjectException e) {
            return false;
          }
        });
  }

  private void createDatabase() {
    var created = new Database();
    created.setName(database);
    created.setOwnerName(MetastoreConnection.user());
    try {
      connection.call(
          "create the missing Hive Metastore database " + database,
          metastore -> {
            metastore.createDatabase(created);
            return true;
          });
    } catch (TrifoldException e) {
      if (!isRefusal(e) || !exists()) {
        throw e;
      }
    }
  }

  /** The loser of a race to create something may get only an error of the server's database. */
  private static boolean isRefusal(TrifoldException e) {
    return e.is(ErrorCode.CATALOG_ERROR);
  }

  /** Without this, one transactional table fails a whole read. We only look at its parameters. */
  private static ClientCapabilities anyKindOfTable() {
    return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
  }
}
