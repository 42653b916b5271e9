package dev.trifold.server.http;

import dev.trifold.config.Rights;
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
    Caller caller,
    byte[] body,
    Origin origin) {
  /**
   * Where a request comes from, and where it is recorded.
   *
   * @param isPrivate whether the connection has TLS, or stays on this machine
   */
  record Origin(String address, boolean isPrivate, AuditLog log) {}

  Request by(Caller other) {
    return new Request(method, path, query, headers, other, body, origin);
  }

  Request having(Map<String, String> parameters) {
    return new Request(method, path, parameters, headers, caller, body, origin);
  }

  Request with(byte[] content) {
    return new Request(method, path, query, headers, caller, content, origin);
  }

  public Rights rights() {
    return caller.rights();
  }

  /** Takes what the caller did, with no secret in it. */
  public void audit(AuditLog.Event event, String what) {
    origin.log().record(event, caller, origin.address(), what);
  }

  /** Leaves the query out, where people put tokens. */
  public void auditDenial(String reason) {
    audit(
        AuditLog.Event.DENIAL,
        "was denied " + method + " /" + String.join("/", path) + ": " + reason);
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
