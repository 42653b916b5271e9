package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.Position;
import dev.trifold.spi.Write;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A whole version onto a sound table, as one commit of the difference. The new slice holds the old
 * entries too, so readers move to it first and notice nothing until the commit.
 */
public final class SnapshotWrite implements Write {
  private final HudiFolder hoodie;
  private final Timeline timeline;
  private final TimelineHead base;
  private final Step before;
  private final PendingCommit pending;
  private final boolean keepsHistory;
  private final StoredEntries stored;
  private final SliceWriter slice;
  private final FingerprintSet hidden;
  private final FingerprintSet wanted = new FingerprintSet();
  private FingerprintSet live = new FingerprintSet();
  private boolean bringsFilesBack;
  private long added;

  /** Reads the whole table, and throws {@code DAMAGED_TARGET} if any of it is not as written. */
  public SnapshotWrite(
      HudiFolder hoodie,
      Timeline timeline,
      TimelineHead base,
      PendingCommit pending,
      boolean rebuild) {
    this.hoodie = hoodie;
    this.timeline = timeline;
    this.base = base;
    this.before = base.step().orElseThrow();
    this.pending = pending;
    // A time between two commits gives the earlier one's rows, which is wrong if versions were
    // skipped. A version that is written again keeps its history, unless that is dated in the
    // future.
    long held = before.position().version();
    this.keepsHistory =
        !rebuild
            && (held == pending.follows()
                || (held == pending.position().version() && !timeline.isAheadOfTheClock()));
    this.stored = new StoredEntries(hoodie, before.slice());
    this.slice = new SliceWriter(hoodie, base, before.lastSlice());
    if (rebuild) {
      stored.readCommits(before.commits(), checked -> {});
    }
    this.hidden = stored.hiddenBy(before.commits());
    stored.forEachLive(before.newest().instant(), hidden, entry -> live.add(entry.fingerprint()));
  }

  @Override
  public void accept(List<FileChange> batch) {
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added addition) {
        FileEntry entry = pending.admit(addition.file());
        Fingerprint file = entry.path().fingerprint();
        wanted.add(file);
        if (!live.contains(entry.fingerprint())) {
          bringsFilesBack |= hidden.contains(file);
          slice.add(entry);
          added++;
        }
      }
    }
  }

  @Override
  public Committed commit(Position position) {
    pending.finishAt(position);
    live = new FingerprintSet();
    return timeline.reading(base, this::commitDifference);
  }

  private Committed commitDifference() {
    int keep = timeline.keep(base);
    String oldest =
        Instants.later(before.slice().cutoff(), bringsFilesBack ? afterLastHiding() : "");
    String floor =
        keepsHistory && keep > 1
            ? Instants.later(oldest, before.floorKeeping(keep - 1))
            : pending.instant();
    Consumer<FileEntry> hideUnwanted =
        entry -> {
          Fingerprint file = entry.path().fingerprint();
          if (!hidden.contains(file) && wanted.add(file)) {
            pending.hide(entry.path());
          }
        };
    var carryOver = new CarryOver(hoodie, before, floor);
    carryOver.recent(before.slice(), slice, hideUnwanted);
    carryOver.archived(before.slice(), before.slice().archived(), slice, hideUnwanted);
    PendingCommit.Encoded encoded = pending.encode();
    List<Step.Commit> commits = before.from(oldest);
    commits.add(encoded.commit);
    var step =
        new Step(
            base.number() + 1,
            Step.Kind.SNAPSHOT,
            pending.position(),
            pending.partitioning(),
            keep,
            floor,
            commits,
            1,
            Optional.empty(),
            slice.finish(before.slice().id(), floor, !pending.partitioning().isEmpty()),
            Optional.empty(),
            List.of());
    timeline.advance(base, step, List.of(encoded.content), slice);
    return pending.committed(added);
  }

  /** The instant after the last commit that hides a wanted file. All before it must go. */
  private String afterLastHiding() {
    String after = pending.instant();
    for (int i = before.commits().size() - 1; i >= 0; i--) {
      Step.Commit commit = before.commits().get(i);
      if (commit.hides() > 0 && hidesAWantedFile(commit)) {
        break;
      }
      after = commit.instant();
    }
    return after;
  }

  private boolean hidesAWantedFile(Step.Commit commit) {
    var found = new AtomicBoolean();
    stored.readCommits(
        List.of(commit),
        content ->
            CommitFile.forEachHidden(
                content, path -> found.compareAndSet(false, wanted.contains(path.fingerprint()))));
    return found.get();
  }

  @Override
  public void close() {
    slice.close();
  }
}
