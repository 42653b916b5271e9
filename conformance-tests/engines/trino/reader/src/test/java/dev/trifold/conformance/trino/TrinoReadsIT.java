package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
class TrinoReadsIT {
  /** One value of a column, as Spark writes it and as Trino should read it. */
  private record Value(String column, String spark, String trino) {}

  private static final List<Value> PRIMITIVES =
      List.of(
          new Value("flag", "true", "true"),
          new Value("tiny", "-128Y", "-128"),
          new Value("small", "32767S", "32767"),
          new Value("whole", "-2147483648", "-2147483648"),
          new Value("big", "9223372036854775807L", "9223372036854775807"),
          new Value("single", "1.5F", "REAL '1.5'"),
          new Value("twice", "-2.25D", "DOUBLE '-2.25'"),
          new Value("price", "CAST(-12.34 AS decimal(9,2))", "DECIMAL '-12.34'"),
          new Value(
              "wide",
              "CAST('1234567890123456789012345678.0123456789' AS decimal(38,10))",
              "DECIMAL '1234567890123456789012345678.0123456789'"),
          new Value("words", "'a b+c%2F/é=\\''", "'a b+c%2F/é='''"),
          new Value("raw", "X'6869'", "X'6869'"),
          new Value("born", "DATE '1969-12-31'", "DATE '1969-12-31'"),
          new Value(
              "moment",
              "TIMESTAMP '2024-02-29 23:59:59.999999'",
              "TIMESTAMP '2024-02-29 23:59:59.999999 UTC'"),
          new Value(
              "wall",
              "TIMESTAMP_NTZ '1999-01-02 03:04:05.678901'",
              "TIMESTAMP '1999-01-02 03:04:05.678901'"));

  private static final List<Value> NESTED =
      List.of(
          new Value("items", "array(1, 2)", "ARRAY[1, 2]"),
          new Value("pairs", "map('k', array(7L))", "MAP(ARRAY['k'], ARRAY[ARRAY[BIGINT '7']])"),
          new Value(
              "part",
              "named_struct('a', 1, 'b', named_struct('c', 'x'))",
              "ROW(1, ROW(VARCHAR 'x'))"));

  private final Lake lake;
  private final Trino trino;

  TrinoReadsIT(Lake lake) {
    this.lake = lake;
    this.trino = lake.trino();
  }

  @Test
  void readsEveryType() throws Exception {
    readsAValueAndANull("types", Stream.concat(PRIMITIVES.stream(), NESTED.stream()).toList(), "");
  }

  @Test
  void readsEveryPrimitiveTypeAsAPartition() throws Exception {
    String columns = PRIMITIVES.stream().map(Value::column).collect(Collectors.joining(", "));
    readsAValueAndANull("partitions", PRIMITIVES, "PARTITIONED BY (" + columns + ")");
  }

  @Test
  void followsRenamedDroppedAndReaddedColumns() throws Exception {
    String table = Lake.delta("mapped");
    lake.spark(
        """
        CREATE TABLE %s USING delta PARTITIONED BY (zone) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')
        AS SELECT 1 AS id, 'north' AS zone, 'old' AS note, array(4, 5) AS `tag list`, named_struct('x', 8) AS spot
        """,
        table);
    lake.announce("mapped");
    lake.spark("ALTER TABLE %s RENAME COLUMN spot.x TO y", table);
    lake.spark("ALTER TABLE %s RENAME COLUMN zone TO area", table);
    lake.spark("ALTER TABLE %s DROP COLUMN note", table);
    lake.spark("ALTER TABLE %s ADD COLUMN note string", table);
    lake.spark("INSERT INTO %s VALUES (2, 'south', array(6), named_struct('y', 9), 'new')", table);
    lake.announce("mapped");

    assertThat(trino.rows("SELECT id, area, \"tag list\", spot.y, note FROM mapped ORDER BY id"))
        .containsExactly("1|north|[4, 5]|8|null", "2|south|[6]|9|new");
    assertThat(trino.rows("SELECT id FROM mapped WHERE area = 'north' AND note IS NULL"))
        .containsExactly("1");
  }

