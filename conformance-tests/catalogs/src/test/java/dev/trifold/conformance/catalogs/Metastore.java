package dev.trifold.conformance.catalogs;

import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.hive.MetastoreProvider;
import dev.trifold.job.Jobs;
import dev.trifold.settings.Settings;
import dev.trifold.testing.Launcher;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Hive's own server, started once for all tests, and another client's view of it. */
final class Metastore {
  interface Call<T> {
    T on(ThriftHiveMetastore.Client client) throws TException;
  }

  static final String DATABASE = "sales";
  static final CatalogProvider PROVIDER = new MetastoreProvider(Jobs.PLUGINS.targetNames());
  static final int PORT = start();
  static final String URI = "thrift://127.0.0.1:" + PORT;
  static final Settings SETTINGS = Keys.of("hive.uri", URI);

  private Metastore() {}

  static <T> T call(Call<T> call) {
    try (var socket = new TSocket("127.0.0.1", PORT)) {
      socket.open();
      return call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Leaves {@link #DATABASE} there and empty. */
  static void clear() {
    call(
        client -> {
          if (!client.getAllDatabases().contains(DATABASE)) {
            var database = new Database();
            database.setName(DATABASE);
            client.createDatabase(database);
          }
          for (String table : client.getAllTables(DATABASE)) {
            client.dropTable(DATABASE, table, false);
          }
          return true;
        });
  }

  static Optional<Table> table(String database, String name) {
    return call(
        client -> {
          try {
            return Optional.of(client.getTableReq(new GetTableRequest(database, name)).getTable());
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  static void setParameter(String name, String key, String value) {
    Table table = table(DATABASE, name).orElseThrow();
    table.putToParameters(key, value);
    call(
        client -> {
          client.alterTable(DATABASE, name, table);
          return true;
        });
  }

  /** As Spark registers a table of a data source: the real location is among the options. */
  static void register(String name, String path, String provider) {
    var serde = new SerDeInfo();
    serde.setParameters(Map.of("path", path));
    var storage = new StorageDescriptor();
    storage.setSerdeInfo(serde);
    storage.setLocation("s3a://warehouse/" + name + "-__PLACEHOLDER__");
    storage.setCols(List.of(new FieldSchema("col", "array<string>", null)));
    var table = new Table();
    table.setDbName(DATABASE);
    table.setTableName(name);
    table.setTableType("EXTERNAL_TABLE");
    table.setParameters(Map.of("EXTERNAL", "TRUE", "spark.sql.sources.provider", provider));
    table.setSd(storage);
    call(
        client -> {
          client.createTable(table);
          return true;
        });
  }

  private static int start() {
    try {
      Path built = Launcher.root().resolve("conformance-tests/fixtures/metastore/target");
      String classPath =
          built.resolve("classes")
              + File.pathSeparator
              + Files.readString(built.resolve("classpath")).strip();
      var launcher = new Launcher(Files.createTempDirectory(Path.of("target"), "metastore-"));
      Runtime.getRuntime().addShutdownHook(new Thread(launcher::close));
      int port = Launcher.freePort();
      launcher
          .java(
              List.of("-cp", classPath, "dev.trifold.conformance.metastore.MetastoreServer"),
              Integer.toString(port))
          .awaitLine(Pattern.compile("^listening at "));
      return port;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
