package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.catalog.ListedTable;
import dev.trifold.delta.TestTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** What publishing does on any server that speaks Glue's protocol. */
abstract class GlueContract {
  GlueFixture lake;

  abstract String endpoint();

  @BeforeEach
  void openLake() {
    lake = new GlueFixture(endpoint());
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void icebergsOwnCatalogLoadsTheTableAndFollowsIt() throws IOException {
    TestTable table = lake.orders();
    lake.publish(table, Format.ICEBERG);
    String first = lake.metadataLocation();
    table.setExtraColumns("Note");
    table.append(2);
    lake.publish(table, Format.ICEBERG);

    try (var catalog = new GlueCatalog()) {
      catalog.initialize(
          "glue",
          Map.of(
              "glue.endpoint",
              endpoint(),
              "s3.endpoint",
              Servers.S3.endpoint(),
              "s3.path-style-access",
              "true",
              "client.region",
              "us-east-1"));
      List<String> files = new ArrayList<>();
      try (var tasks =
          catalog
              .loadTable(TableIdentifier.of(lake.database, "orders_iceberg"))
              .newScan()
              .planFiles()) {
        for (FileScanTask task : tasks) {
          files.add(task.file().location().replace(table.location() + "/", ""));
        }
      }
      assertThat(files).hasSize(5).containsExactlyInAnyOrderElementsOf(table.liveFiles());
    }
    Table entry = lake.entry("orders_iceberg");
    assertThat(entry.parameters()).containsEntry("previous_metadata_location", first);
    assertThat(entry.storageDescriptor().location()).isEqualTo(table.location() + "/_iceberg");
    assertThat(entry.storageDescriptor().columns())
        .extracting(Column::name, Column::type)
        .containsExactly(tuple("id", "bigint"), tuple("city", "string"), tuple("note", "string"));
  }

  @Test
  void aHudiEntryHasWhatAthenaAndSparkNeed() throws IOException {
    TestTable table = lake.orders();
    lake.publish(table, Format.HUDI);

    Table entry = lake.entry("orders_hudi");
    assertThat(entry.tableType()).isEqualTo("EXTERNAL_TABLE");
    assertThat(entry.parameters())
        .containsEntry("hudi.metadata-listing-enabled", "TRUE")
        .containsEntry("spark.sql.sources.provider", "hudi")
        .containsEntry("spark.sql.sources.schema.partCol.0", "city");
    assertThat(
            new ObjectMapper()
                .readTree(entry.parameters().get("spark.sql.sources.schema.part.0"))
                .findValuesAsText("name"))
        .containsExactly("id", "city");
    assertThat(entry.storageDescriptor().inputFormat()).endsWith(".HoodieParquetInputFormat");
    assertThat(entry.storageDescriptor().serdeInfo().serializationLibrary())
        .endsWith(".ParquetHiveSerDe");
    assertThat(entry.storageDescriptor().columns()).map(Column::name).containsExactly("id");
    assertThat(entry.partitionKeys()).map(Column::name).containsExactly("city");
    assertThat(lake.partitions())
        .hasSize(3)
        .allSatisfy(
            partition ->
                assertThat(partition.storageDescriptor().location())
                    .isEqualTo(table.location() + "/city=" + partition.values().get(0)));
  }

  @Test
  void hudiPartitionsAreAddedUpdatedAndDroppedInNumbers() {
    TestTable table = lake.orders();
    GlueFixture.addCities(table, IntStream.range(0, 230));
    lake.publish(table, Format.HUDI);
    assertThat(lake.cities()).hasSize(233).contains("c229");

    GlueFixture.removeCities(table, IntStream.range(0, 60));
    table.setExtraColumns("note");
    lake.publish(table, Format.HUDI);

    assertThat(lake.cities()).hasSize(173).contains("c60").doesNotContain("c59");
    assertThat(lake.partitions())
        .allSatisfy(partition -> assertThat(partition.storageDescriptor().columns()).hasSize(2));
  }

  @Test
  void anEntryThatSomeoneElseCreatedIsLeftAlone() {
    create(
        TableInput.builder()
            .name("orders_iceberg")
            .parameters(Map.of("metadata_location", "theirs")));

    SyncResult result = lake.sync(lake.orders(), Format.ICEBERG);

    assertThat(result.catalogError()).map(TrifoldException::code).contains("glue_entry_foreign");
    assertThat(lake.metadataLocation()).isEqualTo("theirs");
  }

  @Test
  void findsSourcesHoweverTheyWereRegistered() {
    register("athena", "table_type", "DELTA", "s3://lake/a/", Map.of());
    register("again", "table_type", "delta", "s3://lake/a", Map.of());
    register(
        "spark",
        "spark.sql.sources.provider",
        "delta",
        "s3://lake/db/spark-__PLACEHOLDER__",
        Map.of("path", "s3a://lake/b"));
    register(
        "crawled", "classification", "delta", "s3://lake/c/_symlink_format_manifest/", Map.of());
    register("plain", "classification", "parquet", "s3://lake/d", Map.of());
    create(TableInput.builder().name("nowhere").parameters(Map.of("table_type", "delta")));
    lake.publish(lake.orders(), Format.HUDI);

    register("synced", "spark.sql.sources.provider", "hudi", "s3://lake/h", Map.of());
    create(
        TableInput.builder()
            .name("berg")
            .storageDescriptor(storage -> storage.location("s3://lake/i"))
            .parameters(
                Map.of(
                    "table_type",
                    "ICEBERG",
                    "metadata_location",
                    "s3://lake/i/metadata/1.metadata.json")));

    assertThat(lake.glue.tables(lake.database, Set.of("delta", "hudi", "iceberg"), lake.settings))
        .map(table -> table.format() + " " + table.folder())
        .containsOnly(
            "delta s3://lake/a",
            "delta s3://lake/b",
            "delta s3://lake/c",
            "hudi s3://lake/h",
            "iceberg s3://lake/i");
    assertThat(
            lake.glue
                .table(lake.database, "berg", lake.settings)
                .flatMap(ListedTable::metadataFile))
        .contains(Location.parse("s3://lake/i/metadata/1.metadata.json"));
  }

  private void register(
      String name, String key, String value, String location, Map<String, String> serde) {
    create(
        TableInput.builder()
            .name(name)
            .parameters(Map.of(key, value))
            .storageDescriptor(
                storage -> storage.location(location).serdeInfo(info -> info.parameters(serde))));
  }

  private void create(TableInput.Builder table) {
    lake.client.createTable(
        request -> request.databaseName(lake.database).tableInput(table.build()));
  }
}
