package dev.trifold.spark;

import static dev.trifold.spark.Filter.Operator.EQUALS;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.spark.DeltaRs.Field;
import dev.trifold.spark.Filter.Term;
import dev.trifold.spark.Product.Outcome;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What PyIceberg reads right, and its own faults, which {@code docs/reference/engines.md} lists.
 */
@NeedsPython
@ExtendWith(Lake.Shared.class)
class PyIcebergTest {
  private static final String SEEDS = "dev.trifold.spark.RandomHistory#seeds";

  private final SyncedTable table;
  private final PyIceberg reader;

  PyIcebergTest(Lake lake) {
    table = lake.table(ICEBERG);
    reader = new PyIceberg(table.delta());
  }

  @AfterEach
  void stopPython() {
    reader.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource(SEEDS)
  void readsTheValuesThatSparkWrote(long seed) {
    RandomHistory history = new RandomHistory(table, seed, "spark");
    table.delta().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");

    history.run(
        new RandomOperations(history.random(), table.delta(), true, "none").partitionedByString(),
        List.of(2, 3),
        outcome -> assertRight(history, outcome));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource(SEEDS)
  void readsTheValuesThatDeltaRsAppended(long seed) {
    RandomHistory history = new RandomHistory(table, seed, "delta-rs");

    try (DeltaRs writer = new DeltaRs(table.delta())) {
      history.run(
          new DeltaRsOperations(history.random(), writer, table.delta(), "string")
              .withoutRewrites(),
          List.of(2),
          outcome -> assertRight(history, outcome));
    }
  }

  @Test
  void readsFalsyAndDoublePartitionValuesRightOnlyFromCopies() {
    table.commit(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (n, flag, day, ratio) AS SELECT * FROM VALUES
          (1, 0, false, DATE '1970-01-01', 0.1D), (2, 7, true, DATE '2024-02-29', 0.5D)
          AS v(id, n, flag, day, ratio)
        """);

    assertThat(reader.rows().values())
        .containsExactly(
            "{day=2024-02-29, flag=true, id=2, n=7, ratio=0.5}",
            "{day=null, flag=null, id=1, n=null, ratio=" + (double) 0.1F + "}");
    assertRightFromCopies();
  }

  @Test
  void readsTheStringViewsThatADeleteByDeltaRsLeavesOnlyFromCopies() {
    try (DeltaRs writer = new DeltaRs(table.delta())) {
      List<Field> fields = List.of(new Field("id", "bigint", true), new Field("s", "string", true));
      writer.run("append", DeltaRs.data(fields, List.of(List.of("1", "a"), List.of("2", "b"))));
      writer.run("append", DeltaRs.data(fields, List.of(List.of("3", "c"))));
      writer.run("delete", Map.of("where", "id = 2"));
    }
    table.syncAndCompare();

    assertThatThrownBy(reader::rows).hasMessageContaining("string_view");
    assertRightFromCopies();
  }

  @Test
  void readsMappedCollectionsAndDistantTimestampsFromCopies() {
    table.write(
        """
        CREATE TABLE $t USING delta
        TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true)
        AS SELECT id, array(id) list, TIMESTAMP '9999-12-31 23:59:59.999999' moment, 1 gone FROM range(0, 3, 1, 1)
        """,
        "ALTER TABLE $t DROP COLUMN gone",
        "DELETE FROM $t WHERE id = 1");
    assertRightFromCopies();
  }

  @Test
  void missesANaNThatDeltaRsWroteBesideOneOtherValue() {
    try (DeltaRs writer = new DeltaRs(table.delta())) {
      List<Field> fields = List.of(new Field("id", "bigint", true), new Field("x", "double", true));
      writer.run("append", DeltaRs.data(fields, List.of(List.of("1", "NaN"), List.of("2", "1.5"))));
    }
    table.syncAndCompare();
    Filter isNaN = new Filter(List.of(new Term("x", DataTypes.DoubleType, EQUALS, Double.NaN)));

    table.assertFiltersAgree(ICEBERG, List.of("isnan(x)"));
    assertThat(reader.ids(List.of(isNaN))).containsExactly(List.of());
  }

  @Test
  void readsANullArrayOfStructsAsEmptyThoughIcebergItselfWroteTheTable() {
    table
        .readers()
        .icebergSql(
            """
        CREATE TABLE $t USING iceberg AS SELECT * FROM VALUES (1, array(named_struct('x', 1))), (2, NULL) AS v(id, list)
        """);
    assertThat(table.readers().read(ICEBERG).where("list IS NULL").count()).isEqualTo(1);
    assertThat(reader.rows().values()).contains("{id=2, list=[]}");
  }

  private void assertRightFromCopies() {
    table.syncAndCompare("--rewrite=all");
    reader.rows().assertSameAs(table.delta().rows(), ICEBERG, "in PyIceberg");
    reader.rowsInPolars().assertSameAs(table.delta().rows(), ICEBERG, "in Polars");
  }

  private void assertRight(RandomHistory history, Outcome outcome) {
    outcome.assertStatus(0);
    reader.rows().assertSameAs(table.delta().rows(), ICEBERG, "in PyIceberg");
    FileFilters filters = history.filtersOnNewFiles();
    List<Filter> searched = filters.filters().stream().map(PyIcebergTest::withoutNaN).toList();
    filters.assertSelected("PyIceberg", reader.ids(searched));
  }

  /**
   * PyIceberg cannot be asked for NaN. The row's other values, its id among them, still find it.
   */
  private static Filter withoutNaN(Filter filter) {
    return new Filter(
        filter.terms().stream().filter(term -> !"NaN".equals("" + term.value())).toList());
  }
}
