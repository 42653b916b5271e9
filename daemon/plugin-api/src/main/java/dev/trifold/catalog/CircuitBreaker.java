package dev.trifold.catalog;

import dev.trifold.error.TrifoldException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Stands before one server. While that does not answer, only one call at a time waits for it, and
 * the others fail at once, so that workers go on syncing.
 */
public final class CircuitBreaker {
  private final AtomicBoolean someoneIsTrying = new AtomicBoolean();
  private volatile boolean silent;

  /** The request must report how it went, with {@link #answered}. */
  public <T> T call(Supplier<T> request, Supplier<TrifoldException> notAnswering) {
    boolean isTrial = silent;
    if (isTrial && !someoneIsTrying.compareAndSet(false, true)) {
      throw notAnswering.get();
    }
    try {
      return request.get();
    } finally {
      if (isTrial) {
        someoneIsTrying.set(false);
      }
    }
  }

  /** An error reply is an answer too. */
  public void answered(boolean answered) {
    silent = !answered;
  }
}
