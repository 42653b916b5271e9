package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An S3 server, Spark, Kafka, the daemon and Trino, started once for all tests. The daemon polls
 * only once a day, so it learns of a commit through Kafka or from a reader's load.
 */
final class Lake implements AutoCloseable {
  /** Hands the one lake to test classes, and closes it after the last. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Lake.class;
    }

    @Override
    public Lake resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Lake lake =
          context
              .getRoot()
              .getStore(ExtensionContext.Namespace.GLOBAL)
              .computeIfAbsent(Lake.class, type -> new Lake(), Lake.class);
      return lake.started();
    }
  }

  private static final String CONFIG =
      """
      discover_every: 1d
      defaults: {poll: 1d, to: [iceberg], namespace: lake}
      prefixes: [s3://lake/served]
      http: {port: %d}
      kafka: {bootstrap_servers: "127.0.0.1:%d"}
      """;

  private static final Pattern SPARKS_ANSWER = Pattern.compile("^(row |done|failed )");

  private final Deque<AutoCloseable> running = new ArrayDeque<>();
  private final Launcher servers = keep(Modules.launcher());
  private final Launcher product = keep(Modules.launcher());
  private final Path requestLog = Modules.FOLDER.resolve("requests.log");
  private final HttpClient http = HttpClient.newHttpClient();
  private final FutureTask<Lake> startup = new FutureTask<>(this::start);
  private int daemonPort;
  private Child spark;
  private S3Client s3;
  private Trino trino;

  /** A served table, as Spark's SQL names it. */
  static String delta(String table) {
    return "delta.`s3a://lake/served/" + table + "`";
  }

  Trino trino() {
    return trino;
  }

  String s3Endpoint() {
    return s3.serviceClientConfiguration().endpointOverride().orElseThrow().toString();
  }

  /** Runs a statement in Spark. Each row is its values with bars between them. */
  List<String> spark(String sql, Object... arguments) throws Exception {
    spark.tell(sql.formatted(arguments).replace('\n', ' '));
    List<String> rows = new ArrayList<>();
    String line;
    while ((line = spark.awaitLine(SPARKS_ANSWER)).startsWith("row ")) {
      rows.add(line.substring("row ".length()));
    }
    assertThat(line).as(sql).isEqualTo("done");
    return rows;
  }

  /** Runs a command to its successful end, and gives its output. */
  String trifold(String... arguments) throws Exception {
    return startTrifold(arguments).awaitSuccess();
  }

  void register(String table) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + daemonPort + "/api/v1/tables"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\"path\": \"" + table + "\"}"))
            .build();
    HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isLessThan(300);
  }

  /** Sends a Kafka message for a served table, and waits until the daemon has synced its head. */
  void announce(String table) throws Exception {
    String head = spark("DESCRIBE HISTORY %s LIMIT 1", delta(table)).get(0).split("\\|")[0];
    trifold("notify", "--config", "trifold.yaml", "s3://lake/served/" + table);
    await(
        "/api/v1/tables/lake." + table,
        body -> Pattern.compile("\"version\"\\s*:\\s*" + head + "\\b").matcher(body).find());
  }

  /**
   * The key, ETag and time of each object below a prefix, but for those in the targets' folders.
   */
  Set<String> deltaObjects(String prefix) {
    return objects(prefix)
        .filter(object -> !object.key().matches(".*/(_iceberg|_hudi|\\.hoodie)/.*"))
        .map(object -> object.key() + " " + object.eTag() + " " + object.lastModified())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  Stream<S3Object> objects(String prefix) {
    return s3
        .listObjectsV2Paginator(list -> list.bucket("lake").prefix(prefix + "/"))
        .contents()
        .stream()
        .filter(object -> !object.key().endsWith("/"));
  }

  void overwrite(String key) {
    s3.putObject(put -> put.bucket("lake").key(key), RequestBody.fromString("not Parquet"));
  }

  void deleteParquetFilesExcept(String prefix, String location) {
    objects(prefix)
        .filter(object -> object.key().endsWith(".parquet") && !location.endsWith(object.key()))
        .toList()
        .forEach(object -> s3.deleteObject(delete -> delete.bucket("lake").key(object.key())));
  }

  /** Every request that the product has made to S3, like {@code PUT /lake/key if-none-match}. */
  List<String> productRequests() throws IOException {
    return Files.readAllLines(requestLog);
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable part : running) {
      part.close();
    }
  }

  private Lake started() {
    startup.run();
    try {
      return startup.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("The lake did not start; see " + Modules.FOLDER, e);
    }
  }

  private Lake start() throws Exception {
    Child server =
        servers.java(
            List.of(
                "-cp",
                Modules.classPath("conformance-tests/fixtures/aws", "test-classes"),
                "dev.trifold.conformance.aws.S3Server"),
            requestLog.toString());
    int kafkaPort = Launcher.freePort();
    Broker.start(servers, kafkaPort);
    String[] endpoints = server.awaitLine(Pattern.compile("^endpoints ")).split(" ");
    product.with(Map.of("AWS_ENDPOINT_URL", endpoints[2], "AWS_REGION", "us-east-1"));
    spark =
        servers.java(
            List.of(
                "@" + Launcher.root().resolve("conformance-tests/engines/spark/jvm.options"),
                "-cp",
                Modules.classPath("conformance-tests/engines/trino/writer", "classes"),
                "dev.trifold.conformance.writer.SqlShell"),
            endpoints[1]);
    s3 =
        keep(
            S3Client.builder()
                .httpClientBuilder(ApacheHttpClient.builder())
                .endpointOverride(URI.create(endpoints[1]))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create("test", "test"))
                .build());
    daemonPort = Launcher.freePort();
    Files.writeString(
        Modules.FOLDER.resolve("trifold.yaml"), CONFIG.formatted(daemonPort, kafkaPort));
    startTrifold("serve", "--config", "trifold.yaml");
    trino = keep(new Trino(endpoints[1], daemonPort));
    await("/ready", body -> true);
    return this;
  }

  Child startTrifold(String... arguments) throws IOException {
    return product.java(
        List.of("-cp", Modules.classPath("daemon/cli", "classes"), "dev.trifold.cli.Main"),
        arguments);
  }

  private void await(String route, Predicate<String> isRight) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + daemonPort + route)).build();
    String last = "";
    for (Instant end = Instant.now().plusSeconds(180);
        Instant.now().isBefore(end);
        Thread.sleep(200)) {
      try {
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        last = reply.body();
        if (reply.statusCode() == 200 && isRight.test(last)) {
          return;
        }
      } catch (IOException e) {
        last = e.toString();
      }
    }
    throw new AssertionError(route + " still answers " + last);
  }

  private <T extends AutoCloseable> T keep(T part) {
    running.push(part);
    return part;
  }
}
