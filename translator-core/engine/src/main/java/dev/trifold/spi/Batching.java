package dev.trifold.spi;

import dev.trifold.model.Position;
import java.util.Optional;

/** A target that writes the commits of a backlog together. */
public interface Batching {
  /** A write of such a target. */
  interface Deferrable {
    /**
     * In place of {@link Write#commit}, for an incremental write that more will follow. The target
     * builds the next write on it, and shows it with the next commit or {@link Batching#flush}.
     *
     * @return empty if it must be committed now. The target decides how much it holds.
     */
    Optional<Write.Committed> holdBack(Position position);
  }

  /**
   * Commits the writes that were held back; empty if there are none. A commit or flush that fails
   * forgets them, and so does {@link Target#current}. Readers may then see any one of them, or
   * none.
   */
  Optional<TargetCommit> flush();
}
