package dev.trifold.spark;

import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that Iceberg's readers get right only as copies. */
@ExtendWith(Lake.Shared.class)
class RewrittenFilesTest {
  private static final String NEEDED = "--rewrite=needed";

  private final SyncedTable table;

  RewrittenFilesTest(Lake lake) {
    table = lake.table(ICEBERG);
  }

  @Test
  @GlueReaders
  void mappedCollectionsReadWholeUnderVectorsAndRenames() throws IOException {
    table.write(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true)
        AS SELECT id, array(id, NULL) numbers, map(id, array('v')) lookup, 7 p FROM range(0, 5, 1, 1)
        """);
    assertThat(table.syncAndCompare(NEEDED).about(ICEBERG).path("warnings")).isEmpty();
    List<Path> first = copies();

    table
        .write("ALTER TABLE $t RENAME COLUMN numbers TO renamed")
        .commit("DELETE FROM $t WHERE id = 2");
    assertThat(copies()).hasSize(1).isEqualTo(first);
    table.assertVerifies();
  }

  @Test
  @GlueReaders
  void onlyTheMisreadFilesAreCopied() throws IOException {
    String row =
        " SELECT %d id, TIMESTAMP '1200-01-02 03:04:05.678' moment, DATE '1200-03-01' day, array(1) list";
    table.delta().set("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED");
    table.delta().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    table.write("CREATE TABLE $t USING delta AS" + row.formatted(0)).syncAndCompare(NEEDED);
    assertThat(copies()).isEmpty();

    table.delta().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    table.delta().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    table.write("INSERT INTO $t" + row.formatted(1));
    table.delta().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
    table.delta().set("spark.sql.parquet.writeLegacyFormat", "true");
    table.commit("INSERT INTO $t" + row.formatted(2));

    assertThat(copies()).hasSize(2);
    table.assertFiltersAgree(
        ICEBERG,
        List.of("day = DATE '1200-03-01' AND moment = TIMESTAMP '1200-01-02 03:04:05.678'"));
    table.assertVerifies();
  }

  @Test
  void verifyFindsAChangedByteInACopyAndAFullSyncMendsIt() throws IOException {
    table.write("CREATE TABLE $t USING delta AS SELECT id FROM range(0, 1000, 1, 1)");
    table.syncAndCompare("--rewrite=all");
    Path copy = copies().get(0);
    byte[] content = Files.readAllBytes(copy);
    content[content.length / 3]++;
    Files.write(copy, content);

    assertThat(table.trifold("verify").assertStatus(SyncedTable.FAILED).out())
        .contains(copy.getFileName().toString());
    table.syncAndCompare("--full");
    table.assertVerifies();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("dev.trifold.spark.RandomHistory#seeds")
  void aRandomHistoryReadsRightFromCopiesAlone(long seed) {
    RandomHistory history = new RandomHistory(table, seed, "copies");
    history.run(
        new RandomOperations(history.random(), table.delta(), true, "name"),
        List.of(2, 3),
        outcome -> {
          history.assertRight(ICEBERG, table.sync("--rewrite=all").assertStatus(0));
          table.assertVerifies();
        });
  }

  private List<Path> copies() throws IOException {
    Path data = table.delta().path().resolve("_iceberg/data");
    if (!Files.exists(data)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(data)) {
      return files.sorted().toList();
    }
  }
}
