package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.PercentEscapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.util.UrlEncoded;

/** OAuth2's token endpoint, where Iceberg's clients look for it. A client is a named token. */
final class TokenEndpoint {
  static final List<String> PATH = List.of("iceberg", "v1", "oauth", "tokens");
  private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

  private TokenEndpoint() {}

  static Reply answer(Request request, NamedTokens tokens, boolean isOpen) {
    request.allow("POST");
    Map<String, String> form = new HashMap<>();
    try {
      String body = new String(request.body(), UTF_8);
      UrlEncoded.decodeUtf8To(body, 0, body.length(), form::put, false, false, false);
    } catch (IllegalArgumentException | IllegalStateException e) {
      return refusal(400, "invalid_request", "The body is not a form.");
    }
    String grant = form.getOrDefault("grant_type", "");
    if (!grant.equals("client_credentials") && !grant.equals(EXCHANGE)) {
      return refusal(400, "unsupported_grant_type", "Use client_credentials.");
    }
    if (isOpen) {
      return granted("none-is-needed");
    }
    Credentials shown =
        form.containsKey("client_secret")
            ? new Credentials(
                form.getOrDefault("client_id", ""), form.getOrDefault("client_secret", ""))
            : Credentials.in(request);
    // By RFC 6749, a client form-encodes its Basic password. Iceberg's does not.
    Optional<NamedTokens.Known> client =
        tokens
            .withSecret(shown.secret())
            .or(() -> tokens.withSecret(PercentEscapes.decode(shown.secret().replace('+', ' '))))
            .filter(token -> shown.name().isEmpty() || shown.name().equals(token.name()))
            // Iceberg's Java client renews a pass by showing it.
            .or(() -> tokens.withPass(shown.secret()).filter(any -> grant.equals(EXCHANGE)));
    if (client.isEmpty()) {
      String reason = "The client's id or secret is wrong.";
      request.auditDenial(reason);
      return refusal(401, "invalid_client", reason + " Give a token's name and its secret.")
          .withHeader("WWW-Authenticate", "Basic realm=\"Trifold\"");
    }
    request.by(client.get().caller()).audit(AuditLog.Event.SIGN_IN, "signed in");
    return granted(tokens.passFor(client.get()));
  }

  private static Reply granted(String pass) {
    return Reply.json(
        200,
        Reply.object()
            .put("access_token", pass)
            .put("token_type", "bearer")
            .put("issued_token_type", "urn:ietf:params:oauth:token-type:access_token")
            .put("expires_in", NamedTokens.LIFE_OF_A_PASS.toSeconds()));
  }

  private static Reply refusal(int status, String error, String description) {
    return Reply.json(
        status, Reply.object().put("error", error).put("error_description", description));
  }
}
