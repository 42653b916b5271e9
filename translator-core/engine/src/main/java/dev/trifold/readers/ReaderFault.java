package dev.trifold.readers;

import dev.trifold.model.Hazard;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which reader, in which versions, misreads or throws on what, though the metadata is right. The
 * warnings, the refusals, the choice of copies and the manual's table all come from here.
 */
public enum ReaderFault {
  SPARK_MEMBER_IDS(
      Through.ICEBERG,
      Reader.SPARK,
      "",
      Effect.THROWS,
      Hazard.Kind.MISSING_INNER_IDS,
      ColumnKind.BARE_MEMBER,
      true,
      "under column mapping Delta's files have no ids for array elements and map entries",
      "Use Trino, select the other columns, or rewrite the table with delta.enableIcebergCompatV2=true."),
  SPARK_RESERVED_NAME(
      Through.ICEBERG,
      Reader.SPARK,
      "",
      Effect.THROWS,
      null,
      ColumnKind.RESERVED_NAME,
      false,
      "it has a metadata column of that name",
      "Select the other columns, use Trino, or write the table again with another name."),
  TRINO_WIDENED_FLOAT(
      Through.ICEBERG,
      Reader.TRINO,
      "",
      Effect.THROWS,
      Hazard.Kind.NARROWER_FLOAT,
      ColumnKind.DOUBLE,
      true,
      "a filter meets a file of floats under a double",
      "Set parquet.ignore-statistics=true in its catalog."),
  TRINO_SHREDDED_VARIANT(
      Through.ICEBERG,
      Reader.TRINO,
      "",
      Effect.THROWS,
      Hazard.Kind.SHREDDED_VARIANT,
      ColumnKind.VARIANT,
      false,
      "a file holds a variant shredded",
      "Read it with Spark 4, or set delta.enableVariantShredding to false and run INSERT OVERWRITE t SELECT * FROM t."),
  PYICEBERG_ZERO_PARTITION(
      Through.ICEBERG,
      Reader.PYICEBERG,
      "0.12",
      Effect.WRONG_ROWS,
      Hazard.Kind.ABSENT_ZERO_PARTITION,
      ColumnKind.SCALAR_PARTITION,
      true,
      "it reads the partition values 0, false and 1970-01-01 as null",
      "Upgrade PyIceberg."),
  PYICEBERG_DOUBLE_PARTITION(
      Through.ICEBERG,
      Reader.PYICEBERG,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.ABSENT_DOUBLE_PARTITION,
      ColumnKind.DOUBLE_PARTITION,
      true,
      "it rounds a double partition value to a float",
      ""),
  PYICEBERG_NULL_ARRAY(
      Through.ICEBERG,
      Reader.PYICEBERG,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.NULL_ARRAY_OF_STRUCTS,
      ColumnKind.ARRAY_OF_STRUCTS,
      false,
      "it reads a null array of structs as empty",
      "Use another reader, or store empty arrays in place of the nulls."),
  PYICEBERG_DISTANT_TIME(
      Through.ICEBERG,
      Reader.PYICEBERG,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.DISTANT_INT96,
      ColumnKind.TIMESTAMP,
      true,
      "it overflows on INT96 timestamps before 1678 or after 2261",
      ""),
  PYICEBERG_ARROW_VIEW(
      Through.ICEBERG,
      Reader.PYICEBERG,
      "",
      Effect.THROWS,
      Hazard.Kind.ARROW_VIEW,
      ColumnKind.NONE,
      true,
      "a file embeds Arrow's string_view, as delta-rs writes it in a delete",
      ""),
  POLARS_FIELD_IDS(
      Through.ICEBERG,
      Reader.POLARS,
      "",
      Effect.THROWS,
      Hazard.Kind.NO_FIELD_IDS,
      ColumnKind.NONE,
      true,
      "a file has no Parquet field ids",
      ""),
  POLARS_MEMBER_IDS(
      Through.ICEBERG,
      Reader.POLARS,
      "",
      Effect.THROWS,
      Hazard.Kind.MISSING_INNER_IDS,
      ColumnKind.MAP,
      true,
      "a file has no ids for map entries",
      ""),
  POLARS_DISTANT_TIME(
      Through.ICEBERG,
      Reader.POLARS,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.DISTANT_INT96,
      ColumnKind.TIMESTAMP,
      true,
      "it overflows on INT96 timestamps before 1678 or after 2261",
      ""),
  DUCKDB_MEMBER_IDS(
      Through.ICEBERG,
      Reader.DUCKDB,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.MISSING_INNER_IDS,
      ColumnKind.MEMBER,
      true,
      "it reads array elements as null where a file has ids for its columns but not for those",
      ""),
  CLICKHOUSE_PARTITION(
      Through.ICEBERG,
      Reader.CLICKHOUSE,
      "26.8",
      Effect.WRONG_ROWS,
      Hazard.Kind.ABSENT_PARTITION,
      ColumnKind.PARTITION,
      true,
      "it reads a partition column as null unless the files hold it",
      "Upgrade ClickHouse."),
  CLICKHOUSE_RENAMED(
      Through.ICEBERG,
      Reader.CLICKHOUSE,
      "",
      Effect.WRONG_ROWS,
      Hazard.Kind.NO_FIELD_IDS,
      ColumnKind.RENAMED,
      true,
      "it finds a renamed column by its new name in a file with no field ids",
      ""),
  CLICKHOUSE_DROPPED(
      Through.ICEBERG,
      Reader.CLICKHOUSE,
      "",
      Effect.THROWS,
      Hazard.Kind.UNKNOWN_FIELD_ID,
      ColumnKind.NONE,
      true,
      "a file holds a mapped column that was dropped",
      ""),
  SPARK_HUDI_NARROW(
      Through.HUDI,
      Reader.SPARK,
      "",
      Effect.THROWS,
      null,
      ColumnKind.BYTE_OR_SHORT,
      true,
      "Hudi shows byte and short as int, which its vectorized reader may not convert",
      "Set spark.sql.parquet.enableVectorizedReader=false."),
  SPARK_HUDI_WIDENED(
      Through.HUDI,
      Reader.SPARK,
      "",
      Effect.THROWS,
      null,
      ColumnKind.WIDENED,
      true,
      "its vectorized reader may not convert files from before the type was widened",
      "Set spark.sql.parquet.enableVectorizedReader=false."),
  SPARK_HUDI_LOCAL_TIME(
      Through.HUDI,
      Reader.SPARK,
      "1.0",
      Effect.THROWS,
      null,
      ColumnKind.TIMESTAMP_NTZ,
      true,
      "Hudi 0.15 does not know timestamp_ntz",
      "Read with Hudi 1.x, or through Iceberg."),
  SPARK_HUDI_DECIMAL_PARTITION(
      Through.HUDI,
      Reader.SPARK,
      "",
      Effect.THROWS,
      null,
      ColumnKind.DECIMAL_PARTITION,
      true,
      "it cannot filter on decimal partition values by their folders",
      "Set hoodie.datasource.read.file.index.listing.partition-path-prefix.analysis.enabled=false."),
  SPARK_HUDI_NULL_PARTITION(
      Through.HUDI,
      Reader.SPARK,
      "",
      Effect.THROWS,
      Hazard.Kind.NULL_PARTITION,
      ColumnKind.PARTITION,
      true,
      "it cannot filter on null partition values by their folders",
      "Set hoodie.datasource.read.file.index.listing.partition-path-prefix.analysis.enabled=false."),
  TRINO_HUDI_FILE_NAMES(
      Through.HUDI,
      Reader.TRINO,
      "",
      Effect.WRONG_ROWS,
      null,
      ColumnKind.NONE,
      true,
      "it cannot parse the names of Delta's files, and then gives no rows or throws",
      "Use Iceberg there.");

