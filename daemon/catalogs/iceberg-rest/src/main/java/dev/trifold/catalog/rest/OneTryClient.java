package dev.trifold.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.trifold.catalog.Breaker;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.store.StoreCall;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.rest.BaseHTTPClient;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.ParserContext;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP under Iceberg's REST catalog client. It sends each request once and follows no redirect,
 * so a secret goes only where the user said. An error reply becomes a {@link Refusal}.
 *
 * <p>Iceberg's own client cannot stop retrying: it would send a register again after any {@code
 * Retry-After}, over whatever was published meanwhile.
 */
final class OneTryClient extends BaseHTTPClient {
  /** What all sessions with one catalog share. */
  static final class Transport {
    private final Breaker breaker = new Breaker();
    private final HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final Optional<RequestSigner> signer;

    Transport(RestSettings settings, Environment environment) {
      signer = settings.sigV4().map(sigV4 -> new RequestSigner(sigV4, environment));
    }

    /** The JDK's client ends by itself once nothing refers to it. */
    void close() {
      signer.ifPresent(open -> open.close());
    }
  }

  private static final long REPLY_SECONDS = 30;
  private static final ObjectMapper JSON = new ObjectMapper();

  static {
    JSON.setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);
    JSON.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    JSON.setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(JSON);
  }

  private final Transport transport;
  private final RestSettings settings;
  private final Optional<String> secret;
  private final AuthSession session;

  OneTryClient(
      Transport transport, RestSettings settings, Optional<String> secret, AuthSession session) {
    this.transport = transport;
    this.settings = settings;
    this.secret = secret;
    this.session = session;
  }

  @Override
  public RESTClient withAuthSession(AuthSession other) {
    return new OneTryClient(transport, settings, secret, other);
  }

  @Override
  protected HTTPRequest buildRequest(
      HTTPRequest.HTTPMethod method,
      String path,
      @Nullable Map<String, String> query,
      @Nullable Map<String, String> headers,
      @Nullable Object body) {
    Map<String, String> all = new HashMap<>(headers == null ? Map.of() : headers);
    all.put("Accept", "application/json");
    all.putIfAbsent(
        "Content-Type",
        body instanceof Map ? "application/x-www-form-urlencoded" : "application/json");
    Map<String, String> parameters = new HashMap<>(query == null ? Map.of() : query);
    if (method == HTTPRequest.HTTPMethod.DELETE) {
      // Some catalogs delete a table's files unless they are told not to.
      parameters.put("purgeRequested", "false");
    }
    return session.authenticate(
        ImmutableHTTPRequest.builder()
            .baseUri(URI.create(settings.uri()))
            .mapper(JSON)
            .method(method)
            .path(path)
            .queryParameters(parameters)
            .headers(HTTPHeaders.of(all))
            .body(body)
            .build());
  }

  @Override
  protected <T extends RESTResponse> @Nullable T execute(
      HTTPRequest request,
      @Nullable Class<T> type,
      Consumer<ErrorResponse> unused,
      Consumer<Map<String, String>> headers) {
    HttpResponse<String> reply = send(request);
    if (reply.statusCode() / 100 != 2) {
      throw new Refusal(reply.statusCode(), reasonIn(reply.body(), request));
    }
    try {
      return type == null || reply.body().isEmpty() ? null : JSON.readValue(reply.body(), type);
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new Refusal(reply.statusCode(), "with a reply that the API does not have");
    }
  }

  @Override
  protected <T extends RESTResponse> @Nullable T execute(
      HTTPRequest request,
      @Nullable Class<T> type,
      Consumer<ErrorResponse> unused,
      Consumer<Map<String, String>> headers,
      ParserContext context) {
    return execute(request, type, unused, headers);
  }

  @Override
  public void close() {}

  private HttpResponse<String> send(HTTPRequest request) {
    String url = request.requestUri().toString();
    if (!url.startsWith(settings.uri() + "/")
        && settings
            .client()
            .filter(
                client ->
                    url.equals(client.tokenUri().replaceFirst("/+$", ""))
                        || url.equals(client.tokenUri()))
            .isEmpty()) {
      throw TrifoldException.failed(
          ErrorCode.CATALOG_ERROR,
          "The REST catalog asks for a sign-in at another server than the one that was named.",
          Advice.of("If you trust it, name it in ", Fix.key("rest.oauth_uri"), "."));
    }
    HttpRequest.Builder sent =
        HttpRequest.newBuilder(request.requestUri())
            .method(
                request.method().name(),
                Optional.ofNullable(request.encodedBody())
                    .map(HttpRequest.BodyPublishers::ofString)
                    .orElseGet(HttpRequest.BodyPublishers::noBody));
    request.headers().entries().forEach(header -> sent.header(header.name(), header.value()));
    transport.signer.ifPresent(signer -> signer.sign(request, sent));
    String server =
        request.requestUri().getScheme() + "://" + request.requestUri().getRawAuthority();
    return transport.breaker.call(
        () -> {
          CompletableFuture<HttpResponse<String>> pending =
              transport.http.sendAsync(sent.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
          try {
            return pending.get(REPLY_SECONDS, TimeUnit.SECONDS);
          } catch (ExecutionException | TimeoutException e) {
            // Only the cause's class is told, since its message may quote what a server echoed.
            throw new Breaker.NoAnswer(
                noAnswer(
                    server,
                    " ("
                        + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
                        + ")"));
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StoreCall.interrupted();
          } finally {
            pending.cancel(true);
          }
        },
        () -> noAnswer(server, ""));
  }

  /** A catalog's error is an object, and a token endpoint's a code with a description. */
  private String reasonIn(String body, HTTPRequest request) {
    JsonNode json;
    try {
      json = JSON.readTree(body);
    } catch (JsonProcessingException e) {
      return "";
    }
    String reason =
        json.path("error").isObject()
            ? json.at("/error/message").asText("")
            : json.path("error").asText(json.path("message").asText(""))
                + " "
                + json.path("error_description").asText("");
    Stream<String> tokens =
        request.headers().entries("Authorization").stream()
            .map(header -> header.value().replaceFirst("^\\w+ ", ""));
    for (String hidden : Stream.concat(secret.stream(), tokens).toList()) {
      reason = reason.replace(hidden, "***").replace(URLEncoder.encode(hidden, UTF_8), "***");
    }
    // AWS repeats a request whose signature is wrong, with its session token.
    return reason.replaceFirst("(?is)the canonical string.*", "").strip().replaceFirst("\\.$", "");
  }

  private static TrifoldException noAnswer(String server, String cause) {
    return new TrifoldException(
        TrifoldException.Kind.TRANSIENT,
        ErrorCode.CATALOG_UNAVAILABLE,
        "The REST catalog's server " + server + " does not answer" + cause + ".",
        "Check the address, and for https that Java trusts the server. The next sync tries again.");
  }
}
