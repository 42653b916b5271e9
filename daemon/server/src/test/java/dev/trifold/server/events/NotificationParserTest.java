package dev.trifold.server.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.job.Jobs;
import dev.trifold.server.events.NotificationParser.Malformed;
import dev.trifold.storage.Location;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NotificationParserTest {
  private static final String COMMIT_7 = "/_delta_log/00000000000000000007.json";

  private record Message(String value, Map<String, String> headers) {
    Message(String value) {
      this(value, Map.of());
    }

    List<Notification> parse() throws Malformed {
      return NotificationParser.parse(
          value.getBytes(UTF_8), name -> headers.getOrDefault(name, ""), Jobs.PLUGINS.sources());
    }
  }

  /** Each service's event for a new object in the bucket {@code my.lake}. */
  private enum Sender {
    S3(key -> new Message(s3("ObjectCreated:Put", encoded(key).replace("%2F", "/")))),
    MINIO(
        key ->
            new Message(
                "{\"EventName\":\"s3:ObjectCreated:Put\",\"Key\":"
                    + quoted("my.lake/" + key)
                    + ","
                    + s3("s3:ObjectCreated:Put", encoded(key)).substring(1))),
    SNS(
        key ->
            new Message(
                "{\"Type\":\"Notification\",\"TopicArn\":\"arn:aws:sns:::t\",\"Message\":%s}"
                    .formatted(quoted(s3("ObjectCreated:Copy", encoded(key)))))),
    EVENT_BRIDGE(key -> new Message(eventBridge("Object Created", encoded(key)))),
    EVENT_BRIDGE_LITERAL(key -> new Message(eventBridge("Object Created", key))),
    GCS_PAYLOAD(key -> new Message(gcsObject(key))),
    GCS_HEADERS(
        key ->
            new Message(
                "",
                Map.of("eventType", "OBJECT_FINALIZE", "bucketId", "my.lake", "objectId", key))),
    GCS_PUSH(
        key ->
            new Message(
                """
                {"subscription":"s","message":{"data":"","attributes":
                  {"eventType":"OBJECT_FINALIZE","bucketId":"my.lake","objectId":%s}}}"""
                    .formatted(quoted(key)))),
    PUBSUB_CONNECTOR(key -> new Message(pubSubRecord(key))),
    PUBSUB_CONNECTOR_WITH_SCHEMA(
        key ->
            new Message(
                "{\"schema\":{\"type\":\"struct\"},\"payload\":" + pubSubRecord(key) + "}")),
    CLOUD_EVENT_GCS(
        key ->
            new Message(
                """
                {"specversion":"1.0","type":"google.cloud.storage.object.v1.finalized","id":"1",
                 "source":"//storage.googleapis.com/projects/_/buckets/my.lake","subject":%s}"""
                    .formatted(quoted("objects/" + key)))),
    CLOUD_EVENT_GCS_BINARY(
        key ->
            new Message(
                gcsObject(key), Map.of("ce_type", "google.cloud.storage.object.v1.finalized"))),
    CLOUD_EVENT_S3(
        key ->
            new Message(
                """
                {"specversion":"1.0","type":"com.amazonaws.s3.ObjectCreated:Put","id":"1",
                 "source":"aws:s3.eu-west-1.my.lake","subject":%s}"""
                    .formatted(quoted(encoded(key))))),
    CLOUD_EVENT_BASE64(
        key ->
            new Message(
                "{\"specversion\":\"1.0\",\"type\":\"any\",\"data_base64\":\"%s\"}"
                    .formatted(
                        Base64.getEncoder()
                            .encodeToString(
                                s3("ObjectCreated:Put", encoded(key)).getBytes(UTF_8)))));

    private final Function<String, Message> event;

    Sender(Function<String, Message> event) {
      this.event = event;
    }
  }

  @ParameterizedTest
  @EnumSource
  void anyTablesNameSurvivesTheTrip(Sender sender) throws Malformed {
    var random = new Random(sender.ordinal());
    int[] alphabet = "abZ09 +%2F=&é日🚲\"'<>\\\n\t:._-".codePoints().toArray();
    for (int round = 0; round < 300; round++) {
      var table = new StringBuilder("sales/t");
      random
          .ints(random.nextInt(12), 0, alphabet.length)
          .forEach(i -> table.appendCodePoint(alphabet[i]));
      long version = random.nextLong(Long.MAX_VALUE);

      List<Notification> found =
          sender.event.apply(table + "/_delta_log/%020d.json".formatted(version)).parse();

      assertThat(found).as("%s", table).hasSize(1);
      assertThat(found.get(0).spellings()).contains(new Location("s3", "my.lake", "/" + table));
      assertThat(found.get(0).version()).hasValue(version);
    }
  }

  @ParameterizedTest
  @EnumSource
  void eventsAboutIcebergsAndHudisCommitsNameTheirTable(Sender sender) throws Malformed {
    for (String key :
        List.of(
            "t/metadata/v3.metadata.json",
            "t/.hoodie/20260101000000000.commit",
            "t/.hoodie/timeline/20260101000000000_20260101000000001.replacecommit")) {
      assertThat(sender.event.apply(key).parse())
          .as(key)
          .singleElement()
          .satisfies(
              commit ->
                  assertThat(commit.spellings()).contains(new Location("s3", "my.lake", "/t")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void eventsAboutOtherFilesNameNoTable(Sender sender) throws Malformed {
    for (String key :
        List.of(
            "t/part-0.parquet",
            "t/_iceberg/metadata/snap-3.avro",
            "t/_delta_log/00000000000000000007.crc",
            "t/_delta_log/00000000000000000010.checkpoint.parquet",
            "t/_delta_log/.tmp/00000000000000000007.json",
            "t/my_delta_log/00000000000000000007.json")) {
      assertThat(sender.event.apply(key).parse()).as(key).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStagedCommitNamesItsTableAndNoVersion(Sender sender) throws Malformed {
    String key = "t/_delta_log/_staged_commits/00000000000000000007." + new UUID(1, 2) + ".json";

    Notification hint = sender.event.apply(key).parse().get(0);

    assertThat(hint.spellings()).contains(new Location("s3", "my.lake", "/t"));
    assertThat(hint.version()).isEmpty();
  }

  @Test
  void deletionsAndHandshakesNameNoTable() throws Malformed {
    String key = "t" + COMMIT_7;
    for (Message message :
        List.of(
            new Message(s3("ObjectRemoved:Delete", key)),
            new Message(eventBridge("Object Deleted", key)),
            new Message(gcsObject(key), Map.of("eventType", "OBJECT_DELETE", "objectId", key)),
            new Message("{\"Service\":\"Amazon S3\",\"Event\":\"s3:TestEvent\"}"),
            new Message("{\"Type\":\"SubscriptionConfirmation\",\"TopicArn\":\"t\"}"))) {
      assertThat(message.parse()).as(message.value()).isEmpty();
    }
  }

  @Test
  void ourOwnMessageNamesATableAndMaybeAVersion() throws Malformed {
    assertThat(new Message("{\"table\":\"s3a://lake/t/\",\"version\":7,\"later\":1}").parse())
        .containsExactly(
            new Notification(
                List.of(Location.parse("s3://lake/t")), OptionalLong.of(7), Optional.empty()));
    assertThat(new Message("{\"specversion\":\"1.0\",\"data\":{\"table\":\"/a b\"}}").parse())
        .containsExactly(
            new Notification(
                List.of(Location.parse("/a b")), OptionalLong.empty(), Optional.empty()));
    assertThat(new Message("{\"table\":\"file:/a%20b\"}").parse().get(0).spellings())
        .contains(Location.parse("/a b"));
  }

  @Test
  void aTableMayBeAWholeBucket() throws Malformed {
    assertThat(Sender.S3.event.apply(COMMIT_7.substring(1)).parse().get(0).spellings())
        .containsExactly(Location.parse("s3://my.lake"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "7",
        "[]",
        "{}",
        "not json",
        "{\"table\":\"/t\"} {",
        "{\"table\":7}",
        "{\"table\":\"relative\"}",
        "{\"table\":\"/t\",\"version\":-1}",
        "{\"table\":\"/t\",\"version\":1e99}",
        "{\"Records\":[1]}",
        "{\"specversion\":\"1.0\",\"data_base64\":\"!\"}"
      })
  void anythingElseIsMalformed(String value) {
    assertThatThrownBy(() -> new Message(value).parse()).isInstanceOf(Malformed.class);
  }

  @Test
  void inputPastTheLimitsIsRefused() {
    assertThatThrownBy(() -> new Message(" ".repeat(NotificationParser.MAX_BYTES + 1)).parse())
        .hasMessageContaining("1 MiB");
    assertThatThrownBy(() -> new Message("[".repeat(100_000)).parse())
        .hasMessageContaining("nested");
    assertThatThrownBy(() -> new Message("[[[[[[{\"table\":\"/t\"}]]]]]]").parse())
        .hasMessageContaining("wrapped");
  }

  @Test
  void aDamagedMessageIsParsedOrMalformedAndNothingElse() {
    var random = new Random(20);
    int malformed = 0;
    for (int round = 0; round < 20_000; round++) {
      Message whole = Sender.values()[round % Sender.values().length].event.apply("a b" + COMMIT_7);
      byte[] value = whole.value().getBytes(UTF_8);
      for (int edit = random.nextInt(3); edit >= 0 && value.length > 0; edit--) {
        value[random.nextInt(value.length)] =
            random.nextBoolean() ? (byte) random.nextInt() : value[random.nextInt(value.length)];
      }
      try {
        NotificationParser.parse(
                value, name -> whole.headers().getOrDefault(name, ""), Jobs.PLUGINS.sources())
            .forEach(commit -> assertThat(commit.spellings()).isNotEmpty());
      } catch (Malformed e) {
        malformed++;
      }
    }
    assertThat(malformed).isBetween(1_000, 19_000);
  }

  private static String s3(String event, String key) {
    return """
        {"Records":[{"eventVersion":"2.1","eventName":"%s",
          "s3":{"bucket":{"name":"my.lake"},"object":{"key":%s,"size":9}}}]}"""
        .formatted(event, quoted(key));
  }

  private static String eventBridge(String type, String key) {
    return """
        {"version":"0","detail-type":"%s","source":"aws.s3",
         "detail":{"bucket":{"name":"my.lake"},"object":{"key":%s}}}"""
        .formatted(type, quoted(key));
  }

  private static String gcsObject(String key) {
    return "{\"kind\":\"storage#object\",\"bucket\":\"my.lake\",\"name\":" + quoted(key) + "}";
  }

  private static String encoded(String key) {
    return URLEncoder.encode(key, UTF_8);
  }

  private static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }

  private static String pubSubRecord(String key) {
    return "{\"message\":\"e30=\",\"eventType\":\"OBJECT_FINALIZE\",\"bucketId\":\"my.lake\",\"objectId\":"
        + quoted(key)
        + "}";
  }
}
