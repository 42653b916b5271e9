package dev.trifold.catalog.hivetable;

import dev.trifold.catalog.ListedTable;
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
  /** The parameter that each of our own entries has. */
  String MARK = "trifold.entry-version";

  String name();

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
   * The table that this entry stands for, as Spark, Athena, Trino, Hudi's sync and Glue's crawlers
   * each register one. Spark keeps the real location in {@code path}, and a placeholder as the
   * location. An entry of ours stands for none.
   */
  default Optional<ListedTable> source() {
    Optional<String> format =
        Stream.of(ListedTable.DELTA, ListedTable.ICEBERG, ListedTable.HUDI)
            .filter(
                name ->
                    Stream.of("table_type", "spark.sql.sources.provider", "classification")
                        .anyMatch(key -> name.equalsIgnoreCase(parameters().get(key))))
            .findFirst()
            .filter(any -> !parameters().containsKey(MARK));
    Optional<Location> metadata =
        Optional.ofNullable(parameters().get(TableDefinition.METADATA_LOCATION))
            .filter(
                text ->
                    Location.isAbsolute(text) && format.equals(Optional.of(ListedTable.ICEBERG)))
            .map(Location::parse);
    return Optional.ofNullable(serdeParameters().get("path"))
        .or(this::location)
        .filter(Location::isAbsolute)
        .map(Location::parse)
        .map(folder -> folder.name().equals("_symlink_format_manifest") ? folder.parent() : folder)
        .flatMap(folder -> format.map(name -> new ListedTable(name, name(), folder, metadata)));
  }
}
