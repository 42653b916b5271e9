package dev.trifold.store.gcs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.conformance.stores.FakeServer;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.PercentEscapes;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The objects of Cloud Storage's JSON API, in the bucket {@code lake}. It refuses parameters that
 * it does not know, checks digests, honours {@code fields}, lists in short pages, and throttles a
 * name that is written too often, even if the write's precondition would fail.
 */
final class FakeGcs extends FakeServer {
  private static final Pattern PATH =
      Pattern.compile("(/upload|/download)?/storage/v1/b/([^/]+)/o(?:/([^/]+))?");
  private static final int PAGE = 3;
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Stored(byte[] content, long generation, Instant created) {}

  private final NavigableMap<String, Stored> objects = new TreeMap<>();
  private final Duration betweenWrites;
  private final Storage storage = provider(environment()).open(Settings.NONE);
  private long generation = 1_700_000_000_000_000L;
  private int throttled;
  private volatile String token;

  FakeGcs(Duration betweenWrites) {
    this.betweenWrites = betweenWrites;
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("STORAGE_EMULATOR_HOST", url());
  }

  @Override
  public StoreProvider provider(Map<String, String> environment) {
    return new GcsProvider(Environment.of(environment));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Location newFolder() {
    return Location.parse("gs://lake/" + UUID.randomUUID());
  }

  synchronized int throttled() {
    return throttled;
  }

  /** From now on requests need this token, which {@code /token} hands out. */
  void requireToken(String token) {
    this.token = token;
  }

  @Override
  protected Answer answer(Call call) throws IOException {
    if (call.path().equals("/token")) {
      return json(200, JSON.createObjectNode().put("access_token", token).put("expires_in", 3600));
    }
    if (token != null && !("Bearer " + token).equals(call.header().apply("Authorization"))) {
      return error(401, "authError", "Invalid Credentials");
    }
    Matcher path = PATH.matcher(call.path());
    require(path.matches(), "a path of the API");
    if (!path.group(2).equals("lake")) {
      return error(404, "notFound", "The specified bucket does not exist.");
    }
    if (path.group(3) == null) {
      return call.method().equals("POST") && "/upload".equals(path.group(1))
          ? insert(call)
          : list(call);
    }
    allow(call, "alt", "fields");
    String name = PercentEscapes.decode(path.group(3));
    Stored stored = objects.get(name);
    boolean media = "media".equals(call.query().get("alt"));
    if (stored == null) {
      String text = "No such object: lake/" + name;
      return media ? new Answer(404, Map.of(), text.getBytes(UTF_8)) : error(404, "notFound", text);
    }
    if (call.method().equals("DELETE")) {
      objects.remove(name);
      return new Answer(204, Map.of(), new byte[0]);
    }
    require(call.method().equals("GET"), "a method of the API");
    return media
        ? range(
                stored.content(),
                call.header().apply("Range"),
                Map.of("x-goog-generation", Long.toString(stored.generation())))
            .orElseGet(() -> new Answer(416, Map.of(), new byte[0]))
        : json(200, resource(call, name, stored));
  }

  private Answer insert(Call call) throws IOException {
    allow(call, "uploadType", "ifGenerationMatch", "fields");
    require("multipart".equals(call.query().get("uploadType")), "a multipart upload");
    require(call.header().apply("Content-Encoding") == null, "no gzip");
    String boundary =
        "\r\n--" + call.header().apply("Content-Type").split("boundary=")[1].replace("\"", "");
    String body = new String(call.body(), ISO_8859_1);
    int middle = body.indexOf(boundary);
    JsonNode metadata =
        JSON.readTree(Arrays.copyOfRange(call.body(), body.indexOf("\r\n\r\n") + 4, middle));
    byte[] content =
        Arrays.copyOfRange(
            call.body(), body.indexOf("\r\n\r\n", middle) + 4, body.lastIndexOf(boundary));
    require(md5(content).equals(metadata.path("md5Hash").asText()), "the content's digest");

    String name = metadata.required("name").asText();
    Stored old = objects.get(name);
    if (old != null && Instant.now().isBefore(old.created().plus(betweenWrites))) {
      throttled++;
      return error(429, "rateLimitExceeded", "The object exceeded the rate limit.");
    }
    String expected = call.query().get("ifGenerationMatch");
    if (expected != null && Long.parseLong(expected) != (old == null ? 0 : old.generation())) {
      return error(412, "conditionNotMet", "A precondition did not hold.");
    }
    objects.put(name, new Stored(content, ++generation, Instant.now()));
    return json(200, resource(call, name, objects.get(name)));
  }

  private Answer list(Call call) {
    allow(call, "prefix", "delimiter", "startOffset", "pageToken", "fields");
    require(call.method().equals("GET") && "/".equals(call.query().get("delimiter")), "a listing");
    String prefix = call.query().getOrDefault("prefix", "");
    NavigableSet<String> names = new TreeSet<>();
    for (String name : objects.tailMap(call.query().getOrDefault("startOffset", "")).keySet()) {
      if (name.startsWith(prefix)) {
        int slash = name.indexOf('/', prefix.length());
        names.add(slash < 0 ? name : name.substring(0, slash + 1));
      }
    }
    String after =
        new String(Base64.getDecoder().decode(call.query().getOrDefault("pageToken", "")), UTF_8);
    List<String> left = List.copyOf(names.tailSet(after, false));
    // The first page is short, so that every test pages and none crawls.
    int count = Math.min(left.size(), after.isEmpty() ? PAGE : 1000);
    ObjectNode page = JSON.createObjectNode();
    for (String name : left.subList(0, count)) {
      if (name.endsWith("/") && !name.equals(prefix)) {
        page.withArrayProperty("prefixes").add(name);
      } else {
        page.withArrayProperty("items").add(resource(call, name, objects.get(name)));
      }
    }
    if (count < left.size()) {
      page.put(
          "nextPageToken", Base64.getEncoder().encodeToString(left.get(count - 1).getBytes(UTF_8)));
    }
    return json(200, selected(call, page));
  }

  private static ObjectNode resource(Call call, String name, Stored stored) {
    return selected(
        call,
        JSON.createObjectNode()
            .put("name", name)
            .put("size", Integer.toString(stored.content().length))
            .put("generation", Long.toString(stored.generation()))
            .put("timeCreated", Instant.ofEpochMilli(stored.created().toEpochMilli()).toString()));
  }

  private static ObjectNode selected(Call call, ObjectNode whole) {
    String fields = call.query().get("fields");
    return fields == null ? whole : whole.retain(fields.split("[,()]"));
  }

  private static void allow(Call call, String... parameters) {
    require(
        List.of(parameters).containsAll(call.query().keySet()),
        "known parameters: " + call.query());
  }

  private static Answer error(int status, String reason, String message) {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error")
        .put("code", status)
        .put("message", message)
        .putArray("errors")
        .addObject()
        .put("reason", reason)
        .put("message", message);
    return json(status, body);
  }

  private static Answer json(int status, ObjectNode body) {
    return new Answer(
        status,
        Map.of("Content-Type", "application/json; charset=UTF-8"),
        body.toString().getBytes(UTF_8));
  }
}
