package dev.trifold.catalog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The two calls that Trifold makes to Unity Catalog. */
final class UnityApi {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final int LARGEST_PAGE = 50;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final ObjectMapper json = new ObjectMapper();
  private final Environment environment;

  UnityApi(Environment environment) {
    this.environment = environment;
  }

  /** Hands on each table of a schema, page by page. */
  void listTables(Settings settings, String schema, Consumer<JsonNode> each) {
    String[] names = schema.split("\\.");
    String query =
        "/tables?catalog_name="
            + escaped(names[0])
            + "&schema_name="
            + escaped(names[1])
            + "&max_results="
            + LARGEST_PAGE;
    String token = "";
    do {
      JsonNode page =
          get(
                  settings,
                  token.isEmpty() ? query : query + "&page_token=" + escaped(token),
                  "list " + schema)
              .orElseThrow(
                  () ->
                      TrifoldException.failed(
                          ErrorCode.CATALOG_DATABASE_MISSING,
                          "Unity Catalog has no schema " + schema + ".",
                          "Check the schema's name and the URL."));
      page.path("tables").forEach(each);
      token = page.path("next_page_token").asText("");
    } while (!token.isEmpty());
  }

  /** Empty if there is no such table, or the server has no Delta API. */
  Optional<JsonNode> loadTable(Settings settings, String schema, String table) {
    String[] names = schema.split("\\.");
    return get(
        settings,
        "/delta/v1/catalogs/"
            + escaped(names[0])
            + "/schemas/"
            + escaped(names[1])
            + "/tables/"
            + escaped(table),
        "load " + schema + "." + table);
  }

  /** No reply's text is quoted, since a proxy may echo the token. */
  private Optional<JsonNode> get(Settings settings, String path, String purpose) {
    String api = UnitySettings.apiIn(settings).orElseThrow(UnitySettings::noUrl);
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api + path));
    token(settings).ifPresent(token -> request.header("Authorization", "Bearer " + token));
    String problem = "Could not " + purpose + " in Unity Catalog: ";
    CompletableFuture<HttpResponse<byte[]>> call =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      HttpResponse<byte[]> reply = call.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      return switch (reply.statusCode()) {
        case 200 -> Optional.of(json.readTree(reply.body()));
        case 404 -> Optional.empty();
        case 401 ->
            throw TrifoldException.failed(
                ErrorCode.CREDENTIALS_REJECTED,
                problem + "the token is missing, wrong or expired.",
                Advice.of("Set UNITY_TOKEN, or ", UnitySettings.TOKEN_FILE.step(), "."));
        case 403 ->
            throw TrifoldException.failed(
                ErrorCode.ACCESS_DENIED,
                problem + "access is denied.",
                "Grant USE CATALOG, USE SCHEMA and SELECT to the token's owner.");
        case 429, 500, 502, 503, 504 ->
            throw unavailable(problem + "it answers " + reply.statusCode() + ".");
        default ->
            throw TrifoldException.failed(
                ErrorCode.CATALOG_ERROR,
                problem + "it answers " + reply.statusCode() + ".",
                "Check the URL.");
      };
    } catch (IOException e) {
      throw TrifoldException.failed(
          ErrorCode.CATALOG_ERROR, problem + "its reply is not JSON.", "Check the URL.");
    } catch (ExecutionException | TimeoutException e) {
      throw unavailable(
          problem
              + api
              + " does not answer ("
              + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
              + ").");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.failed(ErrorCode.INTERRUPTED, problem + "the call was stopped.", "");
    } finally {
      call.cancel(true);
    }
  }

  /** Read for each call, so that a token can be renewed in its file. */
  private Optional<String> token(Settings settings) {
    Optional<String> file = settings.get(UnitySettings.TOKEN_FILE);
    Optional<String> token;
    try {
      token =
          TypedText.text(
              file.isPresent()
                  ? Optional.of(Files.readString(Path.of(file.get())))
                  : environment.variable("UNITY_TOKEN"));
    } catch (IOException | InvalidPathException e) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_MISSING,
          "Unity Catalog's token file " + file.orElseThrow() + " cannot be read.",
          "Check its path and permissions.");
    }
    if (token.isPresent() && !token.get().matches("[!-~]+")) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "Unity Catalog's token has spaces or other characters that no token has.",
          "Give the token alone.");
    }
    return token;
  }

  private static TrifoldException unavailable(String problem) {
    return new TrifoldException(
        TrifoldException.Kind.TRANSIENT,
        ErrorCode.CATALOG_UNAVAILABLE,
        problem,
        "Check the URL, or try again later.");
  }

  private static String escaped(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }
}
