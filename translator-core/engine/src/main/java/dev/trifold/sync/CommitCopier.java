package dev.trifold.sync;

import dev.trifold.error.Advice;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.Inspection;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Copier;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.spi.Source;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The {@link Copier} of one commit. */
public final class CommitCopier implements Copier {
  /** Each copy under way holds a few buffers of megabytes, and may keep a core busy. */
  private static final int MAX_COPIES_AT_ONCE = 4;

  private final Source source;
  private final DataFiles dataFiles;
  private final SyncContext context;
  private final boolean dryRun;
  private final TableState state;
  private final Progress progress;
  private final Consumer<Copied> admit;
  private final Consumer<Inspection> observer;
  private final LongSupplier expectedBytes;
  private final Supplier<Update> snapshot;
  private final Semaphore slots = new Semaphore(MAX_COPIES_AT_ONCE);

  /** Each running step holds its read lock. */
  private final ReadWriteLock steps = new ReentrantReadWriteLock();

  private volatile boolean abandoned;
  private Copied copied = Copied.NONE;
  private long bytesInAll;
  private long bytesSeen;
  private long bytesDone;

  /**
   * Makes the copier of one version.
   *
   * @param admit hears how much more is about to be copied, and may throw
   * @param expectedBytes asked once, and only if the commit copies; 0 if unknown
   * @param observer hears of each footer, from any thread
   */
  public CommitCopier(
      Source source,
      DataFiles dataFiles,
      TargetRef target,
      TableState state,
      Progress progress,
      Consumer<Copied> admit,
      LongSupplier expectedBytes,
      Supplier<Update> snapshot,
      Consumer<Inspection> observer) {
    this.snapshot = snapshot;
    this.observer = observer;
    this.source = source;
    this.dataFiles = dataFiles;
    this.context = target.confined();
    this.dryRun = target.settings().dryRun();
    this.state = state;
    this.progress = progress;
    this.admit = admit;
    this.expectedBytes = expectedBytes;
  }

  @Override
  public <T> List<T> map(List<DataFile> files, Function<DataFile, T> step) {
    expect(files);
    boolean finished = false;
    try {
      List<T> results = context.ioExecutor().map(files, file -> run(step, file));
      finished = true;
      return results;
    } finally {
      if (!finished) {
        abandon();
      }
    }
  }

  /** Waits for the steps that have begun: no copy may land after its write has given up. */
  @SuppressWarnings("LockNotBeforeTry") // Taking the lock is the wait; nothing runs under it.
  private void abandon() {
    abandoned = true;
    Lock all = steps.writeLock();
    all.lock();
    all.unlock();
  }

  @Override
  public PlannedCopy plan(DataFile file, CopyLayout layout) {
    try {
      PlannedCopy plan = dataFiles.planCopy(state, file, layout);
      observer.accept(plan.inspection());
      return plan;
    } catch (TrifoldException e) {
      throw UnreadableFiles.refusal(e, state, "copied", Advice.NONE);
    }
  }

  @Override
  public long make(PlannedCopy plan, Location place) {
    Storage storage = context.storage();
    Optional<StoredFile> found = storage.stat(place);
    if (found.isPresent()) {
      return found.get().bytes();
    }
    long bytes = dryRun ? plan.inspection().corrected().bytes() : write(plan, place);
    synchronized (this) {
      copied = copied.plus(new Copied(1, bytes));
    }
    return bytes;
  }

  @Override
  public TableState stateAt(Position position) {
    return source.stateAt(position);
  }

  @Override
  public boolean allFilesMatch(Predicate<DataFile> test) {
    var all = new AtomicBoolean(true);
    snapshot
        .get()
        .changes()
        .drain(
            batch ->
                batch.forEach(
                    change ->
                        all.compareAndSet(true, test.test(((FileChange.Added) change).file()))));
    return all.get();
  }

  synchronized Copied copied() {
    return copied;
  }

  private <T> T run(Function<DataFile, T> step, DataFile file) {
    steps.readLock().lock();
    try {
      requireWanted();
      T result = step.apply(file);
      done(file);
      return result;
    } finally {
      steps.readLock().unlock();
    }
  }

  private void requireWanted() {
    if (abandoned || progress.isCancelled() || Thread.currentThread().isInterrupted()) {
      throw TrifoldException.stopped();
    }
  }

  private long write(PlannedCopy plan, Location place) {
    Storage storage = context.storage();
    var counter = new AtomicLong();
    slots.acquireUninterruptibly();
    try {
      requireWanted();
      storage.splice(place, out -> plan.writeTo(counting(out, counter)), storage::read);
      return counter.get();
    } catch (TrifoldException e) {
      throw UnreadableFiles.refusal(e, state, "copied", Advice.NONE);
    } finally {
      slots.release();
    }
  }

  private SplicingStream counting(SplicingStream out, AtomicLong bytes) {
    bytes.set(0);
    return new SplicingStream() {
      @Override
      public void copy(Location file, long offset, long length) throws IOException {
        requireWanted();
        out.copy(file, offset, length);
        bytes.addAndGet(length);
      }

      @Override
      public void write(byte[] content, int offset, int length) throws IOException {
        requireWanted();
        out.write(content, offset, length);
        bytes.addAndGet(length);
      }
    };
  }

  private synchronized void expect(List<DataFile> files) {
    long before = bytesInAll;
    if (bytesSeen == 0 && !files.isEmpty()) {
      bytesInAll = expectedBytes.getAsLong();
    }
    bytesSeen += files.stream().mapToLong(DataFile::bytes).sum();
    bytesInAll = Math.max(bytesInAll, bytesSeen);
    admit.accept(new Copied(files.size(), bytesInAll - before));
    progress.copied(bytesDone, bytesInAll);
  }

  private synchronized void done(DataFile file) {
    bytesDone += file.bytes();
    progress.copied(bytesDone, bytesInAll);
  }
}
