package dev.trifold.job;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the time left from the pace of the last minute or two. A resumed run races through the
 * copies that are there, which would make an average over the whole run far too hopeful.
 */
public final class CopyPace {
  private static final Duration WINDOW = Duration.ofMinutes(1);

  private record Reading(Duration time, long bytesDone) {}

  private @Nullable Reading older;
  private Reading newer = new Reading(Duration.ZERO, 0);
  private long lastDone;

  /** Takes a report of one sync's {@link Progress#copied}, at a time since any fixed start. */
  public synchronized CopyProgress at(Duration time, long bytesDone, long bytesInAll) {
    var now = new Reading(time, bytesDone);
    // Each commit counts from zero.
    if (older == null || bytesDone < lastDone) {
      older = now;
      newer = now;
    } else if (time.minus(newer.time()).compareTo(WINDOW) >= 0 && bytesDone > newer.bytesDone()) {
      older = newer;
      newer = now;
    }
    lastDone = bytesDone;
    long bytes = bytesDone - older.bytesDone();
    double seconds = time.minus(older.time()).toMillis() / 1000.0;
    return new CopyProgress(
        bytesDone,
        bytesInAll,
        bytes > 0 && seconds > 0
            ? Optional.of(
                Duration.ofSeconds((long) Math.ceil((bytesInAll - bytesDone) * seconds / bytes)))
            : Optional.empty());
  }
}
