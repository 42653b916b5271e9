package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Lake.Shared.class)
@Tag("long")
class PartitionsTest {
  private static final String PREFIX_ANALYSIS =
      "hoodie.datasource.read.file.index.listing.partition-path-prefix.analysis.enabled";

  @Test
  @GlueReaders
  void nullEmptyAndEscapedStringsFindTheirRows(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    List<String> values = List.of("'a b'", "'a/b=c'", "'100%'", "'%2F'", "'x+y:z#?'", "'é日本'");
    table.write("CREATE TABLE $t (id INT, p STRING) USING delta PARTITIONED BY (p)");
    table.commit(
        "INSERT INTO $t SELECT posexplode(array(NULL, '', " + String.join(", ", values) + "))");

    List<String> equalities = values.stream().map(value -> "p = " + value).toList();
    table.assertFiltersAgree(ICEBERG, equalities);
    table.assertFiltersAgree(ICEBERG, List.of("p IS NULL", "p < 'b'"));
    table.assertFiltersAgree(HUDI, equalities);
    table.readers().setForHudi(PREFIX_ANALYSIS, "false");
    table.assertFiltersAgree(HUDI, List.of("p IS NULL", "p < 'b'"));

    table.commit("DELETE FROM $t WHERE p IS NULL OR p IN ('a/b=c', '%2F')").assertVerifies();
  }

  @Test
  @GlueReaders
  void bothTargetsTakeNumberDateAndBooleanPartitions(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.readers().setForHudi(PREFIX_ANALYSIS, "false");
    table.write(
        """
        CREATE TABLE $t (i INT, l BIGINT, id INT, day DATE, flag BOOLEAN, amount DECIMAL(9, 3))
        USING delta PARTITIONED BY (day, i, l, flag, amount)
        """);
    table.commit(
        """
        INSERT INTO $t VALUES (-1, 9223372036854775807, 1, DATE '1969-12-31', true, -0.500),
          (7, 0, 2, DATE '2024-02-29', false, 123456.789), (NULL, NULL, 3, NULL, NULL, NULL)
        """);

    for (Format format : List.of(ICEBERG, HUDI)) {
      table.assertFiltersAgree(
          format,
          List.of(
              "i < 5",
              "l = 9223372036854775807 AND flag",
              "day = DATE '2024-02-29'",
              "amount = -0.5",
              "day IS NULL AND amount IS NULL"));
    }
    table.assertVerifies();
  }

  @Test
  @GlueReaders
  void icebergTakesThePartitionTypesThatHudiRefuses(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.write(
        """
        CREATE TABLE $t (id INT, ts TIMESTAMP, wall TIMESTAMP_NTZ, f FLOAT, d DOUBLE, bin BINARY,
          b TINYINT, s SMALLINT) USING delta PARTITIONED BY (ts, wall, f, d, bin, b, s)
        """,
        """
        INSERT INTO $t VALUES
          (1, TIMESTAMP '2024-01-02 03:04:05.678901', TIMESTAMP_NTZ '1969-12-31 23:59:59.5',
           1.5, -1.0E-10, X'6869', -128, 32767),
          (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
        """);

    assertThat(table.syncRefusedBy(HUDI)).contains("partition");

    table.assertFiltersAgree(
        ICEBERG,
        List.of(
            "ts = TIMESTAMP '2024-01-02 03:04:05.678901'",
            "wall < TIMESTAMP_NTZ '1970-01-01 00:00:00'",
            "f = 1.5 AND d < 0 AND bin = X'6869' AND b = -128 AND s = 32767",
            "ts IS NULL AND f IS NULL AND bin IS NULL"));
    table.assertVerifies();
  }

  @Test
  void twoTablesWithTheSamePartitioningJoinWithoutAShuffle(Lake lake) {
    String create = "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, id % 3 p FROM ";
    SyncedTable left = lake.table(ICEBERG).commit(create + "range(6)");
    SyncedTable right = lake.table(ICEBERG).commit(create + "range(10, 16)");
    String join = "SELECT l.id AS a, r.id AS b, l.p FROM $t l JOIN %s r ON l.p = r.p";
    Rows expected = Rows.of(left.delta().sql(join.formatted(right.delta().name())));
    String icebergJoin = join.formatted("lake." + right.readers().icebergName());
    RuntimeConfig settings = left.readers().iceberg().conf();
    settings.set("spark.sql.autoBroadcastJoinThreshold", "-1");
    settings.set("spark.sql.shuffle.partitions", "2");
    assertThat(plan(left.readers().icebergSql(icebergJoin))).contains("Exchange");

    settings.set("spark.sql.sources.v2.bucketing.enabled", "true");
    settings.set("spark.sql.iceberg.planning.preserve-data-grouping", "true");
    Dataset<Row> joined = left.readers().icebergSql(icebergJoin);

    assertThat(plan(joined)).contains("Join").doesNotContain("Exchange");
    Rows.of(joined).assertSameAs(expected, ICEBERG, "joined");
  }

  private static String plan(Dataset<Row> query) {
    return query.queryExecution().executedPlan().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"q|hoodie.metadata.enable", "p|partition", "p, q|partition"})
  @GlueReaders
  void hudiWithoutItsMetadataTableThrows(String columns, String hint, Lake lake) {
    SyncedTable table = lake.table(HUDI);
    table.commit(
        "CREATE TABLE $t USING delta PARTITIONED BY ("
            + columns
            + ") AS SELECT id, id % 2 p, 'x' q FROM range(4)");

    table.readers().setForHudi("hoodie.metadata.enable", "false");

    assertThatThrownBy(() -> table.readers().read(HUDI).collectAsList())
        .hasStackTraceContaining(hint);
  }
}
