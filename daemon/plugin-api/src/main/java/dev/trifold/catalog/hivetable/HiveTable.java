package dev.trifold.catalog.hivetable;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table of a catalog, as it was read. Each write happens only if the table is still the same, and
 * says whether it was.
 */
public interface HiveTable {
  Map<String, String> parameters();

  Map<String, String> serdeParameters();

  Optional<String> location();

  /** Each as {@link TableDefinition.HiveColumn#shape}. */
  List<String> partitionKeys();

  /** Keeps the owner, and the description unless the definition has one. */
  boolean replace(TableDefinition definition, Map<String, String> parameters);

  boolean replaceParameters(Map<String, String> parameters);

  /** Deletes no file. Neither catalog has a conditional delete. */
  void delete();

  /**
   * The Delta table that this entry stands for, as Spark, Athena, Trino and Glue's crawlers each
   * register one. Spark keeps the real location in {@code path}, and a placeholder as the location.
   */
  default Optional<Location> deltaTable() {
    boolean isDelta =
        Stream.of("table_type", "spark.sql.sources.provider", "classification")
            .anyMatch(key -> "delta".equalsIgnoreCase(parameters().get(key)));
    return Optional.ofNullable(serdeParameters().get("path"))
        .or(this::location)
        .filter(text -> isDelta && Location.isAbsolute(text))
        .map(Location::parse)
        .map(folder -> folder.name().equals("_symlink_format_manifest") ? folder.parent() : folder);
  }
}
