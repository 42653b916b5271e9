package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.LogWriter;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.Position;
import dev.trifold.spi.Batching;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version's changes, in the current slice. A small one joins the {@link AppendBatch}. A large
 * one streams its logs before its claim: whoever else writes on that base writes the same version,
 * so the logs of a write that is lost or aborted do no harm.
 */
public final class AppendWrite implements Write, Batching.Deferrable {
  private final HudiFolder hoodie;
  private final Timeline timeline;
  private final AppendBatch batch;
  private final PendingCommit pending;
  private final List<FileEntry> entries = new ArrayList<>();
  private final List<DataPath> removed = new ArrayList<>();

  /** Set once the version turns out to be large. */
  private @Nullable LogWriter logs;

  private @Nullable ReplacedFiles hidden;
  private long added;
  private boolean correctsASize;

  public AppendWrite(
      HudiFolder hoodie, Timeline timeline, AppendBatch batch, PendingCommit pending) {
    this.hoodie = hoodie;
    this.timeline = timeline;
    this.batch = batch;
    this.pending = pending;
  }

  @Override
  public void accept(List<FileChange> changes) {
    for (FileChange change : changes) {
      if (change instanceof FileChange.Added addition) {
        add(pending.admit(addition.file()));
        correctsASize |=
            addition.file().hazards().stream()
                .anyMatch(hazard -> hazard.kind() == Hazard.Kind.FALSE_SIZE);
      } else if (change instanceof FileChange.Removed removal && removal.vectorId().isEmpty()) {
        // No file is ever listed with a deletion vector, so the removal of such a one is of none.
        remove(removal.location());
      }
      if (entries.size() + removed.size() >= hoodie.thresholds().entriesPerLog()) {
        startStreaming();
      }
      if (logs != null && correctsASize) {
        // Readers would take the larger of the true size and the one in an aborted write's log.
        throw TrifoldException.needsSnapshot(
            "This slice may list the files with their logged sizes.");
      }
    }
  }

  private void add(FileEntry entry) {
    if (hidden == null) {
      hidden = timeline.replacedFiles(timeline.head());
    }
    if (hidden.mayHide(entry.path()) || batch.hides(entry.path())) {
      throw TrifoldException.needsSnapshot("A file that was removed is added again.");
    }
    if (logs == null) {
      entries.add(entry);
    } else {
      logs.add(entry);
    }
    added++;
  }

  private void remove(Location file) {
    Optional<DataPath> path = DataPath.of(file, hoodie.paths().table());
    if (path.isEmpty()) {
      // It may be a file that we list, named by where the table was before it moved.
      throw TrifoldException.needsSnapshot("A file outside the table's folder is removed.");
    }
    pending.hide(path.get());
    if (logs == null) {
      removed.add(path.get());
    }
  }

  private void startStreaming() {
    batch.commitHeld();
    hidden = null;
    TimelineHead base = timeline.head();
    Step before = base.step().orElseThrow();
    logs = new LogWriter(hoodie, before.slice()::id, base.number() + 1);
    entries.forEach(logs::add);
    entries.clear();
    removed.clear();
  }

  @Override
  public Optional<Committed> holdBack(Position position) {
    pending.finishAt(position);
    boolean fits = logs == null && !batch.isFullWith(entries.size() + removed.size());
    return fits ? Optional.of(hold()) : Optional.empty();
  }

  @Override
  public Committed commit(Position position) {
    pending.finishAt(position);
    if (logs != null) {
      batch.commitLarge(pending, logs.finish());
      return pending.committed(added);
    }
    Committed committed = hold();
    batch.flush();
    return committed;
  }

  private Committed hold() {
    Committed committed = pending.committed(added);
    batch.hold(new AppendBatch.Version(pending, entries, removed), committed.synced());
    return committed;
  }

  @Override
  public void close() {
    if (logs != null) {
      logs.abandon();
    }
  }
}
