package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI_MIRROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
@Tag("long")
class MirrorReadersTest {
  @Test
  @GlueReaders
  void followsVectorsAndRenamesWithTimeTravelAndIncrementalQueries(Lake lake) {
    SyncedTable table = lake.table(HUDI_MIRROR);
    table.write(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (at)
        TBLPROPERTIES (delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name')
        AS SELECT id, CAST(id AS tinyint) small, IF(id < 3, TIMESTAMP '2024-01-02 03:04:05.678901', NULL) at
        FROM range(0, 5, 1, 1)""");
    // These copies are for a version that is never committed, and must not show.
    table.trifold("prepare", "--to", "hudi-mirror").assertStatus(0);
    table.write("INSERT INTO $t VALUES (5, 5, NULL)").syncAndCompare("--from-version", "1");
    table.write(
        "INSERT INTO $t VALUES (6, 6, NULL)",
        "DELETE FROM $t WHERE id = 1",
        "ALTER TABLE $t RENAME COLUMN small TO tiny");
    table.commit("OPTIMIZE $t WHERE at IS NULL");
    assertThat(table.delta().filesWithDeletionVectors()).isOne();
    table.assertFiltersAgree(
        HUDI_MIRROR, List.of("at IS NULL", "at = '2024-01-02 03:04:05.678901'"));

    Map<Long, String> instants = instants(table);
    assertThat(instants).containsOnlyKeys(1L, 2L, 3L, 4L, 5L);
    for (long version : List.of(1L, 3L)) {
      Rows.of(asOf(table, instants.get(version)))
          .assertSameAs(table.delta().rowsAt(version), HUDI_MIRROR, "as of " + version);
    }
    assertThat(idsAdded(table, instants.get(1L), instants.get(4L))).containsExactly(6L);
    assertThat(idsAdded(table, instants.get(2L), instants.get(5L))).isEmpty();
    assertThat(idsAdded(table, "0", instants.get(3L))).containsExactly(0L, 2L, 3L, 4L, 5L, 6L);

    table.write("RESTORE TABLE $t TO VERSION AS OF 2", "DELETE FROM $t WHERE at IS NULL");
    table.syncAndCompare("--keep-snapshots", "1", "--reader-grace", "0s");
    assertThatThrownBy(() -> asOf(table, instants.get(3L)).collect())
        .hasStackTraceContaining("validateTimestampAsOf");
    Rows.of(table.readers().mirrorFromCatalog())
        .assertSameAs(table.delta().rows(), HUDI_MIRROR, "in the catalog");
    table.assertVerifies();
    table.write("DELETE FROM $t").syncAndCompare("--reader-grace", "0s");
  }

  @Test
  @GlueReaders
  void aFilterOpensOnlyItsPartitionUntilANullArrives(Lake lake) {
    SyncedTable table = lake.table(HUDI_MIRROR);
    table.write(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (city, day) TBLPROPERTIES (delta.enableDeletionVectors = true)
        AS SELECT element_at(array('Oslo', 'São Paulo', 'a/b=50%'), int(id % 3) + 1) city, id,
          date_add(DATE '2024-01-01', int(id % 2)) day FROM range(0, 12, 1, 1)""");
    table.syncAndCompare();
    table
        .write(
            "DELETE FROM $t WHERE id = 1", "INSERT INTO $t VALUES ('Lima', 20, DATE '2024-01-01')")
        .syncAndCompare();

    List<String> filters =
        List.of(
            "city = 'São Paulo'",
            "city = 'a/b=50%' AND day = '2024-01-02'",
            "day > '2024-01-01'",
            "id > 9");
    table.assertFiltersAgree(HUDI_MIRROR, filters);
    assertThat(
            List.of(
                table
                    .readers()
                    .read(HUDI_MIRROR)
                    .where("city = 'Oslo'")
                    .queryExecution()
                    .toRdd()
                    .partitions()))
        .flatMap(split -> List.of(((FilePartition) split).files()))
        .hasSize(2);
    Map<Long, String> instants = instants(table);
    Rows.of(asOf(table, instants.get(0L)))
        .assertSameAs(table.delta().rowsAt(0), HUDI_MIRROR, "as of 0");
    assertThat(idsAdded(table, instants.get(1L), instants.get(2L))).containsExactly(20L);
    table.assertVerifies();

    table.write("INSERT INTO $t VALUES (NULL, 21, NULL)").syncAndCompare();
    table.assertFiltersAgree(HUDI_MIRROR, List.of("city IS NULL"));
    table.assertFiltersAgree(HUDI_MIRROR, filters);
    table.write("DELETE FROM $t WHERE city IS NULL").syncAndCompare("--full");
    table.assertFiltersAgree(HUDI_MIRROR, filters);
    table.write("DELETE FROM $t").syncAndCompare("--reader-grace", "0s");
  }

  @Test
  @GlueReaders
  void showsWhatAvroLacksInAChangedForm(Lake lake) {
    SyncedTable table = lake.table(HUDI_MIRROR);
    table.write(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (`1st day`)
        TBLPROPERTIES (delta.columnMapping.mode = 'name')
        AS SELECT id `a b`, -id a_x20b, 'mine' _hoodie_commit_time,
          named_struct('x-y', map(id, array(named_struct('é.', map(DATE '2020-01-01', id))))) nested,
          TIMESTAMP_NTZ '1969-12-31 23:59:59.999999' local, array(TIMESTAMP_NTZ '1970-01-01 00:00:00.000002') locals,
          named_struct('at', TIMESTAMP_NTZ '1970-01-01 00:00:03') held, map('k', TIMESTAMP_NTZ '1970-01-01 00:00:04') keyed,
          TIMESTAMP_NTZ '1970-01-01 00:00:01' `1st day`
        FROM range(7, 8)""");

    assertThat(table.sync().assertStatus(0).about(HUDI_MIRROR).path("warnings")).hasSize(4);

    Dataset<Row> mirror = table.readers().read(HUDI_MIRROR);
    Row row =
        mirror
            .selectExpr(
                "a_x20b_",
                "a_x20b",
                "_x5fhoodie_commit_time",
                "map_from_entries(map_from_entries(nested.x_x2dy)[7L][0].`é_x2e`)[DATE '2020-01-01']",
                "string(local)",
                "string(locals[0])",
                "string(held.at)",
                "string(keyed['k'])",
                "string(_x31st_x20day)")
            .head();
    String local =
        System.getProperty("readers.hudi").startsWith("0.")
            ? "-1|2|3000000|4000000|1000000"
            : "1969-12-31 23:59:59.999999|2|1970-01-01 00:00:03|1970-01-01 00:00:04|1970-01-01 00:00:01";
    assertThat(row.mkString("|")).isEqualTo("7|-7|mine|7|" + local);
    // Which of Hudi's readers runs depends on the columns that a query asks for.
    Row whole = mirror.head();
    for (String column : List.of("local", "locals", "held", "keyed")) {
      assertThat(mirror.select(column).head().get(0)).isEqualTo(whole.getAs(column));
    }
    table.assertVerifies();
  }

  /** With no nested column, Hudi takes its vectorized reader, which checks types more strictly. */
  @Test
  @GlueReaders
  void readsAndFiltersLocalTimesInAFlatTable(Lake lake) {
    SyncedTable table = lake.table(HUDI_MIRROR);
    table.write(
        """
        CREATE TABLE $t USING delta
        AS SELECT id, timestampadd(SECOND, id, TIMESTAMP_NTZ '1970-01-01 00:00:00') local,
          TIMESTAMP '2024-01-02 03:04:05.678901' at
        FROM range(0, 4, 1, 2)""");
    table.sync().assertStatus(0);

    boolean asLong = System.getProperty("readers.hudi").startsWith("0.");
    Dataset<Row> later =
        table
            .readers()
            .read(HUDI_MIRROR)
            .where("at = TIMESTAMP '2024-01-02 03:04:05.678901'")
            .where(asLong ? "local > 2000000" : "local > TIMESTAMP_NTZ '1970-01-01 00:00:02'");
    assertThat(later.selectExpr("id", "string(local)").collectAsList())
        .map(row -> row.mkString("|"))
        .containsExactly(asLong ? "3|3000000" : "3|1970-01-01 00:00:03");
    table.assertVerifies();
  }

  private static Dataset<Row> asOf(SyncedTable table, String instant) {
    return table.readers().read(HUDI_MIRROR, Map.of("as.of.instant", instant));
  }

  private static List<Long> idsAdded(SyncedTable table, String after, String through) {
    Map<String, String> options =
        Map.of(
            "hoodie.datasource.query.type", "incremental",
            "hoodie.datasource.read.begin.instanttime", after,
            "hoodie.datasource.read.end.instanttime", through);
    return table.readers().read(HUDI_MIRROR, options).collectAsList().stream()
        .map(row -> row.<Long>getAs("id"))
        .sorted()
        .toList();
  }

  /** The instants that {@code trifold history} lists, by Delta version. */
  private static Map<Long, String> instants(SyncedTable table) {
    return table.trifold("history", "--json").assertStatus(0).json().stream()
        .filter(line -> line.hasNonNull("hudi_mirror_instant"))
        .collect(
            Collectors.toMap(
                line -> line.get("version").asLong(),
                line -> line.get("hudi_mirror_instant").asText()));
  }
}
