package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.cli.logging.Logging;
import dev.trifold.delta.TestTable;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.store.objects.ObjectStorage;
import dev.trifold.store.s3.S3Provider;
import dev.trifold.testing.Launcher;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * moto sends each bucket's events to one queue, each by another route. The daemon polls and
 * searches once a day, so it learns of a commit from those events or not at all.
 */
@Tag("moto")
class MotoSqsIT {
  private static final String QUEUE = "arn:aws:sqs:us-east-1:123456789012:commits";
  private static final String TOPIC = "arn:aws:sns:us-east-1:123456789012:commits";
  private static final String NEW_JSON_FILES =
      """
      <Event>s3:ObjectCreated:*</Event>
      <Filter><S3Key><FilterRule><Name>suffix</Name><Value>.json</Value></FilterRule></S3Key></Filter>
      """;
  private static final Map<String, String> ROUTES =
      Map.of(
          "direct",
          "<QueueConfiguration><Queue>%s</Queue>%s</QueueConfiguration>"
              .formatted(QUEUE, NEW_JSON_FILES),
          "sns",
          "<TopicConfiguration><Topic>%s</Topic>%s</TopicConfiguration>"
              .formatted(TOPIC, NEW_JSON_FILES),
          "eventbridge",
          "<EventBridgeConfiguration></EventBridgeConfiguration>");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path folder;
  @AutoClose private static Launcher launcher;
  @AutoClose private static ObjectStorage writer;
  private static String moto;
  private static ServedDaemon daemon;

  @BeforeAll
  static void routeEventsToADaemon() throws Exception {
    Logging.configure(false, false, false);
    launcher = new Launcher(folder);
    String program = System.getProperty("moto.server", "moto_server");
    moto =
        launcher
            .start(List.of(program, "-H", "127.0.0.1", "-p", "" + Launcher.freePort()))
            .awaitUrl();
    form("sqs", "Action=CreateQueue&QueueName=commits");
    form("sns", "Action=CreateTopic&Name=commits");
    form("sns", "Action=Subscribe&Protocol=sqs&TopicArn=" + TOPIC + "&Endpoint=" + QUEUE);
    events(
        "PutRule",
        """
        {"Name": "commits", "EventPattern": "{\\"detail-type\\": [\\"Object Created\\"]}"}""");
    events(
        "PutTargets",
        "{\"Rule\":\"commits\",\"Targets\":[{\"Id\":\"1\",\"Arn\":\"" + QUEUE + "\"}]}");
    for (Map.Entry<String, String> route : ROUTES.entrySet()) {
      s3("/" + route.getKey(), "");
      s3(
          "/" + route.getKey() + "?notification",
          "<NotificationConfiguration>" + route.getValue() + "</NotificationConfiguration>");
    }

    writer = new S3Provider(Environment.ofProcess()).open(S3Server.settings(moto, false));
    Files.writeString(
        folder.resolve("trifold.yaml"),
        "discover_every: 1d\nprefixes: [s3://direct, s3://sns, s3://eventbridge]");
    launcher.with(Map.of("AWS_ENDPOINT_URL", moto, "AWS_REGION", "us-east-1"));
    daemon =
        new ServedDaemon(
            launcher,
            "--config=trifold.yaml",
            "--poll=1d",
            "--sqs=" + moto + "/123456789012/commits");
    daemon.await(
        "/api/v1/status",
        status -> status.get("ready").asBoolean() && status.at("/sqs/connected").asBoolean());
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "sns", "eventbridge"})
  void aBucketsEventsBringInANewTableAndSyncItsCommits(String route) throws Exception {
    String name = "/api/v1/tables/" + route + ".new%20orders%2B%C3%A9";
    TestTable table =
        TestTable.create(writer, Location.parse("s3://" + route + "/" + route + "/new orders+é"));
    daemon.await(name, view -> view.at("/targets/0/version").asLong(-1) == 0);

    table.append(1);

    daemon.await(name, view -> view.at("/targets/0/version").asLong(-1) == 1);
    JsonNode status = daemon.get("/api/v1/status");
    assertThat(status.at("/sqs/messages/malformed").asInt(-1)).isZero();
    assertThat(status.at("/sqs/messages/outside").asInt(-1)).isZero();
    assertThat(daemon.log()).doesNotContain("Could not");
  }

  private static void form(String service, String fields) throws Exception {
    call(service, post(fields).header("Content-Type", "application/x-www-form-urlencoded"));
  }

  private static void events(String operation, String json) throws Exception {
    call(
        "events",
        post(json)
            .header("Content-Type", "application/x-amz-json-1.1")
            .header("X-Amz-Target", "AWSEvents." + operation));
  }

  private static void s3(String path, String xml) throws Exception {
    call(
        "s3",
        HttpRequest.newBuilder(URI.create(moto + path))
            .header("Content-Type", "application/xml")
            .PUT(HttpRequest.BodyPublishers.ofString(xml)));
  }

  private static HttpRequest.Builder post(String body) {
    return HttpRequest.newBuilder(URI.create(moto + "/"))
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  /** moto takes the service from the signature's scope, and checks no signature. */
  private static void call(String service, HttpRequest.Builder request) throws Exception {
    request.header(
        "Authorization",
        "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/%s/aws4_request, SignedHeaders=host, Signature=0"
            .formatted(service));
    HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
  }
}
