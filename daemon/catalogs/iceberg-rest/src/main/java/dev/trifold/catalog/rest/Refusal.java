package dev.trifold.catalog.rest;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;

/** A server's error reply. Its message is the server's own words, without our secrets. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 400;

  private final int status;

  Refusal(int status, String reason) {
    super(reason);
    this.status = status;
  }

  int status() {
    return status;
  }

  String reason() {
    return String.valueOf(getMessage());
  }

  boolean isRetryable() {
    return status == 408 || status == 429 || (status >= 500 && status != 501);
  }

  /** Takes what completes "Cannot". */
  TrifoldException error(String action, Kind kind, ErrorCode code, Advice remedy) {
    String quoted = reason().substring(0, Math.min(reason().length(), MAX_QUOTED));
    return new TrifoldException(
        kind,
        code,
        "Cannot %s: HTTP %d%s.".formatted(action, status, quoted.isEmpty() ? "" : ", " + quoted),
        remedy);
  }

  /** For a reply that the caller has no use for. */
  TrifoldException explain(String action, Advice remedy) {
    if (isRetryable()) {
      return error(
          action,
          Kind.TRANSIENT,
          ErrorCode.CATALOG_UNAVAILABLE,
          Advice.of("The next sync tries again."));
    }
    return status == 403
        ? error(
            action,
            Kind.FAILED,
            ErrorCode.ACCESS_DENIED,
            Advice.of("Grant it in the catalog, and allow the table's location there."))
        : error(action, Kind.FAILED, ErrorCode.CATALOG_ERROR, remedy);
  }
}
