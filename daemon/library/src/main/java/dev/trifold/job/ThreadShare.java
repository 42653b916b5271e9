package dev.trifold.job;

import dev.trifold.storage.ParallelCalls;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * Lends {@link ParallelCalls} a limited number of threads. A call that finds none free is not
 * queued: its caller runs it when it needs the result.
 */
final class ThreadShare implements Executor {
  private final Executor threads;
  private final Semaphore free;

  ThreadShare(Executor threads, int limit) {
    this.threads = threads;
    this.free = new Semaphore(limit);
  }

  @Override
  public void execute(Runnable call) {
    Runnable lent =
        () -> {
          try {
            call.run();
          } finally {
            free.release();
          }
        };
    if (free.tryAcquire()) {
      try {
        threads.execute(lent);
      } catch (RuntimeException | OutOfMemoryError e) {
        free.release();
        throw e;
      }
    }
  }
}
