package dev.trifold.readers;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine that reads a target. */
public enum Reader {
  SPARK("Spark"),
  TRINO("Trino"),
  PYICEBERG("PyIceberg"),
  POLARS("Polars"),
  DUCKDB("DuckDB"),
  CLICKHOUSE("ClickHouse");

  /** Whom a table serves unless the user names others. */
  public static final Set<Reader> DEFAULT = Set.of(SPARK, TRINO);

  private final String title;

  Reader(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** As it stands on the command line, in the config, in JSON and in the target. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<Reader> labelled(String label) {
    return Stream.of(values()).filter(reader -> reader.label().equals(label)).findFirst();
  }

  /** The labels with commas between them, in a fixed order. */
  public static String labelsOf(Set<Reader> readers) {
    return readers.stream().sorted().map(Reader::label).collect(Collectors.joining(","));
  }
}
