package dev.trifold.server.iceberg;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.spi.Source;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Asks one table's source for its head, for readers. Past a few at a time they share a question,
 * but never one that was asked before they came.
 */
final class HeadQuestions {
  private static final int AT_A_TIME = 4;

  /** A head, and the number of the question that found it. */
  private record Answer(long number, Source.Head head) {}

  private final Semaphore turns = new Semaphore(AT_A_TIME, true);
  private final AtomicLong asked = new AtomicLong();
  private final AtomicReference<Optional<Answer>> newest = new AtomicReference<>(Optional.empty());

  /** Takes one round trip if nothing has changed since the table's last poll. */
  Source.Head ask(TableRunner runner) {
    long before = asked.get();
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.failed(ErrorCode.INTERRUPTED, "The load was stopped.", "Try again.");
    }
    try {
      Optional<Answer> shared =
          requireNonNull(newest.get()).filter(answer -> answer.number() > before);
      if (shared.isPresent()) {
        return shared.get().head();
      }
      long number = asked.incrementAndGet();
      Source source = runner.job().source();
      Source.Head head =
          runner
              .head()
              .map(known -> source.pollByName(known, true))
              .orElseGet(() -> source.poll(Optional.empty()));
      newest.updateAndGet(
          last ->
              last.filter(answer -> answer.number() > number)
                  .or(() -> Optional.of(new Answer(number, head))));
      return head;
    } finally {
      turns.release();
    }
  }
}
