package dev.trifold.catalog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.delta.storage.commit.Commit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The schema main.sales, served as Unity Catalog's OpenAPI files describe, a table to a page. */
final class FakeUnity implements AutoCloseable {
  static final String TOKEN = "dapi-secret";
  static final String CLIENT = "syncer";
  private static final String API = "/api/2.1/unity-catalog";
  private static final String LOAD = API + "/delta/v1/catalogs/main/schemas/sales/tables/";

  /** If not 200, the status of every reply. */
  volatile int status = 200;

  /** If not 200, the status of the Delta API and of credentials, which need external access. */
  volatile int externalStatus = 200;

  /** What {@code /temporary-table-credentials} gives. */
  volatile Map<String, Object> credentials = Map.of();

  final AtomicInteger signIns = new AtomicInteger();
  final AtomicInteger externalCalls = new AtomicInteger();
  volatile String validToken = TOKEN;

  private final ObjectMapper json = new ObjectMapper();
  private final List<ObjectNode> listed = new CopyOnWriteArrayList<>();
  private final Map<String, ManagedTable> managed = new ConcurrentHashMap<>();
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  FakeUnity() throws IOException {
    server.createContext(API, this::answer);
    server.createContext("/oidc/v1/token", this::signIn);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  void add(String name, String type, String format, String location) {
    listed.add(
        json.createObjectNode()
            .put("name", name)
            .put("table_id", "id-" + name)
            .put("table_type", type)
            .put("data_source_format", format)
            .put("storage_location", location));
  }

  /** The newest table's entry in the list, to be changed. */
  ObjectNode last() {
    return listed.get(listed.size() - 1);
  }

  void add(ManagedTable table) {
    add(table.name, "MANAGED", "DELTA", table.folder.toUri().toString());
    managed.put(table.name, table);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange call) throws IOException {
    String authorization = String.valueOf(call.getRequestHeaders().getFirst("Authorization"));
    String path = call.getRequestURI().getPath();
    Matcher page =
        Pattern.compile(
                "catalog_name=main&schema_name=sales&max_results=50(?:&page_token=at\\+(\\d+))?")
            .matcher(String.valueOf(call.getRequestURI().getQuery()));
    ObjectNode error = json.createObjectNode().put("message", "Got " + authorization);
    if (status != 200 || !authorization.equals("Bearer " + validToken)) {
      reply(call, status == 200 ? 401 : status, error);
    } else if (!call.getRequestHeaders().getFirst("User-Agent").startsWith("Trifold/")) {
      reply(call, 400, error);
    } else if (!path.equals(API + "/tables")
        && externalCalls.incrementAndGet() > 0
        && externalStatus != 200) {
      reply(call, externalStatus, error);
    } else if (path.equals(API + "/temporary-table-credentials")) {
      JsonNode asked = json.readTree(call.getRequestBody());
      boolean known =
          asked.path("operation").asText().equals("READ")
              && listed.stream()
                  .anyMatch(table -> table.get("table_id").equals(asked.get("table_id")));
      reply(call, known ? 200 : 400, known ? json.valueToTree(credentials) : error);
    } else if (path.equals(API + "/tables") && page.matches()) {
      int at = page.group(1) == null ? 0 : Integer.parseInt(page.group(1));
      ObjectNode body =
          json.createObjectNode()
              .put("next_page_token", at + 1 < listed.size() ? "at+" + (at + 1) : null);
      listed.stream().skip(at).limit(1).forEach(body.putArray("tables")::add);
      reply(call, 200, body);
    } else if (path.startsWith(LOAD) && managed.containsKey(path.substring(LOAD.length()))) {
      reply(call, 200, load(managed.get(path.substring(LOAD.length()))));
    } else {
      reply(call, 404, error);
    }
  }

  /** As Databricks documents it for a service principal. */
  private void signIn(HttpExchange call) throws IOException {
    String basic =
        "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + TOKEN).getBytes(UTF_8));
    if (basic.equals(call.getRequestHeaders().getFirst("Authorization"))
        && new String(call.getRequestBody().readAllBytes(), UTF_8)
            .equals("grant_type=client_credentials&scope=all-apis")) {
      validToken = "issued-" + signIns.incrementAndGet();
      reply(
          call,
          200,
          json.createObjectNode().put("access_token", validToken).put("expires_in", 3600));
    } else {
      reply(call, 401, json.createObjectNode().put("error", "invalid_client"));
    }
  }

  private ObjectNode load(ManagedTable table) {
    ObjectNode body = json.createObjectNode().put("latest-table-version", table.head);
    body.putObject("metadata")
        .put("table-type", "MANAGED")
        .put("location", table.folder.toUri().toString())
        .putObject("properties")
        .put("delta.feature.catalogManaged", "supported");
    ArrayNode commits = body.putArray("commits");
    for (Commit commit : table.unpublished) {
      commits
          .insertObject(0)
          .put("version", commit.getVersion())
          .put("timestamp", commit.getCommitTimestamp())
          .put("file-name", commit.getFileStatus().getPath().getName())
          .put("file-size", commit.getFileStatus().getLen())
          .put("file-modification-timestamp", commit.getFileStatus().getModificationTime());
    }
    return body;
  }

  private void reply(HttpExchange call, int code, ObjectNode body) throws IOException {
    byte[] bytes = json.writeValueAsBytes(body);
    call.sendResponseHeaders(code, bytes.length);
    call.getResponseBody().write(bytes);
    call.close();
  }
}
