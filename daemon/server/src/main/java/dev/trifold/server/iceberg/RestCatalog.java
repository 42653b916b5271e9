package dev.trifold.server.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.Clients;
import dev.trifold.server.http.Endpoint;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import dev.trifold.server.http.Routes;
import dev.trifold.server.http.Routes.Routed;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.tables.CatalogNames;
import dev.trifold.server.tables.RunningTables;
import dev.trifold.storage.PercentEscapes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code /iceberg}, after Iceberg's REST OpenAPI spec. Namespaces have one level, lists come in one
 * page, and a load always has every snapshot, all of which the spec allows.
 */
public final class RestCatalog implements Endpoint {
  private enum Resource {
    CONFIG,
    NAMESPACES,
    NAMESPACE,
    TABLES,
    VIEWS,
    TABLE,
    CREDENTIALS,
    METRICS
  }

  private static final String NAMESPACE = "/iceberg/v1/namespaces/{namespace}";
  private static final Routes<Resource> ROUTES =
      new Routes<Resource>()
          .on("/iceberg", Resource.CONFIG)
          .on("/iceberg/v1/config", Resource.CONFIG)
          .on("/iceberg/v1/namespaces", Resource.NAMESPACES)
          .on(NAMESPACE, Resource.NAMESPACE)
          .on(NAMESPACE + "/tables", Resource.TABLES)
          .on(NAMESPACE + "/views", Resource.VIEWS)
          .on(NAMESPACE + "/tables/{table}", Resource.TABLE)
          .on(NAMESPACE + "/tables/{table}/credentials", Resource.CREDENTIALS)
          .on(NAMESPACE + "/tables/{table}/metrics", Resource.METRICS);

  private static final List<String> ENDPOINTS =
      List.of(
          "GET /v1/{prefix}/namespaces",
          "GET /v1/{prefix}/namespaces/{namespace}",
          "HEAD /v1/{prefix}/namespaces/{namespace}",
          "GET /v1/{prefix}/namespaces/{namespace}/tables",
          "GET /v1/{prefix}/namespaces/{namespace}/tables/{table}",
          "HEAD /v1/{prefix}/namespaces/{namespace}/tables/{table}",
          "GET /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials");

  private final RunningTables lake;
  private final Clients clients;
  private final TableLoader loader;
  private final BooleanSupplier ready;

  /** Until {@code ready}, a name that is not found yet may still exist. */
  public RestCatalog(
      RunningTables lake, Clients clients, CredentialVending vending, BooleanSupplier ready) {
    this.loader = new TableLoader(vending);
    this.lake = lake;
    this.clients = clients;
    this.ready = ready;
  }

  @Override
  public Reply answer(Request request) {
    Optional<Routed<Resource>> found = ROUTES.find(request);
    Optional<Resource> resource = found.map(Routed::route);
    if (!request.reads()) {
      // Older clients report on their scans whether or not the endpoint is advertised.
      if (resource.equals(Optional.of(Resource.METRICS))) {
        return Reply.empty(204);
      }
      throw new HttpError(
          403,
          ErrorCode.READ_ONLY,
          "This catalog is read-only: its tables are translated from other formats.",
          "Write to the source table instead.");
    }
    if (resource.equals(Optional.of(Resource.CONFIG))) {
      return config();
    }
    if (!ready.getAsBoolean()) {
      throw new HttpError(
          503, ErrorCode.STARTING, "The daemon is still looking for tables.", "Try again.");
    }
    Routed<Resource> routed = found.orElseThrow(RestCatalog::noSuchResource);
    return switch (routed.route()) {
      case NAMESPACES -> listNamespaces(request);
      case NAMESPACE -> loadNamespace(routed);
      case TABLES -> listTables(namespace(routed));
      case TABLE -> loader.load(table(routed), request);
      case CREDENTIALS -> loader.refreshCredentials(table(routed), request);
      case VIEWS -> identifiers(List.of());
      case CONFIG, METRICS -> throw noSuchResource();
    };
  }

