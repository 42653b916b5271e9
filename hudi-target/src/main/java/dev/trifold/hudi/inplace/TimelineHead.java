package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.model.Position;
import java.util.List;
import java.util.Optional;

/**
 * The newest claim, and how the table stood to it when it was read.
 *
 * @param number 0 if there is no claim
 * @param tag the claim's
 * @param step empty if there is no claim, or it cannot be read
 * @param visible what readers see; older than the step's position while its commit is not written
 */
public record TimelineHead(
    long number,
    String tag,
    Optional<Step> step,
    Progress progress,
    Optional<Position> visible,
    Optional<TrifoldException> damage) {
  public static final TimelineHead NONE =
      new TimelineHead(
          0, "", Optional.empty(), Progress.FINISHED, Optional.empty(), Optional.empty());

  /** How far the step has come. */
  enum Progress {
    /** Readers do not see its last commit yet. */
    UNCOMMITTED,
    /** Readers see its rows, but there is more to do before another step may follow. */
    UNTIDY,
    FINISHED
  }

  static TimelineHead finished(Step step, String tag) {
    return new TimelineHead(
        step.number(),
        tag,
        Optional.of(step),
        Progress.FINISHED,
        Optional.of(step.position()),
        Optional.empty());
  }

  CommitLog.Base base() {
    return new CommitLog.Base(number, tag);
  }

  /** Throws the damage, if there is any. Returns this. */
  public TimelineHead sound() {
    if (damage.isPresent()) {
      throw damage.get();
    }
    return this;
  }

  public TimelineHead damagedBy(TrifoldException problem) {
    return new TimelineHead(
        number, tag, step, Progress.FINISHED, Optional.empty(), Optional.of(problem));
  }

  /** The commits that readers see. */
  public List<Step.Commit> commits() {
    if (step.isEmpty() || visible.isEmpty()) {
      return List.of();
    }
    List<Step.Commit> all = step.get().commits();
    if (progress != Progress.UNCOMMITTED) {
      return all;
    }
    int firstAdded = all.size() - step.get().adds();
    int end = all.size() - 1;
    while (end > firstAdded && all.get(end - 1).version() > visible.get().version()) {
      end--;
    }
    return all.subList(0, end);
  }

  /** The slice, as far as the commits that readers see need it. */
  Slice slice() {
    Step claimed = step.orElseThrow();
    boolean begun = commits().size() > claimed.commits().size() - claimed.adds();
    return begun ? claimed.slice() : claimed.sliceBeforeItsLog();
  }
}
