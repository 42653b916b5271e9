package dev.trifold.server.schedule;

import java.time.Duration;
import java.time.Instant;

/** Whether notifications are arriving for the tables of one store. Safe for many threads. */
final class EventPulse {
  static final Duration LASTS = Duration.ofMinutes(10);

  private volatile Instant last = Instant.EPOCH;

  void beat(Instant now) {
    last = now;
  }

  boolean isAlive(Instant now) {
    return now.isBefore(last.plus(LASTS));
  }
}
