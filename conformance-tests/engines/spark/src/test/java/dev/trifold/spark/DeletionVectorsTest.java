package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
@Tag("long")
class DeletionVectorsTest {
  private static final String CREATE =
      """
      CREATE TABLE $t USING delta PARTITIONED BY (p)
      TBLPROPERTIES (delta.enableDeletionVectors = true)
      AS SELECT id, 'new' AS state, if(id % 2 = 0, 'a b', '100%') AS p FROM range(12)
      """;

  @Test
  @GlueReaders
  void vectorsBecomePositionDeletesWhileHudiWaitsForThePurge(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI).commit(CREATE);
    for (String statement :
        List.of(
            "DELETE FROM $t WHERE id IN (0, 11)",
            "UPDATE $t SET state = 'updated' WHERE id = 4",
            "RESTORE TABLE $t TO VERSION AS OF 1")) {
      assertThat(table.write(statement).syncRefusedBy(HUDI)).contains("deletion vector", "PURGE");
      assertThat(deleteFileFormats(table)).hasSize(2).doesNotContain("PUFFIN");
    }
    assertThat(table.readers().read(ICEBERG).count()).isEqualTo(10);
    assertThat(table.readers().icebergSql("SELECT min(id) FROM $t").first().getLong(0)).isOne();
    table.assertVerifies();

    table.commit("REORG TABLE $t APPLY (PURGE)");

    assertThat(deleteFileFormats(table)).isEmpty();
    table.assertVerifies();
  }

  @Test
  void formatVersionThreeHoldsVectorsAsVectors(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).write(CREATE, "DELETE FROM $t WHERE id = 3");
    table.syncAndCompare("--iceberg-version", "3");
    assertThat(deleteFileFormats(table)).containsExactly("PUFFIN");

    table.commit(
        """
        MERGE INTO $t t USING (SELECT id FROM range(5, 7)) s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET state = 'merged'
        """);
    assertThat(deleteFileFormats(table)).containsExactly("PUFFIN", "PUFFIN");
    table.assertVerifies();

    table.commit("OPTIMIZE $t");
    assertThat(deleteFileFormats(table)).isEmpty();
  }

  @Test
  void aVersionTwoTableUpgradesInPlaceAndKeepsItsHistory(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).commit(CREATE, "DELETE FROM $t WHERE id IN (0, 1)");
    List<Long> before = table.snapshotIds();

    table.syncAndCompare("--iceberg-version", "3");

    assertThat(
            table.readers().icebergSql("SHOW TBLPROPERTIES $t ('format-version')").first().get(1))
        .isEqualTo("3");
    table.commit("DELETE FROM $t WHERE id = 2");
    assertThat(deleteFileFormats(table)).hasSize(2).contains("PUFFIN");
    assertThat(table.snapshotIds()).containsAll(before);
    Rows.of(table.readers().icebergSql("SELECT * FROM $t VERSION AS OF " + before.get(1)))
        .assertSameAs(table.delta().rowsAt(1), ICEBERG, "before the upgrade");
    table.commit("RESTORE TABLE $t TO VERSION AS OF 0").assertVerifies();
  }

  @Test
  void aShallowCloneReadsTheFilesAndVectorsOfItsSource(Lake lake) {
    SyncedTable source = lake.table().write(CREATE, "DELETE FROM $t WHERE id < 2");
    SyncedTable clone = lake.table(ICEBERG);

    clone.commit(
        "CREATE TABLE $t SHALLOW CLONE " + source.delta().name(),
        "UPDATE $t SET state = 'cloned' WHERE id = 2");

    clone.assertVerifies();
    assertThat(source.delta().path().resolve("_iceberg")).doesNotExist();
  }

  private static List<String> deleteFileFormats(SyncedTable table) {
    return table
        .readers()
        .icebergSql("SELECT file_format FROM $t.delete_files")
        .as(Encoders.STRING())
        .collectAsList();
  }
}
