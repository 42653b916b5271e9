package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One HTTP response.
 *
 * @param stream the content in place of the body, if it is too large to hold. The server closes it.
 * @param later present if the true reply has to wait
 */
@SuppressWarnings("ArrayRecordComponent") // It is passed along, and never compared.
public record Reply(
    int status,
    Map<String, String> headers,
    byte[] body,
    Optional<InputStream> stream,
    Optional<Later> later) {
  /** A reply that is made once something has happened, or a time has passed. No thread waits. */
  public record Later(CompletableFuture<?> event, Duration atMost, Supplier<Reply> reply) {}

  private Reply(
      int status, Map<String, String> headers, byte[] body, Optional<InputStream> stream) {
    this(status, headers, body, stream, Optional.empty());
  }

  /** The event is cancelled when the time is over, so it must be the caller's own. */
  public static Reply after(CompletableFuture<?> event, Duration atMost, Supplier<Reply> reply) {
    return event.isDone()
        ? reply.get()
        : new Reply(
            0,
            Map.of(),
            new byte[0],
            Optional.empty(),
            Optional.of(new Later(event, atMost, reply)));
  }

  public static Reply empty(int status) {
    return new Reply(status, Map.of(), new byte[0], Optional.empty());
  }

  public static Reply of(int status, String contentType, byte[] body) {
    return new Reply(status, Map.of("Content-Type", contentType), body, Optional.empty());
  }

  /** Only for a request that has a store: sending it takes a thread. */
  public static Reply streaming(String contentType, InputStream content) {
    return new Reply(200, Map.of("Content-Type", contentType), new byte[0], Optional.of(content));
  }

  public static Reply json(int status, JsonNode json) {
    return of(status, "application/json", (json + "\n").getBytes(UTF_8));
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body, stream);
  }
}
