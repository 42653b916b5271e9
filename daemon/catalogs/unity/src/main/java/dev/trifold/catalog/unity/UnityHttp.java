package dev.trifold.catalog.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One exchange with Unity Catalog or its token endpoint. No reply's text is ever quoted, since a
 * proxy may echo the token.
 */
final class UnityHttp {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** Some servers refuse a client that does not say what it is. */
  private static final String USER_AGENT =
      "Trifold/"
          + Objects.requireNonNullElse(
              UnityHttp.class.getPackage().getImplementationVersion(), "dev");

  /** The body is missing unless the status is 200. */
  record Answer(int status, JsonNode body) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final ObjectMapper json = new ObjectMapper();

  /**
   * Throws for a failure that may pass by itself.
   *
   * @param problem the start of an error's sentence
   */
  Answer send(HttpRequest.Builder request, String problem) {
    HttpRequest sent = request.setHeader("User-Agent", USER_AGENT).build();
    CompletableFuture<HttpResponse<byte[]>> call =
        http.sendAsync(sent, HttpResponse.BodyHandlers.ofByteArray());
    try {
      HttpResponse<byte[]> reply = call.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      return switch (reply.statusCode()) {
        case 200 -> new Answer(200, json.readTree(reply.body()));
        case 429, 500, 502, 503, 504 ->
            throw unavailable(problem + "it answers " + reply.statusCode() + ".");
        default -> new Answer(reply.statusCode(), json.missingNode());
      };
    } catch (IOException e) {
      throw TrifoldException.failed(
          ErrorCode.CATALOG_ERROR, problem + "its reply is not JSON.", "Check the URL.");
    } catch (ExecutionException | TimeoutException e) {
      throw unavailable(
          problem
              + sent.uri().getAuthority()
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

  private static TrifoldException unavailable(String problem) {
    return new TrifoldException(
        TrifoldException.Kind.TRANSIENT,
        ErrorCode.CATALOG_UNAVAILABLE,
        problem,
        "Check the URL, or try again later.");
  }
}
