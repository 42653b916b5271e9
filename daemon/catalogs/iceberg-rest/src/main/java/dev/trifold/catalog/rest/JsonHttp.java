package dev.trifold.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trifold.catalog.CircuitBreaker;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import java.net.ProxySelector;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends each request once, and follows no redirect, so a secret goes only where the user said.
 *
 * <p>Iceberg's own client is not used, since its retries cannot be turned off: it would send a
 * register again after any {@code Retry-After}, over whatever was published meanwhile.
 */
final class JsonHttp {
  /**
   * A reply of any status.
   *
   * @param body missing unless it is JSON
   * @param reason the server's own words for an error, without our secrets
   */
  record Reply(int status, JsonNode body, String reason) {
    boolean isOk() {
      return status / 100 == 2;
    }

    boolean mayPass() {
      return status == 408 || status == 429 || (status >= 500 && status != 501);
    }

    TrifoldException error(String action, Kind kind, ErrorCode code, String remedy) {
      String quoted = reason.substring(0, Math.min(reason.length(), MAX_QUOTED));
      return new TrifoldException(
          kind,
          code,
          "Cannot %s: HTTP %d%s.".formatted(action, status, quoted.isEmpty() ? "" : ", " + quoted),
          remedy);
    }

    TrifoldException unavailable(String action) {
      return error(
          action, Kind.TRANSIENT, ErrorCode.CATALOG_UNAVAILABLE, "The next sync tries again.");
    }
  }

  private static final int MAX_QUOTED = 400;
  private static final long REPLY_SECONDS = 30;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, CircuitBreaker> breakers = new ConcurrentHashMap<>();
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(ProxySelector.getDefault())
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  /** For a path segment, a query or a form. */
  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /**
   * Throws only if there is no reply.
   *
   * @param action completes "Cannot"
   * @param secrets those in the request, which a server may echo
   */
  Reply send(String action, HttpRequest request, List<String> secrets) {
    String server = request.uri().getScheme() + "://" + request.uri().getRawAuthority();
    CircuitBreaker breaker = breakers.computeIfAbsent(server, key -> new CircuitBreaker());
    return breaker.call(
        () -> {
          CompletableFuture<HttpResponse<String>> pending =
              client.sendAsync(request, HttpResponse.BodyHandlers.ofString(UTF_8));
          try {
            HttpResponse<String> response = pending.get(REPLY_SECONDS, TimeUnit.SECONDS);
            breaker.answered(true);
            return replyOf(response, secrets);
          } catch (ExecutionException | TimeoutException e) {
            breaker.answered(false);
            throw noAnswer(action, server, e.getCause() == null ? e : e.getCause());
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw noAnswer(action, server, e);
          } finally {
            pending.cancel(true);
          }
        },
        () -> noAnswer(action, server, null));
  }

  private static Reply replyOf(HttpResponse<String> response, List<String> secrets) {
    JsonNode body;
    try {
      body = JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      body = MissingNode.getInstance();
    }
    // A catalog's error is an object, and a token endpoint's a code with a description.
    String reason =
        body.path("error").isObject()
            ? body.at("/error/message").asText("")
            : body.path("error").asText("") + " " + body.path("error_description").asText("");
    for (String secret : secrets) {
      reason = reason.replace(secret, "***").replace(encoded(secret), "***");
    }
    return new Reply(response.statusCode(), body, reason.strip().replaceFirst("\\.$", ""));
  }

  /** Only the cause's class is told, since its message may quote what a server echoed. */
  private static TrifoldException noAnswer(String action, String server, @Nullable Throwable e) {
    return new TrifoldException(
        Kind.TRANSIENT,
        ErrorCode.CATALOG_UNAVAILABLE,
        "Cannot %s: %s does not answer%s."
            .formatted(action, server, e == null ? "" : " (" + e.getClass().getSimpleName() + ")"),
        "Check the address, and for https that Java trusts the server. The next sync tries again.");
  }
}