  /** The target that is read. */
  public enum Through {
    ICEBERG,
    /** The Hudi table on the source's own files. */
    HUDI
  }

  /** What the reader does. */
  public enum Effect {
    WRONG_ROWS,
    THROWS;

    /** As it stands in JSON. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Through through;
  private final Reader reader;
  private final String fixedIn;
  private final Effect effect;
  private final Hazard.@Nullable Kind hazard;
  private final ColumnKind columns;
  private final boolean copyCures;
  private final String cause;
  private final String wayOut;

  /**
   * Makes a row.
   *
   * @param fixedIn the first version without the fault; empty if none is known
   * @param hazard what a live file must have; null if the schema alone decides
   * @param wayOut one that needs no copy; empty if there is none
   */
  ReaderFault(
      Through through,
      Reader reader,
      String fixedIn,
      Effect effect,
      Hazard.@Nullable Kind hazard,
      ColumnKind columns,
      boolean copyCures,
      String cause,
      String wayOut) {
    this.through = through;
    this.reader = reader;
    this.fixedIn = fixedIn;
    this.effect = effect;
    this.hazard = hazard;
    this.columns = columns;
    this.copyCures = copyCures;
    this.cause = cause;
    this.wayOut = wayOut;
  }

  public Through through() {
    return through;
  }

  public Reader reader() {
    return reader;
  }

  public String fixedIn() {
    return fixedIn;
  }

  public Effect effect() {
    return effect;
  }

  public Optional<Hazard.Kind> hazard() {
    return Optional.ofNullable(hazard);
  }

  ColumnKind columns() {
    return columns;
  }

  public boolean copyCures() {
    return copyCures;
  }

  /** A clause that can follow "because". */
  public String cause() {
    return cause;
  }

  public String wayOut() {
    return wayOut;
  }

  /** The reader and its versions, such as "PyIceberg before 0.12". */
  public String who() {
    return reader.title()
        + (through == Through.HUDI && reader == Reader.SPARK ? " with Hudi" : "")
        + (fixedIn.isEmpty() ? "" : " before " + fixedIn);
  }

  /** Whether a version of the reader has the fault. One that cannot be told is taken to. */
  public boolean isIn(String version) {
    return fixedIn.isEmpty() || Arrays.compare(numbersOf(version), numbersOf(fixedIn)) < 0;
  }

  private static long[] numbersOf(String version) {
    return Stream.of(version.split("\\D", -1))
        .takeWhile(part -> !part.isEmpty() && part.length() < 10)
        .mapToLong(Long::parseLong)
        .toArray();
  }
}
