package dev.trifold.spi;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.function.Supplier;

/** What a catalog must hold for its readers to open a target. Catalogs know these three forms. */
public sealed interface CatalogEntry {
  /** The partitions that a catalog must list; none if the format tracks them itself. */
  default List<Partition> listedPartitions() {
    return this instanceof HudiTable table ? table.partitions().get() : List.of();
  }

  /**
   * An Iceberg table, whose metadata file says all.
   *
   * @param uuid tells the file from the one that had its name before a reset
   */
  record IcebergTable(Location metadataFile, String uuid) implements CatalogEntry {}

  /**
   * A Hudi table, whose partitions the catalog must list.
   *
   * @param hasFolders false if it keeps all files in one folder, however the source is partitioned
   * @param partitions reads them through the target, so it is valid only while that is not in use
   */
  record HudiTable(boolean hasFolders, Supplier<List<Partition>> partitions)
      implements CatalogEntry {}

  /** A Delta table, whose log says all. */
  record DeltaTable() implements CatalogEntry {}

  /** A partition, as its folder below the table and the value of each column, unescaped. */
  record Partition(String folder, List<String> values) {}
}
