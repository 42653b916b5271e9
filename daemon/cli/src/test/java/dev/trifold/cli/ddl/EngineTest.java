package dev.trifold.cli.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EngineTest {
  private static final String AWKWARD = "it's \"a\" <b> `c` $(d) \\\n-- e;é";
  private static final Field ID = Field.of("id", Type.Simple.LONG);
  private static final Field CITY = Field.of("city", Type.Simple.STRING);

  @Test
  void trinoGetsDoubledQuotesAndUnicodeEscapes() {
    String script = Engine.TRINO.script(iceberg("my\"cat", "it's", "a\\b\n'c", "s3://lake/o'd\\d"));

    assertThat(code(script))
        .isEqualTo(
            """
            CALL "my""cat".system.register_table(
              schema_name => 'it''s',
              table_name => U&'a\\005cb\\000a''c',
              table_location => 's3://lake/o''d\\d/_iceberg',
              metadata_file_name => 'v3.metadata.json');
            """);
    assertThat(script).contains("DROP TABLE", "/iceberg");
  }

  @Test
  void sparkGetsBackslashEscapesAndNoVariable() {
    String script = Engine.SPARK.script(iceberg("c`t", "d.b", "it's`", "s3://lake/${env:x}\n\\"));

    assertThat(code(script))
        .isEqualTo(
            """
            CALL `c``t`.system.register_table(
              table => '`d.b`.`it\\'s```',
              metadata_file => 's3://lake/\\u0024{env:x}\\u000a\\\\/_iceberg/metadata/v3.metadata.json');
            """);
  }

  @Test
  void aNameThatSparkWouldReplaceIsRefused() {
    assertThatThrownBy(() -> Engine.SPARK.script(iceberg("c", "db", "${env:HOME}", "s3://lake/t")))
        .hasMessageContaining("Choose another name");
  }

  @Test
  void aShellHandsTheAwsCommandExactlyTheNamesThatWereGiven() throws Exception {
    String script = Engine.ATHENA.script(iceberg("c", AWKWARD, AWKWARD, "s3://lake/" + AWKWARD));

    Process shell = new ProcessBuilder("sh").redirectErrorStream(true).start();
    try (OutputStream in = shell.getOutputStream()) {
      in.write(("aws() { printf '%s\\0' \"$@\"; }\n" + script).getBytes(UTF_8));
    }
    String[] words = new String(shell.getInputStream().readAllBytes(), UTF_8).split("\0");

    assertThat(words).hasSize(4).startsWith("glue", "create-table", "--database-name=" + AWKWARD);
    JsonNode table = new ObjectMapper().readTree(words[3].replaceFirst("--table-input=", ""));
    assertThat(table.path("Name").asText()).isEqualTo(AWKWARD);
    assertThat(table.at("/Parameters/table_type").asText()).isEqualTo("ICEBERG");
    assertThat(table.at("/Parameters/metadata_location").asText())
        .isEqualTo("s3://lake/" + AWKWARD + "/_iceberg/metadata/v3.metadata.json");
    assertThat(table.at("/StorageDescriptor/Columns/1/Name").asText())
        .isEqualTo(AWKWARD.replace("\n", "\\n"));
  }

  @Test
  void athenaGetsAHudiTableThatListsByItsMetadataAndEachPartition() {
    var partition = new CatalogEntry.Partition("city=L%27Aquila%0A", List.of("L'Aquila\n"));

    assertThat(code(Engine.ATHENA.script(hudi(List.of(partition)))))
        .isEqualTo(
            """
            CREATE EXTERNAL TABLE `db`.`t``1` (
              `id` bigint,
              `tags` map<string,struct<`a>b`:int>>)
            PARTITIONED BY (
              `city` string)
            ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'
            STORED AS INPUTFORMAT 'org.apache.hudi.hadoop.HoodieParquetInputFormat'
            OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'
            LOCATION 's3://lake/t/'
            TBLPROPERTIES ('hudi.metadata-listing-enabled' = 'TRUE');
            ALTER TABLE `db`.`t``1` ADD IF NOT EXISTS
              PARTITION (`city` = 'L\\'Aquila\\u000a') LOCATION 's3://lake/t/city=L%27Aquila%0A/';
            """);
  }

  @Test
  void manyPartitionsAreSpreadOverStatements() {
    List<CatalogEntry.Partition> partitions =
        IntStream.range(0, 201)
            .mapToObj(i -> new CatalogEntry.Partition("city=" + i, List.of("" + i)))
            .toList();

    List<String> lines = Engine.ATHENA.script(hudi(partitions)).lines().toList();

    assertThat(lines).filteredOn(line -> line.startsWith("ALTER TABLE")).hasSize(3);
    assertThat(lines).filteredOn(line -> line.startsWith("  PARTITION (")).hasSize(201);
  }

  @Test
  void trinoIsPointedFromHudiToIceberg() {
    assertThatThrownBy(() -> Engine.parse(" Trino").script(hudi(List.of())))
        .hasMessageContainingAll("zero rows", "--to iceberg");
  }

  private static String code(String script) {
    return script.replaceFirst("^(--.*\n)+", "");
  }

  private static TableToRegister iceberg(
      String catalog, String database, String name, String table) {
    Location metadata = Location.parse(table).resolve("_iceberg/metadata/v3.metadata.json");
    TableState state = state(List.of(ID, Field.of(AWKWARD, Type.Simple.DATE)), List.of());
    var synced = new TargetCommit(state.position(), metadata.parent().parent(), metadata, false);
    return new TableToRegister(
        catalog,
        database,
        name,
        new Publication(
            Location.parse(table),
            "iceberg",
            synced,
            state,
            new CatalogEntry.IcebergTable(metadata, ""),
            () -> true));
  }

  private static TableToRegister hudi(List<CatalogEntry.Partition> partitions) {
    Location table = Location.parse("s3://lake/t");
    var value = new Type.Struct(List.of(Field.of("a>b", Type.Simple.SHORT)));
    var tags = new Type.MapOf(Field.of("key", Type.Simple.STRING), Field.of("value", value));
    TableState state = state(List.of(CITY, ID, Field.of("tags", tags)), List.of(CITY));
    var synced = new TargetCommit(state.position(), table, table, false);
    return new TableToRegister(
        "",
        "db",
        "t`1",
        new Publication(
            table,
            "hudi",
            synced,
            state,
            new CatalogEntry.HudiTable(true, () -> partitions),
            () -> true));
  }

  private static TableState state(List<Field> fields, List<Field> partitionBy) {
    var position = new Position("id", 7, Instant.EPOCH, "");
    return new TableState(
        position,
        new Type.Struct(fields),
        partitionBy,
        List.of(),
        Optional.empty(),
        Duration.ZERO,
        Set.of(),
        false);
  }
}
