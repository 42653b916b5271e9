package dev.trifold.conformance.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.catalog.rest.RestProvider;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Environment;
import dev.trifold.spi.Publisher;
import dev.trifold.storage.Location;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** What a REST catalog adds to the contract: signing in, and living without compare-and-swap. */
class RestPublishingIT extends LocalLake {
  private static final TableIdentifier ENTRY = TableIdentifier.of("eu", "sales", "orders_iceberg");
  private static final String LOAD = "GET orders_iceberg?snapshots=refs";
  private static final String[] OAUTH = {
    "rest.client_id", IcebergRestServer.CLIENT, "rest.scope", "PRINCIPAL_ROLE:ALL"
  };

  private final IcebergRestServer server = new IcebergRestServer(() -> disk);
  private final Map<String, String> environment = new HashMap<>();

  @AfterEach
  void stopServer() throws Exception {
    server.close();
  }

  @Test
  void theCommandsPublishInspectAndUnpublish() throws IOException {
    server.validTokens.add("another client's");
    List<String> flags =
        List.of(
            orders.location().path(),
            "--rest-uri=" + server.uri() + "/",
            "--rest-warehouse=" + IcebergRestServer.WAREHOUSE,
            "--rest-namespace=eu.sales",
            "--rest-client-id=" + IcebergRestServer.CLIENT,
            "--rest-scope=PRINCIPAL_ROLE:ALL",
            "--rest-secret-file="
                + Files.writeString(folder.resolve("secret"), IcebergRestServer.SECRET + "\r\n"));
    succeed(flags, "sync");
    assertThat(server.catalog.loadTable(ENTRY).newScan().planFiles()).hasSize(3);

    orders.append(1);
    sync(Format.ICEBERG);
    assertThat(run(flags, "status").output())
        .contains("The REST catalog table eu.sales.orders_iceberg names the earlier");

    List<Path> before = deltaFiles();
    assertThat(succeed(flags, "reset", "--to=iceberg,hudi", "--unpublish", "--yes"))
        .containsOnlyOnce("removed the REST catalog table");
    assertThat(server.catalog.pointer(ENTRY)).isEmpty();
    assertThat(server.takeRequests()).contains("DELETE orders_iceberg?purgeRequested=false");
    assertThat(deltaFiles()).isEqualTo(before);
  }

  @Test
  void anIcebergSourceIsAtTheVersionThatItsCatalogNames() throws IOException {
    Location berg = Location.of(folder.toRealPath().resolve("berg"));
    IcebergWriter writer = IcebergWriter.create(disk, berg, 2);
    writer.append("oslo", 1);
    TableIdentifier entry = TableIdentifier.of("raw", "berg");
    server.catalog.createNamespace(entry.namespace());
    server.catalog.registerTable(entry, writer.metadataFile());
    writer.append("oslo", 2);
    List<String> flags =
        List.of("--rest-uri=" + server.uri(), "--rest-warehouse=" + IcebergRestServer.WAREHOUSE);

    assertThat(succeed(flags, "sync", "--from-rest-database=raw", "--from=iceberg"))
        .contains("(delta): synced to version 2");
    server.catalog.registerTable(entry, writer.metadataFile(), true);
    assertThat(succeed(flags, "sync", berg.path(), "--source-entry=rest:raw.{table}"))
        .contains("(delta): synced to version 3");
    assertThat(run(flags, "sync", berg.path(), "--source-entry=rest:raw.typo").output())
        .contains("does not exist");
  }

  @Test
  void aCurrentEntryCostsOneReadAndACommitOneWriteAndItsReadBack() {
    Publisher catalog = publisher();
    publish(Format.ICEBERG, catalog);
    server.takeRequests();

    publish(Format.ICEBERG, catalog);
    publish(Format.HUDI, catalog);
    assertThat(server.takeRequests()).containsExactly(LOAD);

    orders.append(1);
    publish(Format.ICEBERG, catalog);
    assertThat(server.takeRequests()).containsExactly(LOAD, "POST register", LOAD);
  }

  @Test
  void aWriteThatLandsOnALaterCommitIsHealedByTheSameSync() {
    publish(Format.ICEBERG, publisher());
    orders.append(1);
    server.beforeNextRegister =
        () -> {
          orders.append(1);
          publish(Format.ICEBERG, publisher());
        };

    publish(Format.ICEBERG, publisher());

    assertThat(named()).endsWith("/v3.metadata.json");
  }

  @Test
  void aTableThatAppearsJustBeforeTheFirstWriteIsLeftAlone() {
    server.beforeNextRegister =
        () -> {
          server.catalog.createNamespace(ENTRY.namespace());
          server.catalog.createTable(ENTRY, new Schema());
        };

    assertThat(catalogError(publisher()).code()).isEqualTo("catalog_entry_foreign");

    assertThat(named()).doesNotContain("_iceberg/metadata/v1");
  }

  @Test
  void anotherEnginesCommitIsNeitherWrittenOverNorUnpublished() {
    Publisher catalog = publisher();
    publish(Format.ICEBERG, catalog);
    server.catalog.loadTable(ENTRY).updateProperties().set("owner", "ana").commit();
    String theirs = named();
    orders.append(1);

    assertThat(catalogError(catalog).code()).isEqualTo("catalog_entry_moved");
    assertThatThrownBy(() -> catalog.unpublish(open(Format.ICEBERG).target().place(), "iceberg"))
        .hasMessageContaining("Another engine wrote to it");
    assertThat(named()).isEqualTo(theirs);
  }

