package dev.trifold.server.tables;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A notice for each table that a search has lost, until it is back or a day has passed. */
final class VanishedTables {
  static final Duration SHOWN_FOR = Duration.ofDays(1);
  static final int MAX_LISTED = 20;

  private static final Logger LOG = LoggerFactory.getLogger(VanishedTables.class);
  private static final String REMEDY =
      "If that is not intended, restore it or check the mount. It is synced again once a search finds it.";

  private final Map<Location, Instant> oldestFirst = new LinkedHashMap<>();

  void add(Location table, Instant now) {
    synchronized (this) {
      oldestFirst.remove(table);
      oldestFirst.put(table, now);
    }
    LOG.atWarn()
        .addKeyValue("table", table.display())
        .addKeyValue("code", ErrorCode.TABLE_VANISHED.label())
        .log("{}", notice(table.display() + " is", now).text());
  }

  /** Ends the notices that are old, or whose table is back. */
  synchronized void prune(Predicate<Location> isBack, Instant now) {
    oldestFirst
        .entrySet()
        .removeIf(
            lost -> isBack.test(lost.getKey()) || now.isAfter(lost.getValue().plus(SHOWN_FOR)));
  }

  synchronized int count() {
    return oldestFirst.size();
  }

  /** When a whole lake goes, one notice stands for all but the newest few. */
  synchronized List<ErrorRecord> notices() {
    int unlisted = Math.max(0, oldestFirst.size() - MAX_LISTED);
    List<ErrorRecord> notices = new ArrayList<>();
    oldestFirst.entrySet().stream()
        .skip(unlisted)
        .forEach(lost -> notices.add(notice(lost.getKey().display() + " is", lost.getValue())));
    if (unlisted > 0) {
      notices.add(
          notice(
              Text.count(unlisted, "more table")
                  + ", named in the log, "
                  + (unlisted == 1 ? "is" : "are"),
              oldestFirst.values().iterator().next()));
    }
    return notices;
  }

  private static ErrorRecord notice(String subject, Instant since) {
    return ErrorRecord.of(
        TrifoldException.failed(
            ErrorCode.TABLE_VANISHED, subject + " gone, and no longer synced or served.", REMEDY),
        Optional.empty(),
        since);
  }
}
