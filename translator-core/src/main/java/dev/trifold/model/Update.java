package dev.trifold.model;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * One version of a table, either as the changes of its commit or as a snapshot that adds every live
 * file.
 *
 * @param operation the source's name for the commit, such as {@code MERGE}; empty if it has none
 * @param changesRows false for a commit that only rearranges rows, such as a compaction
 * @param changes batches of changes, read once
 * @param warnings what the source had to assume; complete once the changes are read
 * @param skippedSince for a snapshot that skips versions, when the first of them was made, if the
 *     log still shows it
 */
public record Update(
    TableState state,
    String operation,
    boolean changesRows,
    Cursor<List<FileChange>> changes,
    Collection<String> warnings,
    Optional<Instant> skippedSince) {

  public Update(
      TableState state,
      String operation,
      boolean changesRows,
      Cursor<List<FileChange>> changes,
      Collection<String> warnings) {
    this(state, operation, changesRows, changes, warnings, Optional.empty());
  }

  public Update with(Cursor<List<FileChange>> otherChanges) {
    return new Update(state, operation, changesRows, otherChanges, warnings, skippedSince);
  }

  public Update skipping(Optional<Instant> since) {
    return new Update(state, operation, changesRows, changes, warnings, since);
  }
}
