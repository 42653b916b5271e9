package dev.trifold.catalog.hive;

import dev.trifold.catalog.hivetable.HivePartitions;
import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.spi.CatalogEntry;
import io.trino.hive.thrift.metastore.AddPartitionsRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The partitions that a metastore lists for one table. */
final class MetastorePartitions implements HivePartitions {
  private static final int MAX_IN_A_CALL = 100;

  private final MetastoreConnection connection;
  private final String database;
  private final String table;
  private final TableDefinition definition;

  MetastorePartitions(
      MetastoreConnection connection, String database, String table, TableDefinition definition) {
    this.connection = connection;
    this.database = database;
    this.table = table;
    this.definition = definition;
  }

  @Override
  public void forEach(Consumer<Listed> action) {
    inBatches(
        call("list", metastore -> metastore.getPartitionNames(database, table, (short) -1)),
        names ->
            call("list", metastore -> metastore.getPartitionsByNames(database, table, names))
                .forEach(partition -> action.accept(listed(partition))));
  }

  @Override
  public void add(List<CatalogEntry.Partition> partitions) {
    inBatches(
        partitions,
        batch -> {
          var request =
              new AddPartitionsRequest(database, table, inputs(batch), /* ifNotExists= */ true);
          request.setNeedResult(false);
          call("add", metastore -> metastore.addPartitionsReq(request));
        });
  }

  @Override
  public void update(List<CatalogEntry.Partition> partitions) {
    inBatches(
        partitions,
        batch ->
            call(
                "update",
                metastore -> {
                  metastore.alterPartitionsWithEnvironmentContext(
                      database, table, inputs(batch), ThriftTables.context(Map.of()));
                  return true;
                }));
  }

  @Override
  public void drop(List<List<String>> values) {
    for (List<String> each : values) {
      call(
          "drop",
          metastore -> {
            try {
              return metastore.dropPartition(database, table, each, /* deleteData= */ false);
            } catch (NoSuchObjectException e) {
              return false;
            }
          });
    }
  }

  private <T> T call(String verb, MetastoreConnection.Request<T> request) {
    return connection.call(
        verb + " partitions of the Hive Metastore table " + database + "." + table, request);
  }

  private List<Partition> inputs(List<CatalogEntry.Partition> partitions) {
    return partitions.stream().map(this::input).toList();
  }

  private Partition input(CatalogEntry.Partition partition) {
    var input = new Partition();
    input.setDbName(database);
    input.setTableName(table);
    input.setValues(partition.values());
    input.setSd(
        ThriftTables.storage(definition, definition.location().resolve(partition.folder())));
    input.setParameters(Map.of());
    return input;
  }

  private static Listed listed(Partition partition) {
    Optional<StorageDescriptor> storage = Optional.ofNullable(partition.getSd());
    return new Listed(
        partition.getValues(),
        storage.map(StorageDescriptor::getLocation),
        ThriftTables.shapes(storage.map(StorageDescriptor::getCols).orElse(null)));
  }

  private static <T> void inBatches(List<T> items, Consumer<List<T>> send) {
    for (int from = 0; from < items.size(); from += MAX_IN_A_CALL) {
      send.accept(items.subList(from, Math.min(items.size(), from + MAX_IN_A_CALL)));
    }
  }
}
