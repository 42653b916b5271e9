package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Lake.Shared.class)
class ColumnMappingTest {
  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void renamedColumnsKeepTheirValuesAndDroppedOnesStayGone(String mode, Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.commit(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.columnMapping.mode = '%s')
        AS SELECT 1 AS id, 'secret' AS `a b`, named_struct('x', 1, 'y', 2) AS nested, 'one' AS p
        """
            .formatted(mode),
        "ALTER TABLE $t RENAME COLUMN p TO part",
        "ALTER TABLE $t RENAME COLUMN nested.x TO z",
        "ALTER TABLE $t DROP COLUMN `a b`",
        "ALTER TABLE $t ADD COLUMN `a b` INT",
        "INSERT INTO $t VALUES (2, named_struct('z', 3, 'y', 4), 'two', 5)");

    table.assertFiltersAgree(
        ICEBERG, List.of("part = 'one' AND nested.z = 1 AND `a b` IS NULL", "`a b` = 5"));
    Rows.of(
            table
                .readers()
                .icebergSql("SELECT * FROM $t VERSION AS OF " + table.snapshotIds().get(0)))
        .assertSameAs(table.delta().rowsAt(0), ICEBERG, "before the changes");
    table.assertVerifies();
  }

  @Test
  @GlueReaders
  void mappingIsSwitchedOnOverOldFilesAndOffAgain(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        "CREATE TABLE $t USING delta AS SELECT 1 a, named_struct('x', 2) nested, 3 b, 4 c",
        "ALTER TABLE $t SET TBLPROPERTIES (delta.columnMapping.mode = 'name')");

    assertThat(table.write("ALTER TABLE $t RENAME COLUMN a TO old").syncRefusedBy(HUDI))
        .contains("old");
    table.write("ALTER TABLE $t RENAME COLUMN b TO a", "ALTER TABLE $t DROP COLUMN c");
    table.write("ALTER TABLE $t ADD COLUMN c INT").syncRefusedBy(HUDI);
    table.write("INSERT INTO $t VALUES (5, named_struct('x', 6), 7, 8)").syncRefusedBy(HUDI);
    table.assertFiltersAgree(ICEBERG, List.of("old = 1 AND a = 3 AND c IS NULL", "a = 7"));

    table.commit("ALTER TABLE $t SET TBLPROPERTIES (delta.columnMapping.mode = 'none')");
    table.assertVerifies();
  }

  @Test
  void anIdThatComesBackWithAnotherTypeIsAnotherColumn(Lake lake) {
    String mapped = "TBLPROPERTIES (delta.columnMapping.mode = 'name')";
    SyncedTable table = lake.table(ICEBERG);
    table.write("CREATE TABLE $t USING delta " + mapped + " AS SELECT 1 AS id");
    table.write("ALTER TABLE $t ADD COLUMN first STRING");
    table.commit("INSERT INTO $t VALUES (2, 'text')");

    table.write("RESTORE TABLE $t TO VERSION AS OF 0", "ALTER TABLE $t ADD COLUMN second DATE");
    table.commit("INSERT INTO $t VALUES (3, DATE '2024-01-01')");
    table.commit("RESTORE TABLE $t TO VERSION AS OF 2");
    table.assertFiltersAgree(ICEBERG, List.of("first = 'text'"));
    table.write("REPLACE TABLE $t (third STRING, id DOUBLE) USING delta " + mapped);
    table.commit("INSERT INTO $t VALUES ('x', 0.5)");

    table.assertFiltersAgree(ICEBERG, List.of("third = 'x' AND id = 0.5"));
    table.assertVerifies();
  }

  @Test
  void aMappedArrayThatSparkCannotReadIsNamedInAWarning(Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.write(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.columnMapping.mode = 'name')
        AS SELECT 1 AS id, array(1, 2) AS numbers, array(named_struct('x', 3)) AS structs
        """);

    JsonNode result = table.sync().assertStatus(0).about(ICEBERG);

    assertThat(result.path("warnings").toString()).contains("numbers", "Spark");
    assertThatThrownBy(() -> Rows.of(table.readers().read(ICEBERG)))
        .hasStackTraceContaining("not in the store");
    Rows.of(table.readers().read(ICEBERG).drop("numbers"))
        .assertSameAs(Rows.of(table.delta().inMemory().drop("numbers")), ICEBERG, "but the array");
  }

  @Test
  void mappedCollectionsReadWholeWhenTheirFilesCarryElementIds(Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.write(
        """
        CREATE TABLE $t (numbers ARRAY<INT>, lookup MAP<STRING, ARRAY<INT>>, p INT)
        USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableIcebergCompatV2 = true)
        """,
        "INSERT INTO $t VALUES (array(1, NULL), map('k', array(2)), 3)",
        "ALTER TABLE $t RENAME COLUMN numbers TO renamed");

    assertThat(table.syncAndCompare().about(ICEBERG).path("warnings")).isEmpty();
    table.assertVerifies();
  }
}
