package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Lake.Shared.class)
@Tag("long")
class LifecycleTest {
  @Test
  @GlueReaders
  void bothTargetsFollowATableFromEmptyThroughEveryKindOfCommit(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        """
        CREATE TABLE $t (id INT, note STRING, p STRING) USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.checkpointInterval = 4)
        """,
        "INSERT INTO $t VALUES (1, 'one', 'a'), (2, 'two', 'a'), (3, 'three', 'b')",
        "INSERT INTO $t VALUES (4, 'four', 'a'), (5, NULL, 'c')",
        "UPDATE $t SET note = 'changed' WHERE id = 2",
        "DELETE FROM $t WHERE p = 'b'",
        """
        MERGE INTO $t t USING (FROM VALUES (4, 'merged', 'a'), (6, 'six', 'c') v (id, note, p) SELECT *) s
        ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """,
        "ALTER TABLE $t ADD COLUMN score DOUBLE AFTER id",
        "INSERT INTO $t VALUES (7, 0.5, 'seven', 'a')",
        "OPTIMIZE $t",
        "RESTORE TABLE $t TO VERSION AS OF 2",
        "DELETE FROM $t",
        "INSERT INTO $t VALUES (8, 'eight', 'b')");
    table.assertVerifies();
  }

  @Test
  @GlueReaders
  void aHudiTableInSparksCatalogFollowsLaterSyncs(Lake lake) {
    SyncedTable table = lake.table(HUDI);
    table.write("CREATE TABLE $t (id INT, p STRING) USING delta PARTITIONED BY (p)");
    for (String statement :
        List.of(
            "INSERT INTO $t VALUES (1, 'a'), (2, 'a'), (3, 'b')",
            "DELETE FROM $t WHERE id = 1",
            "RESTORE TABLE $t TO VERSION AS OF 1")) {
      table.commit(statement);
      Rows.of(table.readers().hudiFromCatalog())
          .assertSameAs(table.delta().rows(), HUDI, "in the catalog after " + statement);
    }
    table.assertVerifies();
  }

  @Test
  void bothTargetsOutliveAVacuumThatKeepsNothing(Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        "CREATE TABLE $t USING delta AS SELECT id FROM range(5)", "DELETE FROM $t WHERE id = 1");
    assertThat(dataFiles(table)).hasSize(2);

    table.write("VACUUM $t RETAIN 0 HOURS");

    assertThat(dataFiles(table)).hasSize(1);
    for (Format format : List.of(ICEBERG, HUDI)) {
      Rows.of(table.readers().read(format))
          .assertSameAs(table.delta().rows(), format, "after VACUUM, before another sync");
    }
    table.write("DELETE FROM $t WHERE id = 2", "DELETE FROM $t WHERE id = 3");
    table.commit("VACUUM $t RETAIN 0 HOURS").assertVerifies();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta.checkpointPolicy = 'classic'",
        "delta.checkpointPolicy = 'v2', delta.checkpoint.writeStatsAsJson = false"
      })
  void aCheckpointStandsInForCommitsThatWereCleanedAway(String properties, Lake lake)
      throws IOException {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.delta().set("spark.databricks.delta.checkpoint.partSize", "2");
    table.commit(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.checkpointInterval = 3, %s)
        AS SELECT id, id %% 3 AS p FROM range(6)
        """
            .formatted(properties));
    table.write(
        "INSERT INTO $t VALUES (6, 3)",
        "DELETE FROM $t WHERE p = 0",
        "INSERT INTO $t VALUES (7, 1)");
    for (long version = 0; version < 3; version++) {
      Files.delete(table.delta().commitFile(version));
    }

    table.syncAndCompare();

    table.assertFiltersAgree(ICEBERG, List.of("id = 7"));
    table.assertVerifies();
  }

  @Test
  void bothTargetsFollowAnOverwriteWithAnotherSchema(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        "CREATE TABLE $t USING delta AS SELECT 1 AS id, 'text' AS changing, true AS going");

    table.delta().overwrite("SELECT 2.5D AS changing, 2 AS id, array(1) AS coming");

    table.syncAndCompare();
    table.assertFiltersAgree(ICEBERG, List.of("changing = 2.5", "id = 2"));
    table.assertVerifies();
  }

  @Test
  @GlueReaders
  void icebergFollowsANewPartitioningWhileHudiWaitsForTheOldOne(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit("CREATE TABLE $t USING delta PARTITIONED BY (a) AS SELECT 1 AS id, 'x' AS a");

    table.delta().overwrite("SELECT 2 AS id, 7 AS b", "b");
    assertThat(table.syncRefusedBy(HUDI)).contains("partition");
    table.assertFiltersAgree(ICEBERG, List.of("b = 7"));

    table.delta().overwrite("SELECT 3 AS id, 'y' AS a", "a");
    table.syncAndCompare();
    table.assertVerifies();
  }

  @Test
  void featuresThatLeaveTheRowsAloneAreAccepted(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        """
        CREATE TABLE $t (id INT NOT NULL COMMENT 'the key', note STRING) USING delta CLUSTER BY (id)
        TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.enableRowTracking = true,
          delta.enableInCommitTimestamps = true)
        """,
        "INSERT INTO $t VALUES (1, 'one'), (2, 'two')",
        "INSERT INTO $t VALUES (3, 'three')",
        "UPDATE $t SET note = 'changed' WHERE id = 1",
        "OPTIMIZE $t");

    assertThat(table.readers().read(ICEBERG).schema().apply("id").getComment().get())
        .isEqualTo("the key");
    String[] inFiles =
        table
            .delta()
            .session()
            .read()
            .option("mergeSchema", true)
            .parquet(table.delta().path() + "/*.parquet")
            .columns();
    String nameMapping =
        table
            .readers()
            .icebergSql("SHOW TBLPROPERTIES $t ('schema.name-mapping.default')")
            .first()
            .getString(1);
    assertThat(inFiles).contains("_change_type").hasSize(5);
    assertThat(nameMapping).contains(inFiles);
    table.assertVerifies();
  }

  @Test
  void aLiveFileThatIsAddedAgainCountsOnce(Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.commit(
        "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, id % 2 p FROM range(4)");

    table.commit("ALTER TABLE $t SET TBLPROPERTIES (delta.enableRowTracking = true)");

    assertThat(table.delta().commitFile(2))
        .content()
        .contains("\"add\"")
        .doesNotContain("\"remove\"");
    table.commit("DELETE FROM $t WHERE id = 1").assertVerifies();
  }

  @Test
  void aTableConvertedFromParquetSyncsWithoutStatistics(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    String folder = table.delta().path().toString();
    table.delta().sql("SELECT id, id % 2 p FROM range(6)").write().partitionBy("p").parquet(folder);

    table.commit(
        "CONVERT TO DELTA parquet.`" + folder + "` NO STATISTICS PARTITIONED BY (p BIGINT)");

    assertThat(table.readers().read(ICEBERG).count()).isEqualTo(6);
    table.assertFiltersAgree(ICEBERG, List.of("id = 5", "id IS NOT NULL"));
  }

  private static List<Path> dataFiles(SyncedTable table) throws IOException {
    try (Stream<Path> files = Files.list(table.delta().path())) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }
}
