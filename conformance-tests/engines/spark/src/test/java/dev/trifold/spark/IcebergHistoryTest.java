package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
class IcebergHistoryTest {
  private static final String CREATE =
      "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, 'new' s, id % 2 p FROM range(4)";

  @Test
  @GlueReaders
  void eachDeltaCommitIsASnapshotWithItsTimeOperationAndChanges(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).commit(CREATE);
    table.write(
        "INSERT INTO $t VALUES (4, 'new', 0)",
        "INSERT INTO $t VALUES (5, 'new', 1), (6, 'new', 2)",
        "UPDATE $t SET s = 'updated' WHERE id = 1",
        "DELETE FROM $t WHERE p = 2",
        "OPTIMIZE $t");

    table.syncAndCompare();

    assertThat(table.snapshots("operation"))
        .extracting(row -> row.getString(0))
        .containsExactly("append", "append", "append", "overwrite", "delete", "replace");
    assertTimeTravelAgrees(table, 0);
    assertIncrementalReadAgrees(table, 0, 2);
    assertChangelogAgrees(table);
  }

  @Test
  void aFirstSyncBringsInHistoryFromTheVersionAskedFor(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.write(
        CREATE,
        "ALTER TABLE $t SET TBLPROPERTIES (delta.enableInCommitTimestamps = true)",
        "DELETE FROM $t WHERE id = 0",
        "ALTER TABLE $t ADD COLUMN added INT",
        "INSERT INTO $t VALUES (4, 'new', 0, 1)");

    table.syncAndCompare("--from-version", "1");

    assertThat(table.snapshotIds()).hasSize(4);
    assertTimeTravelAgrees(table, 1);
    Instant tooEarly = table.delta().commitTimes().get(1L).minusMillis(1);
    assertThatThrownBy(() -> asOf(table, tooEarly)).hasMessageContaining("Cannot find a snapshot");
  }

  @Test
  @GlueReaders
  void timeTravelIntoVersionsThatWereSkippedThrows(Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG).commit(CREATE);
    table.write(
        "ALTER TABLE $t SET TBLPROPERTIES (delta.checkpointInterval = 3)",
        "DELETE FROM $t WHERE id = 0",
        "DELETE FROM $t WHERE id = 1");
    Map<Long, Instant> times = table.delta().commitTimes();
    for (long version = 0; version < 3; version++) {
      Files.delete(table.delta().commitFile(version));
    }

    table.syncAndCompare();

    assertThatThrownBy(() -> asOf(table, times.get(2L))).hasMessageContaining("snapshot");
    asOf(table, times.get(0L)).assertSameAs(table.delta().rowsAt(0), ICEBERG, "before the gap");
    asOf(table, times.get(3L)).assertSameAs(table.delta().rows(), ICEBERG, "after the gap");
  }

  @Test
  void tagsAndBranchesSurviveSyncsAndExpiry(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).write(CREATE);
    table.syncAndCompare("--keep-snapshots", "2");
    table.commit("DELETE FROM $t WHERE id = 0");
    table.trifold("tag", "ours", "--version", "0").assertStatus(0);
    table.readers().icebergSql("ALTER TABLE $t CREATE TAG theirs");
    table.commit("DELETE FROM $t WHERE id = 1");
    table.readers().icebergSql("ALTER TABLE $t CREATE BRANCH side");
    table.commit("INSERT INTO $t VALUES (4, 'new', 0)");
    List<Long> early = table.snapshotIds();

    for (int id = 5; id < 9; id++) {
      table.write("INSERT INTO $t VALUES (" + id + ", 'new', 0)").sync().assertStatus(0);
    }

    table.syncAndCompare();
    assertThat(table.snapshotIds()).doesNotContain(early.get(early.size() - 1));
    Map.of("ours", 0, "theirs", 1, "side", 2)
        .forEach(
            (ref, version) ->
                Rows.of(table.readers().icebergSql("SELECT * FROM $t VERSION AS OF '" + ref + "'"))
                    .assertSameAs(table.delta().rowsAt(version), ICEBERG, "at " + ref));
    table.assertVerifies();
  }

  @Test
  void aChangeThatWouldDropATagWaitsForAFullSync(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).commit(CREATE);
    table.trifold("tag", "audited").assertStatus(0);

    table.write("REPLACE TABLE $t (s STRING) USING delta");

    assertThat(table.syncRefusedBy(ICEBERG)).contains("audited", "--full");
    table.syncAndCompare("--full");
  }

  @Test
  void aForeignCommitToMainIsReportedAndNotBuiltOn(Lake lake) {
    SyncedTable table = lake.table(ICEBERG).commit(CREATE);
    table.readers().icebergSql("INSERT INTO $t VALUES (99, 'foreign', 0)");
    List<Long> snapshots = table.snapshotIds();
    table.write("INSERT INTO $t VALUES (4, 'new', 0)");

    JsonNode result = table.sync().assertStatus(SyncedTable.FAILED).about(ICEBERG);

    assertThat(result.path("code").asText()).isEqualTo("foreign_commit");
    assertThat(table.snapshotIds()).isEqualTo(snapshots);
    table.trifold("verify").assertStatus(SyncedTable.FAILED);
    table.syncAndCompare("--full");
  }

  /** At a commit's own millisecond Iceberg shows that version, and just before it the previous. */
  private static void assertTimeTravelAgrees(SyncedTable table, long firstVersion) {
    Map<Long, Instant> times = table.delta().commitTimes();
    for (long version = firstVersion; version <= table.delta().version(); version++) {
      Rows expected = table.delta().rowsAt(version);
      asOf(table, times.get(version)).assertSameAs(expected, ICEBERG, "at the time of " + version);
      if (times.containsKey(version + 1)) {
        asOf(table, times.get(version + 1).minusMillis(1))
            .assertSameAs(expected, ICEBERG, "just before " + (version + 1));
      }
    }
  }

  private static Rows asOf(SyncedTable table, Instant time) {
    return Rows.of(table.readers().icebergSql("SELECT * FROM $t TIMESTAMP AS OF '" + time + "'"));
  }

  private static void assertIncrementalReadAgrees(SyncedTable table, int after, int through) {
    List<Long> ids = table.snapshotIds();
    Map<String, String> range =
        Map.of("start-snapshot-id", "" + ids.get(after), "end-snapshot-id", "" + ids.get(through));
    assertThat(Rows.of(table.readers().read(ICEBERG, range)).values())
        .isNotEmpty()
        .isEqualTo(table.delta().rowsAt(through).without(table.delta().rowsAt(after)));
  }

  private static void assertChangelogAgrees(SyncedTable table) {
    Readers readers = table.readers();
    readers.icebergSql(
        "CALL lake.system.create_changelog_view(table => '%s', changelog_view => 'changes')"
            .formatted(readers.icebergName()));
    Dataset<Row> changes =
        Rows.of(readers.icebergSql("TABLE changes")).toDataset(readers.iceberg());
    List<Long> ids = table.snapshotIds();
    for (int version = 1; version < ids.size(); version++) {
      Rows before = table.delta().rowsAt(version - 1);
      Rows after = table.delta().rowsAt(version);
      Dataset<Row> commit = changes.where("_commit_snapshot_id = " + ids.get(version));
      assertThat(Rows.of(commit.where("_change_type = 'INSERT'").select("id", "s", "p")).values())
          .as("rows that version %d inserted", version)
          .isEqualTo(after.without(before));
      assertThat(Rows.of(commit.where("_change_type = 'DELETE'").select("id", "s", "p")).values())
          .as("rows that version %d deleted", version)
          .isEqualTo(before.without(after));
    }
  }
}
