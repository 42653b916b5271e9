package dev.trifold.server.schedule;

import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs jobs and alarms on the test's thread, as a fake clock reaches them. */
public final class ManualExecution implements Execution {
  private record DueStep(Instant time, long order, Runnable step) {}

  private final FakeClock clock;
  private final Deque<Runnable> jobs = new ArrayDeque<>();
  private final NavigableSet<DueStep> alarms =
      new TreeSet<>(Comparator.comparing(DueStep::time).thenComparingLong(DueStep::order));
  private long order;
  private boolean heapFull;

  public ManualExecution(FakeClock clock) {
    this.clock = clock;
  }

  @Override
  public void start(Runnable job) {
    requireMemory();
    jobs.add(job);
  }

  @Override
  public Alarm after(Duration delay, Runnable step) {
    requireMemory();
    DueStep due = schedule(delay, step);
    return () -> alarms.remove(due);
  }

  @Override
  public Alarm every(Duration period, Runnable step) {
    var cancelled = new AtomicBoolean();
    repeat(period, step, cancelled);
    return () -> cancelled.set(true);
  }

  /** While it is full, no job and no alarm can be made. */
  public void heapFull(boolean full) {
    heapFull = full;
  }

  /** The jobs that have been given a thread. They hang until {@link #pass} runs them. */
  public int startedJobs() {
    return jobs.size();
  }

  /** Runs all that is due within this time. A job takes no time. */
  public void pass(Duration time) {
    Instant end = clock.instant().plus(time);
    while (!jobs.isEmpty() || (!alarms.isEmpty() && !alarms.first().time().isAfter(end))) {
      try {
        (jobs.isEmpty() ? nextAlarm() : jobs.remove()).run();
      } catch (OutOfMemoryError e) {
        if (!heapFull) {
          throw e;
        }
      }
    }
    clock.set(end);
  }

  private Runnable nextAlarm() {
    DueStep due = alarms.first();
    alarms.remove(due);
    if (due.time().isAfter(clock.instant())) {
      clock.set(due.time());
    }
    return due.step();
  }

  private void repeat(Duration period, Runnable step, AtomicBoolean cancelled) {
    schedule(
        period,
        () -> {
          if (!cancelled.get()) {
            repeat(period, step, cancelled);
            step.run();
          }
        });
  }

  private DueStep schedule(Duration delay, Runnable step) {
    var due = new DueStep(clock.instant().plus(delay), order++, step);
    alarms.add(due);
    return due;
  }

  private void requireMemory() {
    if (heapFull) {
      throw new OutOfMemoryError("Java heap space");
    }
  }
}
