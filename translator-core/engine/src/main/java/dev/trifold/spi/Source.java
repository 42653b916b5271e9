package dev.trifold.spi;

import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The table that is followed. Its versions are zero or more, and rise with each commit, by any
 * amount. It only reads, and is safe for many threads.
 */
public interface Source {

  /**
   * A second opinion on the log.
   *
   * @param unavailable why the library gave none, if so. That is no agreement.
   */
  record Audit(List<String> differences, Optional<String> unavailable) {}

  /**
   * The newest version.
   *
   * @param tag differs if that commit is ever replaced by another
   * @param recent differs if one of the commits before it is
   */
  record Head(long version, Instant time, String tag, long recent) {}

  Location location();

  /**
   * If not, only a file's footer tells its statistics and what it calls its columns, so each is
   * opened.
   */
  default boolean describesFiles() {
    return true;
  }

  /**
   * Finds the head. If {@code lastSeen} is still the head, this costs one small listing and returns
   * an equal value; a new commit, a cleaned log or a re-created table gives another, and so does a
   * change to a recent commit.
   */
  Head poll(Optional<Head> lastSeen);

  /**
   * Like {@link #poll}, but asks for files by name and lists only if something has changed, which
   * costs an idle table far less. It does not see past a commit that is missing, nor a change to an
   * earlier one.
   *
   * @param confirm whether to ask for {@code lastSeen}'s commit too. Only that shows a cleaned log
   *     or a re-created table.
   */
  default Head pollByName(Head lastSeen, boolean confirm) {
    return poll(Optional.of(lastSeen));
  }

  /** Pins the head. With a position, only the log from there on is listed, until more is needed. */
  SourceLog open(Optional<Position> synced);

  /** Like {@link #open}, where a next commit is likely, and worth asking for meanwhile. */
  default SourceLog openForNext(Position synced) {
    return open(Optional.of(synced));
  }

  /** The state at a position that this source once gave. Reads nothing. */
  TableState stateAt(Position position);

  /**
   * Compares this source's own reading of a version with that of the format's reference library.
   */
  Audit audit(long version);
}
