package dev.trifold.server.schedule;

import dev.trifold.job.CopyPace;
import dev.trifold.job.CopyProgress;
import dev.trifold.sync.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** How far one sync has come. Safe for many threads. */
final class RunningSync implements Progress {
  static final Duration LOG_EVERY = Duration.ofSeconds(30);

  private final Clock clock;
  private final Instant start;
  private final BooleanSupplier mustStop;
  private final Consumer<CopyProgress> log;
  private final CopyPace pace = new CopyPace();
  private volatile Optional<CopyProgress> copying = Optional.empty();
  private volatile boolean cancelled;
  private volatile long files;
  private Duration nextLog = LOG_EVERY;
  private long commitsDone;

  RunningSync(Clock clock, BooleanSupplier mustStop, Consumer<CopyProgress> log) {
    this.clock = clock;
    this.start = clock.instant();
    this.mustStop = mustStop;
    this.log = log;
  }

  @Override
  public synchronized void advanced(long commitsDone, long commitsInAll, long files) {
    this.files = files;
    if (commitsDone > this.commitsDone) {
      this.commitsDone = commitsDone;
      copying = Optional.empty();
    }
  }

  @Override
  public synchronized void copied(long bytesDone, long bytesInAll) {
    Duration elapsed = Duration.between(start, clock.instant());
    CopyProgress progress = pace.at(elapsed, bytesDone, bytesInAll);
    copying = Optional.of(progress);
    if (elapsed.compareTo(nextLog) >= 0) {
      nextLog = elapsed.plus(LOG_EVERY);
      log.accept(progress);
    }
  }

  @Override
  public boolean isCancelled() {
    if (mustStop.getAsBoolean()) {
      cancelled = true;
    }
    return cancelled;
  }

  /** Whether the sync was told to stop, and so did. */
  boolean wasCancelled() {
    return cancelled;
  }

  long files() {
    return files;
  }

  Optional<CopyProgress> copying() {
    return copying;
  }
}
