package dev.trifold.store.objects;

import dev.trifold.error.TrifoldException;
import dev.trifold.store.StoreCall;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Repeats a request that may succeed later. */
final class Backoff {
  /** The pauses add up to at least 3.5 s, which outlasts a limit of one write a second. */
  private static final int ATTEMPTS = 8;

  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long MAX_PAUSE_MILLIS = 2000;

  private Backoff() {}

  static <T> T retry(Supplier<T> request) {
    for (int attempt = 1; ; attempt++) {
      try {
        return request.get();
      } catch (TrifoldException e) {
        if (e.kind() != TrifoldException.Kind.TRANSIENT || attempt == ATTEMPTS) {
          throw e;
        }
        pause(Math.min(MAX_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << (attempt - 1)));
      }
    }
  }

  private static void pause(long atMostMillis) {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(atMostMillis / 2, atMostMillis));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw StoreCall.interrupted();
    }
  }
}
