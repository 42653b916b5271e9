package dev.trifold.catalog.rest;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.catalog.BaseSessionCatalog.AsCatalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's client for one warehouse of a catalog, signed in. The secret's file is read at each
 * use, so it can be replaced under a running daemon. Safe for many threads.
 */
final class RestSession {
  private static final String VARIABLE = "TRIFOLD_REST_SECRET";
  private static final Advice WHERE =
      Advice.of(VARIABLE + " or the file of ", Fix.key("rest.secret_file"), ".");

  /** No record, whose text would show the secret. */
  private static final class Opened {
    final Optional<String> secret;
    final AsCatalog catalog;

    Opened(Optional<String> secret, AsCatalog catalog) {
      this.secret = secret;
      this.catalog = catalog;
    }
  }

  private final RestSettings settings;
  private final Environment environment;
  private final OneTryClient.Transport transport;
  private volatile @Nullable Opened opened;

  RestSession(RestSettings settings, Environment environment) {
    this.settings = settings;
    this.environment = environment;
    this.transport = new OneTryClient.Transport(settings, environment);
  }

  void close() {
    transport.close();
  }

  /**
   * Throws any {@link Refusal} but one of our credentials. A token that has expired is replaced
   * once.
   *
   * @param action completes "Cannot"
   */
  <T> T call(String action, Function<AsCatalog, T> request) {
    for (boolean first = true; ; first = false) {
      try {
        return request.apply(catalog());
      } catch (Refusal e) {
        if (!isOfCredentials(e)) {
          throw e;
        }
        opened = null;
        if (!first || settings.client().isEmpty()) {
          throw rejected(action, e);
        }
      } catch (UnsupportedOperationException e) {
        throw TrifoldException.failed(
            ErrorCode.CATALOG_ERROR,
            "Cannot " + action + ": " + Text.reasonOf(e) + ".",
            "Use a catalog that can register tables.");
      }
    }
  }

  /** Explains a refusal that the caller has no use for. */
  TrifoldException failure(String action, Refusal refusal, String remedy) {
    // The warehouse may have been made again, under another prefix.
    opened = null;
    return refusal.explain(action, Advice.of(remedy));
  }

  private AsCatalog catalog() {
    Optional<String> secret = secret();
    Opened known = opened;
    if (known == null || !known.secret.equals(secret)) {
      known = new Opened(secret, open(secret));
      opened = known;
    }
    return known.catalog;
  }

  private AsCatalog open(Optional<String> secret) {
    Map<String, String> properties = new HashMap<>();
    properties.put("uri", settings.uri());
    settings.warehouse().ifPresent(name -> properties.put("warehouse", name));
    // No thread outlives a call.
    properties.put("snapshot-loading-mode", "refs");
    properties.put("token-refresh-enabled", "false");
    properties.put("rest-metrics-reporting-enabled", "false");
    properties.putAll(signIn(secret));
    // No file is opened through the catalog, whatever store it names.
    var catalog =
        new RESTSessionCatalog(
            config -> new OneTryClient(transport, settings, secret, AuthSession.EMPTY),
            (context, config) -> new InMemoryFileIO());
    String action = "open the REST catalog at " + settings.uri();
    try {
      catalog.initialize("trifold", properties);
      return (AsCatalog) catalog.asCatalog(SessionCatalog.SessionContext.createEmpty());
    } catch (Refusal e) {
      throw isOfCredentials(e)
              || e.reason().matches("(invalid|unauthorized)_(client|grant|scope|request).*")
          ? rejected(action, e)
          : e.explain(
              action,
              Advice.of(
                  "Check ",
                  Fix.key("rest.warehouse"),
                  ", and that ",
                  Fix.key("rest.uri"),
                  " is the address that engines are given."));
    }
  }

  private Map<String, String> signIn(Optional<String> secret) {
    if (settings.client().isEmpty()) {
      return secret
          .map(token -> Map.of("rest.auth.type", "oauth2", "token", fitForAHeader(token)))
          .orElse(Map.of());
    }
    RestSettings.OAuthClient client = settings.client().get();
    String known =
        secret.orElseThrow(
            () ->
                TrifoldException.failed(
                    ErrorCode.CREDENTIALS_MISSING,
                    "The REST catalog's client has no secret.",
                    Advice.of("Put it in ", WHERE)));
    return Map.of(
        "rest.auth.type",
        "oauth2",
        "credential",
        client.id() + ":" + known,
        "oauth2-server-uri",
        client.tokenUri(),
        "scope",
        client.scope());
  }

  /** The API's own status for an expired token is 419. */
  private static boolean isOfCredentials(Refusal e) {
    return e.status() == 401 || e.status() == 419;
  }

  private TrifoldException rejected(String action, Refusal e) {
    if (settings.sigV4().isPresent()) {
      return e.error(
          action,
          Kind.FAILED,
          ErrorCode.CREDENTIALS_REJECTED,
          Advice.of("Check the AWS credentials, the region and ", Fix.key("rest.sigv4"), "."));
    }
    if (settings.client().isPresent()) {
      return e.error(
          action,
          Kind.FAILED,
          ErrorCode.CREDENTIALS_REJECTED,
          Advice.of(
              "Check ",
              Fix.key("rest.client_id"),
              ", ",
              Fix.key("rest.scope"),
              ", ",
              Fix.key("rest.oauth_uri"),
              ", and the secret in ",
              WHERE));
    }
    return secret().isPresent()
        ? e.error(
            action,
            Kind.FAILED,
            ErrorCode.CREDENTIALS_REJECTED,
            Advice.of("The token may have expired: put a new one in ", WHERE))
        : e.error(
            action,
            Kind.FAILED,
            ErrorCode.CREDENTIALS_MISSING,
            Advice.of("Put a token in ", WHERE));
  }

  private Optional<String> secret() {
    if (settings.sigV4().isPresent()) {
      return Optional.empty();
    }
    return settings.secretFile().map(RestSession::read).or(() -> environment.variable(VARIABLE));
  }

  /** The path is not quoted, since people put the secret itself there. */
  private static String read(String file) {
    String fault;
    try {
      String secret = Files.readString(Path.of(file)).replace("\uFEFF", "").strip();
      if (!secret.isEmpty()) {
        return secret;
      }
      fault = "is empty";
    } catch (IOException | InvalidPathException e) {
      fault = "cannot be read (" + e.getClass().getSimpleName() + ")";
    }
    throw TrifoldException.failed(
        ErrorCode.CREDENTIALS_MISSING,
        "The REST catalog's secret file " + fault + ".",
        Advice.of(
            "Give ",
            Fix.key("rest.secret_file"),
            " the path of a UTF-8 file that holds only the secret."));
  }

  /** The JDK would quote a header that it cannot send. */
  private static String fitForAHeader(String text) {
    String token = text.replaceFirst("(?i)^Bearer +", "");
    if (!token.matches("[!-~]+")) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "The REST catalog's token has a space, a line break or a character beyond ASCII.",
          Advice.of("Put only the token in ", WHERE));
    }
    return token;
  }
}
