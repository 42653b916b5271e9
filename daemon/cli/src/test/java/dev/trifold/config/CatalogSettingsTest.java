package dev.trifold.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.job.Jobs;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings of Hive Metastore and of REST catalogs. No catalog is called. */
class CatalogSettingsTest {
  private static final Location TABLE = Location.parse("s3://lake/orders");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hive: {database: Sales, uri: HMS}                     | hive thrift://hms:9083 sales.orders_iceberg
          hive: {database: d, uri: 'thrift://b:1/, a:2'}        | hive thrift://a:2,thrift://b:1 d.orders_iceberg
          hive: {database: d, uri: ['thrift://[::1]:1', a]}     | hive thrift://[::1]:1,thrift://a:9083 d.orders_iceberg
          rest: {namespace: A.b, uri: 'http://c/api/v1/'}       | rest http://c/api A.b.orders_iceberg
          rest: {namespace: n, uri: 'http://c', warehouse: w, iceberg_name: '{table}'} | rest http://c w n.orders
          """)
  void valuesAreTakenAsPeopleTypeThem(String yaml, String entry) throws IOException {
    Settings settings = load(yaml).spec(TABLE, Optional.empty()).settings();
    CatalogDatabase database = Jobs.PLUGINS.publishingTo(settings).get(0);

    try (Catalog catalog = database.catalog().open()) {
      var publisher = catalog.publisher(database.name(), settings);
      assertThat(publisher.address() + " " + publisher.entryName(TABLE, "iceberg"))
          .isEqualTo(entry);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hive: {database: d}                                   | --hive-uri
          hive: {database: d, uri: 'http://hms:9083'}           | thrift://metastore:9083
          hive: {database: d, uri: 'hms:99999'}                 | thrift://metastore:9083
          hive: {database: 'a.b', uri: hms}                     | letters, digits
          hive: {uri: hms, hudi_name: x}                        | --hive-database
          hive: {database: d, uri: hms, hudi_name: '{table}_iceberg'} | the same name in Hive Metastore
          rest: {namespace: n}                                  | --rest-uri
          rest: {namespace: 'a..b', uri: 'http://c'}            | a dot between levels
          rest: {namespace: n, uri: c}                          | Write it like http
          rest: {namespace: n, uri: 'http://c', scope: s}       | --rest-client-id
          rest: {namespace: n, uri: 'http://c', hudi_name: x}   | Unknown key
          """)
  void aWrongValueGetsItsRemedy(String yaml, String remedy) {
    assertThatThrownBy(() -> load(yaml)).hasMessageContaining(remedy);
  }

  private Config load(String setting) throws IOException {
    return load(
        Files.writeString(
            folder.resolve("trifold.yaml"), "tables: [{path: '" + TABLE + "', " + setting + "}]"));
  }

  private static Config load(Path file) {
    return ConfigReader.load(Optional.of(file), Flags.NONE, Map.of(), Jobs.PLUGINS);
  }
}
