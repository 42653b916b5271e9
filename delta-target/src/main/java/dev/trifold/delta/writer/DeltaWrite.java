package dev.trifold.delta.writer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.LeftOutColumns;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.Target;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/** One Delta commit in the making. */
final class DeltaWrite implements Write {
  private final TargetLog log;
  private final LayoutChoice choice;
  private final Update update;
  private final TableState state;
  private final boolean incremental;

  /** The base, unless the log starts anew. */
  private final Optional<CommitHeader> base;

  private final DeltaLayout layout;
  private final boolean guesses;
  private final LeftOutColumns leftOut;
  private final HeldFiles held;
  private final SharedOrCopied files;
  private final FileLedger ledger;
  private final NameCensus census;
  private boolean anyMisfit;
  private boolean valuesFit = true;
  private boolean tried;

  DeltaWrite(TargetLog log, LayoutChoice choice, Update update, Target.Mode mode, Copier copier) {
    this.log = log;
    this.choice = choice;
    this.update = update;
    this.state = update.state();
    this.incremental = mode == Target.Mode.INCREMENTAL;
    DeltaHead head = log.head();
    this.base =
        head.header()
            .filter(header -> mode.trustsTarget() && !head.isMoved() && !header.history().erased());
    Optional<DeltaLayout> found = incremental ? Optional.empty() : choice.take(state);
    this.layout =
        incremental
            ? followed(copier).layout()
            : found.orElseGet(
                () ->
                    LayoutChoice.guess(
                        state,
                        head.header()
                            .filter(header -> header.wishes().shapeFilesLike(log.wishes()))));
    this.guesses = !incremental && found.isEmpty();
    this.leftOut = incremental ? followed(copier).leftOut() : new LeftOutColumns("");
    this.held = base.isPresent() ? log.files() : salvaged();
    boolean isPlain = layout.equals(DeltaLayout.plain(state.schema(), layout.partitioned()));
    this.files =
        new SharedOrCopied(
            log, state, layout, found.isPresent() || (incremental && isPlain), copier);
    this.ledger =
        new FileLedger(
            head,
            base.map(CommitHeader::contents),
            base.isPresent() ? held : new HeldFiles(FileIndex.EMPTY),
            state,
            layout,
            !incremental || update.changesRows());
    this.census = new NameCensus(state.schema());
  }

  private record Followed(DeltaLayout layout, LeftOutColumns leftOut) {}

  /** Throws {@code NEEDS_SNAPSHOT} for a change after which the files that stay may not fit. */
  private Followed followed(Copier copier) {
    CommitHeader header =
        base.orElseThrow(() -> TrifoldException.needsSnapshot("The Delta log starts anew."));
    TableState before = copier.stateAt(header.position());
    DeltaLayout kept = header.contents().layout();
    var columns = new LeftOutColumns(header.contents().leftOut());
    boolean fits =
        before.partitionBy().equals(state.partitionBy())
            && (before.schema().equals(state.schema())
                || (kept.mapping() == DeltaLayout.Mapping.NONE
                    && kept.equals(
                        DeltaLayout.plain(
                            state.schema(),
                            kept.partitioned() && DeltaReaderLimits.canPartition(state)))
                    && columns.followCopies(before.schema(), state.schema())));
    if (!fits) {
      throw TrifoldException.needsSnapshot("The new columns may not fit the files.");
    }
    return new Followed(kept, columns);
  }

  /** The copies of a log that starts anew, as far as they can be told. */
  private HeldFiles salvaged() {
    try {
      return log.head().fault().isEmpty() && log.wishes().rewrite() != Rewrite.NEVER
          ? log.files()
          : new HeldFiles(FileIndex.EMPTY);
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      return new HeldFiles(FileIndex.EMPTY);
    }
  }

  @Override
  public boolean copies() {
    return files.copies();
  }

  @Override
  public void accept(List<FileChange> batch) {
    List<DataFile> added = new ArrayList<>();
    try {
      for (FileChange change : batch) {
        if (change instanceof FileChange.Added addition) {
          added.add(addition.file());
        } else {
          ledger.remove((FileChange.Removed) change);
        }
      }
      for (SharedOrCopied.Resolved file : files.resolve(added, held, base.isPresent())) {
        note(file);
        if (!anyMisfit) {
          ledger.add(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void note(SharedOrCopied.Resolved file) {
    anyMisfit |= file.misfit();
    if (anyMisfit && !guesses) {
      throw TrifoldException.needsSnapshot("A file does not fit the layout.");
    }
    valuesFit &= DeltaReaderLimits.canPartition(state, file.source());
    if (guesses && !file.mustBeCopied()) {
      census.note(file.source());
    }
    NameCensus.namesIn(file.source())
        .forEach(
            (path, id) -> {
              if (id.isEmpty()) {
                leftOut.add(path);
              }
            });
  }

  @Override
  public Committed commit(Position position) {
    if (guesses) {
      choice.confirm(state, layout, anyMisfit, census, valuesFit, log);
    }
    if (!incremental) {
      ledger.removeUnseen(log);
    }
    DeltaHead head = log.head();
    String id =
        head.header()
            .filter(
                header -> header.synced().tableId().equals(position.tableId()) || base.isPresent())
            .map(header -> header.contents().id())
            .orElseGet(() -> UUID.randomUUID().toString());
    boolean hasVectors =
        ledger.hasVectors() || (incremental && base.orElseThrow().contents().hasVectors());
    DeltaReaderLimits.checkReservedNames(state, hasVectors);
    ObjectNode metadata = DeltaActions.metadata(id, state, layout, hasVectors);
    var header =
        new CommitHeader(
            CommitHeader.FORMAT,
            head.folder().place().table().toString(),
            CommitHeader.Synced.of(position),
            ledger.contents(
                id, LayoutChoice.definitionOf(metadata), layout, hasVectors, leftOut.text()),
            log.wishes(),
            history(head, position),
            ledger.lastRemoved().map(Location::toString).orElse(""),
            base.map(CommitHeader::withdrawnFor).orElse(""));
    Storage.Content actions = ledger.finish();
    tried = true;
    log.commit(
        header,
        update.operation().isEmpty() ? "WRITE" : update.operation(),
        Optional.of(metadata),
        actions);
    log.remember(ledger.after());
    return new Committed(log.shown(), ledger.added(), ledger.removed(), List.of());
  }

  private CommitHeader.History history(DeltaHead head, Position position) {
    long version = head.version() + 1;
    if (base.isEmpty()) {
      return new CommitHeader.History(version, version, false, List.of());
    }
    Optional<CommitHeader.Removal> removal =
        ledger.removed() == 0
            ? Optional.empty()
            : Optional.of(new CommitHeader.Removal(version, version, position.version()));
    return DeltaEraser.historyWith(head, removal);
  }

  @Override
  public void close() {
    ledger.close();
    try {
      if (!tried) {
        ledger.discardVectors();
      }
    } catch (TrifoldException e) {
      LoggerFactory.getLogger(DeltaWrite.class).debug("A later clean-up deletes the vectors.", e);
    }
  }
}
