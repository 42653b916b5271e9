package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the metadata bounded: merges the logs into a new slice, raises the floor, and archives what
 * the slice before no longer needed. The archived logs grow with the table, so they are copied in
 * instalments, after the commits that lead up to the compaction. Claims hold the progress.
 */
public final class Compactor {
  private static final int MIN_COMMITS_IN_A_SLICE = 5;
  private static final int MAX_COMMITS_IN_A_SLICE = 50;

  /** Syncs that never get as far as their clean-up compact all the same, but seldom. */
  private static final int OVERDUE_COMMITS = 100;

  /**
   * Up to this part of a full log is left to the last step, which merges it with the recent ones.
   */
  private static final int LEFT_TO_THE_END = 5;

  private final HudiFolder hoodie;
  private final Timeline timeline;

  /** Spares a warm process the same reads at each instalment. */
  private @Nullable CarryOver known;

  public Compactor(HudiFolder hoodie, Timeline timeline) {
    this.hoodie = hoodie;
    this.timeline = timeline;
  }

  /** Does the share of the work that has come due, if any. */
  public void maintain() {
    TimelineHead head = timeline.finishedHead();
    if (head.step().isEmpty() || head.damage().isPresent()) {
      return;
    }
    Step step = head.step().get();
    int slack = Math.max(MIN_COMMITS_IN_A_SLICE, Math.min(step.keep() / 2, MAX_COMMITS_IN_A_SLICE));
    long commitsLeft =
        slack - Math.max(step.slice().appends(), step.from(step.floor()).size() - step.keep());
    if (commitsLeft <= 0) {
      compact(head);
    } else if (step.kind() == Step.Kind.APPEND) {
      int syncsLeft = dividedUp(commitsLeft, step.adds());
      List<Integer> ends = shareEnds(step);
      if (ends.size() >= syncsLeft) {
        makeInstalment(head, ends.get(dividedUp(ends.size(), syncsLeft) - 1));
      }
    }
  }

  public void compactIfOverdue() {
    TimelineHead head = timeline.finishedHead();
    if (head.step().orElseThrow().slice().appends() >= OVERDUE_COMMITS) {
      compact(head);
    }
  }

  /** A new number to keep takes effect at once, and a claim then remembers it. */
  public void compactIfKeepChanged() {
    TimelineHead head = timeline.head();
    if (head.step().isPresent()
        && head.damage().isEmpty()
        && timeline.keep(head) != head.step().get().keep()) {
      compact(head);
    }
  }

  /** Where the archived logs that are yet to be copied split into shares of at most a full log. */
  private List<Integer> shareEnds(Step step) {
    List<CountedLog> logs = step.slice().archived();
    int full = hoodie.thresholds().entriesPerLog();
    long left = CountedLog.entriesIn(logs.subList(done(step), logs.size()));
    List<Integer> ends = new ArrayList<>();
    int end = done(step);
    while (left > full / LEFT_TO_THE_END) {
      long share = logs.get(end++).entries();
      while (end < logs.size() && share + logs.get(end).entries() <= full) {
        share += logs.get(end++).entries();
      }
      left -= share;
      ends.add(end);
    }
    return ends;
  }

  private void makeInstalment(TimelineHead base, int end) {
    Step before = base.step().orElseThrow();
    Slice old = before.slice();
    String cutoff = cutoff(base);
    try (var slice = SliceWriter.continuing(hoodie, base)) {
      CarryOver carryOver = takeCarryOver(base, cutoff);
      Slice.Draft draft =
          timeline.reading(
              base,
              () -> {
                carryOver.archived(
                    old, old.archived().subList(done(before), end), slice, entry -> {});
                return slice.pause(cutoff, end);
              });
      timeline.advance(base, before.withInstalment(draft), List.of(), slice);
      known = carryOver;
    }
  }

  private void compact(TimelineHead base) {
    Step before = base.step().orElseThrow();
    Slice old = before.slice();
    String cutoff = cutoff(base);
    try (var slice = SliceWriter.continuing(hoodie, base)) {
      CarryOver carryOver = takeCarryOver(base, cutoff);
      List<CountedLog> rest = old.archived().subList(done(before), old.archived().size());
      Slice merged =
          timeline.reading(
              base,
              () -> {
                carryOver.recent(old, slice, entry -> {});
                carryOver.archived(old, rest, slice, entry -> {});
                return slice.finish(old.id(), cutoff, !before.partitioning().isEmpty());
              });
      int keep = timeline.keep(base);
      var step =
          new Step(
              base.number() + 1,
              Step.Kind.COMPACTION,
              before.position(),
              before.partitioning(),
              keep,
              Instants.later(cutoff, before.floorKeeping(keep)),
              before.from(old.cutoff()),
              0,
              Optional.empty(),
              merged,
              Optional.empty(),
              List.of());
      timeline.advance(base, step, List.of(), slice);
    }
  }

  /** The first instalment fixes it. */
  private String cutoff(TimelineHead base) {
    Step step = base.step().orElseThrow();
    return step.draft().isPresent()
        ? step.draft().get().cutoff()
        : step.floorKeeping(timeline.keep(base));
  }

  private CarryOver takeCarryOver(TimelineHead base, String cutoff) {
    Step step = base.step().orElseThrow();
    CarryOver earlier = known;
    known = null;
    return earlier != null && earlier.isFor(step.slice(), cutoff)
        ? earlier
        : timeline.reading(base, () -> new CarryOver(hoodie, step, cutoff));
  }

  private static int done(Step step) {
    return step.draft().isPresent() ? step.draft().get().done() : 0;
  }

  private static int dividedUp(long whole, int part) {
    return (int) ((whole + part - 1) / part);
  }
}
