package dev.trifold.server.schedule;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.ByteSizes;
import dev.trifold.job.CopyProgress;
import dev.trifold.storage.Location;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** Logs what happens to one table. An error that repeats is logged once, and then its end. */
final class TableLogger {
  private static final Logger LOG = LoggerFactory.getLogger(TableLogger.class);

  private final Location table;

  TableLogger(Location table) {
    this.table = table;
  }

  void synced(RunRecord run) {
    if (run.commits() > 0) {
      about(Level.INFO, run.target())
          .addKeyValue("version", run.version().orElse(-1))
          .addKeyValue("duration_ms", run.took().toMillis())
          .log(
              "{}: {} is at version {} ({} added, {} removed{}, {} ms, by {}).",
              table.display(),
              run.target(),
              run.version().orElse(-1),
              Text.count(run.filesAdded(), "file"),
              run.filesRemoved(),
              run.copied().files() == 0 ? "" : ", " + ByteSizes.format(run.copied()) + " copied",
              run.took().toMillis(),
              run.trigger().label());
    }
  }

  void copying(String target, CopyProgress progress) {
    about(Level.INFO, target)
        .addKeyValue("bytes_done", progress.bytesDone())
        .addKeyValue("bytes_in_all", progress.bytesInAll())
        .log("{}: {} is making copies: {}.", table.display(), target, progress.describe());
  }

  void warned(String target, String warning) {
    about(Level.WARN, target).log("{}: {}: {}", table.display(), target, warning);
  }

  /** Logs how the error of one part of the table, such as a target or its catalog, has changed. */
  void outcome(String part, Optional<ErrorRecord> before, Optional<TrifoldException> now) {
    if (now.isEmpty()) {
      before.ifPresent(
          ended -> about(Level.INFO, part).log("{}: {} works again.", table.display(), part));
      return;
    }
    TrifoldException error = now.get();
    boolean repeats = before.filter(old -> old.code().equals(error.code())).isPresent();
    Level level = error.is(ErrorCode.INTERNAL_ERROR) ? Level.ERROR : Level.WARN;
    about(repeats ? Level.DEBUG : level, part)
        .addKeyValue("code", error.code())
        .setCause(error)
        .log(
            "{}: {}: {}",
            table.display(),
            part,
            (error.problem() + " " + DaemonWording.GENERAL.of(error.advice())).strip());
  }

  private LoggingEventBuilder about(Level level, String part) {
    return LOG.atLevel(level).addKeyValue("table", table.display()).addKeyValue("part", part);
  }
}
