package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.HUDI_MIRROR;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** No target has intervals, so they are shown as the months or microseconds that the files hold. */
@ExtendWith(Lake.Shared.class)
class IntervalColumnsTest {
  private final SyncedTable table;

  IntervalColumnsTest(Lake lake) {
    table = lake.table(ICEBERG, HUDI, HUDI_MIRROR);
    // Delta reads such tables, but by default no longer makes them.
    table.delta().set("spark.databricks.delta.schema.typeCheck.enabled", "false");
  }

  @Test
  @GlueReaders
  void everySpellingIsShownInMonthsOrMicrosecondsAtAnyDepth() throws IOException {
    table.write(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.checkpointInterval = 1) AS SELECT 1 id,
          INTERVAL '1-2' YEAR TO MONTH term, INTERVAL '-3' YEAR years, INTERVAL '5' MONTH months,
          INTERVAL '1 00:00:00.000005' DAY TO SECOND lag, INTERVAL '2' DAY days,
          named_struct('wait', INTERVAL '-1:30' HOUR TO MINUTE) s,
          array(INTERVAL '1' YEAR, NULL) a, map('k', INTERVAL '0.5' SECOND) m""",
        "INSERT INTO $t (id) VALUES (2)");
    Product.Outcome outcome = table.sync().assertStatus(0);

    String first =
        """
        SELECT 1 id, 14 term, -36 years, 5 months, 86400000005L lag, 172800000000L days,
          named_struct('wait', -5400000000L) s, array(12, NULL) a, map('k', 500000L) m""";
    Rows one = Rows.of(table.delta().sql(first));
    Rows both = Rows.of(table.delta().sql(first + " UNION ALL SELECT 2" + ", NULL".repeat(8)));
    for (Format format : List.of(ICEBERG, HUDI, HUDI_MIRROR)) {
      assertThat(outcome.about(format).path("warnings").toString())
          .contains(
              "term is an interval",
              "s.wait is an interval",
              "a.element is an interval",
              "in months",
              "in microseconds");
      Rows.of(table.readers().read(format)).assertSameAs(both, format, "with intervals");
      Rows.of(table.readers().read(format).where("years = -36 AND s.wait = -5400000000"))
          .assertSameAs(one, format, "under a filter");
    }
    // Delta Kernel takes the schema from the checksum file, or else from the checkpoint.
    assertThat(table.trifold("verify").assertStatus(0).err()).doesNotContain("Delta Kernel");
    for (int version = 0; version <= 1; version++) {
      Files.delete(Path.of(table.delta().commitFile(version).toString().replace(".json", ".crc")));
    }
    assertThat(table.trifold("verify").assertStatus(0).err()).doesNotContain("Delta Kernel");
  }

  @Test
  void anIntervalPartitionColumnIsRefused() {
    table.write(
        "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT 1 id, INTERVAL '2' YEAR p");

    Product.Outcome outcome = table.sync().assertStatus(SyncedTable.REFUSED);

    assertThat(outcome.about(ICEBERG).path("message").asText())
        .contains("partition column p is an interval");
  }
}
