package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.OptionGuard;
import dev.trifold.hudi.inplace.TimelineHead.Progress;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's newest step as it was last read, and the calls that make the next one. */
public final class Timeline {
  private final HudiFolder hoodie;
  private final OptionalInt keep;
  private final HeadReader headReader;
  private final Claims claims;
  private final CommitLog steps;
  private final ReplacedFiles hidden;
  private @Nullable TimelineHead pinned;

  /** The folders with a live file, as of the commit in {@code foldersAt}. */
  private final Set<String> folders = new TreeSet<>();

  private String foldersAt = "";

  public Timeline(HudiFolder hoodie, OptionalInt keep) {
    this.hoodie = hoodie;
    this.keep = keep;
    this.headReader = new HeadReader(hoodie);
    this.claims = new Claims(hoodie);
    this.steps = new CommitLog(hoodie);
    this.hidden = new ReplacedFiles(hoodie);
  }

  public TimelineHead reread() {
    TimelineHead known = pinned == null ? TimelineHead.NONE : pinned;
    pinned = null;
    TimelineHead head = headReader.read(known);
    pinned = head;
    return head;
  }

  public TimelineHead head() {
    return pinned == null ? reread() : pinned;
  }

  /** The head, with nothing left to do for its step. A conflict if finishing it moved readers. */
  public TimelineHead finishedHead() {
    TimelineHead head = head();
    if (head.progress() == Progress.FINISHED) {
      return head;
    }
    pinned = claims.finish(head);
    if (head.progress() == Progress.UNCOMMITTED) {
      throw TrifoldException.conflict("Another sync had begun a Hudi commit, which is now made.");
    }
    return head();
  }

  public void settle() {
    TimelineHead head = finishedHead();
    Listing root;
    try {
      root = steps.listIfNewest(head.base());
    } finally {
      claims.awaitWithdrawals();
    }
    if (head.step().isPresent() && head.damage().isEmpty()) {
      Step step = head.step().get();
      reading(
          head,
          () -> {
            headReader.requireNoForeignCommit(step, root);
            return step;
          });
      if (!step.partitioning().isEmpty()) {
        OptionGuard.ensure(hoodie, root);
      }
    }
  }

  /** Of those that the last read found to be needed. */
  public Optional<Location> oldestFile() {
    return headReader.oldestFile();
  }

  /** Looks for every file again, and leaves the head as it was read. */
  public Optional<Location> oldestFileNow() {
    var reader = new HeadReader(hoodie);
    reader.read(head()).sound();
    return reader.oldestFile();
  }

  /** As of the last read. */
  public Optional<String> withdrawnFor() {
    return headReader.withdrawnFor();
  }

  int keep(TimelineHead head) {
    return keep.orElse(
        head.step().isPresent() ? head.step().get().keep() : TargetSettings.DEFAULT_KEEP_SNAPSHOTS);
  }

  Listing listIfNewest(TimelineHead head) {
    return steps.listIfNewest(head.base());
  }

  /** Goes by what was last read. */
  public boolean isAheadOfTheClock() {
    return pinned != null
        && pinned
            .step()
            .filter(
                step -> Instants.isInTheFuture(step.newest().instant(), hoodie.clock().instant()))
            .isPresent();
  }

  ReplacedFiles replacedFiles(TimelineHead head) {
    return reading(
        head,
        () -> {
          hidden.load(head.step().orElseThrow());
          return hidden;
        });
  }

  /**
   * Reads a head's files. One that is gone was cleaned up if the head has moved, and else is
   * damage.
   */
  public <T> T reading(TimelineHead head, Supplier<T> read) {
    return steps.reading(head.base(), read);
  }

  /** Takes the commits of all the step's versions, also of those that it skips. */
  void append(
      TimelineHead base, Step step, StepFile.Contents contents, List<PendingCommit> versions) {
    pinned = claims.advance(base, step, contents, () -> {});
    boolean known = foldersAt.equals(identity(base.step().orElseThrow().newest()));
    for (PendingCommit version : versions) {
      known &= !version.mayEmptyAFolder();
    }
    if (known) {
      versions.forEach(version -> folders.addAll(version.filledFolders()));
      foldersAt = identity(step.newest());
    }
  }

  void advance(TimelineHead base, Step step, List<byte[]> commits, SliceWriter slice) {
    pinned = claims.advance(base, step, new StepFile.Contents(commits), slice::lost);
  }

  /** The folders that have a live file, in order. */
  public Set<String> folders(TimelineHead head) {
    List<Step.Commit> commits = head.commits();
    if (commits.isEmpty() || head.step().orElseThrow().partitioning().isEmpty()) {
      return Set.of();
    }
    Step.Commit newest = commits.get(commits.size() - 1);
    if (!foldersAt.equals(identity(newest))) {
      foldersAt = "";
      folders.clear();
      var stored = new StoredEntries(hoodie, head.slice());
      foldersAt =
          reading(
              head,
              () -> {
                stored.forEachLive(
                    newest.instant(),
                    stored.hiddenBy(commits),
                    entry -> folders.add(entry.path().folder()));
                return identity(newest);
              });
    }
    return folders;
  }

  private static String identity(Step.Commit commit) {
    return commit.file().name() + commit.file().checksum();
  }
}
