package dev.trifold.server.http;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.HashMap;
import java.util.Map;

/** Ends a request with an error status. */
public final class HttpError extends RuntimeException {
  /**
   * For a refusal whose message the user must see. Iceberg's REST client retries a 5xx for half a
   * minute, and takes 404 for a missing table and 409 for one that exists already.
   */
  public static final int NOT_RETRIED = 422;

  private static final long serialVersionUID = 1;

  private final int status;
  private final TrifoldException error;
  private final HashMap<String, String> headers = new HashMap<>();

  public HttpError(int status, TrifoldException error) {
    super(error.getMessage(), error, false, false);
    this.status = status;
    this.error = error;
  }

  public HttpError(int status, ErrorCode code, String problem, String remedy) {
    this(status, TrifoldException.usage(code, problem, remedy));
  }

  public static HttpError noSuchPath() {
    return new HttpError(404, ErrorCode.NOT_FOUND, "Nothing is served at this path.", "See /docs.");
  }

  public int status() {
    return status;
  }

  public TrifoldException error() {
    return error;
  }

  HttpError withHeader(String name, String value) {
    headers.put(name, value);
    return this;
  }

  Map<String, String> headers() {
    return Map.copyOf(headers);
  }
}
