package dev.trifold.catalog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The bearer token: the user's own, or one that OAuth gives to a service principal. */
final class UnitySignIn {
  private static final Advice WHERE =
      Advice.of("UNITY_TOKEN or the file of ", UnitySettings.TOKEN_FILE.step(), ".");

  private record Client(String endpoint, String id) {}

  private final UnityHttp http;
  private final Environment environment;

  /** Each is kept until the catalog refuses it. */
  private final Map<Client, String> tokens = new ConcurrentHashMap<>();

  UnitySignIn(UnityHttp http, Environment environment) {
    this.http = http;
    this.environment = environment;
  }

  Optional<String> token(Settings settings) {
    Optional<String> token =
        clientIn(settings)
            .map(client -> tokens.computeIfAbsent(client, key -> signIn(key, settings)))
            .or(() -> secret(settings));
    if (token.isPresent() && !token.get().matches("[!-~]+")) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "Unity Catalog's token has spaces or other characters that no token has.",
          "Give the token alone.");
    }
    return token;
  }

  /** Drops a token that was refused. False if there is no way to get another. */
  boolean forget(Settings settings) {
    return clientIn(settings).map(tokens::remove).isPresent();
  }

  private static Optional<Client> clientIn(Settings settings) {
    return settings
        .get(UnitySettings.CLIENT_ID)
        .map(id -> new Client(UnitySettings.tokenEndpointIn(settings), id));
  }

  private String signIn(Client client, Settings settings) {
    String problem = "Could not sign in to Unity Catalog: ";
    String secret =
        secret(settings)
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.CREDENTIALS_MISSING,
                        problem + "the client has no secret.",
                        Advice.of("Put it in ", WHERE)));
    UnityHttp.Answer answer =
        http.send(
            HttpRequest.newBuilder(URI.create(client.endpoint()))
                .header(
                    "Authorization",
                    "Basic "
                        + Base64.getEncoder()
                            .encodeToString((client.id() + ":" + secret).getBytes(UTF_8)))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(
                    HttpRequest.BodyPublishers.ofString(
                        "grant_type=client_credentials&scope=all-apis")),
            problem);
    if (!answer.body().hasNonNull("access_token")) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          problem + "its token endpoint answers " + answer.status() + ".",
          Advice.of("Check ", UnitySettings.CLIENT_ID.step(), ", and the secret in ", WHERE));
    }
    return answer.body().get("access_token").asText();
  }

  /** Read for each use, so that it can be renewed in its file. */
  private Optional<String> secret(Settings settings) {
    Optional<String> file = settings.get(UnitySettings.TOKEN_FILE);
    try {
      return TypedText.text(
          file.isPresent()
              ? Optional.of(Files.readString(Path.of(file.get())))
              : environment.variable("UNITY_TOKEN"));
    } catch (IOException | InvalidPathException e) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_MISSING,
          "Unity Catalog's token file " + file.orElseThrow() + " cannot be read.",
          "Check its path and permissions.");
    }
  }
}
