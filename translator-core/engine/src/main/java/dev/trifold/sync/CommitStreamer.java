package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Inspection;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Batching;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Streams updates into target commits, while their footers are checked, and keeps count. */
final class CommitStreamer {
  private final OpenTarget open;
  private final Publishing catalogs;
  private final SyncOptions options;
  private final FooterReads footers;
  private final SyncMemory memory;
  private final Warnings warnings;

  /** Without the writes that the target holds back, and with them. */
  private SyncTally shown = SyncTally.NONE;

  private SyncTally written = SyncTally.NONE;
  private long commitsDone;
  private long commitsInAll = 1;
  private long files;
  private Copied copied = Copied.NONE;
  private Copied admitted = Copied.NONE;

  CommitStreamer(
      OpenTarget open,
      Publishing catalogs,
      SyncOptions options,
      SyncMemory memory,
      Warnings warnings) {
    this.footers = new FooterReads(open, options.footers());
    this.catalogs = catalogs;
    this.memory = memory;
    this.warnings = warnings;
    this.open = open;
    this.options = options;
  }

  /** Counts what the target holds back too. */
  SyncTally tally() {
    return written;
  }

  /** Notes what the target was found to hold. */
  void found(Optional<TargetCommit> synced) {
    shown = shown.at(synced);
    written = shown;
  }

  boolean holdsBack() {
    return written.commits() > shown.commits();
  }

  /** Shows readers what the target holds back. If that fails, it is counted no more. */
  void flush() {
    if (holdsBack()) {
      SyncTally heldBack = written;
      written = shown;
      open.as(Batching.class)
          .flatMap(Batching::flush)
          .ifPresent(synced -> shown = heldBack.at(Optional.of(synced)));
      written = shown;
    }
  }

  void expectCommits(long more) {
    commitsInAll = commitsDone + more;
    options.limit().requireCommits(more);
  }

  /** Those of commits that failed too, since the copies stay; in a dry run none do. */
  Copied copied() {
    return copied;
  }

  /** Has the footers of a backlog's next commits opened while one is written. */
  Cursor<Update> readAhead(Cursor<Update> commits) {
    return new CommitsAhead(commits, footers, open.ref().context());
  }

  /**
   * Writes one update.
   *
   * @param moreFollows whether the target may hold the write back
   */
  void commit(SourceLog log, Update update, Mode mode, boolean moreFollows) {
    try (Cursor<List<FileChange>> changes = update.changes()) {
      if (mode != Mode.INCREMENTAL && !memory.refused.isEmpty()) {
        retryRefusedFiles(log, update.state(), mode);
      }
      write(log, update.with(changes), mode, moreFollows);
    }
  }

  private void write(SourceLog log, Update update, Mode mode, boolean moreFollows) {
    TableState state = update.state();
    Optional<TargetCommit> base = written.synced().filter(held -> mode == Mode.INCREMENTAL);
    var check = new FooterCheck(state, base.map(held -> open.source().stateAt(held.position())));
    CommitCopier copier = copierOf(log, state, mode, check::note);
    boolean copiesStay = !open.ref().settings().dryRun();
    long filesBefore = files;
    try (Write write = open.target().begin(update, mode, copier)) {
      (write.copies() ? update.changes() : footers.ahead(state, update.changes()))
          .drain(
              batch -> {
                if (Thread.currentThread().isInterrupted()) {
                  throw TrifoldException.stopped();
                }
                options.limit().requireFiles(files + batch.size());
                try {
                  write.accept(write.copies() ? batch : footers.apply(state, batch, check::note));
                } catch (TrifoldException e) {
                  if (e.kind() == TrifoldException.Kind.UNSUPPORTED
                      && files > filesBefore
                      && !write.copies()) {
                    memory.refused =
                        addedBy(batch).map(DataFile::location).collect(Collectors.toSet());
                  }
                  throw e;
                }
                addedBy(batch).forEach(check::notePartition);
                files += batch.size();
                options.progress().advanced(commitsDone, commitsInAll, files);
              });
      if (write instanceof Publishable.Growing growing && growing.addsPartitions()) {
        written.synced().ifPresent(catalogs::addPartitions);
      }
      Position position = check.position(options.footers() || write.copies());
      Optional<Write.Committed> heldBack =
          moreFollows && write instanceof Batching.Deferrable deferrable
              ? deferrable.holdBack(position)
              : Optional.empty();
      Write.Committed committed = heldBack.orElseGet(() -> write.commit(position));
      written = written.after(committed);
      shown = heldBack.isPresent() ? shown : written;
      copiesStay = true;
      commitsInAll = Math.max(commitsInAll, ++commitsDone);
      options.progress().advanced(commitsDone, commitsInAll, files);
      warnings.addAll(check.warnings());
      warnings.addAll(update.warnings());
      warnings.addAll(committed.warnings());
    } finally {
      copied = copiesStay ? copied.plus(copier.copied()) : copied;
    }
  }

  /**
   * Throws the last refusal again if its files are still live. Otherwise each commit to a refused
   * table would open all the footers that come before them.
   */
  private void retryRefusedFiles(SourceLog log, TableState state, Mode mode) {
    Update trial = log.snapshot(state.version(), open.ref().provider().descriptor().detail());
    List<FileChange> live = new ArrayList<>();
    trial
        .changes()
        .drain(
            batch ->
                addedBy(batch)
                    .filter(file -> memory.refused.contains(file.location()))
                    .forEach(file -> live.add(new FileChange.Added(file))));
    try (Write write = open.target().begin(trial, mode, copierOf(log, state, mode, seen -> {}))) {
      if (!write.copies()) {
        write.accept(footers.apply(state, live, seen -> {}));
      }
    }
    memory.refused = Set.of();
  }

  private CommitCopier copierOf(
      SourceLog log, TableState state, Mode mode, Consumer<Inspection> observer) {
    return new CommitCopier(
        open.source(),
        open.files(),
        open.ref(),
        state,
        options.progress(),
        this::admit,
        () ->
            mode == Mode.INCREMENTAL
                ? 0
                : Shard.ALL.bytesOf(log.snapshot(state.version(), Detail.FILES)),
        () -> log.snapshot(state.version(), Detail.FILES),
        observer);
  }

  private synchronized void admit(Copied more) {
    admitted = admitted.plus(more);
    options.limit().requireCopies(admitted);
  }

  private static Stream<DataFile> addedBy(List<FileChange> batch) {
    return batch.stream()
        .filter(FileChange.Added.class::isInstance)
        .map(change -> ((FileChange.Added) change).file());
  }
}