  /** Every write is refused here, with the way out, and a scan report changes nothing. */
  @Override
  public boolean changes(Request request) {
    return false;
  }

  /** To a token that may not see it, a namespace and its tables do not exist. */
  @Override
  public boolean hidesOtherNamespaces() {
    return true;
  }

  @Override
  public Optional<?> storeFor(Request request) {
    if (!request.reads() || !ready.getAsBoolean()) {
      return Optional.empty();
    }
    Stream<IcebergTable> asked =
        ROUTES.find(request).stream()
            .flatMap(
                routed ->
                    switch (routed.route()) {
                      case TABLES ->
                          tablesIn(namespace(routed)).stream().filter(RestCatalog::needsALook);
                      case TABLE, CREDENTIALS -> Stream.of(unlessItsStoreHangs(table(routed)));
                      default -> Stream.empty();
                    });
    return Optional.of(asked.map(IcebergTable::store).collect(Collectors.toSet()))
        .filter(stores -> !stores.isEmpty());
  }

  @Override
  public JsonNode describe(HttpError refusal) {
    ObjectNode body = Reply.object();
    body.putObject("error")
        .put("message", refusal.error().getMessage())
        .put("type", typeOf(refusal))
        .put("code", refusal.status());
    return body;
  }

  private static Reply config() {
    ObjectNode json = Reply.object();
    json.putObject("defaults");
    json.putObject("overrides");
    ENDPOINTS.forEach(json.putArray("endpoints")::add);
    return Reply.json(200, json);
  }

  private Reply listNamespaces(Request request) {
    String parent = request.query().getOrDefault("parent", "");
    ObjectNode json = Reply.object();
    ArrayNode namespaces = json.putArray("namespaces");
    if (parent.isEmpty()) {
      lake.names().namespaces().stream()
          .filter(request.rights().seen()::include)
          .forEach(namespace -> namespaces.addArray().add(namespace));
    } else if (!request.rights().seen().include(parent)
        || !lake.names().namespaces().contains(parent)) {
      throw noSuchNamespace(parent);
    }
    return Reply.json(200, json);
  }

  private Reply loadNamespace(Routed<Resource> routed) {
    ObjectNode json = Reply.object();
    json.putArray("namespace").add(namespace(routed));
    json.putObject("properties");
    return routed.request().method().equals("HEAD") ? Reply.empty(204) : Reply.json(200, json);
  }

  private Reply listTables(String namespace) {
    List<IcebergTable> tables = tablesIn(namespace);
    Set<IcebergTable> found =
        withMetadata(tables.stream().filter(RestCatalog::needsALook).toList());
    return identifiers(
        tables.stream()
            .filter(table -> isKnownSynced(table) || found.contains(table))
            .map(IcebergTable::runner)
            .toList());
  }

  private Set<IcebergTable> withMetadata(List<IcebergTable> tables) {
    if (tables.isEmpty()) {
      return Set.of();
    }
    return clients
        .calls(tables.get(0).runner().spec().location())
        .map(tables, table -> Optional.of(table).filter(RestCatalog::hasMetadata))
        .stream()
        .flatMap(Optional::stream)
        .collect(Collectors.toSet());
  }

  private List<IcebergTable> tablesIn(String namespace) {
    return lake.names().tablesIn(namespace).stream()
        .flatMap(runner -> IcebergTable.of(runner).stream())
        .toList();
  }

  /** Spares the reader the wait for a deadline, once the daemon knows how it would end. */
  private static IcebergTable unlessItsStoreHangs(IcebergTable table) {
    Optional<ErrorRecord> hang =
        table
            .runner()
            .view()
            .error()
            .filter(e -> e.code().equals(ErrorCode.STORE_UNRESPONSIVE.label()));
    if (hang.isPresent()) {
      throw new HttpError(
          503, ErrorCode.STORE_UNRESPONSIVE, hang.get().message(), hang.get().remedy());
    }
    return table;
  }

