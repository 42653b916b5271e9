package dev.trifold.spi;

import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A source's log up to a pinned head. Reading a file that has changed since throws {@code
 * CONFLICT}. For one thread.
 */
public interface SourceLog {
  /** One line of the table's history. The operation is empty if the commit names none. */
  record Commit(long version, Instant time, String operation) {}

  long head();

  /** How many commits come after a version, through the head. */
  long countAfter(long version);

  /** How the log stands to the one that a position was taken from. */
  enum Match {
    /**
     * Its recent commits are the ones that were read. Only then may commits follow the position.
     */
    SAME,
    /** They cannot be compared: they are gone, or were stored anew and never read. */
    UNSURE,
    /** One of them has other content now. */
    REWRITTEN,
    /** The table was dropped and made again, or its log ends before the position. */
    OTHER_TABLE
  }

  Match match(Position position);

  /**
   * The commits after a position, through the head; each is read when the cursor reaches it. Empty
   * if the log no longer reaches back.
   */
  Optional<Cursor<Update>> commitsAfter(Position position, Detail detail);

  /** All live files of a version, streamed. */
  Update snapshot(long version, Detail detail);

  /**
   * When the commit that directly follows a version was made, or a little before. Empty if that
   * commit cannot be read.
   */
  Optional<Instant> timeOfNext(long version);

  /** When the oldest commit after a version was made, as far as the log still shows. */
  Optional<Instant> firstTimeAfter(long version);

  /** The newest commits that the log still holds, oldest first. */
  List<Commit> history(int limit);
}
