package dev.trifold.server.http;

import dev.trifold.error.ErrorCode;
import dev.trifold.storage.PercentEscapes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One HTTP request.
 *
 * @param path its segments, still percent-encoded
 * @param headers gives a header's value by its name, in any letter case
 */
@SuppressWarnings("ArrayRecordComponent") // It is passed along, and never compared.
public record Request(
    String method,
    List<String> path,
    Map<String, String> query,
    Function<String, Optional<String>> headers,
    Grant grant,
    byte[] body) {

  Request by(Grant caller) {
    return new Request(method, path, query, headers, caller, body);
  }

  Request having(Map<String, String> parameters) {
    return new Request(method, path, parameters, headers, grant, body);
  }

  Request with(byte[] content) {
    return new Request(method, path, query, headers, grant, content);
  }

  /** A segment, decoded. Empty past the end of the path. */
  public String segment(int index) {
    return index < path.size() ? PercentEscapes.decode(path.get(index)) : "";
  }

  public Optional<String> header(String name) {
    return headers.apply(name);
  }

  /** Whether the method changes nothing. */
  public boolean reads() {
    return method.equals("GET") || method.equals("HEAD");
  }

  /** Refuses any other method. One that allows GET allows HEAD. */
  public void allow(String... methods) {
    if (!List.of(methods).contains(reads() ? "GET" : method)) {
      String allowed = String.join(", ", methods);
      throw new HttpError(
              405,
              ErrorCode.METHOD_NOT_ALLOWED,
              "This path does not take " + method + ".",
              "Use " + allowed + ".")
          .withHeader("Allow", allowed);
    }
  }
}
