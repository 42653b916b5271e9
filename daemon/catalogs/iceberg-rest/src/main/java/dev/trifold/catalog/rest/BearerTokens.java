package dev.trifold.catalog.rest;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.TypedText;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The token for one catalog: the secret itself, or what OAuth2 gives for it. A secret's file is
 * read at each use, so it can be replaced under a running daemon.
 */
final class BearerTokens {
  private static final String VARIABLE = "TRIFOLD_REST_SECRET";
  private static final String WHERE = VARIABLE + " or the file of --rest-secret-file";
  private static final long DEFAULT_SECONDS = 3600;

  /** No record, whose text would show the token. */
  private static final class Issued {
    final String token;
    final Instant renewAt;

    Issued(String token, Instant renewAt) {
      this.token = token;
      this.renewAt = renewAt;
    }
  }

  private final RestSettings settings;
  private final JsonHttp http;
  private final Map<String, String> environment;
  private final Clock clock;
  private volatile @Nullable Issued issued;

  BearerTokens(RestSettings settings, JsonHttp http, Map<String, String> environment, Clock clock) {
    this.settings = settings;
    this.http = http;
    this.environment = environment;
    this.clock = clock;
  }

  /** Empty if there is no secret, as for a catalog that asks for none. */
  Optional<String> current() {
    if (settings.client().isEmpty()) {
      return secret().map(BearerTokens::fitForAHeader);
    }
    Issued known = issued;
    if (known == null || !clock.instant().isBefore(known.renewAt)) {
      known = signIn(settings.client().get());
      issued = known;
    }
    return Optional.of(known.token);
  }

  /** Drops a token that the catalog refused. Returns whether there may be another. */
  boolean forget() {
    issued = null;
    return settings.client().isPresent();
  }

  TrifoldException rejected(String action, JsonHttp.Reply reply) {
    if (settings.client().isPresent()) {
      return reply.error(
          action,
          Kind.FAILED,
          ErrorCode.CREDENTIALS_REJECTED,
          "Check --rest-client-id, --rest-scope, --rest-oauth-uri, and the secret in "
              + WHERE
              + ".");
    }
    return secret().isPresent()
        ? reply.error(
            action,
            Kind.FAILED,
            ErrorCode.CREDENTIALS_REJECTED,
            "The token may have expired: put a new one in " + WHERE + ".")
        : reply.error(
            action, Kind.FAILED, ErrorCode.CREDENTIALS_MISSING, "Put a token in " + WHERE + ".");
  }

  private Issued signIn(RestSettings.OAuthClient client) {
    String secret =
        secret()
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.CREDENTIALS_MISSING,
                        "The REST catalog's client has no secret.",
                        "Put it in " + WHERE + "."));
    String form =
        "grant_type=client_credentials&client_id=%s&client_secret=%s&scope=%s"
            .formatted(
                JsonHttp.encoded(client.id()),
                JsonHttp.encoded(secret),
                JsonHttp.encoded(client.scope()));
    String action = "sign in to the REST catalog at " + client.tokenUri();
    Instant asked = clock.instant();
    JsonHttp.Reply reply =
        http.send(
            action,
            HttpRequest.newBuilder(URI.create(client.tokenUri()))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .header("Accept", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build(),
            List.of(secret));
    if (reply.mayPass()) {
      throw reply.unavailable(action);
    }
    if (!reply.isOk() || !reply.body().path("access_token").isTextual()) {
      throw rejected(action, reply);
    }
    long seconds = reply.body().path("expires_in").asLong(DEFAULT_SECONDS);
    return new Issued(
        fitForAHeader(reply.body().get("access_token").asText()),
        asked.plusSeconds(Math.min(Math.max(seconds, 0), 24 * DEFAULT_SECONDS) * 9 / 10));
  }

  private Optional<String> secret() {
    return settings
        .secretFile()
        .map(BearerTokens::read)
        .or(() -> TypedText.text(Optional.ofNullable(environment.get(VARIABLE))));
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
        "Give --rest-secret-file the path of a UTF-8 file that holds only the secret.");
  }

  /** The JDK would quote a header that it cannot send. */
  private static String fitForAHeader(String text) {
    String token = text.replaceFirst("(?i)^Bearer +", "");
    if (!token.matches("[!-~]+")) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "The REST catalog's token has a space, a line break or a character beyond ASCII.",
          "Put only the token in " + WHERE + ".");
    }
    return token;
  }
}
