package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lets a command work on many small tables at once, which mostly wait for their store, and on only
 * a few large ones, which fill the heap. A table counts as large once it lists a large log.
 */
final class TableTurns {
  static final int LARGE_AT_ONCE = 4;
  static final int AT_ONCE = 32;

  private static final long SMALL_LISTING_BYTES = 2 << 20;

  private final Semaphore large;
  private final LongAdder calls = new LongAdder();
  private final LongAdder done = new LongAdder();

  TableTurns(int largeAtOnce) {
    this.large = new Semaphore(largeAtOnce, true);
  }

  <T> T run(TargetChoice table, Function<TargetChoice, T> work) {
    var turn = new Turn();
    SyncContext context = table.job().context();
    TableJob job =
        table
            .job()
            .within(
                new SyncContext(
                    new InterceptedStorage(context.storage(), turn),
                    context.ioExecutor(),
                    context.clock(),
                    context.thresholds()));
    try {
      return work.apply(new TargetChoice(job, table.configured(), table.named()));
    } finally {
      turn.end();
      done.increment();
    }
  }

  /** How far the command has come. */
  String describe(int tables) {
    return (tables > 1 ? done.sum() + " of " + tables + " tables, " : "")
        + Text.count(calls.sum(), "storage call");
  }

  private final class Turn implements InterceptedStorage.Interceptor {
    private boolean isLarge;
    private boolean ended;

    @Override
    public <T> T around(
        InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
      calls.increment();
      T result = proceed.get();
      if (result instanceof List<?> listing
          && listing.stream().mapToLong(file -> ((StoredFile) file).bytes()).sum()
              > SMALL_LISTING_BYTES) {
        awaitRoom();
      }
      return result;
    }

    private synchronized void awaitRoom() {
      if (!isLarge && !ended) {
        large.acquireUninterruptibly();
        isLarge = true;
      }
    }

    synchronized void end() {
      ended = true;
      large.release(isLarge ? 1 : 0);
    }
  }
}
