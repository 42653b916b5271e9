package dev.trifold.spi;

import dev.trifold.model.Update;
import java.util.Optional;

/**
 * What a sync asks of one format's metadata for one table; {@link TargetAdmin} has the rest. An
 * instance serves one thread at a time and may keep what it read; any number of instances, in any
 * processes, may work on the same table.
 *
 * <p>These four methods are all that a target needs. It may also implement any of {@code Batching},
 * {@code Copying}, {@code Erasing}, {@code Explaining}, {@code Publishable}, {@code Retaining},
 * {@code SelfChecking} and {@code Withdrawable}.
 */
public interface Target {
  /** How a write relates to what the target holds. */
  enum Mode {
    /** The changes of the very next version. */
    INCREMENTAL,
    /** Every live file of the same or a later version. History is kept where it can be. */
    SNAPSHOT,
    /**
     * Like a snapshot, where files of the target are missing or its rows were not the source's. It
     * ends time travel to earlier commits, and keeps all that users added.
     */
    REPAIR,
    /** Like a repair, but keeps nothing of earlier commits, not even the users' tags. */
    PURGE,
    /** Like a repair, but discards what others changed, and may drop the users' tags. */
    REBUILD,
    /** Every live file of an earlier version, for its lost tags. Nothing else changes. */
    TAG;

    /** Whether what the target holds may be taken for right, and built on. */
    public boolean trustsTarget() {
      return this == INCREMENTAL || this == SNAPSHOT;
    }
  }

  /**
   * Reads the newest commit, and pins it as the base of the next write. Writes nothing. Empty if
   * there is none.
   *
   * <p>Throws {@code FAILED} for a table that we did not write, and {@code DAMAGED_TARGET} for one
   * of ours that only a repair or a rebuild can follow; the base is pinned then too.
   */
  Optional<TargetCommit> current();

  /**
   * Starts a commit onto the base that {@link #current} or the last commit pinned, and onto no
   * other. Reads nothing from {@code update.changes()}: the engine feeds those to the write.
   *
   * <p>This and the write's methods throw {@code UNSUPPORTED} for what the format cannot express,
   * {@code CONFLICT} if the base is no longer the newest, and {@code NEEDS_SNAPSHOT} to be given
   * this version as a snapshot, or that snapshot once more.
   */
  Write begin(Update update, Mode mode, Copier copier);

  /**
   * Ends a sync, one that committed nothing too: confirms that the pinned base is the newest
   * commit, or throws {@code CONFLICT}, and finishes what a crash left half done. Writes nothing if
   * all is well.
   */
  void settle();

  /**
   * Keeps the metadata bounded. Called after a settled sync that committed, once every catalog
   * names the result; costs nothing unless work is due.
   */
  void maintain();
}
