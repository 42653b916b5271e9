package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg's and Hudi's writers can do to a table, and random histories do not. */
@ExtendWith(Lake.Shared.class)
@Tag("long")
class SourceEdgesTest {
  @ParameterizedTest
  @ValueSource(strings = {"STRING", "BOOLEAN", "DECIMAL(30, 2)"})
  void aStructWhoseEveryFieldWasReplacedIsNotReadAsNull(String type, Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql(
        "CREATE TABLE $t (id BIGINT, s STRUCT<a: INT>, l ARRAY<STRUCT<a: STRING>>) USING iceberg");
    table.sql(
        "INSERT INTO $t VALUES (1, struct(7), array(struct('x'), NULL, struct('y'))), (2, NULL, array())");
    table.sql("ALTER TABLE $t ADD COLUMNS (s.b %1$s, l.element.b %1$s)".formatted(type));
    table.run("sync").assertStatus(0);

    table.sql("ALTER TABLE $t DROP COLUMNS (s.a, l.element.a)");

    assertThat(table.run("sync").assertStatus(3).toString()).contains("none of its present fields");
    table.run("sync", "--rewrite=needed").assertStatus(0);
    table.run("verify").assertStatus(0);
    assertThat(Rows.of(table.read("delta")).values()).isEqualTo(table.rows().values());
    assertThat(table.read("delta").where("s IS NOT NULL AND size(l) = 3").count()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT INTO $t VALUES (3, '')", "ALTER TABLE $t DROP PARTITION FIELD p"})
  void aPartitionsValueOutranksTheFilesOwn(String endsThePartitions, Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql("CREATE TABLE $t (id BIGINT, p STRING) USING iceberg PARTITIONED BY (p)");
    table.sql(
        "INSERT OVERWRITE DIRECTORY '$p/imported/p=east' USING parquet SELECT 1L AS id, 'west' AS p");
    table.sql(
        "CALL lake.system.add_files(table => '$n', source_table => '`parquet`.`$p/imported`')");
    table.run("sync").assertStatus(0);
    assertRight(table, "delta");

    table.sql(endsThePartitions);
    table.sql("INSERT INTO $t VALUES (2, 'north')");

    assertThat(table.run("sync").assertStatus(3).toString()).contains("than its partition");
    table.run("sync", "--rewrite=needed").assertStatus(0);
    assertRight(table, "delta");
    assertThat(table.read("delta").where("p = 'east'").count()).isOne();
  }

  @Test
  void aPartitionWhoseRowsAreAllDeletedIsNoMaximumUntilTheyReturn(Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql(
        "CREATE TABLE $t (id BIGINT, p INT) USING iceberg PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    table.sql("INSERT INTO $t VALUES (1, 10), (2, 20), (4, 20)");
    long whole = table.sql("SELECT snapshot_id FROM $t.refs").first().getLong(0);
    table.run("sync").assertStatus(0);

    table.sql("DELETE FROM $t WHERE id % 2 = 0");

    table.run("sync").assertStatus(0);
    assertRight(table, "delta");
    assertThat(table.read("delta").selectExpr("max(p)").first().getInt(0)).isEqualTo(10);
    table.sql("CALL lake.system.rollback_to_snapshot('$n', " + whole + ")");
    table.run("sync").assertStatus(0);
    assertRight(table, "delta");
    assertThat(table.read("delta").selectExpr("max(p)").first().getInt(0)).isEqualTo(20);
  }

  @Test
  void aStoredMetadataColumnIsRefusedOnceRowsAreDeleted(Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql(
        "CREATE TABLE $t (id BIGINT, _metadata STRUCT<row_index: BIGINT>) USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    table.sql("INSERT INTO $t SELECT id, struct(7L) FROM range(0, 4, 1, 1)");
    table.run("sync").assertStatus(0);
    assertRight(table, "delta");

    table.sql("DELETE FROM $t WHERE id = 2");

    assertThat(table.run("sync").assertStatus(3).toString()).contains("column _metadata");
    table.sql("ALTER TABLE $t RENAME COLUMN _metadata TO origin");
    table.run("sync").assertStatus(0);
    assertRight(table, "delta");
  }

  @ParameterizedTest
  @ValueSource(strings = {"never", "all"})
  void aPartitionThatHudiHasEmptiedIsNoMaximum(String rewrite, Lake lake) {
    SourceTable table = hudiTableWith("20", "INT", lake);
    table.sql("INSERT INTO $t VALUES (2, 10)");
    table.run("sync", "--rewrite=" + rewrite).assertStatus(0);

    table.sql("DELETE FROM $t WHERE id = 1");

    table.run("sync", "--rewrite=" + rewrite).assertStatus(0);
    assertRight(table, "iceberg", "delta");
    for (String target : List.of("iceberg", "delta")) {
      assertThat(table.read(target).selectExpr("max(p)").first().getInt(0))
          .as(target)
          .isEqualTo(10);
    }
  }

  @Test
  void aTruncatedHudiTableIsEmpty(Lake lake) {
    SourceTable table = hudiTableWith("'east'", "STRING", lake);
    table.run("sync").assertStatus(0);

    table.sql("TRUNCATE TABLE $t");

    table.run("sync").assertStatus(0);
    assertThat(table.read("iceberg").count()).isZero();
    assertThat(table.read("delta").count()).isZero();
    table.sql("INSERT INTO $t VALUES (2, 'west')");
    table.run("sync").assertStatus(0);
    assertRight(table, "iceberg", "delta");
  }

  @Test
  void aFolderThatHudisReadersDecodeDifferentlyIsRefused(Lake lake) {
    SourceTable table = hudiTableWith("'100% wool'", "STRING", lake);
    table.run("sync").assertStatus(0);
    assertRight(table, "iceberg", "delta");

    table.sql("INSERT INTO $t VALUES (2, 'a%20b')");

    assertThat(table.run("sync").assertStatus(3).toString()).contains("p=a%20b", "urlencode=true");
  }

  private static SourceTable hudiTableWith(String partition, String type, Lake lake) {
    SourceTable table = lake.source(Format.HUDI);
    table.sql(
        "CREATE TABLE $t (id BIGINT, p "
            + type
            + ") USING hudi PARTITIONED BY (p) LOCATION '$p' TBLPROPERTIES (primaryKey = 'id')");
    table.sql("INSERT INTO $t VALUES (1, " + partition + ")");
    return table;
  }

  private static void assertRight(SourceTable table, String... targets) {
    table.assertRight(List.of(targets), Optional.empty(), new Random(1));
  }
}
