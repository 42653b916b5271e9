package dev.trifold.sync;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.spi.DataFiles;
import dev.trifold.storage.ParallelCalls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;

/**
 * Opens the footers of added files, many at a time, and across the commits of a backlog. For one
 * thread.
 */
final class FooterReads {
  /** A read that takes longer waits for a store, and not for a core. */
  private static final long REMOTE_NANOS = 2_000_000;

  /** How many times the usual number of calls are under way while the store is remote. */
  private static final int REMOTE_FACTOR = 12;

  private static final Advice UNCHECKED =
      Advice.of(" To take it unchecked, ", Fix.syncWith("footers", "false"), ".");

  private final DataFiles files;
  private final Detail detail;
  private final ParallelCalls ioExecutor;
  private final boolean everyFooter;
  private final IdentityHashMap<List<FileChange>, List<FutureTask<Inspection>>> expected =
      new IdentityHashMap<>();

  /** Each reader takes from here until it is empty, so that a local read pays for no hand-over. */
  private final Deque<FutureTask<Inspection>> waiting = new ConcurrentLinkedDeque<>();

  private final AtomicInteger readers = new AtomicInteger();
  private final LongAccumulator fastestRead = new LongAccumulator(Math::min, Long.MAX_VALUE);
  private boolean isRemote;

  FooterReads(OpenTarget open, boolean everyFooter) {
    this.files = open.files();
    this.detail = open.ref().provider().descriptor().detail();
    this.ioExecutor = open.ref().context().ioExecutor();
    this.everyFooter = everyFooter;
  }

  /** Says that a batch will come. Its reads start when those before it leave room. */
  void expect(TableState state, List<FileChange> batch) {
    if (!expected.containsKey(batch)) {
      List<FutureTask<Inspection>> reads = readsOf(state, batch);
      expected.put(batch, reads);
      waiting.addAll(reads);
    }
  }

  /** Says that an expected batch has had its turn, or will not come. */
  void forget(List<FileChange> batch) {
    Optional.ofNullable(expected.remove(batch)).ifPresent(this::end);
  }

  /** Expects each batch while the one before it is written. Closing it leaves the changes open. */
  Cursor<List<FileChange>> ahead(TableState state, Cursor<List<FileChange>> changes) {
    return new Cursor<>() {
      private final Deque<List<FileChange>> batches = new ArrayDeque<>();
      private List<FileChange> current = List.of();
      private boolean ended;

      @Override
      public Optional<List<FileChange>> next() {
        while (!ended && batches.size() < (isRemote ? 3 : 1)) {
          Optional<List<FileChange>> batch = changes.next();
          batch.ifPresent(batches::add);
          batch.ifPresent(each -> expect(state, each));
          ended = batch.isEmpty();
        }
        Optional<List<FileChange>> next = Optional.ofNullable(batches.poll());
        current = next.orElse(List.of());
        return next;
      }

      @Override
      public void close() {
        forget(current);
        batches.forEach(FooterReads.this::forget);
      }
    };
  }

  /** Gives the batch with each added file as its footer shows it. */
  List<FileChange> apply(TableState state, List<FileChange> batch, Consumer<Inspection> observer) {
    expect(state, batch);
    List<FutureTask<Inspection>> reads = requireNonNull(expected.remove(batch));
    startReaders();
    List<FileChange> shown = new ArrayList<>(batch.size());
    Iterator<FutureTask<Inspection>> next = reads.iterator();
    try {
      for (FileChange change : batch) {
        if (!(change instanceof FileChange.Added added)) {
          shown.add(change);
        } else if (opens(added.file())) {
          Inspection inspection = ParallelCalls.await(next.next());
          observer.accept(inspection);
          shown.add(new FileChange.Added(inspection.corrected()));
        } else {
          shown.add(new FileChange.Added(unread(state, added.file())));
        }
      }
    } finally {
      end(reads);
    }
    return shown;
  }

  private void startReaders() {
    long fastest = fastestRead.getThenReset();
    isRemote = fastest == Long.MAX_VALUE ? isRemote : fastest > REMOTE_NANOS;
    // The caller reads too, but may end up waiting for a read that another has begun.
    int limit = (ioExecutor.width() - 1) * (isRemote ? REMOTE_FACTOR : 1);
    long wanted =
        waiting.peekFirst() == waiting.peekLast()
            ? 0
            : waiting.stream().limit(Math.max(0, limit - readers.get())).count();
    for (int i = 0; i < wanted; i++) {
      ioExecutor.offer(() -> readOn(limit));
    }
  }

  private void readOn(int limit) {
    try {
      if (readers.incrementAndGet() <= limit) {
        for (Runnable read = waiting.poll(); read != null; read = waiting.poll()) {
          read.run();
        }
      }
    } finally {
      readers.decrementAndGet();
    }
  }

  private void end(List<FutureTask<Inspection>> reads) {
    reads.forEach(read -> read.cancel(false));
    for (FutureTask<Inspection> first = waiting.peek();
        first != null && first.isDone();
        first = waiting.peek()) {
      waiting.remove(first);
    }
  }

  private List<FutureTask<Inspection>> readsOf(TableState state, List<FileChange> batch) {
    List<FutureTask<Inspection>> reads = new ArrayList<>();
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added added && opens(added.file())) {
        reads.add(new FutureTask<>(() -> inspect(state, added.file())));
      }
    }
    return reads;
  }

  private Inspection inspect(TableState state, DataFile file) {
    long start = System.nanoTime();
    try {
      return files.inspect(state, file, detail);
    } catch (TrifoldException e) {
      throw UnreadableFiles.refusal(e, state, "checked", everyFooter ? UNCHECKED : Advice.NONE);
    } finally {
      fastestRead.accumulate(System.nanoTime() - start);
    }
  }

  private boolean opens(DataFile file) {
    return everyFooter || (detail == Detail.STATISTICS && file.rows().isEmpty());
  }

  /** Few writers put the partition columns into their files. */
  private static DataFile unread(TableState state, DataFile file) {
    List<Hazard> hazards = new ArrayList<>(3);
    hazards.add(new Hazard(Hazard.Kind.UNREAD_FOOTER, ""));
    for (int i = 0; i < state.partitionBy().size(); i++) {
      Hazard.ofAbsentPartition(state.partitionBy().get(i), file.partition().get(i), hazards);
    }
    return file.having(hazards);
  }
}
