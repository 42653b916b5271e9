package dev.trifold.server.iceberg;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.SyncState;
import dev.trifold.server.schedule.TableView;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.settings.Durations;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.TargetCommit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds how far behind one load of a table is, and holds it to the table's {@code max_lag}. */
final class LagLimit {
  /** What a reader lacks. */
  record Lag(long versions, Duration time) {}

  private final IcebergTable table;
  private final TableSpec spec;
  private final Optional<Duration> limit;
  private final TableView source;
  private final Optional<TargetView> target;
  private final Instant now;

  LagLimit(IcebergTable table) {
    this.table = table;
    this.spec = table.runner().spec();
    this.limit = spec.maxLag();
    this.source = table.runner().view();
    this.target = table.view();
    this.now = table.runner().job().context().clock().instant();
  }

  /**
   * Throws unless the target may be read. The Delta log decides, since another process may have
   * synced or committed meanwhile. Empty if the target lacks nothing.
   */
  Optional<Lag> require(TargetCommit held) {
    Position position = held.position();
    Optional<ErrorRecord> cause = source.error().or(() -> target.flatMap(TargetView::error));
    if (held.withdrawnFor().isPresent()) {
      throw stale(position, "is withdrawn for " + held.withdrawnFor().get(), cause);
    }
    SourceLog log;
    Duration lag;
    try {
      log = table.runner().job().source().open(Optional.of(position));
      if (log.match(position) == SourceLog.Match.OTHER_TABLE) {
        return whollyWrong(position, "its source was dropped and made again", cause);
      }
      lag =
          log.firstTimeAfter(position.version())
              .filter(now::isAfter)
              .map(since -> Duration.between(since, now))
              .orElse(Duration.ZERO);
    } catch (TrifoldException unreadable) {
      return asOfTheLastPoll(position, unreadable);
    }
    if (held.moved()) {
      return whollyWrong(position, "names the files of the place that it was moved from", cause);
    }
    if (isPastLimit(lag)) {
      throw stale(
          position,
          "is " + rounded(lag) + " behind source version " + log.head() + withLimit(),
          cause);
    }
    return Optional.of(new Lag(log.countAfter(position.version()), lag))
        .filter(behind -> behind.versions() > 0);
  }

  private Optional<Lag> whollyWrong(Position held, String how, Optional<ErrorRecord> cause) {
    if (limit.isPresent()) {
      throw stale(held, how, cause);
    }
    return Optional.empty();
  }

  /** A commit may have come right after that poll. */
  private Optional<Lag> asOfTheLastPoll(Position held, TrifoldException unreadable) {
    Optional<Lag> atMost =
        target
            .filter(own -> own.version().isPresent() && own.state() != SyncState.STANDBY)
            .flatMap(
                own ->
                    source
                        .checkedAt()
                        .map(
                            at ->
                                new Lag(
                                    own.lagVersions(),
                                    Collections.max(
                                        List.of(own.lag(), Duration.between(at, now))))));
    // A table that is gone has no rows to be behind of.
    boolean isRetryable =
        unreadable.kind() != TrifoldException.Kind.UNSUPPORTED
            && !unreadable.is(ErrorCode.TABLE_MISSING)
            && !unreadable.is(ErrorCode.NOT_A_DELTA_TABLE);
    if (limit.isPresent()
        && (!isRetryable || atMost.filter(lag -> !isPastLimit(lag.time())).isEmpty())) {
      throw stale(
          held,
          "cannot be compared with its source" + withLimit(),
          Optional.of(ErrorRecord.of(unreadable, Optional.empty(), now)));
    }
    return atMost;
  }

  private boolean isPastLimit(Duration lag) {
    return limit.filter(most -> lag.compareTo(most) > 0).isPresent();
  }

  private String withLimit() {
    return ", and its max_lag is " + Durations.format(limit.orElseThrow());
  }

  private HttpError stale(Position held, String how, Optional<ErrorRecord> cause) {
    return new HttpError(
        HttpError.NOT_RETRIED,
        ErrorCode.TABLE_STALE,
        spec.qualifiedName()
            + " is too stale to read: it holds version "
            + held.version()
            + " and "
            + how
            + ". "
            + cause.map(ErrorRecord::message).orElseGet(this::whyIdle),
        cause.map(ErrorRecord::remedy).orElse("Sync it, or raise max_lag."));
  }

  private String whyIdle() {
    if (source.state() == SyncState.PAUSED) {
      return "It is paused.";
    }
    return spec.schedule().isContinuous()
        ? "Its sync has not caught up yet."
        : "It is synced only on its schedule.";
  }

  private static String rounded(Duration lag) {
    return Durations.format(lag.toSeconds() > 0 ? lag.truncatedTo(ChronoUnit.SECONDS) : lag);
  }
}
