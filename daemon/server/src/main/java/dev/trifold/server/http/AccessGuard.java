package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.config.HttpSettings;
import dev.trifold.config.ReadToken;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides who may call, and what each caller may do. */
final class AccessGuard {
  /** The first segments of paths that are the same whatever tables there are. */
  private static final Set<String> WITHOUT_TABLES = Set.of("", "assets", "docs", "openapi.json");

  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.[0-9]{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:[0-9]+)?");

  /** Digests have one length, so the time of a comparison tells nothing of a token's. */
  @SuppressWarnings("ArrayRecordComponent") // Only its digest is compared.
  private record Known(String name, byte[] digest, Grant grant) {}

  private final List<Known> tokens = new ArrayList<>();
  private final boolean proxyEndsTls;

  /** Reads the tokens' files. */
  AccessGuard(Optional<String> token, HttpSettings settings) {
    this.proxyEndsTls = settings.proxyEndsTls();
    token.ifPresent(secret -> add("the main token", secret, Grant.EVERYTHING));
    for (ReadToken reader : settings.readTokens()) {
      add(
          reader.name(),
          reader.secret(),
          new Grant(false, reader.credentials(), reader.namespaces()));
    }
  }

  boolean isOpen() {
    return tokens.isEmpty();
  }

  /**
   * Refuses a stranger.
   *
   * @param isPrivate whether the connection has TLS, or stays on this machine
   */
  Grant identify(Request request, boolean isPrivate) {
    if (isOpen()) {
      requireLoopbackName(request);
      return Grant.EVERYTHING.withoutCredentials();
    }
    Grant grant =
        find(digest(shownSecret(request)))
            .map(Known::grant)
            .orElseThrow(() -> unauthorized(request));
    return isPrivate || proxyEndsTls ? grant : grant.withoutCredentials();
  }

  /** Refuses what the caller may not do. An endpoint is closed unless it is known to be safe. */
  static void authorize(Request request, Endpoint endpoint) {
    if (!request.reads() && isFromAnotherSite(request)) {
      throw new HttpError(
          403,
          ErrorCode.CROSS_SITE,
          "A page of another site made this request.",
          "Use Trifold's own page, or a client that is no browser.");
    }
    if (endpoint.changes(request) && !request.grant().mayChange()) {
      throw new HttpError(
          403,
          ErrorCode.READ_ONLY,
          "This token is read-only.",
          "Use the token from TRIFOLD_TOKEN or --token-file.");
    }
    if (request.grant().namespaces().isPresent()
        && !endpoint.hidesOtherNamespaces()
        && !WITHOUT_TABLES.contains(request.segment(0))) {
      throw new HttpError(
          403,
          ErrorCode.READ_ONLY,
          "This token is limited to namespaces, so it reads only the catalog at /iceberg.",
          "Use a token without namespaces.");
    }
  }

  private void add(String name, String secret, Grant grant) {
    byte[] digest = digest(secret.getBytes(UTF_8));
    Optional<Known> twin = find(digest);
    if (twin.isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_CONFIG,
          "The read token " + name + " is the same as " + twin.get().name() + ".",
          "Give each token a secret of its own.");
    }
    tokens.add(new Known(name, digest, grant));
  }

  /** Compares with every token, whichever matches. */
  private Optional<Known> find(byte[] digest) {
    Known found = null;
    for (Known token : tokens) {
      if (MessageDigest.isEqual(token.digest(), digest)) {
        found = token;
      }
    }
    return Optional.ofNullable(found);
  }

  private static byte[] digest(byte[] secret) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(secret);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A browser cannot be told to send a bearer token, so it may give it as a Basic password. */
  private static byte[] shownSecret(Request request) {
    String[] shown = request.header("Authorization").orElse("").strip().split(" +", 2);
    String secret = shown.length == 2 ? shown[1] : "";
    return switch (shown[0].toLowerCase(Locale.ROOT)) {
      case "bearer" -> secret.getBytes(UTF_8);
      case "basic" -> password(secret);
      default -> new byte[0];
    };
  }

  private static HttpError unauthorized(Request request) {
    boolean browser =
        request.header("Accept").orElse("").contains("text/html")
            || request.header("Sec-Fetch-Mode").isPresent();
    return new HttpError(
            401,
            ErrorCode.UNAUTHORIZED,
            "The token is missing or wrong.",
            "Send 'Authorization: Bearer <token>'. In a browser, give it as the password.")
        .withHeader(
            "WWW-Authenticate",
            browser ? "Basic realm=\"Trifold\", charset=\"UTF-8\"" : "Bearer realm=\"Trifold\"");
  }

  private static byte[] password(String basic) {
    try {
      String pair = new String(Base64.getDecoder().decode(basic), UTF_8);
      return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      return new byte[0];
    }
  }

  /** Another site could otherwise point its own name at 127.0.0.1, and be the same origin. */
  private static void requireLoopbackName(Request request) {
    if (!LOOPBACK_HOST.matcher(request.header("Host").orElse("localhost")).matches()) {
      throw new HttpError(
          403,
          ErrorCode.BAD_HOST,
          "Without a token, the daemon answers only to localhost and loopback addresses.",
          "Call it by one of those, or set TRIFOLD_TOKEN.");
    }
  }

  private static boolean isFromAnotherSite(Request request) {
    Optional<String> site = request.header("Sec-Fetch-Site");
    if (site.isPresent()) {
      return !site.get().equals("same-origin") && !site.get().equals("none");
    }
    String host = request.header("Host").orElse("");
    return request
        .header("Origin")
        .filter(origin -> !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host))
        .isPresent();
  }
}
