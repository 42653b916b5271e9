package dev.trifold.server.schedule;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** The threads and the timer that the scheduler runs on. No method runs its job in the caller. */
public interface Execution {
  /** A step that is due later. */
  interface Alarm {
    Alarm NONE = () -> {};

    void cancel();
  }

  /** Starts a job at once, on a thread of its own. */
  void start(Runnable job);

  /** Runs a step that never blocks, later. */
  Alarm after(Duration delay, Runnable step);

  /** Repeats a step that never blocks, whatever it throws. The first run is a period from now. */
  Alarm every(Duration period, Runnable step);

  /** Repeats a job that may block, and skips a turn while the last run has not ended. */
  default Alarm everyAlone(Duration period, Runnable job) {
    var running = new AtomicBoolean();
    Runnable run =
        () -> {
          try {
            job.run();
          } finally {
            running.set(false);
          }
        };
    return every(
        period,
        () -> {
          if (running.compareAndSet(false, true)) {
            try {
              start(run);
            } catch (OutOfMemoryError e) {
              running.set(false);
            }
          }
        });
  }
}
