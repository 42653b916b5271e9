package dev.trifold.server.http;

import dev.trifold.config.HttpSettings;
import dev.trifold.config.Rights;
import dev.trifold.error.ErrorCode;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides who may call, and what each caller may do. */
final class AccessGuard {
  /** The first segments of paths that are the same whatever tables there are. */
  private static final Set<String> WITHOUT_TABLES = Set.of("", "assets", "docs", "openapi.json");

  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.[0-9]{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:[0-9]+)?");

  private static final Pattern JWT = Pattern.compile("[\\w-]+\\.[\\w-]+\\.[\\w-]*");

  private final NamedTokens tokens;
  private final Optional<OidcProvider> provider;
  private final boolean proxyEndsTls;

  /** Reads the tokens' files. */
  AccessGuard(Optional<String> token, HttpSettings settings, Clock clock) {
    this.proxyEndsTls = settings.proxyEndsTls();
    this.tokens = new NamedTokens(token, settings.readTokens(), clock);
    this.provider = settings.oidc().map(oidc -> new OidcProvider(oidc, clock));
  }

  boolean isOpen() {
    return tokens.isEmpty() && provider.isEmpty();
  }

  /** Whether {@link #identify} may wait for the OpenID provider. */
  boolean needsProvider(Request request) {
    String shown = Credentials.in(request).secret();
    return provider.isPresent()
        && JWT.matcher(shown).matches()
        && !NamedTokens.isPass(shown)
        && tokens.withSecret(shown).isEmpty();
  }

  /** Refuses a stranger. */
  Caller identify(Request request) {
    if (isOpen()) {
      requireLoopbackName(request);
      return Caller.STRANGER.with(Rights.ALL.withoutCredentials());
    }
    String shown = Credentials.in(request).secret();
    Caller caller =
        needsProvider(request)
            ? provider.orElseThrow().identify(shown, reason -> unauthorized(request, reason))
            : tokens
                .withSecret(shown)
                .or(() -> tokens.withPass(shown))
                .map(NamedTokens.Known::caller)
                .orElseThrow(
                    () ->
                        unauthorized(
                            request,
                            NamedTokens.isPass(shown)
                                ? "The token has expired, or was revoked."
                                : "The token is missing or wrong."));
    return request.origin().isPrivate() || proxyEndsTls
        ? caller
        : caller.with(caller.rights().withoutCredentials());
  }

  Reply signIn(Request request) {
    return TokenEndpoint.answer(request, tokens, isOpen());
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
    if (request.rights().equals(Rights.NONE)) {
      throw new HttpError(
          403,
          ErrorCode.NO_ROLE,
          "The JWT has none of the roles that this daemon knows.",
          "Add one of its holder's under http.oidc.roles, and check role_claim.");
    }
    if (endpoint.changes(request) && !request.rights().mayChange()) {
      throw new HttpError(
          403,
          ErrorCode.READ_ONLY,
          "This token is read-only.",
          "Use the token from TRIFOLD_TOKEN or --token-file, or a role with change: true.");
    }
    if (!request.rights().seen().all()
        && !endpoint.hidesOtherNamespaces()
        && !WITHOUT_TABLES.contains(request.segment(0))) {
      throw new HttpError(
          403,
          ErrorCode.READ_ONLY,
          "This token is limited to namespaces, so it reads only the catalog at /iceberg.",
          "Use a token without namespaces.");
    }
  }

  private static HttpError unauthorized(Request request, String problem) {
    boolean browser =
        request.header("Accept").orElse("").contains("text/html")
            || request.header("Sec-Fetch-Mode").isPresent();
    return new HttpError(
            401,
            ErrorCode.UNAUTHORIZED,
            problem,
            "Send 'Authorization: Bearer <token>'. In a browser, give it as the password.")
        .withHeader(
            "WWW-Authenticate",
            browser ? "Basic realm=\"Trifold\", charset=\"UTF-8\"" : "Bearer realm=\"Trifold\"");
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
