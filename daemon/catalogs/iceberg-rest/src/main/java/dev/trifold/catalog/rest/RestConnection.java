package dev.trifold.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.catalog.rest.JsonHttp.Reply;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signed-in requests to one warehouse of a catalog. Safe for many threads. */
final class RestConnection {
  /** What the catalog's {@code /v1/config} says about paths. Both parts are fit for a URL. */
  private record Routes(String root, String separator) {}

  private final RestSettings settings;
  private final JsonHttp http;
  private final BearerTokens tokens;
  private volatile @Nullable Routes routes;

  RestConnection(RestSettings settings, JsonHttp http, BearerTokens tokens) {
    this.settings = settings;
    this.http = http;
    this.tokens = tokens;
  }

  /** The path of a namespace. */
  String pathOf(List<String> levels) {
    return "namespaces/"
        + levels.stream().map(JsonHttp::encoded).collect(Collectors.joining(routes().separator()));
  }

  /**
   * Gives any reply but a refusal of our credentials.
   *
   * @param action completes "Cannot"
   */
  Reply call(String action, String method, String path, Optional<JsonNode> body) {
    return send(action, method, routes().root() + path, body);
  }

  /** Explains a reply that the caller has no use for. */
  TrifoldException failure(String action, Reply reply, String remedy) {
    // The warehouse may have been made again, under another prefix.
    routes = null;
    if (reply.mayPass()) {
      return reply.unavailable(action);
    }
    return reply.status() == 403
        ? reply.error(
            action,
            Kind.FAILED,
            ErrorCode.ACCESS_DENIED,
            "Grant it in the catalog, and allow the table's location there.")
        : reply.error(action, Kind.FAILED, ErrorCode.CATALOG_ERROR, remedy);
  }

  private Routes routes() {
    Routes known = routes;
    if (known == null) {
      known = askForRoutes();
      routes = known;
    }
    return known;
  }

  private Routes askForRoutes() {
    String action = "open the REST catalog at " + settings.uri();
    String query =
        settings.warehouse().map(name -> "?warehouse=" + JsonHttp.encoded(name)).orElse("");
    Reply reply = send(action, "GET", settings.uri() + "/v1/config" + query, Optional.empty());
    JsonNode config = reply.body();
    if (!reply.isOk() || !(config.has("overrides") || config.has("defaults"))) {
      throw failure(
          action,
          reply,
          "Check --rest-warehouse, and that --rest-uri is the address that engines are given.");
    }
    String prefix =
        Stream.of(property(config, "prefix").orElse("").split("/"))
            .filter(segment -> !segment.isEmpty())
            .map(segment -> inUrl(segment) + "/")
            .collect(Collectors.joining());
    return new Routes(
        settings.uri() + "/v1/" + prefix,
        inUrl(property(config, "namespace-separator").orElse("%1F")));
  }

  private Reply send(String action, String method, String url, Optional<JsonNode> body) {
    for (boolean first = true; ; first = false) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url))
              .header("Accept", "application/json")
              .header("Content-Type", "application/json")
              .method(
                  method,
                  body.map(json -> HttpRequest.BodyPublishers.ofString(json.toString()))
                      .orElseGet(HttpRequest.BodyPublishers::noBody));
      Optional<String> token = tokens.current();
      token.ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
      Reply reply = http.send(action, request.build(), token.stream().toList());
      // The API's own status for an expired token is 419.
      if (reply.status() != 401 && reply.status() != 419) {
        return reply;
      }
      if (!tokens.forget() || !first) {
        throw tokens.rejected(action, reply);
      }
    }
  }

  private static Optional<String> property(JsonNode config, String name) {
    return Stream.of("overrides", "defaults")
        .map(section -> config.path(section).path(name))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst();
  }

  /** Catalogs mostly give these encoded already. */
  private static String inUrl(String text) {
    return text.matches("([\\w.~:@=+,-]|%\\p{XDigit}{2})+") ? text : JsonHttp.encoded(text);
  }
}
