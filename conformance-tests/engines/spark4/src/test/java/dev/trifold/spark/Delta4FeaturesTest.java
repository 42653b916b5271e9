package dev.trifold.spark;

import static dev.trifold.spark.Format.ICEBERG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Lake.Shared.class)
class Delta4FeaturesTest {
  private static final String V3 = "--iceberg-version=3";

  private final SyncedTable table;

  Delta4FeaturesTest(Lake lake) {
    table = lake.table(ICEBERG);
  }

  @Test
  void variantsReadTheSameShreddedAndRewrittenPlain() throws IOException {
    table.write(
        """
        CREATE TABLE $t USING delta
        TBLPROPERTIES (delta.enableVariantShredding = true, delta.enableDeletionVectors = true) AS
        SELECT id, v, named_struct('v', v) AS nested FROM (
          SELECT id, CASE id WHEN 1 THEN NULL WHEN 2 THEN parse_json('{"n": "text", "o": null}')
            ELSE to_variant_object(named_struct('n', id, 'amount', CAST(id / 7 AS DECIMAL(30, 9)),
              'at', timestamp_micros(-id), 'o', named_struct('list', array(id, NULL)))) END AS v
          FROM range(0, 12, 1, 1))
        """,
        "DELETE FROM $t WHERE id = 3");
    assertThat(hasShreddedFiles()).isTrue();

    table.syncAndCompare(V3);
    table.assertFiltersAgree(
        ICEBERG, List.of("try_variant_get(v, '$.n', 'int') = 5", "nested.v IS NULL"));

    table.write("ALTER TABLE $t SET TBLPROPERTIES (delta.enableVariantShredding = false)");
    table.commit("INSERT OVERWRITE $t SELECT * FROM $t").assertVerifies();
    assertThat(hasShreddedFiles()).isFalse();
  }

  @Test
  void shreddingWithNoVariantColumnNeedsNoVersion3() {
    table.commit(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableVariantShredding = true)
        AS SELECT id FROM range(3)
        """);
  }

  @Test
  void theWideningsThatIcebergAllowsKeepOlderFilesReadable() {
    table.commit(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableTypeWidening = true)
        AS SELECT 1L AS id, -128Y AS tiny, 2147483647 AS i, 0.1F AS f, -99.99 AS amount
        """);
    for (String change :
        List.of("tiny TYPE BIGINT", "i TYPE BIGINT", "f TYPE DOUBLE", "amount TYPE DEC(30, 2)")) {
      table.write("ALTER TABLE $t ALTER COLUMN " + change);
    }
    table.commit("INSERT INTO $t VALUES (2, 5000000000, -5000000000, 0.1D, 1E20BD)");

    assertEveryRowIsFound();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"7 | DOUBLE", "12.34 | DECIMAL(10, 4)", "DATE '2024-01-01' | TIMESTAMP_NTZ"})
  void theOtherWideningsAreRefusedWithARemedyThatWorks(String value, String type) {
    table.commit(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableTypeWidening = true,"
            + " delta.feature.timestampNtz = 'supported') AS SELECT 1L id, "
            + value
            + " AS widened");
    table.write("ALTER TABLE $t ALTER COLUMN widened TYPE " + type);

    assertThat(table.syncRefusedBy(ICEBERG)).contains("widened", "DROP FEATURE typeWidening");

    table.commit("ALTER TABLE $t DROP FEATURE typeWidening");
    assertEveryRowIsFound();
  }

  @Test
  void everyWideningReadsRightFromCopies() {
    table.write(
        """
        CREATE TABLE $t USING delta
        TBLPROPERTIES (delta.enableTypeWidening = true, delta.feature.timestampNtz = 'supported')
        AS SELECT 1L id, -7 a, 9223372036854775807L b, -12.34 c, DATE '1969-12-31' d, 0.1F e, array(3) f
        """);
    table.syncAndCompare("--rewrite=needed");
    for (String change :
        List.of(
            "a TYPE DOUBLE",
            "b TYPE DEC(22, 2)",
            "c TYPE DEC(30, 4)",
            "d TYPE TIMESTAMP_NTZ",
            "e TYPE DOUBLE",
            "f.element TYPE DOUBLE")) {
      table.write("ALTER TABLE $t ALTER COLUMN " + change);
    }
    table.syncAndCompare();
    table.assertFiltersAgree(
        ICEBERG,
        List.of(
            "a = -7 AND b = 9223372036854775807 AND c = -12.34 AND d = '1969-12-31' AND e > 0.1"));
    table.assertVerifies();
  }

  @Test
  void identityAndDefaultValuesReadLikeAnyOther() {
    SparkSession spark = table.delta().session();
    DeltaTable.create(spark)
        .location(table.delta().path().toString())
        .addColumn(
            DeltaTable.columnBuilder(spark, "id")
                .dataType("BIGINT")
                .generatedAlwaysAsIdentity()
                .build())
        .addColumn("n", "INT")
        .addColumn("label", "STRING")
        .property("delta.feature.allowColumnDefaults", "supported")
        .execute();
    table.write("INSERT INTO $t (n) VALUES (1)");
    table.write("ALTER TABLE $t ALTER COLUMN label SET DEFAULT 'unset'");

    table.commit("INSERT INTO $t (n) VALUES (2)");

    table.assertFiltersAgree(ICEBERG, List.of("label IS NULL", "label = 'unset'"));
  }

  @Test
  void partitionColumnsMayBeInTheFilesToo() {
    table.commit(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p)
        TBLPROPERTIES (delta.feature.materializePartitionColumns = 'supported')
        AS SELECT id, nullif(id, 1) AS p FROM range(3)
        """);

    assertEveryRowIsFound();
  }

  @Test
  void aTableGoesOnAfterItsDeletionVectorsAreDropped() {
    table.write(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableDeletionVectors = true)
        AS SELECT id FROM range(4)
        """);

    table.commit("DELETE FROM $t WHERE id = 1", "ALTER TABLE $t DROP FEATURE deletionVectors");

    assertEveryRowIsFound();
  }

  private void assertEveryRowIsFound() {
    FileFilters.onFiles(table.delta(), table.delta().rowsByFile().values(), new Random(0))
        .assertAgree(ICEBERG, table.readers().read(ICEBERG));
    table.assertVerifies();
  }

  /** A footer names the third child of a shredded variant. */
  private boolean hasShreddedFiles() throws IOException {
    for (String file : table.delta().sql("TABLE $t").inputFiles()) {
      if (Files.readString(Path.of(URI.create(file)), ISO_8859_1).contains("typed_value")) {
        return true;
      }
    }
    return false;
  }
}
