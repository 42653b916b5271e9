package dev.trifold.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.DaemonWording;
import java.util.Optional;
import java.util.function.Supplier;

/** Answers the requests under one first path segment. Safe for many threads. */
public interface Endpoint {
  /** May throw a {@link HttpError} or a {@link TrifoldException}. */
  Reply answer(Request request);

  /** Whether the request may change something, which a read-only token may not. */
  default boolean changes(Request request) {
    return !request.reads();
  }

  /**
   * Whether every answer keeps to the namespaces that the caller may see. If not, a limited token
   * is refused.
   */
  default boolean hidesOtherNamespaces() {
    return false;
  }

  /**
   * The store that {@link #answer} will call, as a value that is equal for equal stores. Requests
   * for one store share threads that no other request needs.
   */
  default Optional<?> storeFor(Request request) {
    return Optional.empty();
  }

  /** The body of an error response. */
  default JsonNode describe(HttpError refusal) {
    ObjectNode body = Reply.object();
    body.putObject("error")
        .put("code", refusal.error().code())
        .put("message", refusal.error().problem())
        .put("remedy", DaemonWording.GENERAL.of(refusal.error().advice()));
    return body;
  }

  /** An endpoint with one path, that only reads. */
  static Endpoint reading(Supplier<Reply> reply) {
    return request -> {
      if (request.path().size() > 1) {
        throw HttpError.noSuchPath();
      }
      request.allow("GET");
      return reply.get();
    };
  }
}
