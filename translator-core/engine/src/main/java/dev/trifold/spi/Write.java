package dev.trifold.spi;

import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import java.util.List;
import java.util.Optional;

/** One commit in the making. Readers see nothing of it before {@link #commit}. */
public interface Write extends AutoCloseable {
  /** What a commit did. */
  record Committed(
      TargetCommit synced, long filesAdded, long filesRemoved, List<String> warnings) {}

  /**
   * Whether this write passes every added file to its {@link Copier}, and so sees each footer
   * itself. It then makes a snapshot's copies in {@link #accept}, and {@link #close} leaves them.
   */
  default boolean copies() {
    return false;
  }

  /** Throws {@code UNSUPPORTED} for a file with a hazard that this format's readers get wrong. */
  void accept(List<FileChange> batch);

  /**
   * In place of {@link #commit}, for an incremental write that more will follow: the target holds
   * it back, builds the next write on it, and shows it with the next commit or {@link
   * Target#flush}.
   *
   * @return empty if it must be committed now. The target decides how much it holds.
   */
  default Optional<Committed> holdBack(Position position) {
    return Optional.empty();
  }

  /**
   * Commits atomically, after any writes that were held back. After a {@code TRANSIENT} error the
   * outcome is unknown: reread the target.
   *
   * @param position the update's, with what its footers showed
   */
  Committed commit(Position position);

  /**
   * Aborts, unless committed or held back. Never throws, and never deletes what a commit may name.
   */
  @Override
  void close();
}
