package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.time.Instant;
import java.util.Optional;

/**
 * An error that is kept for display, without its stack trace and causes.
 *
 * @param since when errors with this code began
 */
public record ErrorRecord(
    TrifoldException.Kind kind,
    String code,
    String message,
    Advice advice,
    DaemonWording wording,
    Instant since) {
  public static ErrorRecord of(TrifoldException error, Optional<ErrorRecord> before, Instant now) {
    Instant since =
        before.filter(old -> old.code.equals(error.code())).map(ErrorRecord::since).orElse(now);
    return new ErrorRecord(
        error.kind(), error.code(), error.problem(), error.advice(), DaemonWording.GENERAL, since);
  }

  /** With a remedy that fits one table's config, and can be run as it stands. */
  ErrorRecord about(TableSpec table, String failingTarget) {
    return new ErrorRecord(
        kind, code, message, advice, new DaemonWording(Optional.of(table), failingTarget), since);
  }

  public String remedy() {
    return wording.of(advice);
  }

  public boolean is(ErrorCode cause) {
    return code.equals(cause.label());
  }

  /** The message and the remedy, for the log. */
  public String text() {
    return (message + " " + remedy()).strip();
  }
}
