package dev.trifold.server.admin;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.http.AuditLog;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import dev.trifold.server.http.Routes;
import dev.trifold.server.schedule.Execution;
import dev.trifold.server.schedule.SchedulerContext;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.tables.CatalogNames;
import dev.trifold.server.tables.Registrar;
import dev.trifold.server.tables.RunningTables;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code /api/v1/tables}. */
final class TablesApi {

  private enum Resource {
    TABLES,
    TABLE,
    ACTION
  }

  private static final Routes<Resource> ROUTES =
      new Routes<Resource>()
          .on("/api/v1/tables", Resource.TABLES)
          .on("/api/v1/tables/{id}", Resource.TABLE)
          .on("/api/v1/tables/{id}/{action}", Resource.ACTION);
  private static final int MAX_NESTING = 16;
  private static final Map<ErrorCode, Integer> STATUS_OF_CODE =
      Map.of(
          ErrorCode.OUTSIDE_PREFIXES, 403,
          ErrorCode.ALREADY_REGISTERED, 409,
          ErrorCode.NO_DELTA_TABLE, 422);
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final RunningTables lake;
  private final Registrar registrar;
  private final Predicate<TableRunner> vends;
  private final Execution execution;
  private final Clock clock;

  TablesApi(
      RunningTables lake,
      Registrar registrar,
      Predicate<TableRunner> vends,
      SchedulerContext scheduling) {
    this.vends = vends;
    this.execution = scheduling.execution();
    this.lake = lake;
    this.registrar = registrar;
    this.clock = scheduling.clock();
  }

  /** Empty if the path is none of this API's. */
  Optional<Reply> answer(Request request) {
    try {
      if (!request.reads()
          && ROUTES.find(request).isPresent()
          && !request.segment(4).equals("sync")) {
        registrar.catchUp();
      }
      return ROUTES
          .find(request)
          .map(
              routed ->
                  switch (routed.route()) {
                    case TABLES -> tables(request);
                    case TABLE -> table(request, find(routed.name("id")));
                    case ACTION -> action(request, find(routed.name("id")), routed.name("action"));
                  });
    } catch (TrifoldException e) {
      Integer status = STATUS_OF_CODE.get(e.errorCode());
      throw status == null ? e : new HttpError(status, e);
    }
  }

  private Reply tables(Request request) {
    request.allow("GET", "POST");
    if (request.reads()) {
      return Reply.of(200, "application/json", listing());
    }
    ObjectNode settings = body(request);
    JsonNode path = settings.remove("path");
    if (path == null || !path.isTextual() || !Location.isAbsolute(path.asText())) {
      throw new HttpError(
          400,
          ErrorCode.BAD_REQUEST,
          "The body has no absolute path.",
          "Add \"path\": \"s3://lake/orders\".");
    }
    Location table = registrar.register(path.asText(), settings);
    audit(request, "registered", table, " with " + settings);
    return show(201, table).withHeader("Location", "/api/v1/tables/" + running(table).id());
  }

  /**
   * Written table by table, and for one caller at a time, since a lake's runs to many megabytes.
   */
  private synchronized byte[] listing() {
    CatalogNames names = lake.names();
    Instant now = clock.instant();
    List<TableRunner> sorted =
        lake.tables().stream()
            .sorted(Comparator.comparing(table -> table.spec().location()))
            .toList();
    var bytes = new ByteArrayBuilder();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeArrayFieldStart("tables");
      for (TableRunner table : sorted) {
        json.writeTree(AdminJson.table(table, names, vends.test(table), now));
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private Reply table(Request request, TableRunner runner) {
    request.allow("GET", "PATCH", "DELETE");
    Location table = runner.spec().location();
    if (request.method().equals("DELETE")) {
      registrar.remove(table);
      audit(request, "removed", table, "");
      return Reply.empty(204);
    }
    if (request.method().equals("PATCH")) {
      ObjectNode patch = body(request);
      registrar.change(table, patch);
      audit(request, "changed", table, " with " + patch);
    } else if (request.query().containsKey("min_version") || request.query().containsKey("wait")) {
      return new VersionWait(request, () -> running(table), execution).then(() -> show(200, table));
    }
    return show(200, table);
  }

  private Reply action(Request request, TableRunner runner, String action) {
    Location table = runner.spec().location();

    switch (action) {
      case "runs" -> {
        request.allow("GET");
        ObjectNode json = Reply.object();
        json.putArray("runs").addAll(runner.history().runs().stream().map(AdminJson::run).toList());
        return Reply.json(200, json);
      }
      case "sync" -> {
        request.allow("POST");
        boolean full = flag(request, "full");
        runner.syncNow(full);
        audit(request, full ? "asked for a rebuild of" : "asked for a sync of", table, "");
        return show(202, table);
      }
      case "pause", "resume" -> {
        request.allow("POST");
        registrar.pause(table, action.equals("pause"));
        audit(request, action + "d", table, "");
        return show(200, table);
      }
      default -> throw HttpError.noSuchPath();
    }
  }

  private static void audit(Request request, String verb, Location table, String details) {
    request.audit(AuditLog.Event.CHANGE, verb + " " + table.display() + details);
  }

  /** By its id, or as {@code namespace.name}. */
  private TableRunner find(String id) {
    int dot = id.indexOf('.');
    try {
      Optional<TableRunner> table =
          dot < 0
              ? lake.tables().stream().filter(runner -> runner.id().equals(id)).findFirst()
              : lake.names().find(id.substring(0, dot), id.substring(dot + 1));
      return table.orElseThrow(TablesApi::noSuchTable);
    } catch (TrifoldException clash) {
      throw new HttpError(409, clash);
    }
  }

  private Reply show(int status, Location table) {
    TableRunner runner = running(table);
    return Reply.json(
        status, AdminJson.table(runner, lake.names(), vends.test(runner), clock.instant()));
  }

  private TableRunner running(Location table) {
    return lake.at(table).orElseThrow(TablesApi::noSuchTable);
  }

  private static HttpError noSuchTable() {
    return new HttpError(
        404,
        ErrorCode.NO_SUCH_TABLE,
        "No table has this id or name.",
        "List them at /api/v1/tables.");
  }

  private static boolean flag(Request request, String name) {
    String value = request.query().getOrDefault(name, "false");
    if (!value.matches("(?i)true|false")) {
      throw new HttpError(400, ErrorCode.BAD_REQUEST, name + " must be true or false.", "");
    }
    return Boolean.parseBoolean(value);
  }

  /** A form on another site cannot send this content type. */
  private static ObjectNode body(Request request) {
    String type = request.header("Content-Type").orElse("");
    if (!type.matches("(?i)application/(merge-patch\\+)?json\\s*(;.*)?")) {
      throw new HttpError(
          415,
          ErrorCode.BAD_CONTENT_TYPE,
          "The body must be JSON.",
          "Send Content-Type: application/json.");
    }
    try {
      if (JSON.readTree(request.body()) instanceof ObjectNode object) {
        return object;
      }
      throw new HttpError(400, ErrorCode.BAD_REQUEST, "The body is not a JSON object.", "");
    } catch (IOException e) {
      throw new HttpError(400, ErrorCode.BAD_REQUEST, "The body is not valid JSON.", "");
    }
  }
}
