package dev.trifold.server.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Retries after a pause that grows with each failure in a row. Its runner's lock guards it. */
final class RetryAlarm {
  private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);

  private final Execution execution;
  private final Runnable onRetry;
  private int failures;
  private Execution.Alarm alarm = Execution.Alarm.NONE;
  private Optional<Instant> due = Optional.empty();

  RetryAlarm(Execution execution, Runnable onRetry) {
    this.execution = execution;
    this.onRetry = onRetry;
  }

  Optional<Instant> due() {
    return due;
  }

  void backOff(Instant now, boolean outOfMemory) {
    cancel();
    failures++;
    Duration delay =
        outOfMemory
            ? Delays.afterOutOfMemory(failures, ThreadLocalRandom.current())
            : Delays.backoff(FIRST_BACKOFF, failures, ThreadLocalRandom.current());
    Optional<Instant> time = Optional.of(now.plus(delay));
    alarm = execution.after(delay, onRetry);
    due = time;
  }

  void succeeded() {
    failures = 0;
    cancel();
  }

  void cancel() {
    alarm.cancel();
    due = Optional.empty();
  }
}
