package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.spi.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * How often one table is polled, and how much each poll asks. Idle polls are nearly all of a lake's
 * bill, and a listing costs as much as twelve questions by name. Guarded by the table's runner.
 */
final class PollPlan {
  static final Duration QUIET_AFTER = Duration.ofMinutes(5);
  static final Duration WHILE_QUIET = Duration.ofSeconds(30);
  static final Duration WHILE_EVENTS_ARRIVE = Duration.ofMinutes(2);

  /** A scheduled table is polled only to show its lag. */
  private static final Duration WHILE_SCHEDULED = Duration.ofMinutes(1);

  private static final int POLLS_BETWEEN_CHECKS = 10;
  private static final Duration MIN_BETWEEN_CHECKS = Duration.ofMinutes(1);
  private static final Duration MAX_BETWEEN_CHECKS = Duration.ofHours(1);

  /** Only a listing sees past a missing commit, and a change to an earlier one. */
  static final Duration MAX_BETWEEN_LISTINGS = Duration.ofMinutes(5);

  /** What a poll asks of the log, the cheapest first. */
  enum PollKind {
    NEXT_COMMIT,
    NEXT_AND_LAST_COMMIT,
    LISTING
  }

  /**
   * One poll.
   *
   * @param checksTargets polls watch only the log, so a deleted target needs a look now and then
   */
  record Step(PollKind kind, boolean checksTargets) {
    Source.Head ask(Source source, Optional<Source.Head> before) {
      return before.isEmpty() || kind == PollKind.LISTING
          ? source.poll(before)
          : source.pollByName(before.get(), kind == PollKind.NEXT_AND_LAST_COMMIT);
    }
  }

  private final TableSpec spec;
  private final boolean maySlow;
  private final LastNotification events;

  private Instant changedAt;
  private Instant checkedAt;
  private Instant listedAt;
  private boolean justMoved;
  private boolean notified;

  /** Its last commit came with no notification, so those of other tables say nothing of it. */
  private boolean unannounced;

  PollPlan(TableSpec spec, boolean charged, LastNotification events, Instant now) {
    this.spec = spec;
    this.maySlow = charged && !spec.isPollSet();
    this.events = events;
    this.changedAt = now;
    this.checkedAt = now;
    this.listedAt = now;
  }

  /** The time from one poll to the next. */
  Duration interval(Instant now) {
    Duration usual = spec.poll();
    if (isSlowed(now)) {
      usual = events.isRecent(now) && !unannounced ? WHILE_EVENTS_ARRIVE : WHILE_QUIET;
    }
    return spec.schedule().isContinuous()
        ? usual
        : Collections.max(List.of(usual, WHILE_SCHEDULED));
  }

  /**
   * Plans a poll that starts now.
   *
   * @param routine false if something asked for it, or the last one failed
   */
  Step next(Instant now, boolean routine) {
    boolean checks = !now.isBefore(checkedAt.plus(betweenChecks(now)));
    if (checks) {
      checkedAt = now;
    }
    // The next poll may come a tenth late.
    Instant nextPoll = now.plus(interval(now).multipliedBy(11).dividedBy(10));
    // A table that moved at the last poll has likely moved again, and would be listed anyway.
    if (!routine || justMoved || nextPoll.isAfter(listedAt.plus(MAX_BETWEEN_LISTINGS))) {
      listedAt = now;
      return new Step(PollKind.LISTING, checks);
    }
    // A limit on lag that the user set trusts each poll to show a re-created table.
    boolean confirms = !isSlowed(now) || (spec.isMaxLagSet() && spec.maxLag().isPresent());
    return new Step(confirms ? PollKind.NEXT_AND_LAST_COMMIT : PollKind.NEXT_COMMIT, checks);
  }

  void polled(Optional<Source.Head> before, Source.Head found, Instant now) {
    justMoved = before.isPresent() && !before.get().equals(found);
    if (before.isEmpty()) {
      changedAt = Collections.min(List.of(found.time(), now));
    } else if (justMoved) {
      changedAt = now;
      unannounced = !notified;
    }
    notified = false;
  }

  void notified(Instant now) {
    events.record(now);
    notified = true;
    unannounced = false;
  }

  private boolean isSlowed(Instant now) {
    return maySlow && !now.isBefore(changedAt.plus(QUIET_AFTER));
  }

  private Duration betweenChecks(Instant now) {
    Duration polls = (isSlowed(now) ? WHILE_QUIET : spec.poll()).multipliedBy(POLLS_BETWEEN_CHECKS);
    return Collections.max(
        List.of(MIN_BETWEEN_CHECKS, Collections.min(List.of(polls, MAX_BETWEEN_CHECKS))));
  }
}
