package dev.trifold.catalog.hivetable;

import dev.trifold.spi.CatalogEntry;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The partitions that a catalog lists for one table. Adding and dropping are idempotent. */
public interface HivePartitions {
  /**
   * One partition of the catalog.
   *
   * @param columns each as {@link TableDefinition.HiveColumn#shape}
   */
  record Listed(List<String> values, Optional<String> location, List<String> columns) {}

  void forEach(Consumer<Listed> action);

  void add(List<CatalogEntry.Partition> partitions);

  void update(List<CatalogEntry.Partition> partitions);

  /** Deletes no file. */
  void drop(List<List<String>> values);
}
