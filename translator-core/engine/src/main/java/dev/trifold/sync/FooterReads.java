package dev.trifold.sync;

import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens the footers of added files, many at a time, and across the commits of a backlog. For one
 * thread.
 */
final class FooterReads {
  /** One footer, which is read at most once. */
  private final class Read {
    final TableState state;
    final DataFile file;
    @Nullable Supplier<Inspection> result;
    boolean ended;

    Read(TableState state, DataFile file) {
      this.state = state;
      this.file = file;
    }

    Inspection run() {
      try {
        return files.inspect(state, file, detail);
      } catch (TrifoldException e) {
        throw UnreadableFiles.refusal(e, state, "checked", everyFooter ? UNCHECKED : Advice.NONE);
      }
    }

    void end() {
      underWay -= result != null && !ended ? 1 : 0;
      ended = true;
    }
  }

  private static final Advice UNCHECKED =
      Advice.of(" To take it unchecked, ", Fix.syncWith("footers", "false"), ".");

  private final DataFiles files;
  private final Detail detail;
  private final ParallelCalls ioExecutor;
  private final boolean everyFooter;
  private final IdentityHashMap<List<FileChange>, List<Read>> expected = new IdentityHashMap<>();
  private final Deque<Read> waiting = new ArrayDeque<>();
  private int underWay;

  FooterReads(OpenTarget open, boolean everyFooter) {
    this.files = open.files();
    this.detail = open.ref().provider().descriptor().detail();
    this.ioExecutor = open.ref().context().ioExecutor();
    this.everyFooter = everyFooter;
  }

  /** Says that a batch will come. Its reads start when those before it leave room. */
  void expect(TableState state, List<FileChange> batch) {
    List<Read> reads = readsOf(state, batch);
    expected.put(batch, reads);
    waiting.addAll(reads);
  }

  /** Says that an expected batch has had its turn, or will not come. */
  void forget(List<FileChange> batch) {
    Optional.ofNullable(expected.remove(batch)).ifPresent(reads -> reads.forEach(Read::end));
    while (!waiting.isEmpty() && waiting.element().ended) {
      waiting.remove();
    }
  }

  /** Gives the batch with each added file as its footer shows it. */
  List<FileChange> apply(TableState state, List<FileChange> batch, Consumer<Inspection> observer) {
    List<Read> reads = expected.remove(batch);
    if (reads == null) {
      reads = readsOf(state, batch);
      for (int i = reads.size() - 1; i >= 0; i--) {
        waiting.addFirst(reads.get(i));
      }
    }
    List<FileChange> shown = new ArrayList<>(batch.size());
    Iterator<Read> next = reads.iterator();
    try {
      for (FileChange change : batch) {
        if (!(change instanceof FileChange.Added added)) {
          shown.add(change);
        } else if (opens(added.file())) {
          Inspection inspection = await(next.next());
          observer.accept(inspection);
          shown.add(new FileChange.Added(inspection.corrected()));
        } else {
          shown.add(new FileChange.Added(unread(state, added.file())));
        }
      }
    } finally {
      reads.forEach(Read::end);
    }
    return shown;
  }

  private Inspection await(Read read) {
    while (underWay < ioExecutor.width() && !waiting.isEmpty()) {
      Read next = waiting.remove();
      if (!next.ended) {
        next.result = ioExecutor.start(next::run);
        underWay++;
      }
    }
    Supplier<Inspection> result = read.result;
    read.end();
    return result == null ? read.run() : result.get();
  }

  private List<Read> readsOf(TableState state, List<FileChange> batch) {
    List<Read> reads = new ArrayList<>();
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added added && opens(added.file())) {
        reads.add(new Read(state, added.file()));
      }
    }
    return reads;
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
