package dev.trifold.conformance.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.trifold.conformance.aws.S3Relay.Reply;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, since the environment and the classes that get loaded are the subject. */
class CommandLineIT extends RelayedStore {
  private record Run(int status, String output) {}

  private static final String TOKEN = "session-token-hunter2";

  @TempDir Path folder;

  @Test
  void findsItsServersInTheEnvironmentAndAssumesARole() throws Exception {
    TestTable.createPartitioned(stores, bucket.resolve("orders")).append(3);
    requests();
    List<String> stsRequests = new CopyOnWriteArrayList<>();
    try (var glue = new FakeGlue();
        var sts = new LoopbackServer(exchange -> grantRole(exchange, stsRequests))) {
      Run run =
          trifold(
              Map.of(
                  // A host name, since for a bare address the SDK takes path style by itself.
                  "AWS_ENDPOINT_URL", relay.endpoint().replace("127.0.0.1", "localhost"),
                  "AWS_ENDPOINT_URL_GLUE", glue.endpoint(),
                  "AWS_ENDPOINT_URL_STS", sts.endpoint()),
              "sync",
              "s3a://" + bucket.authority() + "/orders/",
              "--verbose",
              "--role-arn",
              "arn:aws:iam::123456789012:role/syncer",
              "--glue-database",
              "New");

      assertThat(run.status()).as(run.output()).isZero();
      assertThat(run.output()).doesNotContain(TOKEN);
      assertThat(glue.takeOperations()).contains("CreateDatabase", "BatchCreatePartition");
    }
    assertThat(stsRequests).isNotEmpty().allMatch(form -> form.contains("role%2Fsyncer"));
    assertThat(relay.takeRequests())
        .isNotEmpty()
        .allSatisfy(
            request -> assertThat(request.headers()).containsEntry("x-amz-security-token", TOKEN));
    assertThat(keys())
        .contains("orders/_iceberg/metadata/v1.metadata.json", "orders/.hoodie/hoodie.properties");
  }

  @Test
  void doctorTriesTheStoreAndGlueAndLeavesNothing() throws Exception {
    TestTable.createPartitioned(stores, bucket.resolve("orders")).append(1);
    List<String> before = keys();
    try (var glue = new FakeGlue()) {
      Map<String, String> servers = Map.of("AWS_ENDPOINT_URL_GLUE", glue.endpoint());
      String[] doctor = {
        "doctor", bucket + "/orders", "--glue-database", "sales", "--glue-iceberg-name", "orders"
      };
      Run healthy = trifold(servers, doctor);
      assertThat(healthy.status()).as(healthy.output()).isZero();
      assertThat(glue.takeOperations())
          .contains("UpdateTable", "BatchCreatePartition")
          .filteredOn(operation -> operation.equals("DeleteTable"))
          .hasSize(2);

      glue.beforeEach(
          operation -> {
            if (operation.equals("UpdateTable")) {
              throw new FakeGlue.Refusal(400, "AccessDeniedException", "No.");
            }
          });
      relay.intercept((request, onward) -> onward.send(request.without("if-match")));
      Run ill = trifold(servers, doctor);

      assertThat(ill.status()).isOne();
      assertThat(ill.output()).contains("does not honour If-Match");
      relay.intercept((request, onward) -> onward.send(request));
      assertThat(trifold(servers, doctor).output())
          .contains("failed  create a table", "glue:UpdateTable");
    }
    assertThat(keys()).isEqualTo(before);
  }

