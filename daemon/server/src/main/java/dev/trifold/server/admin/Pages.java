package dev.trifold.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trifold.server.http.Endpoint;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.http.Reply;
import dev.trifold.server.http.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** The status page, the API's description and Swagger UI, all from the class path. */
public final class Pages {
  private static final String OURS = "/dev/trifold/server/admin/";
  private static final Pattern ASSET_NAME = Pattern.compile("[a-z-]+\\.(css|js|svg)");
  private static final Set<String> SWAGGER_FILES = Set.of("swagger-ui.css", "swagger-ui-bundle.js");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "json", "application/json",
          "svg", "image/svg+xml");

  private Pages() {}

  /** By the first segment of their paths. */
  public static Map<String, Endpoint> endpoints() {
    String swagger = swaggerFolder();
    return Map.of(
        "",
        Pages::statusPage,
        "docs",
        request -> docs(request, swagger),
        "openapi.json",
        Endpoint.reading(() -> file(OURS + "openapi.json")),
        "assets",
        request -> asset(request, 0, swagger));
  }

  /** A script cannot see the browser's login, so the page is told whether engines need a token. */
  private static Reply statusPage(Request request) {
    request.allow("GET");
    String html = new String(bytes(OURS + "status.html"), UTF_8);
    if (request.header("Authorization").isPresent()) {
      html = html.replace("<body>", "<body data-needs-token>");
    }
    return Reply.of(200, typeOf("status.html"), html.getBytes(UTF_8));
  }

  /**
   * The page's links are relative, so that it works under a proxy's prefix. Opened as {@code
   * /docs/}, it therefore asks for {@code /docs/assets/}.
   */
  private static Reply docs(Request request, String swagger) {
    if (request.path().size() > 1) {
      return asset(request, 1, swagger);
    }
    request.allow("GET");
    return file(OURS + "docs.html");
  }

  /** Serves a path that ends in {@code assets/<name>}, starting at the given segment. */
  private static Reply asset(Request request, int start, String swagger) {
    String name = request.segment(start + 1);
    String resource = SWAGGER_FILES.contains(name) ? swagger + name : OURS + "assets/" + name;
    if (!request.segment(start).equals("assets")
        || request.path().size() != start + 2
        || !ASSET_NAME.matcher(name).matches()
        || Pages.class.getResource(resource) == null) {
      throw HttpError.noSuchPath();
    }
    request.allow("GET");
    return file(resource);
  }

  private static Reply file(String resource) {
    return Reply.of(200, typeOf(resource), bytes(resource));
  }

  private static String typeOf(String name) {
    return requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)), name);
  }

  private static String swaggerFolder() {
    var pom = new Properties();
    try {
      pom.load(
          new ByteArrayInputStream(bytes("/META-INF/maven/org.webjars/swagger-ui/pom.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "/META-INF/resources/webjars/swagger-ui/" + pom.getProperty("version") + "/";
  }

  private static byte[] bytes(String resource) {
    try (InputStream in = requireNonNull(Pages.class.getResourceAsStream(resource), resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
