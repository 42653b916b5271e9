package dev.trifold.server.events;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.PercentEscapes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the commits in one message, whichever service wrote it. */
final class NotificationParser {
  static final int MAX_BYTES = 1 << 20;

  private static final int MAX_NESTING = 64;
  private static final int MAX_ENVELOPES = 4;
  private static final int MAX_KEY_LENGTH = 4096;

  private static final String GCS_CREATED = "OBJECT_FINALIZE";
  private static final String GCS_EVENT = "google.cloud.storage.object.";
  private static final String S3_EVENT = "com.amazonaws.s3.";
  private static final String AZURE_EVENT = "Microsoft.";

  /** These calls make an empty file. A second event follows once it has its content. */
  private static final Set<String> AZURE_OPENINGS = Set.of("CreateFile", "SftpCreate");

  /** The host, the container and the blob's name. */
  private static final Pattern AZURE_URL = Pattern.compile("(?s)https?://([^/]+)/([^/]+)/(.+)");

  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** A message that is none of the known kinds. Its text never quotes the message. */
  static final class Malformed extends Exception {
    private static final long serialVersionUID = 1;

    Malformed(String reason) {
      super(reason, null, false, false);
    }
  }

  private final List<Notification> commits = new ArrayList<>();

  private final List<SourceProvider> sources;

  private NotificationParser(List<SourceProvider> sources) {
    this.sources = sources;
  }

  /**
   * Parses a message. The result is empty for a known kind of event that is about another file.
   *
   * @param header gives the value of a header of the message, or the empty string
   */
  static List<Notification> parse(
      byte[] value, UnaryOperator<String> header, List<SourceProvider> sources) throws Malformed {
    if (value.length > MAX_BYTES) {
      throw new Malformed("it is larger than the limit of 1 MiB");
    }
    var parser = new NotificationParser(sources);
    if (!header.apply("objectId").isEmpty()) {
      parser.gcsAttributes(header);
    } else if (!header.apply("ce_type").isEmpty()) {
      parser.cloudEvent(
          name -> header.apply("ce_" + name),
          value.length == 0 ? MissingNode.getInstance() : tree(value),
          0);
    } else if (!parser.isAboutAnotherFile(value)) {
      parser.message(tree(value), 0);
    }
    return parser.commits;
  }

  /**
   * Nearly all of a bucket's events are about data files, and are told here without parsing. No
   * encoder of keys escapes a letter or an underscore.
   */
  private boolean isAboutAnotherFile(byte[] value) {
    String text = new String(value, ISO_8859_1);
    return sources.stream().noneMatch(source -> text.contains(source.metadataFolder()))
        && !text.contains("\"table\"")
        && (text.contains("ObjectCreated:") || text.contains("Object Created"))
        && text.stripTrailing().endsWith("}");
  }

  private void message(JsonNode json, int envelopes) throws Malformed {
    if (envelopes > MAX_ENVELOPES) {
      throw new Malformed("it is wrapped more than " + MAX_ENVELOPES + " times");
    }
    if (json.isArray() && !json.isEmpty()) {
      for (JsonNode item : json) {
        message(item, envelopes + 1);
      }
    } else if (json.has("specversion")) {
      cloudEvent(name -> json.path(name).asText(""), cloudEventData(json), envelopes);
    } else if (json.has("table")) {
      ours(json);
    } else if (json.path("Records").isArray()) {
      for (JsonNode record : json.path("Records")) {
        message(record, envelopes + 1);
      }
    } else if (json.has("s3")) {
      if (json.path("eventName").asText().contains("ObjectCreated")) {
        s3Object(json.path("s3"), false);
      }
    } else if (json.has("detail-type")) {
      if (json.path("detail-type").asText().equals("Object Created")) {
        s3Object(json.path("detail"), true);
      }
    } else if (json.has("TopicArn") || json.has("Type")) {
      if (json.path("Type").asText().equals("Notification")) {
        message(tree(text(json, "Message").getBytes(UTF_8)), envelopes + 1);
      }
    } else if (json.path("eventType").asText().startsWith(AZURE_EVENT)) {
      azureEvent(json.path("eventType").asText(), json.path("data"));
    } else if (json.path("attributes").has("objectId")) {
      gcsAttributes(name -> json.path("attributes").path(name).asText(""));
    } else if (json.has("objectId")) {
      // Google's connector for Kafka puts the attributes beside the message.
      gcsAttributes(name -> json.path(name).asText(""));
    } else if (json.has("schema") && json.path("payload").isObject()) {
      message(json.path("payload"), envelopes + 1);
    } else if (json.path("kind").asText().equals("storage#object")) {
      gcsObject(text(json, "bucket"), text(json, "name"));
    } else if (json.path("message").isObject() || json.path("Sns").isObject()) {
      message(json.has("Sns") ? json.path("Sns") : json.path("message"), envelopes + 1);
    } else if (!json.path("Event").asText().equals("s3:TestEvent")) {
      throw new Malformed("it is no kind of notification that Trifold knows");
    }
  }

