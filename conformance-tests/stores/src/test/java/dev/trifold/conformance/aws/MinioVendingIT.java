package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.cli.logging.Logging;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.testing.Launcher;
import dev.trifold.testing.Minio;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.VendedCredentialsProvider;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** What vended credentials can do, on a server that enforces their policy. */
@Tag("minio")
class MinioVendingIT {
  private static final String ODD = "it's $5 + \"é日\"";
  private static final List<String> TABLES =
      List.of("orders", "orders_archive", "returns", ODD, "*", "order?", "${aws:username}");
  private static final String FIRST_COMMIT = "/_delta_log/00000000000000000000.json";

  @TempDir static Path folder;
  @AutoClose private static Minio minio;
  @AutoClose private static Launcher launcher;
  private static ServedDaemon daemon;

  @BeforeAll
  static void serveTables() throws Exception {
    Logging.configure(false, false, false);
    minio = new Minio(folder.resolve("minio"));
    try (S3Client root = client(AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET))) {
      root.createBucket(bucket -> bucket.bucket("lake"));
      TABLES.forEach(name -> upload(root, "sales/" + name));
    }
    Files.writeString(
        folder.resolve("trifold.yaml"),
        """
        prefixes:
          - path: s3://lake/sales
            s3: {vending_role_arn: "arn:aws:iam::000000000000:role/any"}""");
    launcher = new Launcher(folder).with(minio.environment());
    daemon = new ServedDaemon(launcher, "--config", "trifold.yaml", "--verbose");
    daemon.await("/api/v1/status", status -> status.at("/tables/current").asInt() == TABLES.size());
  }

  @Test
  void icebergsClientReadsMetadataAndDataWithNoKeysOfItsOwn() throws Exception {
    try (var catalog = new RESTCatalog()) {
      catalog.initialize(
          "trifold",
          Map.of(
              "uri",
              daemon.url() + "/iceberg",
              "token",
              ServedDaemon.TOKEN,
              "header.X-Iceberg-Access-Delegation",
              "vended-credentials",
              "io-impl",
              "org.apache.iceberg.aws.s3.S3FileIO",
              "http-client.type",
              "apache",
              "s3.endpoint",
              minio.endpoint(),
              "s3.path-style-access",
              "true"));
      Table table = catalog.loadTable(TableIdentifier.of("sales", "orders"));

      try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
        assertThat(tasks)
            .singleElement()
            .satisfies(
                task ->
                    assertThat(table.io().newInputFile(task.file().location()).newStream())
                        .isNotEmpty());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", ODD})
  void theyReadTheirTableAndNothingElse(String table) throws Exception {
    try (S3Client reader = client(vendedFor(table))) {
      assertThat(read(reader, "sales/" + table + FIRST_COMMIT)).contains("metaData");
      assertThat(read(reader, "sales/" + table + "/_iceberg/metadata/v1.metadata.json"))
          .contains("format-version");

      for (String other : TABLES) {
        if (!other.equals(table)) {
          assertDenied(() -> read(reader, "sales/" + other + FIRST_COMMIT));
        }
      }
      assertDenied(() -> reader.listObjectsV2(list -> list.bucket("lake").prefix("sales/")));
    }
  }

  /** DuckDB takes a single entry for the table's own location, where no data file lies. */
  @Test
  void aLoadNamesTheRegionAndGivesTheSourcesFolderBesideTheTargets() throws Exception {
    JsonNode entries = load("orders").get("storage-credentials");

    assertThat(entries.findValuesAsText("prefix"))
        .hasSize(2)
        .anyMatch(prefix -> prefix.matches("s3://lake/sales/orders/?"));
    assertThat(entries.findValuesAsText("client.region")).containsExactly("us-east-1", "us-east-1");
  }

  @Test
  void theyWriteNothing() throws Exception {
    try (S3Client reader = client(vendedFor("orders"))) {
      for (String file : List.of(FIRST_COMMIT, "/new.parquet", "/_iceberg/metadata/v9.json")) {
        String key = "sales/orders" + file;
        assertDenied(
            () -> reader.putObject(put -> put.bucket("lake").key(key), RequestBody.empty()));
        assertDenied(() -> reader.deleteObject(delete -> delete.bucket("lake").key(key)));
        assertDenied(() -> reader.createMultipartUpload(put -> put.bucket("lake").key(key)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "order?", "${aws:username}"})
  void aNameThatThisStoreWouldTakeForAPatternGetsNone(String table) throws Exception {
    JsonNode refusal = load(table);

    assertThat(refusal.at("/error/code").asInt()).isEqualTo(422);
    assertThat(refusal.at("/error/message").asText()).contains("cannot take *, ? or ${ as text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", ODD})
  void icebergsClientRefreshesThemNearTheirEnd(String table) throws Exception {
    Map<String, String> held = new HashMap<>();
    load(table).get("config").forEachEntry((key, value) -> held.put(key, value.asText()));
    held.put("s3.session-token", "outdated");
    held.put("s3.session-token-expires-at-ms", "1");
    held.put("token", ServedDaemon.TOKEN);
    held.put("uri", daemon.url() + "/iceberg");
    held.put(VendedCredentialsProvider.URI, held.get("client.refresh-credentials-endpoint"));

    try (var refreshing = VendedCredentialsProvider.create(held);
        S3Client reader = client(refreshing.resolveCredentials())) {
      assertThat(read(reader, "sales/" + table + FIRST_COMMIT)).contains("metaData");
    }
  }

  @Test
  void aVerboseLogHoldsNoneOfThem() throws Exception {
    AwsSessionCredentials vended = vendedFor("returns");

    assertThat(daemon.log())
        .contains("sales/returns: vending credentials until")
        .doesNotContain(vended.accessKeyId(), vended.secretAccessKey(), vended.sessionToken());
  }

  private static JsonNode load(String table) throws Exception {
    return daemon.get(
        "/iceberg/v1/namespaces/sales/tables/" + URLEncoder.encode(table, StandardCharsets.UTF_8));
  }

  private static AwsSessionCredentials vendedFor(String table) throws Exception {
    JsonNode config = load(table).get("config");
    return AwsSessionCredentials.create(
        config.get("s3.access-key-id").asText(),
        config.get("s3.secret-access-key").asText(),
        config.get("s3.session-token").asText());
  }

  private static void upload(S3Client s3, String path) {
    var memory = new MemoryStorage(Clock.systemUTC());
    TestTable table = TestTable.create(memory, Location.parse("s3://lake/" + path));
    Location data = table.location().resolve(table.append(1).get(0));
    for (Location file : List.of(data, table.commitFile(0), table.commitFile(1))) {
      s3.putObject(
          put -> put.bucket("lake").key(file.path().substring(1)),
          RequestBody.fromBytes(memory.read(file)));
    }
  }

  private static String read(S3Client s3, String key) {
    return s3.getObjectAsBytes(get -> get.bucket("lake").key(key)).asUtf8String();
  }

  private static void assertDenied(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            S3Exception.class,
            e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo("AccessDenied"));
  }

  private static S3Client client(AwsCredentials credentials) {
    return PlainS3.client(minio.endpoint(), credentials);
  }
}
