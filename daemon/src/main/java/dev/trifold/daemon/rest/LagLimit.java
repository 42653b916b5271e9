package dev.trifold.daemon.rest;

import dev.trifold.config.TableSpec;
import dev.trifold.daemon.http.HttpError;
import dev.trifold.daemon.schedule.ErrorRecord;
import dev.trifold.daemon.schedule.SyncState;
import dev.trifold.daemon.schedule.TableView;
import dev.trifold.daemon.schedule.TargetView;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.input.Durations;
import dev.trifold.model.Position;
import dev.trifold.spi.SourceLog;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Holds one load of a table to its {@code max_lag}. */
final class LagLimit {
  private final IcebergTable table;
  private final TableSpec spec;
  private final Duration limit;
  private final TableView source;
  private final Optional<TargetView> target;
  private final Instant now;

  LagLimit(IcebergTable table, Duration limit) {
    this.table = table;
    this.spec = table.runner().spec();
    this.limit = limit;
    this.source = table.runner().view();
    this.target = table.view();
    this.now = table.runner().job().context().clock().instant();
  }

  /**
   * Whether the daemon follows the table closely enough to know that it is within the limit. If
   * not, the Delta log decides, since another process may have synced or committed meanwhile.
   */
  boolean isKnownToHold() {
    Optional<Duration> unchecked = source.checkedAt().map(at -> Duration.between(at, now));
    return target
        .filter(own -> own.state() != SyncState.STANDBY && own.state() != SyncState.PAUSED)
        .filter(own -> own.version().isPresent() && own.error().isEmpty())
        .flatMap(own -> unchecked.map(own.lag()::plus))
        .filter(atMost -> atMost.compareTo(limit) <= 0)
        .isPresent();
  }

  /** Throws unless the Delta log shows that a target at this position is within the limit. */
  void require(Position held) {
    Optional<String> staleness;
    try {
      staleness = staleness(held);
    } catch (TrifoldException unreadable) {
      throw stale(
          held,
          "cannot be compared with its Delta table",
          Optional.of(ErrorRecord.of(unreadable, Optional.empty(), now)));
    }
    if (staleness.isPresent()) {
      throw stale(
          held, staleness.get(), source.error().or(() -> target.flatMap(TargetView::error)));
    }
  }

  private Optional<String> staleness(Position held) {
    SourceLog log = table.runner().job().source().open(Optional.of(held));
    if (log.match(held) == SourceLog.Match.OTHER_TABLE) {
      return Optional.of("its Delta table was dropped and made again");
    }
    return log.firstTimeAfter(held.version())
        .map(since -> Duration.between(since, now))
        .filter(lag -> lag.compareTo(limit) > 0)
        .map(lag -> "is " + rounded(lag) + " behind Delta version " + log.head());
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
            + ", and its max_lag is "
            + Durations.format(limit)
            + ". "
            + cause.map(ErrorRecord::message).orElseGet(this::whyIdle),
        cause.map(ErrorRecord::remedy).orElse("Sync it, or raise max_lag."));
  }

  private String whyIdle() {
    if (source.state() == SyncState.PAUSED) {
      return "It is paused.";
    }
    if (source.state() == SyncState.STANDBY) {
      return "Another daemon of the Kafka group syncs it, and has the cause on its status page.";
    }
    return spec.schedule().isContinuous()
        ? "Its sync has not caught up yet."
        : "It is synced only on its schedule.";
  }

  private static String rounded(Duration lag) {
    return Durations.format(lag.toSeconds() > 0 ? lag.truncatedTo(ChronoUnit.SECONDS) : lag);
  }
}
