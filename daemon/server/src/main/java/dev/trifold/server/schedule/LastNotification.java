package dev.trifold.server.schedule;

import java.time.Duration;
import java.time.Instant;

/** Whether notifications are arriving for the tables of one store. Safe for many threads. */
final class LastNotification {
  static final Duration LASTS = Duration.ofMinutes(10);

  private volatile Instant last = Instant.EPOCH;

  void record(Instant now) {
    last = now;
  }

  boolean isRecent(Instant now) {
    return now.isBefore(last.plus(LASTS));
  }
}
