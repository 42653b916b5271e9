package dev.trifold.server.schedule;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real threads, which outlive a heap that one table has filled. */
public final class DaemonThreads implements Execution {
  private static final Logger LOG = LoggerFactory.getLogger(DaemonThreads.class);
  private static final Duration IDLE_THREAD_LIFE = Duration.ofMinutes(1);

  private final ExecutorService workers = pool("worker");
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, named("timer"), new ThreadPoolExecutor.DiscardPolicy());

  public DaemonThreads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** A thread for each job, kept a while for the next. A job after the shutdown is dropped. */
  public static ExecutorService pool(String name) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        IDLE_THREAD_LIFE.toSeconds(),
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        named(name),
        new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void start(Runnable job) {
    workers.execute(job);
  }

  @Override
  public Alarm after(Duration delay, Runnable step) {
    Future<?> due = timer.schedule(() -> survive(step), delay.toNanos(), TimeUnit.NANOSECONDS);
    return () -> due.cancel(false);
  }

  @Override
  public Alarm every(Duration period, Runnable step) {
    Future<?> due =
        timer.scheduleWithFixedDelay(
            () -> survive(step), period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    return () -> due.cancel(false);
  }

  /** Lets the jobs that run finish for a while, and then interrupts them. */
  public void stop(Duration toFinish, Duration toAbort) throws InterruptedException {

    timer.shutdownNow();
    workers.shutdown();
    try {
      workers.awaitTermination(toFinish.toNanos(), TimeUnit.NANOSECONDS);
    } finally {
      workers.shutdownNow();
    }
    workers.awaitTermination(toAbort.toNanos(), TimeUnit.NANOSECONDS);
  }

  private static void survive(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      report(e);
    }
  }

  private static void report(Throwable thrown) {
    try {
      if (thrown instanceof OutOfMemoryError) {
        LOG.debug("A step met a full heap, and is taken up again.", thrown);
      } else {
        LOG.error("A step of the daemon failed: {}", thrown.toString(), thrown);
      }
    } catch (OutOfMemoryError e) {
      // The table that filled the heap reports it, once its memory is free.
    }
  }

  private static ThreadFactory named(String name) {
    var count = new AtomicInteger();
    return job -> {
      var thread = new Thread(job, "trifold-" + name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      thread.setUncaughtExceptionHandler((ended, thrown) -> report(thrown));
      return thread;
    };
  }
}
