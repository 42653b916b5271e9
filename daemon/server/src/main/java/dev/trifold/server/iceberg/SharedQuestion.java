package dev.trifold.server.iceberg;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * One question that many readers put to a store. Past a few at a time they share an answer, but
 * never one to a question that was asked before they came.
 */
final class SharedQuestion<T> {
  private static final int AT_A_TIME = 4;

  private record Answer<T>(long number, T value) {}

  private final Semaphore turns = new Semaphore(AT_A_TIME, true);
  private final AtomicLong asked = new AtomicLong();
  private final AtomicReference<Optional<Answer<T>>> newest =
      new AtomicReference<>(Optional.empty());

  T ask(Supplier<T> store) {
    long before = asked.get();
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.failed(ErrorCode.INTERRUPTED, "The load was stopped.", "Try again.");
    }
    try {
      Optional<Answer<T>> shared =
          requireNonNull(newest.get()).filter(answer -> answer.number() > before);
      if (shared.isPresent()) {
        return shared.get().value();
      }
      long number = asked.incrementAndGet();
      T value = store.get();
      newest.updateAndGet(
          last ->
              last.filter(answer -> answer.number() > number)
                  .or(() -> Optional.of(new Answer<>(number, value))));
      return value;
    } finally {
      turns.release();
    }
  }
}
