package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/**
 * When one target is next compared with its source. An audit's requests grow with the table, so a
 * large one waits longer: it gets no more than its budget in each interval. Guarded by the target's
 * runner.
 */
final class AuditPlan {
  static final int REQUESTS_PER_INTERVAL = 1000;
  private static final Duration WHERE_FREE = Duration.ofHours(1);
  private static final Duration WHERE_CHARGED = Duration.ofDays(1);

  private final Duration interval;
  private Instant due;

  /** The first audit comes at a random time, so that a lake's are spread out. */
  AuditPlan(TableSpec spec, boolean charged, Instant now) {
    this.interval = spec.audit().orElse(charged ? WHERE_CHARGED : WHERE_FREE);
    this.due =
        now.plus(interval.dividedBy(2))
            .plus(Delays.within(interval.dividedBy(2), ThreadLocalRandom.current()));
  }

  boolean isDue(Instant now) {
    return !now.isBefore(due);
  }

  void ran(Instant now, long requests) {
    due =
        now.plus(
            interval
                .multipliedBy(Math.max(REQUESTS_PER_INTERVAL, requests))
                .dividedBy(REQUESTS_PER_INTERVAL));
  }
}
