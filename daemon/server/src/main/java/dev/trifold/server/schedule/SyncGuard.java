package dev.trifold.server.schedule;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.CopyPace;
import dev.trifold.job.CopyProgress;
import dev.trifold.server.schedule.Workers.Lane;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.sync.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Watches one sync, and ends it if it must go on in another lane, or stop. Copies can take days, so
 * a sync that makes more than a few leaves its lane and its bulk permit to the others. It loses
 * little by that, since the copies that it made are found again.
 */
final class SyncGuard implements Progress, InterceptedStorage.Interceptor, AutoCloseable {
  static final long FEW_BYTES = 32_000_000;
  static final long FEW_FILES = 100;
  static final long MANY_BYTES = 4_000_000_000L;
  static final Duration LOG_EVERY = Duration.ofSeconds(30);

  private final Lane lane;
  private final BulkGuard bulk;
  private final Clock clock;
  private final Instant start;
  private final BooleanSupplier mustStop;
  private final Consumer<CopyProgress> log;
  private final CopyPace pace = new CopyPace();
  private volatile Optional<CopyProgress> copying = Optional.empty();
  private volatile Optional<Lane> movesTo = Optional.empty();
  private volatile boolean stopped;
  private volatile long files;
  private Duration nextLog = LOG_EVERY;
  private long commitsDone;
  private long bytesOfEarlierCommits;
  private long reports;

  /** Asks {@code mustStop}, from any thread, only while the sync makes copies. */
  SyncGuard(
      Lane lane,
      BulkGuard bulk,
      Clock clock,
      BooleanSupplier mustStop,
      Consumer<CopyProgress> log) {
    this.lane = lane;
    this.bulk = bulk;
    this.clock = clock;
    this.start = clock.instant();
    this.mustStop = mustStop;
    this.log = log;
  }

  void awaitTurn() throws InterruptedException {
    if (lane == Lane.BULK) {
      bulk.awaitPermit();
    }
  }

  @Override
  public synchronized void advanced(long commitsDone, long commitsInAll, long files) {
    this.files = files;
    if (commitsDone > this.commitsDone) {
      this.commitsDone = commitsDone;
      bytesOfEarlierCommits += copying.map(CopyProgress::bytesInAll).orElse(0L);
      copying = Optional.empty();
    }
    // The width of a lane for copies bounds its syncs in the heap, as the permits do for the rest.
    if (!lane.copies()) {
      bulk.advanced(commitsDone, commitsInAll, files);
    }
  }

  @Override
  public synchronized void copied(long bytesDone, long bytesInAll) {
    Duration elapsed = Duration.between(start, clock.instant());
    CopyProgress progress = pace.at(elapsed, bytesDone, bytesInAll);
    copying = Optional.of(progress);
    stopIfAsked();
    // There is a report for each file, and one for each batch.
    reports++;
    long bytes = bytesOfEarlierCommits + bytesInAll;
    if (lane != Lane.BULK_COPY && (bytes > MANY_BYTES || reports > BulkGuard.MANY_FILES)) {
      throw moveTo(Lane.BULK_COPY);
    }
    if (!lane.copies() && (bytes > FEW_BYTES || reports > FEW_FILES)) {
      throw moveTo(Lane.COPY);
    }
    if (elapsed.compareTo(nextLog) >= 0) {
      nextLog = elapsed.plus(LOG_EVERY);
      log.accept(progress);
    }
  }

  /** Stops in the middle of a large file too, since that is read in pieces. */
  @Override
  public <T> T around(
      InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
    if (call == InterceptedStorage.Call.READ && copying.isPresent()) {
      stopIfAsked();
    }
    return proceed.get();
  }

  boolean isInCopyLane() {
    return lane.copies();
  }

  /** The lane in which the sync must start again, if it gave way. */
  Optional<Lane> nextLane() {
    return movesTo.or(() -> bulk.gaveWay() ? Optional.of(Lane.BULK) : Optional.empty());
  }

  boolean wasStopped() {
    return stopped;
  }

  long files() {
    return files;
  }

  Optional<CopyProgress> copying() {
    return copying;
  }

  @Override
  public void close() {
    bulk.close();
  }

  private void stopIfAsked() {
    if (stopped || mustStop.getAsBoolean()) {
      stopped = true;
      throw TrifoldException.failed(
          ErrorCode.DEFERRED, "The sync was stopped while it made copies.", "");
    }
  }

  private TrifoldException moveTo(Lane other) {
    movesTo = Optional.of(other);
    return TrifoldException.failed(
        ErrorCode.DEFERRED, "The sync goes on among those that make copies.", "");
  }
}
