package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.tables.DeltaTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Lake.Shared.class)
class TypesTest {
  private static final String LOWEST =
      """
      (false, -2147483648, -9223372036854775808, -3.4E38, double('-Infinity'), -999.99,
       -12345678901234567890123456789.123456789, '', X'', DATE '0001-01-01',
       TIMESTAMP '1969-12-31 23:59:59.999001', named_struct('n', -1, 'inner', named_struct('s', 'a')),
       array(), map(), array())
      """;
  private static final String HIGHEST =
      """
      (true, 2147483647, 9223372036854775807, float('NaN'), 1.7E308, 999.99,
       12345678901234567890123456789.123456789, repeat('é😀', 40), X'00FF', DATE '9999-12-31',
       TIMESTAMP '2262-04-12 01:02:03.456789', named_struct('n', 9, 'inner', NULL),
       array(1, NULL), map('k', array(0.5D), 'none', NULL), array(named_struct('x', 1), NULL))
      """;

  @ParameterizedTest
  @ValueSource(strings = {"id", "id % 2 = 0"})
  @GlueReaders
  void parquetsNewerEncodingsReadWithNoOption(String value, Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.delta().set("parquet.writer.version", "v2");

    table.commit("CREATE TABLE $t USING delta AS SELECT " + value + " AS c FROM range(100)");

    table.delta().set("parquet.writer.version", "v1");
    table.commit("INSERT INTO $t SELECT " + value + " FROM range(1)").assertVerifies();
  }

  @Test
  @GlueReaders
  void everyTypeReadsTheSameAndItsStatisticsLoseNoRow(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.write(
        """
        CREATE TABLE $t (bool BOOLEAN, i INT, l BIGINT, f FLOAT, d DOUBLE, small DECIMAL(5, 2),
          large DECIMAL(38, 9), s STRING, bin BINARY, day DATE, ts TIMESTAMP,
          nested STRUCT<n: INT, inner: STRUCT<s: STRING>>, list ARRAY<INT>,
          lookup MAP<STRING, ARRAY<DOUBLE>>, structs ARRAY<STRUCT<x: INT>>) USING delta
        """);
    table.commit(
        "INSERT INTO $t VALUES " + LOWEST,
        "INSERT INTO $t VALUES " + HIGHEST,
        "INSERT INTO $t VALUES (" + "NULL, ".repeat(14) + "NULL)");

    table.assertFiltersAgree(
        ICEBERG,
        List.of(
            "bool AND i = 2147483647 AND l = 9223372036854775807 AND d = 1.7E308",
            "NOT bool AND i = -2147483648 AND l < -9223372036854775807 AND f < 0 AND d < -1E308",
            "small = 999.99 AND large = 12345678901234567890123456789.123456789",
            "small = -999.99 AND large = -12345678901234567890123456789.123456789",
            "s = repeat('é😀', 40) AND bin = X'00FF' AND nested.n = 9",
            "s = '' AND nested.inner.s = 'a'",
            "isnan(f)",
            "day = DATE '9999-12-31' AND ts = TIMESTAMP '2262-04-12 01:02:03.456789'",
            "day = DATE '0001-01-01' AND ts = TIMESTAMP '1969-12-31 23:59:59.999001'",
            "i IS NULL AND s IS NULL AND ts IS NULL AND nested.n IS NULL",
            "nested.inner.s IS NULL"));
    for (String column : List.of("i", "f", "large", "s", "day", "ts")) {
      String[] aggregates =
          Stream.of("min", "max", "count")
              .map(f -> f + "(" + column + ") " + f)
              .toArray(String[]::new);
      Rows expected = Rows.of(table.delta().inMemory().selectExpr(aggregates));
      Rows.of(table.readers().read(ICEBERG).selectExpr(aggregates))
          .assertSameAs(expected, ICEBERG, "aggregating " + column);
    }

    table.commit("ALTER TABLE $t ADD COLUMNS (nested.added STRING FIRST, last INT)");
    table.commit("UPDATE $t SET nested.added = 'new', last = 1 WHERE i > 0");
    table.assertFiltersAgree(ICEBERG, List.of("nested.n = -1 AND last IS NULL", "last = 1"));
    table.assertVerifies();
  }

  @Test
  void icebergSkipsFilesByTheirStatistics(Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.commit(
        """
        CREATE TABLE $t USING delta AS SELECT id, concat('name ', id) AS s,
          timestamp_seconds(id) AS ts, named_struct('n', id) AS nested FROM range(0, 8, 1, 4)
        """);

    assertThat(filesPlanned(table, "id >= 0")).isEqualTo(4);
    for (String condition :
        List.of("id = 5", "s < 'name 2'", "ts > timestamp_seconds(6)", "nested.n = 0")) {
      assertThat(filesPlanned(table, condition)).as(condition).isEqualTo(1);
      table.assertFiltersAgree(ICEBERG, List.of(condition));
    }
  }

  @Test
  void timestampsWithoutAZoneKeepTheirWallClockTime(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.readers().iceberg().conf().set("spark.sql.session.timeZone", "Asia/Kolkata");
    table.readers().setForHudi("spark.sql.session.timeZone", "Asia/Kolkata");
    table.write(
        "CREATE TABLE $t USING delta AS SELECT TIMESTAMP_NTZ '2024-03-10 02:30:00.123456' wall");

    assertThat(table.syncAndCompare().about(HUDI).path("warnings").toString()).contains("wall");
    table.assertFiltersAgree(ICEBERG, List.of("wall = TIMESTAMP_NTZ '2024-03-10 02:30:00.123456'"));
  }

  @Test
  void hudiRefusesMapKeysThatAreNotStrings(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.write("CREATE TABLE $t USING delta AS SELECT map(1, 'one') AS numbered");

    assertThat(table.syncRefusedBy(HUDI)).contains("numbered");
  }

  @Test
  void aGeneratedPartitionColumnReadsLikeAnyOther(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    SparkSession spark = table.delta().session();
    DeltaTable.create(spark)
        .location(table.delta().path().toString())
        .addColumn("ts", "TIMESTAMP")
        .addColumn(
            DeltaTable.columnBuilder(spark, "day")
                .dataType("DATE")
                .generatedAlwaysAs("CAST(ts AS DATE)")
                .build())
        .partitionedBy("day")
        .execute();
    table
        .delta()
        .sql("SELECT timestamp_seconds(id * 50000) AS ts FROM range(3)")
        .write()
        .format("delta")
        .mode("append")
        .save(table.delta().path().toString());

    table.syncAndCompare();

    for (Format format : List.of(ICEBERG, HUDI)) {
      table.assertFiltersAgree(format, List.of("day = DATE '1970-01-02'"));
    }
  }

  private static long filesPlanned(SyncedTable table, String condition) {
    Dataset<Row> query = table.readers().read(ICEBERG).where(condition);
    query.collectAsList();
    return query
        .queryExecution()
        .executedPlan()
        .collectLeaves()
        .head()
        .longMetric("resultDataFiles")
        .value();
  }
}