  private static boolean isKnownSynced(IcebergTable table) {
    return table.view().filter(target -> target.version().isPresent()).isPresent();
  }

  /**
   * Another process may have synced it. One whose polls fail is left out rather than waited for.
   */
  private static boolean needsALook(IcebergTable table) {
    return !isKnownSynced(table)
        && table.runner().view().error().isEmpty()
        && MetadataChecks.doubtAbout(table).isEmpty();
  }

  private static boolean hasMetadata(IcebergTable table) {
    try {
      return table.newestFile().isPresent();
    } catch (TrifoldException e) {
      return false;
    }
  }

  private static Reply identifiers(List<TableRunner> tables) {
    ObjectNode json = Reply.object();
    ArrayNode identifiers = json.putArray("identifiers");
    for (TableRunner table : tables) {
      ObjectNode identifier = identifiers.addObject();
      identifier.putArray("namespace").add(table.spec().namespace());
      identifier.put("name", table.spec().name());
    }
    return Reply.json(200, json);
  }

  private IcebergTable table(Routed<Resource> routed) {
    CatalogNames names = lake.names();
    Optional<TableRunner> runner;
    try {
      runner =
          spellings(routed, "namespace")
              .filter(routed.request().rights().seen()::include)
              .flatMap(
                  ns -> spellings(routed, "table").flatMap(name -> names.find(ns, name).stream()))
              .findFirst();
    } catch (TrifoldException clash) {
      throw new HttpError(409, clash);
    }
    String name = routed.name("namespace") + "." + routed.name("table");
    return runner
        .flatMap(IcebergTable::of)
        .orElseThrow(
            () ->
                hiding(
                    routed,
                    new HttpError(
                        404, ErrorCode.NO_SUCH_TABLE, "Table does not exist: " + name + ".", "")));
  }

  private String namespace(Routed<Resource> routed) {
    return spellings(routed, "namespace")
        .filter(routed.request().rights().seen()::include)
        .filter(lake.names().namespaces()::contains)
        .findFirst()
        .orElseThrow(() -> hiding(routed, noSuchNamespace(routed.name("namespace"))));
  }

  /** The caller is told that it does not exist, but the audit log knows better. */
  private static HttpError hiding(Routed<Resource> routed, HttpError missing) {
    if (spellings(routed, "namespace").noneMatch(routed.request().rights().seen()::include)) {
      routed.request().auditDenial("The token is limited to other namespaces.");
    }
    return missing;
  }

  /** Iceberg's Java client writes a space as a plus, and other clients leave a plus as it is. */
  private static Stream<String> spellings(Routed<Resource> routed, String variable) {
    String asForm = PercentEscapes.decode(routed.encoded(variable).replace('+', ' '));
    return Stream.of(asForm, routed.name(variable)).distinct();
  }

  private static HttpError noSuchResource() {
    return new HttpError(404, ErrorCode.NOT_FOUND, "This catalog has no such resource.", "");
  }

  private static HttpError noSuchNamespace(String namespace) {
    return new HttpError(
        404, ErrorCode.NO_SUCH_NAMESPACE, "Namespace does not exist: " + namespace + ".", "");
  }

  private static String typeOf(HttpError refusal) {
    return switch (refusal.error().errorCode()) {
      case NO_SUCH_NAMESPACE -> "NoSuchNamespaceException";
      case NO_SUCH_TABLE -> "NoSuchTableException";
      case TABLE_STALE -> "TableStaleException";
      default ->
          switch (refusal.status()) {
            case 401 -> "NotAuthorizedException";
            case 403 -> "ForbiddenException";
            case 404 -> "NotFoundException";
            case 422 -> "UnprocessableEntityException";
            case 500 -> "ServiceFailureException";
            case 503 -> "ServiceUnavailableException";
            default -> "BadRequestException";
          };
    };
  }
}
