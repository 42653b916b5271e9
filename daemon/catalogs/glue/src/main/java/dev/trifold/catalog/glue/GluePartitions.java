package dev.trifold.catalog.glue;

import dev.trifold.catalog.hivetable.HivePartitions;
import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.error.ErrorCode;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.BatchUpdatePartitionFailureEntry;
import software.amazon.awssdk.services.glue.model.BatchUpdatePartitionRequestEntry;
import software.amazon.awssdk.services.glue.model.ErrorDetail;
import software.amazon.awssdk.services.glue.model.GetPartitionsRequest;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.PartitionError;
import software.amazon.awssdk.services.glue.model.PartitionInput;
import software.amazon.awssdk.services.glue.model.PartitionValueList;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

/** The partitions that Glue lists for one table. */
final class GluePartitions implements HivePartitions {
  private static final int MAX_IN_A_WRITE = 100;
  private static final int MAX_IN_A_DELETE = 25;

  private final GlueTables database;
  private final String table;
  private final Location location;
  private final StorageDescriptor storage;

  GluePartitions(GlueTables database, String table, TableDefinition definition) {
    this.database = database;
    this.table = table;
    this.location = definition.location();
    this.storage = GlueEntry.storage(definition);
  }

  @Override
  public void add(List<CatalogEntry.Partition> partitions) {
    inBatches(
        "BatchCreatePartition",
        partitions,
        MAX_IN_A_WRITE,
        (glue, batch) ->
            glue
                .batchCreatePartition(
                    request ->
                        request
                            .catalogId(database.catalogId())
                            .databaseName(database.name())
                            .tableName(table)
                            .partitionInputList(batch.stream().map(this::input).toList()))
                .errors()
                .stream()
                .map(PartitionError::errorDetail)
                .filter(error -> !"AlreadyExistsException".equals(error.errorCode())));
  }

  @Override
  public void update(List<CatalogEntry.Partition> partitions) {
    inBatches(
        "BatchUpdatePartition",
        partitions,
        MAX_IN_A_WRITE,
        (glue, batch) ->
            glue
                .batchUpdatePartition(
                    request ->
                        request
                            .catalogId(database.catalogId())
                            .databaseName(database.name())
                            .tableName(table)
                            .entries(batch.stream().map(this::replacement).toList()))
                .errors()
                .stream()
                .map(BatchUpdatePartitionFailureEntry::errorDetail));
  }

  @Override
  public void drop(List<List<String>> values) {
    inBatches(
        "BatchDeletePartition",
        values.stream().map(each -> PartitionValueList.builder().values(each).build()).toList(),
        MAX_IN_A_DELETE,
        (glue, batch) ->
            glue
                .batchDeletePartition(
                    request ->
                        request
                            .catalogId(database.catalogId())
                            .databaseName(database.name())
                            .tableName(table)
                            .partitionsToDelete(batch))
                .errors()
                .stream()
                .map(PartitionError::errorDetail)
                .filter(error -> !"EntityNotFoundException".equals(error.errorCode())));
  }

  @Override
  public void forEach(Consumer<Listed> action) {
    GetPartitionsRequest request =
        GetPartitionsRequest.builder()
            .catalogId(database.catalogId())
            .databaseName(database.name())
            .tableName(table)
            .maxResults(1000)
            .build();
    database.call(
        "GetPartitions",
        table,
        glue -> {
          glue.getPartitionsPaginator(request)
              .forEach(page -> page.partitions().forEach(each -> action.accept(listed(each))));
          return true;
        });
  }

  private static Listed listed(Partition partition) {
    Optional<StorageDescriptor> has = Optional.ofNullable(partition.storageDescriptor());
    return new Listed(
        partition.values(),
        has.map(StorageDescriptor::location),
        GlueEntry.shapes(has.map(StorageDescriptor::columns).orElse(List.of())));
  }

  /** Glue answers 200 to a batch, and lists the items that failed. */
  private <T> void inBatches(
      String operation,
      List<T> items,
      int size,
      BiFunction<GlueClient, List<T>, Stream<ErrorDetail>> send) {
    for (int from = 0; from < items.size(); from += size) {
      List<T> batch = items.subList(from, Math.min(items.size(), from + size));
      Optional<ErrorDetail> error =
          database.call(operation, table, glue -> send.apply(glue, batch).findFirst());
      if (error.isPresent()) {
        throw database
            .describe(operation, table)
            .failed(
                ErrorCode.GLUE_PARTITION_FAILED,
                "a partition failed with %s (%s)"
                    .formatted(error.get().errorCode(), error.get().errorMessage()),
                "The next sync tries again.");
      }
    }
  }

  private BatchUpdatePartitionRequestEntry replacement(CatalogEntry.Partition partition) {
    return BatchUpdatePartitionRequestEntry.builder()
        .partitionValueList(partition.values())
        .partitionInput(input(partition))
        .build();
  }

  private PartitionInput input(CatalogEntry.Partition partition) {
    return PartitionInput.builder()
        .values(partition.values())
        .storageDescriptor(storage.toBuilder().location(folderOf(partition)).build())
        .build();
  }

  private String folderOf(CatalogEntry.Partition partition) {
    return location.resolve(partition.folder()).toString();
  }
}
