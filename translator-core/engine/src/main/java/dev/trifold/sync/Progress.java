package dev.trifold.sync;

/** Hears how far a sync has come. */
public interface Progress {
  Progress NONE = (commitsDone, commitsInAll, files) -> {};

  /** Called after each batch of files and each commit. A snapshot counts as one commit. */
  void advanced(long commitsDone, long commitsInAll, long files);

  /**
   * Called, from any thread, as a commit that makes copies gets through its files.
   *
   * @param bytesDone of the source files that are copied, or need no copy
   * @param bytesInAll of all the commit's files; for a commit that is no snapshot, of those read so
   *     far
   */
  default void copied(long bytesDone, long bytesInAll) {}

  /** Asked, from any thread, while copies are made. If so, the sync ends as {@code INTERRUPTED}. */
  default boolean isCancelled() {
    return false;
  }
}
