package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.Position;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The whole state of the mirror after one step. Creating its file decides the step.
 *
 * @param commits oldest first; archived ones are dropped at the end of each clean-up
 */
public record MirrorStep(
    long number, Kind kind, int keep, Contents contents, Marks marks, List<Commit> commits) {
  /** What a step does. */
  public enum Kind {
    /** Names the version for which the first copies are made. There is no table yet. */
    BEGIN,
    /** Adds the first commit. */
    CREATE,
    /** Replaces a damaged timeline by one commit. */
    REPAIR,
    /** Adds a commit. */
    COMMIT,
    /** Changes only the marks, or how many commits are kept. */
    AMEND;

    boolean addsCommit() {
      return this != BEGIN && this != AMEND;
    }

    boolean startsTimeline() {
      return this == CREATE || this == REPAIR;
    }
  }

  /**
   * What the newest commit shows.
   *
   * @param table where the source was
   * @param leftOut see {@link LeftOutColumns#text}
   */
  public record Contents(
      Position position, String table, String leftOut, CopyIndex.Stored index, Layout layout) {}

  /**
   * Where the copies lie.
   *
   * @param wantsPartitions the user's choice, which a table's values may not allow
   */
  public record Layout(boolean wantsPartitions, MirrorPartitions partitions) {}

  /**
   * Three instants, which only grow.
   *
   * @param swept the copies that commits up to this one hid are deleted
   * @param floor the oldest that is open to time travel
   * @param closed no later commit has this one or an earlier one
   */
  public record Marks(String swept, String floor, String closed) {
    /** Before every commit, so that a blank one with it can start the timeline. */
    static final String EARLIEST = "19700101000000000";

    static final Marks NONE = new Marks(EARLIEST, EARLIEST, EARLIEST);
  }

  /**
   * A commit on the timeline.
   *
   * @param retires whether it hides a copy that was live
   * @param removed the {@link CopyEntry#source} of one file that it removed, until that is erased;
   *     else empty
   * @param madeAt by the syncer's clock
   * @param flooredAt when the floor reached it, so that no new query needs the copies that it hid
   */
  public record Commit(
      FileChecksum file,
      long version,
      boolean retires,
      String removed,
      Instant madeAt,
      Optional<Instant> flooredAt) {
    public String instant() {
      return Instants.leading(file.name());
    }
  }

  public MirrorPartitions partitions() {
    return contents.layout().partitions();
  }

  Commit newest() {
    return commits.get(commits.size() - 1);
  }

  /** The commits that are open to time travel. */
  public List<Commit> kept() {
    return commits.stream()
        .filter(commit -> commit.instant().compareTo(marks.floor()) >= 0)
        .toList();
  }

  MirrorStep amended(int newKeep, Marks newMarks, List<Commit> newCommits) {
    return new MirrorStep(number + 1, Kind.AMEND, newKeep, contents, newMarks, newCommits);
  }

  /** Notes the time in each commit that the floor has newly reached. */
  static List<Commit> floored(List<Commit> commits, String floor, Instant now) {
    return commits.stream()
        .map(
            commit ->
                commit.flooredAt().isPresent() || commit.instant().compareTo(floor) > 0
                    ? commit
                    : new Commit(
                        commit.file(),
                        commit.version(),
                        commit.retires(),
                        commit.removed(),
                        commit.madeAt(),
                        Optional.of(now)))
        .toList();
  }
}