  private void ours(JsonNode json) throws Malformed {
    String table = text(json, "table");
    JsonNode version = json.path("version");
    boolean numbered =
        version.isIntegralNumber() && version.canConvertToLong() && version.asLong() >= 0;
    if (json.hasNonNull("version") && !numbered) {
      throw new Malformed("its version is not a whole number");
    }
    if (!Location.isAbsolute(table) || table.length() > MAX_KEY_LENGTH) {
      throw new Malformed("its table is not an absolute location");
    }
    Location location = Location.parse(table);
    Set<Location> spellings = new LinkedHashSet<>();
    spellings.addAll(
        StoreSpellings.of(
            sources.stream().anyMatch(source -> source.metadataFolder().equals(location.name()))
                    && SourceProvider.isHidden(location.name())
                ? location.parent()
                : location));
    // Writers often have the location only as a URI.
    if (!table.startsWith("/")) {
      spellings.addAll(StoreSpellings.of(Location.parse(PercentEscapes.decode(table))));
    }
    commits.add(
        new Notification(
            List.copyOf(spellings),
            numbered ? OptionalLong.of(version.asLong()) : OptionalLong.empty(),
            Optional.empty()));
  }

  private void cloudEvent(UnaryOperator<String> attribute, JsonNode data, int envelopes)
      throws Malformed {
    String type = attribute.apply("type");
    String source = attribute.apply("source");
    String subject = attribute.apply("subject");
    if (type.startsWith(GCS_EVENT)) {
      if (type.endsWith(".finalized")) {
        gcsObject(
            data.path("bucket").asText(source.substring(source.lastIndexOf('/') + 1)),
            data.path("name").asText(subject.replaceFirst("^objects/", "")));
      }
    } else if (type.startsWith(AZURE_EVENT)) {
      azureEvent(type, data);
    } else if (type.startsWith(S3_EVENT) && !subject.isEmpty()) {
      // The source is eventSource.region.bucket, and only the bucket may hold dots.
      String[] parts = source.split("\\.", 3);
      if (type.contains("ObjectCreated")) {
        object("s3", parts.length == 3 ? parts[2] : "", List.of(formDecoded(subject)));
      }
    } else {
      message(data, envelopes + 1);
    }
  }

  /** S3's own events encode the key as a form does. For EventBridge, its docs do not say. */
  private void s3Object(JsonNode event, boolean mayBeLiteral) throws Malformed {
    String key = text(event.path("object"), "key");
    List<String> keys = mayBeLiteral ? List.of(formDecoded(key), key) : List.of(formDecoded(key));
    object("s3", text(event.path("bucket"), "name"), keys);
  }

  private void gcsAttributes(UnaryOperator<String> attribute) throws Malformed {
    if (attribute.apply("eventType").equals(GCS_CREATED)) {
      gcsObject(attribute.apply("bucketId"), attribute.apply("objectId"));
    }
  }

  /** Names are not encoded. */
  private void gcsObject(String bucket, String name) throws Malformed {
    object("gs", bucket, List.of(name));
  }

  /** Hadoop's writers commit with a rename, so no creation ever names their commit files. */
  private void azureEvent(String type, JsonNode data) throws Malformed {
    if (type.equals("Microsoft.Storage.BlobRenamed")) {
      azureBlob(text(data, "destinationUrl"));
    } else if (type.equals("Microsoft.Storage.BlobCreated")
        && !AZURE_OPENINGS.contains(data.path("api").asText())) {
      azureBlob(text(data, "url"));
    }
  }

  /** Event Grid's docs do not say whether the name is encoded. */
  private void azureBlob(String url) throws Malformed {
    Matcher parts = AZURE_URL.matcher(url);
    if (url.length() > MAX_KEY_LENGTH || !parts.matches()) {
      throw new Malformed("its URL is not that of a blob");
    }
    object(
        "abfss",
        parts.group(2) + "@" + parts.group(1).toLowerCase(Locale.ROOT),
        List.of(PercentEscapes.decode(parts.group(3)), parts.group(3)));
  }

  private void object(String scheme, String bucket, List<String> keys) throws Malformed {
    if (bucket.isEmpty() || keys.get(0).isEmpty() || keys.get(0).length() > MAX_KEY_LENGTH) {
      throw new Malformed(
          "it lacks a bucket or a key of at most " + MAX_KEY_LENGTH + " characters");
    }
    for (SourceProvider source : sources) {
      List<Location> files =
          keys.stream()
              .filter(key -> !key.endsWith("/"))
              .map(key -> new Location(scheme, bucket, "/" + key))
              .filter(file -> source.isCommit(file.name()) && source.tableOf(file).isPresent())
              .toList();
      if (!files.isEmpty()) {
        commits.add(
            new Notification(
                files.stream()
                    .flatMap(file -> StoreSpellings.of(source.tableOf(file).orElseThrow()).stream())
                    .distinct()
                    .toList(),
                source.versionOf(files.get(0).name()),
                Optional.of(source.name())));
      }
    }
  }

  private static JsonNode cloudEventData(JsonNode event) throws Malformed {
    if (!event.has("data_base64")) {
      JsonNode data = event.path("data");
      return data.isTextual() ? tree(data.asText().getBytes(UTF_8)) : data;
    }
    try {
      return tree(Base64.getDecoder().decode(text(event, "data_base64")));
    } catch (IllegalArgumentException e) {
      throw new Malformed("its data_base64 is not Base64");
    }
  }

  private static String formDecoded(String key) {
    return PercentEscapes.decode(key.replace('+', ' '));
  }

  private static String text(JsonNode json, String field) throws Malformed {
    if (!json.path(field).isTextual()) {
      throw new Malformed("it lacks the text field " + field);
    }
    return json.path(field).asText();
  }

  private static JsonNode tree(byte[] bytes) throws Malformed {
    try {
      return JSON.readTree(bytes);
    } catch (IOException e) {
      throw new Malformed("it is not JSON, or is nested deeper than " + MAX_NESTING + " levels");
    }
  }
}
