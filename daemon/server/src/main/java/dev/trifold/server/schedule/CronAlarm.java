package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Fires at each time of a table's schedule. It never fires while it holds its lock. */
final class CronAlarm {
  private static final Duration OVERDUE = Duration.ofMinutes(1);

  private final TableSpec spec;
  private final SchedulerContext scheduling;
  private final Runnable onSchedule;
  private Execution.Alarm alarm = Execution.Alarm.NONE;
  private volatile Optional<Instant> due = Optional.empty();
  private boolean stopped;

  CronAlarm(TableSpec spec, SchedulerContext scheduling, Runnable onSchedule) {
    this.spec = spec;
    this.scheduling = scheduling;
    this.onSchedule = onSchedule;
  }

  Optional<Instant> due() {
    return due;
  }

  synchronized void start() {
    if (due.isEmpty()) {
      setAfter(scheduling.clock().instant());
    }
  }

  /** Makes up for a time that the timer slept through, or lost to a full heap. */
  void fireIfOverdue() {
    due.filter(time -> scheduling.clock().instant().isAfter(time.plus(OVERDUE)))
        .ifPresent(this::onTime);
  }

  synchronized void stop() {
    stopped = true;
    alarm.cancel();
  }

  private void onTime(Instant time) {
    onSchedule.run();
    // The timer may run a little ahead of the wall clock, or far behind it after a suspend.
    Instant now = scheduling.clock().instant();
    setAfter(now.isAfter(time) ? now : time);
  }

  private synchronized void setAfter(Instant after) {
    alarm.cancel();
    due = spec.schedule().next(after, spec.timezone());
    if (due.isPresent() && !stopped) {
      Instant time = due.get();
      Duration delay = Duration.between(scheduling.clock().instant(), time);
      alarm = scheduling.execution().after(delay, () -> onTime(time));
    }
  }
}
