package dev.trifold.store.objects;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.trifold.error.TrifoldException;
import dev.trifold.store.StoreCall;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats one store's requests while they may succeed later. Once that has not helped, the store
 * counts as down, and each request gets one try until one is answered.
 */
public final class Retry {
  private volatile boolean down;

  /** The pauses add up to at least 3.5 s, which outlasts a limit of one write a second. */
  private final FailsafeExecutor<Object> executor =
      Failsafe.with(
              RetryPolicy.builder()
                  .handleIf(e -> isTransient(e) && !down)
                  .withMaxAttempts(8)
                  .withBackoff(Duration.ofMillis(75), Duration.ofMillis(1500))
                  .withJitter(0.25)
                  .build())
          .onComplete(ended -> down = isTransient(ended.getException()));

  Retry() {}

  public <T> T call(Supplier<T> request) {
    try {
      return executor.get(request::get);
    } catch (FailsafeException e) {
      // Requests throw nothing that is checked, so a pause was interrupted.
      throw StoreCall.interrupted();
    }
  }

  private static boolean isTransient(@Nullable Throwable e) {
    return e instanceof TrifoldException ours && ours.kind() == TrifoldException.Kind.TRANSIENT;
  }
}
