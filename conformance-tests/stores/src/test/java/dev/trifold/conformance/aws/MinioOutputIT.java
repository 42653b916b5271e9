package dev.trifold.conformance.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpHandler;
import dev.trifold.cli.logging.Logging;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import dev.trifold.testing.Minio;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;

/** An output in another bucket, on a server that enforces policies. */
@Tag("minio")
class MinioOutputIT {
  private static final String READS_THEIRS_AND_WRITES_OURS =
      """
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket"],
         "Resource": ["arn:aws:s3:::theirs", "arn:aws:s3:::theirs/*"]},
        {"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"],
         "Resource": ["arn:aws:s3:::ours/iceberg/*"]},
        {"Effect": "Allow", "Action": ["s3:ListBucket"], "Resource": ["arn:aws:s3:::ours"]}]}""";
  private static final AwsCredentials ROOT =
      AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET);

  @TempDir static Path folder;
  @AutoClose private static Minio minio;
  @AutoClose private static S3Client root;

  private final Storage memory = new MemoryStorage(Clock.systemUTC());

  @BeforeAll
  static void makeBuckets() throws Exception {
    Logging.configure(false, false, false);
    minio = new Minio(folder.resolve("minio"));
    root = client(ROOT);
    root.createBucket(bucket -> bucket.bucket("theirs"));
    root.createBucket(bucket -> bucket.bucket("ours"));
  }

  @Test
  void keysThatOnlyReadTheSourceSyncVerifyAndReset() throws Exception {
    TestTable table = TestTable.create(memory, Location.parse("s3://theirs/orders"));
    table.deleteRows(table.append(2).get(0), 1, 4);
    upload(table.location());
    String there = " s3://theirs/orders --output s3://ours/iceberg/{table}";
    try (var limited = new Launcher(folder).with(minio.environment()).with(limitedKeys())) {
      assertThat(run(limited, "sync s3://theirs/orders --to iceberg")).contains("access is denied");
      assertThat(run(limited, "sync" + there)).contains("synced", "version 2");
      table.append(1);
      upload(table.location());
      assertThat(run(limited, "sync" + there)).contains("synced", "version 3");
      assertThat(run(limited, "verify" + there)).contains("(iceberg): ok");
      assertThat(run(limited, "reset --to iceberg --yes" + there)).contains("removed");
    }
    assertThat(root.listObjectsV2(list -> list.bucket("ours").prefix("iceberg/")).contents())
        .isEmpty();
  }

  @Test
  void vendedCredentialsReadBothPlacesAndNoOtherOutput() throws Exception {
    for (String name : List.of("a", "b")) {
      upload(TestTable.create(memory, Location.parse("s3://theirs/served/" + name)).location());
    }
    Files.writeString(
        folder.resolve("trifold.yaml"),
        """
        prefixes:
          - path: s3://theirs/served
            output: s3://ours/served/{1}
            s3: {vending_role_arn: "arn:aws:iam::000000000000:role/any"}""");
    try (var launcher = new Launcher(folder).with(minio.environment())) {
      var daemon = new ServedDaemon(launcher, "--config", "trifold.yaml");
      daemon.await("/api/v1/status", status -> status.at("/tables/current").asInt() == 2);
      JsonNode keys = daemon.get("/iceberg/v1/namespaces/served/tables/a").get("config");

      try (S3Client reader =
          client(
              AwsSessionCredentials.create(
                  keys.get("s3.access-key-id").asText(),
                  keys.get("s3.secret-access-key").asText(),
                  keys.get("s3.session-token").asText()))) {
        assertThat(read(reader, "theirs", "served/a/_delta_log/00000000000000000000.json"))
            .contains("metaData");
        assertThat(read(reader, "ours", "served/a/metadata/v1.metadata.json"))
            .contains("format-version");
        assertThatThrownBy(() -> read(reader, "ours", "served/b/metadata/v1.metadata.json"))
            .hasMessageContaining("Access Denied");
      }
    }
  }

  @Test
  void unityCatalogsCredentialsReadATableThatOursCannot() throws Exception {
    TestTable table = TestTable.create(memory, Location.parse("s3://theirs/rides"));
    table.append(1);
    upload(table.location());
    Map<String, String> lent = limitedKeys();
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpHandler catalog =
        call -> {
          String reply =
              """
          {"tables": [{"name": "rides", "table_id": "7", "table_type": "EXTERNAL", "data_source_format": "DELTA", "storage_location": "s3://theirs/rides"}]}""";
          if (call.getRequestURI()
              .getPath()
              .equals("/api/2.1/unity-catalog/temporary-table-credentials")) {
            asked.add(new String(call.getRequestBody().readAllBytes(), UTF_8));
            reply =
                """
            {"expiration_time": 4000000000000, "aws_temp_credentials": {"access_key_id": "%s", "secret_access_key": "%s", "session_token": "%s"}}"""
                    .formatted(
                        lent.get("AWS_ACCESS_KEY_ID"),
                        lent.get("AWS_SECRET_ACCESS_KEY"),
                        lent.get("AWS_SESSION_TOKEN"));
          }
          call.sendResponseHeaders(200, 0);
          call.getResponseBody().write(reply.getBytes(UTF_8));
          call.close();
        };

    try (var unity = new LoopbackServer(catalog);
        var stranger =
            new Launcher(folder)
                .with(minio.environment())
                .with(Map.of("AWS_ACCESS_KEY_ID", "stranger"))) {
      String sync =
          "sync --from-unity-database main.sales --to iceberg --unity-url " + unity.endpoint();
      assertThat(run(stranger, sync + " --output out")).contains("does not accept the credentials");
      assertThat(run(stranger, sync + " --unity-credentials")).contains("--output");
      assertThat(run(stranger, sync + " --output out --unity-credentials"))
          .contains("synced to version 1");
    }
    assertThat(asked).containsExactly("{\"table_id\":\"7\",\"operation\":\"READ\"}");
  }

  @Test
  void doctorPassesUnderTheLeastPolicyAndNamesWhatIsMissing() throws Exception {
    TestTable table = TestTable.create(memory, Location.parse("s3://theirs/visits"));
    table.append(1);
    upload(table.location());

    try (var limited = new Launcher(folder).with(minio.environment()).with(limitedKeys())) {
      assertThat(run(limited, "doctor s3://theirs/visits --output s3://ours/iceberg/{table}"))
          .contains("ok      upload a file in parts")
          .doesNotContain("failed");
      assertThat(run(limited, "doctor s3://theirs/visits"))
          .contains(
              "ok      read the table",
              "failed  write in s3://theirs/visits/_iceberg",
              "Allow s3:PutObject");
    }
    assertThat(root.listObjectsV2(list -> list.bucket("ours").prefix("iceberg/visits")).contents())
        .isEmpty();
  }

  private static String run(Launcher launcher, String command) throws Exception {
    Child child = launcher.trifoldFromClasses(List.of(), command.split(" "));
    assertThat(child.process().waitFor(3, TimeUnit.MINUTES)).isTrue();
    return child.printed();
  }

  private static Map<String, String> limitedKeys() {
    try (StsClient sts =
        StsClient.builder()
            .endpointOverride(URI.create(minio.endpoint()))
            .region(Region.US_EAST_1)
            .credentialsProvider(() -> ROOT)
            .build()) {
      var keys =
          sts.assumeRole(
                  role ->
                      role.roleArn("arn:aws:iam::000000000000:role/any")
                          .roleSessionName("test")
                          .policy(READS_THEIRS_AND_WRITES_OURS))
              .credentials();
      return Map.of(
          "AWS_ACCESS_KEY_ID",
          keys.accessKeyId(),
          "AWS_SECRET_ACCESS_KEY",
          keys.secretAccessKey(),
          "AWS_SESSION_TOKEN",
          keys.sessionToken());
    }
  }

  private void upload(Location from) {
    for (StoredFile entry : memory.list(from, "")) {
      Location file = entry.location();
      if (entry.isFolder()) {
        upload(file);
      } else {
        root.putObject(
            put -> put.bucket(file.authority()).key(file.path().substring(1)),
            RequestBody.fromBytes(memory.read(file)));
      }
    }
  }

  private static String read(S3Client s3, String bucket, String key) {
    return s3.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asUtf8String();
  }

  private static S3Client client(AwsCredentials credentials) {
    return PlainS3.client(minio.endpoint(), credentials);
  }
}