  @Test
  void aCatalogThatCannotOverwriteIsToldOf() {
    server.catalog.overwrites = false;
    String first = publish(Format.ICEBERG, publisher());
    orders.append(1);

    assertThat(catalogError(publisher())).hasMessageContainingAll("409", "register with overwrite");
    assertThat(named()).isEqualTo(first);
  }

  @Test
  void aTokenIsKeptUntilItIsRefused() {
    environment.put("TRIFOLD_REST_SECRET", IcebergRestServer.SECRET);
    Publisher catalog = publisher(OAUTH);
    publish(Format.ICEBERG, catalog);

    publish(Format.ICEBERG, catalog);
    assertThat(server.signIns).hasValue(1);

    server.validTokens.add("another");
    server.validTokens.remove("issued-1");
    publish(Format.ICEBERG, catalog);
    assertThat(server.signIns).hasValue(2);
  }

  @Test
  void aTokensFileCanBeReplacedAndNoErrorShowsASecret() throws IOException {
    server.validTokens.add("fresh");
    assertThat(catalogError(publisher()).code()).isEqualTo("credentials_missing");
    Path file = folder.resolve("hunter2");
    Publisher catalog = publisher("rest.secret_file", file.toString());
    assertSecretStaysHidden(catalog, "credentials_missing");
    Files.writeString(file, "hunter2");
    assertSecretStaysHidden(catalog, "credentials_rejected");
    Files.writeString(file, "hunter2\nX-Other: header");
    assertSecretStaysHidden(catalog, "credentials_rejected");
    environment.put("TRIFOLD_REST_SECRET", "hunter2");
    assertSecretStaysHidden(publisher(OAUTH), "credentials_rejected");

    Files.writeString(file, "Bearer fresh\n");

    assertThat(publish(Format.ICEBERG, catalog)).isEqualTo(named());
  }

  @ParameterizedTest
  @CsvSource({
    "503, catalog_unavailable",
    "429, catalog_unavailable",
    "403, access_denied",
    "302, catalog_error"
  })
  void aRefusalStopsNoSyncAndTheNextOneHeals(int status, String code) {
    Publisher catalog = publisher();
    publish(Format.ICEBERG, catalog);
    orders.append(1);
    server.failWith = status;
    assertThat(catalogError(catalog).code()).isEqualTo(code);

    server.failWith = 0;

    assertThat(publish(Format.ICEBERG, catalog)).isEqualTo(named());
  }

  @Test
  void requestsAreSignedForAwsAndARefusalShowsNoSessionToken() {
    Publisher catalog =
        new RestProvider(
                new Environment(
                    Map.of(),
                    List.of(
                        StaticCredentialsProvider.create(
                            AwsSessionCredentials.create("test", "secret", "hunter2")))))
            .open()
            .publisher(
                "eu.sales",
                Keys.of(
                    "rest.uri",
                    server.uri(),
                    "rest.warehouse",
                    IcebergRestServer.WAREHOUSE,
                    "rest.sigv4",
                    "glue",
                    "s3.region",
                    "eu-west-1"));
    server.awsSecret = "another";
    assertSecretStaysHidden(catalog, "access_denied");

    server.awsSecret = "secret";

    assertThat(publish(Format.ICEBERG, catalog)).isEqualTo(named());
  }

  @Test
  void aRefusedPropertyIsNotTakenForAnothersEntry() {
    server.refusesProperties = true;

    assertThat(catalogError(publisher())).hasMessageContainingAll("unsupported property", "0.10.1");
  }

  @Test
  void aWrongWarehouseIsNotTakenForAMissingTable() {
    assertThat(catalogError(publisher("rest.warehouse", "other")))
        .hasMessageContainingAll("No such warehouse", "--rest-warehouse");
  }

  @Test
  void catalogsThatAreDownAreNamedAndHoldNoOtherBack() throws IOException {
    String nobody = "127.0.0.1:" + Launcher.freePort();

    Ran ran =
        run(
            List.of(
                "--hive-uri=" + nobody,
                "--hive-database=sales",
                "--rest-uri=" + server.uri(),
                "--rest-warehouse=" + IcebergRestServer.WAREHOUSE,
                "--rest-namespace=eu.sales"),
            "sync",
            "--to=iceberg",
            orders.location().path());

    assertThat(ran.status()).isOne();
    assertThat(ran.output()).contains("Hive Metastore table sales.orders_iceberg", nobody);
    assertThat(named()).endsWith("/v1.metadata.json");
    assertThat(catalogError(publisher("rest.uri", "http://" + nobody)))
        .hasMessageContainingAll("REST catalog", "does not answer");
  }

  private void assertSecretStaysHidden(Publisher catalog, String code) {
    TrifoldException error = catalogError(catalog);
    assertThat(error.code()).isEqualTo(code);
    assertThat(error).hasMessageNotContaining("hunter2").hasNoCause();
  }

  private TrifoldException catalogError(Publisher catalog) {
    return sync(Format.ICEBERG, catalog).catalogError().orElseThrow();
  }

  private String named() {
    return server.catalog.pointer(ENTRY).orElseThrow().file();
  }

  private Publisher publisher(String... keysAndValues) {
    return new RestProvider(Environment.of(environment))
        .open()
        .publisher(
            "eu.sales",
            Keys.of("rest.uri", server.uri(), "rest.warehouse", IcebergRestServer.WAREHOUSE)
                .and(Keys.of(keysAndValues)));
  }
}
