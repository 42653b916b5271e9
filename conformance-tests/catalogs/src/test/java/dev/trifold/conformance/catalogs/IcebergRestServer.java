package dev.trifold.conformance.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.trifold.storage.Storage;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;

/**
 * Iceberg's own REST servlet. Before it stands what that lacks: a warehouse with its prefix, and
 * the checking of clients and tokens.
 */
final class IcebergRestServer implements AutoCloseable {
  static final String WAREHOUSE = "my lake";
  static final String CLIENT = "syncer";
  static final String SECRET = "s3cr&t +=";

  private static final String PREFIX = "/v1/w-1";

  final StorageCatalog catalog;

  /** While there is none, no token is asked for. */
  final Set<String> validTokens = ConcurrentHashMap.newKeySet();

  final AtomicInteger signIns = new AtomicInteger();

  /** Answers every request with this status, unless it is 0. */
  volatile int failWith;

  /** Refuses a register as Lakekeeper 0.10.0 does. */
  volatile boolean refusesProperties;

  /** If set, each request must be signed with this AWS secret, for Glue in eu-west-1. */
  volatile String awsSecret;

  volatile Runnable beforeNextRegister = () -> {};

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));

  IcebergRestServer(Supplier<Storage> storage) {
    catalog = new StorageCatalog(storage);
    var context = new ServletContextHandler();
    context.addServlet(new ServletHolder(new Front()), "/*");
    // The levels of a namespace are joined by a control character.
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    server
        .getConnectors()[0]
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.UNSAFE);
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  String uri() {
    return "http://127.0.0.1:" + server.getURI().getPort();
  }

  /** Since the last call, each as its method and the last part of its path, with its query. */
  List<String> takeRequests() {
    List<String> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  @Override
  public void close() throws Exception {
    server.stop();
  }

  private final class Front extends RESTCatalogServlet {
    Front() {
      super(new RESTCatalogAdapter(catalog));
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
      String path = request.getRequestURI();
      String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
      requests.add(request.getMethod() + " " + path.substring(path.lastIndexOf('/') + 1) + query);
      String authorization = String.valueOf(request.getHeader("Authorization"));
      if (failWith != 0) {
        error(response, failWith, "Not now");
      } else if (awsSecret != null
          && !authorization.endsWith("Signature=" + signatureOf(request))) {
        reply(
            response,
            403,
            "{'message':'No match. The Canonical String was %s'}"
                .formatted(request.getHeader("X-Amz-Security-Token")));
      } else if (refusesProperties && path.endsWith("/register")) {
        error(
            response,
            409,
            "Properties contain unsupported property: write.metadata.metrics.default");
      } else if (path.equals("/v1/oauth/tokens")) {
        signIn(request, response);
      } else if (!validTokens.isEmpty()
          && validTokens.stream().noneMatch(token -> authorization.equals("Bearer " + token))) {
        error(response, 401, "Unknown " + authorization);
      } else if (path.equals("/v1/config") && WAREHOUSE.equals(request.getParameter("warehouse"))) {
        reply(response, 200, "{'defaults':{'prefix':'unused'},'overrides':{'prefix':'w-1'}}");
      } else if (!path.startsWith(PREFIX + "/")) {
        error(response, 404, "No such warehouse");
      } else {
        if (path.endsWith("/register")) {
          Runnable once = beforeNextRegister;
          beforeNextRegister = () -> {};
          once.run();
        }
        super.service(
            new HttpServletRequestWrapper(request) {
              @Override
              public String getRequestURI() {
                return path.replace(PREFIX, "/v1");
              }
            },
            response);
      }
    }

    /** By AWS's description of SigV4, with the body's hash as the client states it. */
    private String signatureOf(HttpServletRequest request) {
      String signed =
          String.valueOf(request.getHeader("Authorization")).replaceAll(".*SignedHeaders=|,.*", "");
      String time = String.valueOf(request.getHeader("X-Amz-Date"));
      String scope = time.split("T")[0] + "/eu-west-1/glue/aws4_request";
      String canonical =
          String.join(
              "\n",
              request.getMethod(),
              request.getRequestURI().replace("%", "%25"),
              Stream.ofNullable(request.getQueryString())
                  .flatMap(query -> Stream.of(query.replace("+", "%20").split("&")))
                  .sorted()
                  .collect(Collectors.joining("&")),
              Stream.of(signed.split(";"))
                  .map(name -> name + ":" + request.getHeader(name) + "\n")
                  .collect(Collectors.joining()),
              signed,
              request.getHeader("X-Amz-Content-Sha256"));
      byte[] key = ("AWS4" + awsSecret).getBytes(UTF_8);
      for (String part : scope.split("/")) {
        key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
      }
      return Hashing.hmacSha256(key)
          .hashString(
              String.join(
                  "\n",
                  "AWS4-HMAC-SHA256",
                  time,
                  scope,
                  Hashing.sha256().hashString(canonical, UTF_8).toString()),
              UTF_8)
          .toString();
    }

    private void signIn(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      boolean known =
          Map.of(
                  "grant_type",
                  "client_credentials",
                  "client_id",
                  CLIENT,
                  "client_secret",
                  SECRET,
                  "scope",
                  "PRINCIPAL_ROLE:ALL")
              .entrySet()
              .stream()
              .allMatch(field -> field.getValue().equals(request.getParameter(field.getKey())));
      if (!known) {
        reply(
            response,
            401,
            "{'error':'invalid_client','error_description':'Not %s'}"
                .formatted(request.getParameter("client_secret")));
        return;
      }
      String token = "issued-" + signIns.incrementAndGet();
      validTokens.add(token);
      reply(
          response,
          200,
          "{'access_token':'%s','token_type':'bearer','expires_in':600}".formatted(token));
    }

    private void error(HttpServletResponse response, int status, String message)
        throws IOException {
      reply(
          response,
          status,
          "{'error':{'message':'%s','type':'Test','code':%d}}".formatted(message, status));
    }

    private void reply(HttpServletResponse response, int status, String json) throws IOException {
      response.setStatus(status);
      response.getWriter().write(json.replace('\'', '"'));
    }
  }
}
