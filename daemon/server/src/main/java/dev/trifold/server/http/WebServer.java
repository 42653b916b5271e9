package dev.trifold.server.http;

import static java.util.Objects.requireNonNull;

import dev.trifold.config.HttpSettings;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, listening on one address. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final int MAX_THREADS = 32;
  private static final int MAX_UNACCEPTED = 1024;

  /** A table's name may hold any character, and no path here is ever mapped to a file. */
  private static final UriCompliance ANY_NAME =
      UriCompliance.DEFAULT.with(
          "ANY_NAME",
          Violation.AMBIGUOUS_EMPTY_SEGMENT,
          Violation.AMBIGUOUS_PATH_ENCODING,
          Violation.AMBIGUOUS_PATH_SEPARATOR,
          Violation.SUSPICIOUS_PATH_CHARACTERS);

  private final HttpSettings settings;
  private final Optional<String> token;
  private final Clock clock;
  private final Server server;
  private final ServerConnector connector;
  private final SslContextFactory.Server tls = new SslContextFactory.Server();
  private final Lanes lanes;
  private volatile @Nullable AccessGuard guard;

  /** Each endpoint is listed under the first segment of its paths. */
  public WebServer(
      HttpSettings settings,
      Optional<String> token,
      Map<String, Endpoint> endpoints,
      AuditLog audit,
      Clock clock) {
    this(settings, token, endpoints, audit, clock, HttpLimits.DEFAULT);
  }

  WebServer(
      HttpSettings settings,
      Optional<String> token,
      Map<String, Endpoint> endpoints,
      AuditLog audit,
      Clock clock,
      HttpLimits limits) {
    this.clock = clock;
    this.settings = settings;
    this.token = token;
    var threads = new QueuedThreadPool(MAX_THREADS, 3);
    threads.setName("trifold-http");
    threads.setDaemon(true);
    threads.setStopTimeout(500);
    server = new Server(threads);
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setUriCompliance(ANY_NAME);
    if (settings.tls().isPresent()) {
      var secure = new SecureRequestCustomizer();
      // A probe calls by an address that no certificate names.
      secure.setSniHostCheck(false);
      http.addCustomizer(secure);
    }
    var plain = new HttpConnectionFactory(http);
    connector =
        settings.tls().isPresent()
            ? new ServerConnector(
                server, 1, 1, new SslConnectionFactory(tls, plain.getProtocol()), plain)
            : new ServerConnector(server, 1, 1, plain);
    connector.setHost(settings.bind().getHostAddress());
    connector.setPort(settings.port());
    connector.setAcceptQueueSize(MAX_UNACCEPTED);
    server.addConnector(connector);
    lanes = new Lanes(limits);
    server.setHandler(new Dispatcher(() -> requireNonNull(guard), endpoints, lanes, limits, audit));
  }

  /** Reads the tokens' and the certificate's files, and listens. */
  public void start() {
    guard = new AccessGuard(token, settings, clock);
    settings.tls().map(PemFiles::context).ifPresent(tls::setSslContext);
    try {
      server.start();
    } catch (Exception e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.CANNOT_LISTEN,
          "Cannot listen on " + address(settings.port()) + ": " + cause.getMessage() + ".",
          "Choose another --port or --bind, or stop what is using it.",
          e);
    }
  }

  /**
   * Takes the read tokens, the provider and the certificate anew, or throws and changes nothing.
   * The address, the main token and whether TLS is on stay as they were at the start.
   */
  public synchronized void reload(HttpSettings next) {
    var nextGuard = new AccessGuard(token, next, clock);
    if (nextGuard.isOpen() && !requireNonNull(guard).isOpen()) {
      throw TrifoldException.usage(
          ErrorCode.TOKEN_REQUIRED,
          "Without its last token, the daemon would answer anyone.",
          "Keep a token, or restart the daemon.");
    }
    if (settings.tls().isPresent()) {
      SSLContext context = PemFiles.context(next.tls().orElse(settings.tls().get()));
      try {
        tls.reload(factory -> factory.setSslContext(context));
      } catch (Exception e) {
        throw TrifoldException.of(e);
      }
    }
    guard = nextGuard;
  }

  /** With the port that was chosen, if 0 was asked for. */
  public String url() {
    return (settings.tls().isPresent() ? "https://" : "http://")
        + address(connector.getLocalPort());
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception e) {
      LOG.debug("The server did not stop cleanly.", e);
    }
    lanes.close();
  }

  private String address(int port) {
    InetAddress bind = settings.bind();
    String host = bind.getHostAddress();
    return (bind instanceof Inet6Address ? "[" + host + "]" : host) + ":" + port;
  }
}
