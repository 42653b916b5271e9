package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that is done to the Delta target may harm its source. */
@NeedsPython
@ExtendWith(Lake.Shared.class)
class DeltaTargetGuardTest {
  @ParameterizedTest(name = "at the root: {0}")
  @ValueSource(booleans = {false, true})
  void everyWriterAndVacuumRefuses(boolean atRoot, Lake lake) throws IOException {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql("CREATE TABLE $t (id BIGINT, n INT) USING iceberg");
    table.sql("INSERT INTO $t VALUES (1, 1), (2, 2)");
    table.run("sync", "--delta-at-root=" + atRoot).assertStatus(0);
    table.sql("DELETE FROM $t WHERE id = 1");
    table.run("sync").assertStatus(0);
    String target = atRoot ? table.path().toString() : table.locationOf("delta");
    List<Path> before = filesOf(table);
    List<String> rows = table.rows().values();

    SparkSession.setActiveSession(table.delta());
    table.delta().conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
    for (String statement :
        List.of(
            "VACUUM $t RETAIN 0 HOURS",
            "INSERT INTO $t VALUES (9, 9)",
            "DELETE FROM $t",
            "ALTER TABLE $t SET TBLPROPERTIES (a = 1)")) {
      assertThatThrownBy(
              () -> table.delta().sql(statement.replace("$t", "delta.`" + target + "`")), statement)
          .hasMessageContaining("trifoldReadOnly");
    }
    try (var deltaRs = new Python("deltars.python", "delta_rs_reader.py")) {
      for (String action : List.of("vacuum", "append", "delete")) {
        assertThatThrownBy(
                () -> deltaRs.call("change", Map.of("table", target, "action", action)), action)
            .hasMessageContaining("trifoldReadOnly");
      }
    }

    assertThat(filesOf(table)).containsAll(before);
    assertThat(Rows.of(table.delta().read().format("delta").load(target)).values()).isEqualTo(rows);
    assertThat(table.rows().values()).isEqualTo(rows);
    table.run("verify").assertStatus(0);
  }

  @Test
  void aWithdrawnTargetGivesEachReaderAnErrorAndComesBack(Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    table.sql("CREATE TABLE $t (id BIGINT, n INT) USING iceberg");
    table.sql("INSERT INTO $t VALUES (1, 1), (2, 2)");
    table.run("sync").assertStatus(0);
    table.sql("ALTER TABLE $t ALTER COLUMN n TYPE BIGINT");
    table.run("sync", "--max-lag=1ms").assertStatus(SyncedTable.REFUSED);

    try (var deltaRs = new Python("deltars.python", "delta_rs_reader.py")) {
      assertThatThrownBy(() -> table.read("delta").collect())
          .hasMessageContaining("withdrawnByTrifold");
      assertThatThrownBy(
              () ->
                  deltaRs.call(
                      "ids", Map.of("table", table.locationOf("delta"), "terms", List.of())))
          .hasMessageContaining("withdrawnByTrifold");

      table.run("sync", "--rewrite=needed").assertStatus(0);
      table.assertRight(List.of("delta"), Optional.of(deltaRs), new Random(0));
      table.run("sync", "--full").assertStatus(0);
      table.assertRight(List.of("delta"), Optional.of(deltaRs), new Random(0));
    }
  }

  private static List<Path> filesOf(SourceTable table) throws IOException {
    try (Stream<Path> files = Files.walk(table.path())) {
      return files.toList();
    }
  }
}