  @Test
  void opensOnlyTheFilesWhoseStatisticsCanMatch() throws Exception {
    lake.spark(
        "CREATE TABLE %s USING delta AS SELECT id, format_string('k%%03d', id) AS name FROM range(0, 400, 1, 4)",
        Lake.delta("pruned"));
    lake.announce("pruned");
    String holdsIt = trino.value("SELECT \"$path\" FROM pruned WHERE id = 250");
    assertThat(trino.value("SELECT count(DISTINCT \"$path\") FROM pruned")).isEqualTo("4");

    // With the other files gone, a query succeeds only if Trino never opens them.
    lake.deleteParquetFilesExcept("served/pruned", holdsIt);

    assertThat(trino.value("SELECT sum(id) FROM pruned WHERE id BETWEEN 200 AND 299"))
        .isEqualTo("24950");
    assertThat(trino.value("SELECT id FROM pruned WHERE name = 'k299'")).isEqualTo("299");
    assertThatThrownBy(() -> trino.rows("SELECT name FROM pruned WHERE id = 300"))
        .hasMessageContaining(".parquet");
  }

  @Test
  void readsDeletionVectorsOfIcebergVersion3() throws Exception {
    String table = Lake.delta("third");
    lake.spark(
        "CREATE TABLE %s USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true') AS SELECT id FROM range(0, 10, 1, 1)",
        table);
    lake.spark("DELETE FROM %s WHERE id < 3", table);
    lake.trifold("sync", "s3://lake/served/third", "--to", "iceberg", "--iceberg-version", "3");
    lake.spark("DELETE FROM %s WHERE id > 5", table);
    lake.announce("third");

    assertThat(trino.rows("SELECT id FROM third ORDER BY id")).containsExactly("3", "4", "5");
    assertThat(trino.rows("SELECT file_format FROM \"third$files\" WHERE content = 1"))
        .containsExactly("PUFFIN");
  }

  /** Each value is found both by a filter, which meets statistics and partitions, and by a scan. */
  private void readsAValueAndANull(String name, List<Value> values, String layout)
      throws Exception {
    lake.spark(
        "CREATE TABLE %s USING delta %s AS SELECT id, %s FROM range(0, 2, 1, 2)",
        Lake.delta(name),
        layout,
        values.stream()
            .map(value -> "IF(id = 0, " + value.spark() + ", NULL) AS " + value.column())
            .collect(Collectors.joining(", ")));
    lake.announce(name);

    List<String> matches = values.stream().map(v -> v.column() + " = " + v.trino()).toList();
    List<String> nulls = values.stream().map(v -> v.column() + " IS NULL").toList();
    assertThat(
            trino.rows("SELECT " + String.join(", ", matches) + " FROM " + name + " ORDER BY id"))
        .containsExactly(
            String.join("|", Collections.nCopies(values.size(), "true")),
            String.join("|", Collections.nCopies(values.size(), "null")));
    assertThat(trino.rows("SELECT id FROM " + name + " WHERE " + String.join(" AND ", matches)))
        .containsExactly("0");
    assertThat(trino.rows("SELECT id FROM " + name + " WHERE " + String.join(" AND ", nulls)))
        .containsExactly("1");
  }

  @Test
  void seesEachWriteInItsNextQuery() throws Exception {
    String table = Lake.delta("fresh");
    lake.spark("CREATE TABLE %s (id bigint) USING delta", table);
    lake.announce("fresh");

    for (int rows = 1; rows <= 5; rows++) {
      lake.spark("INSERT INTO %s VALUES (%d)", table, rows);
      assertThat(lake.trino().rows("SELECT * FROM trifold.\"lake\".\"fresh\" LIMIT 10"))
          .hasSize(rows);
    }
    lake.spark("DELETE FROM %s WHERE id > 1", table);
    assertThat(lake.trino().rows("TABLE fresh")).containsExactly("1");
  }
}
