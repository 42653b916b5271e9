package dev.trifold.hudi.inplace;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One change to the table, with all that the table holds once it is made. Steps are numbered, and
 * each is decided by a put-if-absent of its claim; docs/internals/hudi.md has the protocol.
 *
 * @param position of the newest commit
 * @param partitioning see {@code Partitioning}
 * @param keep how many commits stay open to time travel at a compaction
 * @param floor the oldest instant that readers may travel to
 * @param commits those on the timeline, oldest first. Those before the floor stay for one more
 *     compaction, for readers in flight. Any older instant is dead, for good.
 * @param adds how many of the commits, at their end, this step adds
 * @param carried the log of those commits, if the claim holds it
 * @param discard names of what a rebuild removes from {@code .hoodie} before it commits
 */
public record Step(
    long number,
    Kind kind,
    Position position,
    List<String> partitioning,
    int keep,
    String floor,
    List<Commit> commits,
    int adds,
    Optional<CountedLog> carried,
    Slice slice,
    Optional<Slice.Draft> draft,
    List<String> discard) {

  /** What a step does. */
  public enum Kind {
    /** The first commit, or one that starts over on a damaged table. */
    START,
    /** The commits of one or more versions in a row. */
    APPEND,
    SNAPSHOT,
    /** Writes a part of the next slice, and commits nothing. */
    INSTALMENT,
    /** Completes the next slice, and commits nothing. */
    COMPACTION;

    boolean opensASlice() {
      return this != APPEND && this != INSTALMENT;
    }
  }

  /**
   * A commit on the timeline.
   *
   * @param hides how many files it removes
   * @param hidden their {@code DataPath.shortHash} values in hex, if they are few; else empty
   */
  public record Commit(@JsonUnwrapped FileChecksum file, long version, long hides, String hidden) {
    public String instant() {
      return file.name().substring(0, Instants.LENGTH);
    }
  }

  public Commit newest() {
    return commits.get(commits.size() - 1);
  }

  List<Commit> added() {
    return commits.subList(commits.size() - adds, commits.size());
  }

  /** Whether versions before its first commit got none, so that the floor had to rise. */
  boolean skipsVersions() {
    return kind == Kind.APPEND && added().get(0).instant().equals(floor);
  }

  /** The slice without the log that is written only after the claim. */
  Slice sliceBeforeItsLog() {
    return carried.isPresent() ? slice.without(carried.get()) : slice;
  }

  /** The id that a new slice's must sort after. */
  String lastSlice() {
    return draft.isPresent() ? draft.get().id() : slice.id();
  }

  /** Its commits are written in order, so the last one tells. */
  boolean isCommittedIn(HudiFolder.Listing root) {
    return adds == 0 || root.has(newest().file().name());
  }

  /** The next step, if it only writes more of the next slice. */
  Step withInstalment(Slice.Draft longer) {
    return new Step(
        number + 1,
        Kind.INSTALMENT,
        position,
        partitioning,
        keep,
        floor,
        commits,
        0,
        Optional.empty(),
        slice,
        Optional.of(longer),
        List.of());
  }

  boolean isDead(String instant) {
    return instant.compareTo(commits.get(0).instant()) < 0;
  }

  /** The commits from an instant on. */
  public List<Commit> from(String instant) {
    List<Commit> later = new ArrayList<>();
    for (Commit commit : commits) {
      if (commit.instant().compareTo(instant) >= 0) {
        later.add(commit);
      }
    }
    return later;
  }

  /** The floor that leaves at most so many commits open to time travel. */
  String floorKeeping(int count) {
    List<Commit> open = from(floor);
    return open.get(Math.max(0, open.size() - count)).instant();
  }
}
