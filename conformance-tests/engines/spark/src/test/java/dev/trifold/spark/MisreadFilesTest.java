package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that Delta reads right and Iceberg's readers do not. Only their footers give them away. */
@ExtendWith(Lake.Shared.class)
class MisreadFilesTest {
  /** A value, and a writer's setting that decides whether Iceberg reads it right. */
  enum Hazard {
    MILLISECONDS(
        "TIMESTAMP '2024-01-02 03:04:05.678'",
        "outputTimestampType",
        "TIMESTAMP_MILLIS",
        "TIMESTAMP_MICROS"),
    LEGACY_CALENDAR("DATE '1200-03-01'", "datetimeRebaseModeInWrite", "LEGACY", "CORRECTED"),
    LEGACY_INT96(
        "TIMESTAMP '1200-03-01 00:00:00'", "int96RebaseModeInWrite", "LEGACY", "CORRECTED");

    private final String query;
    private final String setting;
    private final String misread;
    private final String harmless;

    Hazard(String value, String setting, String misread, String harmless) {
      this.query = "SELECT " + value + " AS moment";
      this.setting = "spark.sql.parquet." + setting;
      this.misread = misread;
      this.harmless = harmless;
    }
  }

  @ParameterizedTest
  @EnumSource
  void icebergRefusesThemUntilTheyAreRewritten(Hazard hazard, Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.delta().set(hazard.setting, hazard.misread);
    table.write("CREATE TABLE $t USING delta AS " + hazard.query);

    assertThat(table.syncRefusedBy(ICEBERG)).contains("moment");

    table.delta().set(hazard.setting, hazard.harmless);
    table.commit("INSERT OVERWRITE $t SELECT * FROM $t").assertVerifies();
  }

  @ParameterizedTest
  @EnumSource
  void oneAmongOthersIsFoundUnlessFootersAreOff(Hazard hazard, Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG);
    DeltaWriter delta = table.delta();
    delta.set(hazard.setting, hazard.harmless);
    table.commit("CREATE TABLE $t USING delta AS " + hazard.query);
    table.write("INSERT INTO $t " + hazard.query);
    delta.set(hazard.setting, hazard.misread);
    table.write("INSERT INTO $t " + hazard.query);

    foldIntoThePreviousCommit(delta);
    assertThat(table.sync().assertStatus(SyncedTable.REFUSED).out()).contains("moment");
    table.sync("--no-footers").assertStatus(0);

    table.trifold("verify").assertStatus(0);
    assertThat(table.trifold("verify", "--footers").assertStatus(SyncedTable.FAILED).out())
        .contains("moment", ".parquet");
    table.sync().assertStatus(SyncedTable.REFUSED);
  }

  /** INT96 has no statistics in the footer, and here the log has none either. */
  @Test
  void theValuesDecideAboutALegacyCalendarThatNoBoundSettles(Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    table.delta().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    table.commit(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.dataSkippingNumIndexedCols = 0) AS SELECT TIMESTAMP '2024-01-02 03:04:05' moment");

    table.write(
        "INSERT INTO $t SELECT /*+ COALESCE(1) */ * FROM VALUES (TIMESTAMP '2024-01-02'), (TIMESTAMP '1200-03-01')");

    assertThat(table.syncRefusedBy(ICEBERG)).contains("moment", "calendar");
    table.syncAndCompare("--rewrite=needed");
  }

  private static void foldIntoThePreviousCommit(DeltaWriter delta) throws IOException {
    long last = delta.version();
    List<String> adds =
        Files.readAllLines(delta.commitFile(last)).stream()
            .filter(line -> line.startsWith("{\"add\""))
            .toList();
    Files.write(delta.commitFile(last - 1), adds, StandardOpenOption.APPEND);
    Files.delete(delta.commitFile(last));
    try (Stream<Path> log = Files.list(delta.commitFile(last).getParent())) {
      for (Path checksum : log.filter(file -> file.toString().endsWith(".crc")).toList()) {
        Files.delete(checksum);
      }
    }
  }
}
