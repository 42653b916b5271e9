package dev.trifold.catalog;

import dev.failsafe.CircuitBreaker;
import dev.failsafe.CircuitBreakerOpenException;
import dev.failsafe.Failsafe;
import dev.trifold.error.TrifoldException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Stands before one server. While that does not answer, only one call at a time waits for it, and
 * the others fail at once, so that workers go on syncing.
 */
public final class Breaker {
  /** What a request throws if no reply came. An error reply is an answer. */
  public static final class NoAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final TrifoldException explained;

    public NoAnswer(TrifoldException explained) {
      this.explained = explained;
    }
  }

  private final CircuitBreaker<Object> breaker =
      CircuitBreaker.builder().handle(NoAnswer.class).withDelay(Duration.ZERO).build();

  public <T> T call(Supplier<T> request, Supplier<TrifoldException> notAnswering) {
    try {
      return Failsafe.with(breaker).get(request::get);
    } catch (NoAnswer e) {
      throw e.explained;
    } catch (CircuitBreakerOpenException e) {
      throw notAnswering.get();
    }
  }
}
