package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
class HudiHistoryTest {
  @Test
  @GlueReaders
  void timeTravelIsRightWithinTheKeptTimelineAndAnErrorBeforeIt(Lake lake) {
    SyncedTable table = lake.table(HUDI);
    table.commit(
        "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, id % 2 p FROM range(4)");
    table.write("INSERT INTO $t VALUES (4, 2)", "DELETE FROM $t WHERE id = 0");
    table.commit("DELETE FROM $t WHERE p = 1");
    Map<Long, String> early = instants(table);
    assertThat(early).containsOnlyKeys(0L, 1L, 2L, 3L);
    assertTimeTravelAgrees(table, early);

    table.write(
        "RESTORE TABLE $t TO VERSION AS OF 1",
        "INSERT INTO $t VALUES (5, 0)",
        "INSERT INTO $t VALUES (6, 1)",
        "INSERT INTO $t VALUES (7, 3)",
        "INSERT INTO $t VALUES (8, 3)",
        "DELETE FROM $t WHERE p = 0");
    table.syncAndCompare("--keep-snapshots", "2");

    Map<Long, String> kept = instants(table);
    assertThat(kept).containsKeys(8L, 9L).doesNotContainKeys(0L, 1L, 2L, 3L);
    assertTimeTravelAgrees(table, kept);
    early.forEach(
        (version, instant) ->
            assertThatThrownBy(() -> asOf(table, instant), "time travel to version %d", version)
                .hasStackTraceContaining("validateTimestampAsOf"));
  }

  private static void assertTimeTravelAgrees(SyncedTable table, Map<Long, String> instants) {
    instants.forEach(
        (version, instant) -> {
          Rows expected = table.delta().rowsAt(version);
          asOf(table, instant).assertSameAs(expected, HUDI, "as of version " + version);
        });
  }

  private static Rows asOf(SyncedTable table, String instant) {
    return Rows.of(table.readers().read(HUDI, Map.of("as.of.instant", instant)));
  }

  /** The instants that {@code trifold history} lists, by Delta version. */
  private static Map<Long, String> instants(SyncedTable table) {
    return table.trifold("history", "--json").assertStatus(0).json().stream()
        .filter(line -> line.hasNonNull("hudi_instant"))
        .collect(
            Collectors.toMap(
                line -> line.get("version").asLong(), line -> line.get("hudi_instant").asText()));
  }
}
