package dev.trifold.job;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Durations;
import dev.trifold.spi.TargetCommit;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.util.Optional;

/** Judges a target by a limit on its lag. */
public final class Lateness {
  private Lateness() {}

  /** Empty if the target is in time. */
  public static Optional<TrifoldException> of(
      TargetStatus status, Duration limit, boolean absenceCounts) {
    if (status.state() == TargetStatus.State.ABSENT && absenceCounts) {
      return Optional.of(
          TrifoldException.failed(
              ErrorCode.LAG_EXCEEDED, "The target was never synced.", "Run trifold sync."));
    }
    if (status.synced().filter(TargetCommit::moved).isPresent()) {
      return Optional.of(
          TrifoldException.failed(
              ErrorCode.LAG_EXCEEDED,
              "The target names the files of the place that the table was moved from.",
              "Run trifold sync."));
    }
    return status.lag().compareTo(limit) <= 0
        ? Optional.empty()
        : Optional.of(
            TrifoldException.failed(
                ErrorCode.LAG_EXCEEDED,
                "The lag of "
                    + Durations.format(status.lag())
                    + " is past --max-lag "
                    + Durations.format(limit)
                    + ".",
                "Run trifold sync."));
  }
}
