package dev.trifold.job;

import dev.trifold.settings.Durations;
import java.time.Duration;
import java.util.Optional;

/**
 * How far a commit that makes copies has come, in the bytes of its source files.
 *
 * @param timeLeft empty until there is a pace to go by
 */
public record CopyProgress(long bytesDone, long bytesInAll, Optional<Duration> timeLeft) {
  /** Such as {@code 1.2 GB of 40.0 GB, about 12m 5s left}. */
  public String describe() {
    return ByteSizes.format(bytesDone)
        + " of "
        + ByteSizes.format(bytesInAll)
        + timeLeft.map(left -> ", about " + Durations.format(left) + " left").orElse("");
  }
}
