package dev.trifold.model;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * One version of a table, either as the changes of its commit or as a snapshot that adds every live
 * file.
 *
 * @param follows the version just before it, or -1. A target that holds another has skipped some.
 * @param operation the source's name for the commit, such as {@code MERGE}; empty if it has none
 * @param changes batches of changes, read once
 * @param warnings what the source had to assume; complete once the changes are read
 * @param skippedSince for a snapshot that skips versions, when the first of them was made, if the
 *     log still shows it
 */
public record Update(
    TableState state,
    long follows,
    String operation,
    Effect effect,
    Cursor<List<FileChange>> changes,
    Collection<String> warnings,
    Optional<Instant> skippedSince) {

  /** What a commit does to the table's rows. */
  public enum Effect {
    /** It only moves them between files, as a compaction does. */
    REARRANGES,
    CHANGES,
    /** It may bring back files that earlier commits removed. */
    RESTORES
  }

  public boolean changesRows() {
    return effect != Effect.REARRANGES;
  }

  /** Whether a target that holds this version would leave some out by taking the update. */
  public boolean skipsFrom(long held) {
    return held < follows;
  }

  public Update with(Cursor<List<FileChange>> otherChanges) {
    return new Update(state, follows, operation, effect, otherChanges, warnings, skippedSince);
  }

  public Update skipping(Optional<Instant> since) {
    return new Update(state, follows, operation, effect, changes, warnings, since);
  }
}
