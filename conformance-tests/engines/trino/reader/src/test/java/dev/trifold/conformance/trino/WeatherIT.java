package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
class WeatherIT {
  private static final String READINGS = Lake.delta("readings");
  private static final String FOLDER = "served/readings";
  private static final String QUERY = "SELECT station, day, hour, celsius FROM %s";

  @Test
  void trinoFollowsWhatSparkWritesOnceKafkaTellsTheDaemon(Lake lake) throws Exception {
    lake.spark(
        """
        CREATE TABLE %s USING delta PARTITIONED BY (day)
        TBLPROPERTIES ('delta.enableDeletionVectors' = 'true') AS
        SELECT s.station, date_add(DATE '2024-02-28', CAST(id DIV 24 AS int)) AS day,
          CAST(id %% 24 AS int) AS hour, s.base + id / 4 AS celsius
        FROM range(0, 72, 1, 1), VALUES ('Oslo', -9), ('Lagos', 21) AS s(station, base)
        """,
        READINGS);
    announceAndTouchNothing(lake);
    List<String> first = lake.trino().rows(QUERY.formatted("readings"));
    assertThat(first)
        .hasSize(144)
        .contains("Oslo|2024-02-29|1|-2.75")
        .containsExactlyInAnyOrderElementsOf(lake.spark(QUERY, READINGS));

    lake.spark("UPDATE %s SET celsius = 0 WHERE station = 'Oslo' AND hour = 1", READINGS);
    lake.spark("DELETE FROM %s WHERE station = 'Lagos' AND hour < 6", READINGS);
    assertThat(lake.deltaObjects(FOLDER)).anyMatch(object -> object.contains("deletion_vector_"));
    announceAndTouchNothing(lake);

    assertThat(lake.trino().rows(QUERY.formatted("readings")))
        .hasSize(126)
        .contains("Oslo|2024-02-29|1|0.0")
        .containsExactlyInAnyOrderElementsOf(lake.spark(QUERY, READINGS));
    assertThat(lake.trino().value("SELECT count(*) FROM readings")).isEqualTo("126");
    travelsToEarlierVersions(lake.trino(), first);
    assertThat(lake.productRequests())
        .anyMatch(request -> request.matches("PUT .*/_iceberg/.*metadata.json if-none-match"))
        .noneMatch(request -> request.contains("x-amz-copy-source"))
        .filteredOn(request -> request.startsWith("PUT "))
        .allMatch(request -> request.matches(".*/(_iceberg|_hudi|\\.hoodie)/.*"));
  }

  private static void travelsToEarlierVersions(Trino trino, List<String> first) {
    List<String> snapshots =
        trino.rows(
            "SELECT snapshot_id, CAST(committed_at AS varchar) FROM \"readings$snapshots\" ORDER BY committed_at");
    assertThat(snapshots).hasSize(3);
    String[] oldest = snapshots.get(0).split("\\|");
    for (String asOf :
        List.of(
            "VERSION AS OF 'v0'",
            "VERSION AS OF " + oldest[0],
            "TIMESTAMP AS OF TIMESTAMP '" + oldest[1] + "'")) {
      assertThat(trino.rows(QUERY.formatted("readings FOR " + asOf)))
          .containsExactlyInAnyOrderElementsOf(first);
    }
    assertThat(
            trino.rows(
                QUERY.formatted("readings FOR VERSION AS OF " + snapshots.get(1).split("\\|")[0])))
        .hasSize(144)
        .contains("Oslo|2024-02-29|1|0.0");
  }

  private static void announceAndTouchNothing(Lake lake) throws Exception {
    Set<String> before = lake.deltaObjects(FOLDER);
    lake.announce("readings");
    assertThat(lake.deltaObjects(FOLDER)).isEqualTo(before);
  }
}