  /**
   * As {@code aws login} leaves it: a profile, and a token in a file that is named after its
   * session.
   */
  @Test
  void takesTheCredentialsOfAwsLoginAndTellsPlainSparkOfS3a() throws Exception {
    TestTable.create(stores, bucket.resolve("orders"));
    requests();
    String session = "arn:aws:iam::123456789012:user/ana";
    Path cache = Files.createDirectories(folder.resolve(".aws/login/cache"));
    Files.writeString(
        folder.resolve(".aws/config"),
        "[default]\nlogin_session = " + session + "\nregion = us-east-1\n");
    Files.writeString(
        cache.resolve(
            HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes(session)))
                + ".json"),
        """
        {"accessToken": {"accessKeyId": "login", "secretAccessKey": "login", "sessionToken": "%s", "accountId": "123456789012", "expiresAt": "2100-01-01T00:00:00Z"},
         "tokenType": "aws_sigv4", "clientId": "test", "refreshToken": "test", "idToken": "test", "dpopKey": "test"}"""
            .formatted(TOKEN));

    Run run =
        trifold(
            Map.of(
                "AWS_ACCESS_KEY_ID",
                "",
                "AWS_SECRET_ACCESS_KEY",
                "",
                "AWS_CONFIG_FILE",
                folder + "/.aws/config"),
            "sync",
            bucket + "/orders",
            "--to",
            "iceberg");

    assertThat(run.output())
        .contains("synced", "spark.hadoop.fs.s3.impl=org.apache.hadoop.fs.s3a.S3AFileSystem");
    assertThat(relay.takeRequests())
        .allSatisfy(
            request -> assertThat(request.headers()).containsEntry("x-amz-security-token", TOKEN));
  }

  @Test
  void expiredCredentialsGiveOneLine() throws Exception {
    relay.intercept((request, onward) -> Reply.error(400, "ExpiredToken", "Expired: " + TOKEN));

    Run run = trifold(Map.of("AWS_SESSION_TOKEN", TOKEN), "sync", bucket + "/t", "--to", "iceberg");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.output())
        .hasLineCount(1)
        .contains("credentials have expired")
        .doesNotContain(TOKEN);
  }

  @Test
  void missingCredentialsGiveOneLine() throws Exception {
    Run run =
        trifold(
            Map.of("AWS_ACCESS_KEY_ID", "", "AWS_SECRET_ACCESS_KEY", ""),
            "status",
            bucket + "/t",
            "--to",
            "hudi");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.output()).hasLineCount(1).contains("No AWS credentials were found");
  }

  @Test
  void aLocalTableLoadsNoClassOfTheSdk() throws Exception {
    String table =
        TestTable.create(new LocalStorage(), Location.of(folder.resolve("t"))).location().display();
    assertThat(trifold(Map.of(), "ddl", table, "--engine", "trino").output())
        .contains("Run trifold sync");
    Map<String, String> traced = Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load");

    Run sync = trifold(traced, "sync", table);
    Run ddl = trifold(traced, "ddl", table, "--engine", "athena");

    assertThat(ddl.output()).contains("aws glue create-table", "t_iceberg");
    assertThat((sync.output() + ddl.output()).lines())
        .anyMatch(line -> line.contains("dev.trifold.store.Stores"))
        .noneMatch(line -> line.contains("software.amazon"));
  }

  private Run trifold(Map<String, String> environment, String... arguments) throws Exception {
    try (var launcher = new Launcher(folder)) {
      Child child =
          launcher
              .with(Servers.S3.environment())
              .with(Map.of("HOME", folder.toString(), "AWS_ENDPOINT_URL", relay.endpoint()))
              .with(environment)
              .trifoldFromClasses(List.of("-Duser.home=" + folder), arguments);
      return new Run(child.awaitExit(), child.printed());
    }
  }

  private static void grantRole(HttpExchange exchange, List<String> requests) throws IOException {
    requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    byte[] reply =
        bytes(
            """
            <AssumeRoleResponse><AssumeRoleResult><Credentials>
            <AccessKeyId>role</AccessKeyId><SecretAccessKey>role</SecretAccessKey>
            <SessionToken>%s</SessionToken><Expiration>%s</Expiration>
            </Credentials></AssumeRoleResult></AssumeRoleResponse>
            """
                .formatted(TOKEN, Instant.now().plusSeconds(3600)));
    exchange.sendResponseHeaders(200, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }
}
