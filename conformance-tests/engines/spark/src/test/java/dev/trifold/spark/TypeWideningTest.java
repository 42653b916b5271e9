package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Lake.Shared.class)
class TypeWideningTest {
  private final ObjectMapper json = new ObjectMapper();

  @Test
  @GlueReaders
  void bytesAndShortsWidenToInts(Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    table.readers().setForHudi("spark.sql.parquet.enableVectorizedReader", "false");
    table.write(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableTypeWidening = true)
        AS SELECT -128Y AS tiny, 32767S AS small
        """);
    assertThat(table.syncAndCompare().about(HUDI).path("warnings").toString())
        .contains("tiny", "enableVectorizedReader");

    table.write("ALTER TABLE $t ALTER COLUMN tiny TYPE SMALLINT");
    table.write("ALTER TABLE $t ALTER COLUMN small TYPE INT");
    table.commit("INSERT INTO $t VALUES (300, 70000)");

    table.assertFiltersAgree(ICEBERG, List.of("tiny = -128", "small = 70000"));
    table.assertVerifies();
  }

  @Test
  void icebergFollowsThePromotionsThatItAllows(Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG);
    table.commit("CREATE TABLE $t USING delta AS SELECT -7 AS i, 0.1F AS f, 12.34 AS amount");
    Rows expected =
        Rows.of(
            table
                .delta()
                .sql("SELECT bigint(i), double(f), CAST(amount AS DECIMAL(20, 2)) FROM $t"));

    widen(table, Map.of("i", "long", "f", "double", "amount", "decimal(20,2)"));

    for (String[] options : List.of(new String[0], new String[] {"--full"})) {
      table.sync(options).assertStatus(0);
      Rows.of(table.readers().read(ICEBERG).where("i = -7 AND f > 0.1D AND amount = 12.34"))
          .assertSameAs(expected, ICEBERG, "after widening");
      table.assertVerifies();
    }
  }

  @Test
  @GlueReaders
  void hudiCastsTheOlderFilesOfWholeNumbersAndDecimals(Lake lake) throws IOException {
    SyncedTable table = lake.table(HUDI);
    table.commit(
        """
        CREATE TABLE $t USING delta AS SELECT -7 AS a, 2147483647 AS b, -7 AS c,
          9007199254740993L AS d, 12.34 AS e, -12.34 AS f
        """);
    Rows expected =
        Rows.of(
            table
                .delta()
                .sql(
                    """
                    SELECT bigint(a), double(b), CAST(c AS DECIMAL(12, 2)), CAST(d AS DECIMAL(22, 2)),
                      CAST(e AS DECIMAL(20, 2)), CAST(f AS DECIMAL(9, 4)) FROM $t
                    """));
    widen(
        table,
        Map.of(
            "a", "long",
            "b", "double",
            "c", "decimal(12,2)",
            "d", "decimal(22,2)",
            "e", "decimal(20,2)",
            "f", "decimal(9,4)"));

    assertThat(table.sync().assertStatus(0).about(HUDI).path("warnings").toString())
        .contains("enableVectorizedReader");

    for (String vectorized : List.of("true", "false")) {
      table.readers().setForHudi("spark.sql.parquet.enableVectorizedReader", vectorized);
      for (String condition :
          List.of(
              "true",
              "a = -7 AND b = 2147483647 AND c = -7",
              "d = 9007199254740993 AND e = 12.34 AND f < -12")) {
        Rows.of(table.readers().read(HUDI).where(condition))
            .assertSameAs(expected, HUDI, "after widening, where " + condition);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"12.34 | decimal(10,4)", "7 | double", "DATE '2024-01-01' | timestamp_ntz"})
  void icebergRefusesTheOtherWidenings(String value, String type, Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG);
    table.commit("CREATE TABLE $t USING delta AS SELECT " + value + " AS widened");

    widen(table, Map.of("widened", type));

    assertThat(table.syncRefusedBy(ICEBERG)).contains("widened");
  }

  /** Writes version 1 as Delta 4 would: Delta 3.3 widens nothing but bytes and shorts. */
  private void widen(SyncedTable table, Map<String, String> types) throws IOException {
    JsonNode action =
        json.readTree(
            Files.readAllLines(table.delta().commitFile(0)).stream()
                .filter(line -> line.startsWith("{\"metaData\""))
                .findFirst()
                .orElseThrow());
    ObjectNode metadata = (ObjectNode) action.get("metaData");
    JsonNode schema = json.readTree(metadata.get("schemaString").asText());
    for (JsonNode field : schema.get("fields")) {
      String wider = types.get(field.get("name").asText());
      ((ObjectNode) field.get("metadata"))
          .putArray("delta.typeChanges")
          .addObject()
          .put("fromType", field.get("type").asText())
          .put("toType", wider);
      ((ObjectNode) field).put("type", wider);
    }
    metadata.put("schemaString", schema.toString());
    metadata.putObject("configuration").put("delta.enableTypeWidening", "true");
    ObjectNode upgrade = json.createObjectNode();
    ObjectNode protocol = upgrade.putObject("protocol");
    protocol.put("minReaderVersion", 3).put("minWriterVersion", 7);
    protocol.putArray("readerFeatures").add("typeWidening").add("timestampNtz");
    protocol.putArray("writerFeatures").add("typeWidening").add("timestampNtz");
    Files.write(table.delta().commitFile(1), List.of(upgrade.toString(), action.toString()));
  }
}
