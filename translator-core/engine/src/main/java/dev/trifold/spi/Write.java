package dev.trifold.spi;

import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import java.util.List;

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
