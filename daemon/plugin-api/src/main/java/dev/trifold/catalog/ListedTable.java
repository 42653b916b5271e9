package dev.trifold.catalog;

import dev.trifold.storage.Location;
import java.util.Optional;

/**
 * An entry of a catalog that stands for a source table.
 *
 * @param format as a source is named, such as {@code delta}
 * @param name the entry's, within its database
 * @param metadataFile present if the catalog decides which one is current
 */
public record ListedTable(
    String format, String name, Location folder, Optional<Location> metadataFile) {
  public static final String DELTA = "delta";
  public static final String HUDI = "hudi";
  public static final String ICEBERG = "iceberg";

  public static ListedTable delta(String name, Location folder) {
    return new ListedTable(DELTA, name, folder, Optional.empty());
  }
}
