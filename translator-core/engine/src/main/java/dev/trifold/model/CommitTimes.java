package dev.trifold.model;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells a commit time that cannot be true. Targets keep their times in order, so one that lies far
 * ahead would drag all later commits with it.
 */
public final class CommitTimes {
  /** Room for a store's clock that runs ahead of ours. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  private CommitTimes() {}

  public static boolean isInTheFuture(Instant time, Instant now) {
    return time.isAfter(now.plus(CLOCK_SKEW));
  }
}
