package dev.trifold.server.schedule;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** How long to wait before the next try. Jitter keeps a thousand tables from acting in step. */
final class Delays {
  static final Duration MAX_BACKOFF_LENGTH = Duration.ofMinutes(1);

  private static final Duration FIRST_MEMORY_BACKOFF = Duration.ofSeconds(10);
  private static final Duration MAX_MEMORY_BACKOFF = Duration.ofMinutes(30);
  private static final double JITTER = 0.1;

  private Delays() {}

  /** Within a tenth of the interval, and the interval on average. */
  static Duration around(Duration interval, RandomGenerator random) {
    return times(interval, random.nextDouble(1 - JITTER, 1 + JITTER));
  }

  /** Anywhere in the interval but its very start, to spread tables that were found together. */
  static Duration within(Duration interval, RandomGenerator random) {
    return times(interval, random.nextDouble(JITTER, 1));
  }

  /** Doubles with each failure in a row, up to {@link #MAX_BACKOFF_LENGTH}. */
  static Duration backoff(Duration first, int failures, RandomGenerator random) {
    return around(doubled(first, failures, MAX_BACKOFF_LENGTH), random);
  }

  /** Far longer than other backoffs, since each try fills the heap for all tables. */
  static Duration afterOutOfMemory(int failures, RandomGenerator random) {
    return around(doubled(FIRST_MEMORY_BACKOFF, failures, MAX_MEMORY_BACKOFF), random);
  }

  private static Duration doubled(Duration first, int failures, Duration limit) {
    Duration doubled = times(first, Math.pow(2, failures - 1));
    return doubled.compareTo(limit) < 0 ? doubled : limit;
  }

  private static Duration times(Duration duration, double factor) {
    return Duration.ofNanos((long) (duration.toNanos() * factor));
  }
}
