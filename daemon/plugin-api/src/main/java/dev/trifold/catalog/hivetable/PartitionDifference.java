package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.hivetable.TableDefinition.HiveColumn;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a catalog's partitions differ from a target's. */
record PartitionDifference(
    List<CatalogEntry.Partition> missing,
    List<CatalogEntry.Partition> outdated,
    List<List<String>> extra) {

  static PartitionDifference between(
      HivePartitions catalog, TableDefinition definition, List<CatalogEntry.Partition> wanted) {
    Map<List<String>, CatalogEntry.Partition> missing = new LinkedHashMap<>();
    wanted.forEach(partition -> missing.put(partition.values(), partition));
    List<CatalogEntry.Partition> outdated = new ArrayList<>();
    List<List<String>> extra = new ArrayList<>();
    List<String> columns = HiveColumn.shapes(definition.columns());
    catalog.forEach(
        listed -> {
          CatalogEntry.Partition partition = missing.remove(listed.values());
          if (partition == null) {
            extra.add(listed.values());
          } else if (!listed.columns().equals(columns)
              || listed
                  .location()
                  .filter(Location::isAbsolute)
                  .map(Location::parse)
                  .filter(definition.location().resolve(partition.folder())::equals)
                  .isEmpty()) {
            outdated.add(partition);
          }
        });
    return new PartitionDifference(List.copyOf(missing.values()), outdated, extra);
  }

  /** Equal for two commits only if the catalog's partitions need no change between them. */
  static String digest(TableDefinition definition, List<CatalogEntry.Partition> partitions) {
    long sum = Fingerprint.of(HiveColumn.shapes(definition.columns()).toString()).high();
    for (CatalogEntry.Partition partition : partitions) {
      sum += Fingerprint.of(partition.folder()).high();
    }
    return partitions.size() + ":" + Long.toHexString(sum);
  }
}
