package dev.trifold.spi;

import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.readers.Finding;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What a sync asks of one format's metadata for one table; {@link TargetAdmin} has the rest. An
 * instance serves one thread at a time and may keep what it read; any number of instances, in any
 * processes, may work on the same table.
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
    /**
     * Every live file of an earlier version, for its {@link Intact#lostTags}. Nothing else changes.
     */
    TAG;

    /** Whether what the target holds may be taken for right, and built on. */
    public boolean trustsTarget() {
      return this == INCREMENTAL || this == SNAPSHOT;
    }
  }

  /**
   * What {@link #checkFiles} found.
   *
   * @param oldest a clean-up that goes by age, such as Trino's Delta vacuum, deletes this file
   *     before any other that readers need
   * @param lostTags the source versions of the users' tags that have lost a file
   */
  record Intact(Optional<Location> oldest, List<Long> lostTags) {}

  /** What {@link #retain} keeps for catalogs. */
  interface Retention {
    /** The entry now names the base or a later commit, so the earlier ones may go. */
    void published(String entryId);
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
   * Throws {@code DAMAGED_TARGET} if a file is missing that readers of the base need.
   *
   * @param thorough if false, a large table may be asked only for its oldest file
   */
  default Intact checkFiles(boolean thorough) {
    return new Intact(Optional.empty(), List.of());
  }

  /**
   * Starts a commit onto the base that {@link #current} or the last commit pinned, and onto no
   * other. Reads nothing from {@code update.changes()}: the engine feeds those to the write.
   *
   * <p>This and the write's methods throw {@code UNSUPPORTED} for what the format cannot express,
   * {@code CONFLICT} if the base is no longer the newest, and, in incremental mode, {@code
   * NEEDS_SNAPSHOT} to be given this version as a snapshot.
   */
  Write begin(Update update, Mode mode, Copier copier);

  /**
   * Commits the writes that were held back; empty if there are none. A commit or flush that fails
   * forgets them, and so does {@link #current}. Readers may then see any one of them, or none.
   */
  default Optional<TargetCommit> flush() {
    return Optional.empty();
  }

  /**
   * Makes readers of the current rows throw, with the cause's code, or with none lets them read
   * again. Commits leave this as it is, unless they repair the target. The base may be damaged, and
   * must be read again afterwards.
   */
  void withdraw(Optional<String> code);

  /**
   * Empty if the target holds no value of a data file, neither as a bound nor in a copy.
   *
   * @param isStored see {@link DataFiles#exists}
   */
  default Optional<Eraser> eraser(Predicate<Location> isStored) {
    return Optional.empty();
  }

  /** The names of the tags and branches that users made, as of the base. */
  default List<String> tagNames() {
    return List.of();
  }

  /** What users should know of the base at this state: what happens, where, and the way out. */
  List<String> warnings(TableState state);

  /** What known readers get wrong or throw on, in the base at this state. */
  default List<Finding> readerFaults(TableState state) {
    return List.of();
  }

  /** Like {@link #readerFaults}, for each earlier commit that readers can travel to, by its id. */
  default Map<String, List<Finding>> readerFaultsInHistory(TableState state) {
    return Map.of();
  }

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

  /**
   * Deletes the copies that no reader needs, and those of files that the source removed longer ago
   * than its retention. Called after every settled sync, on an idle table too.
   *
   * @return when a sync should call it again though nothing is committed
   */
  default Optional<Instant> expireCopies(Supplier<Duration> fileRetention) {
    return Optional.empty();
  }

  /**
   * Keeps every process's {@link #maintain} from deleting the settled base, which these catalog
   * entries are about to name. Throws {@code CONFLICT} if the base is no longer the newest. A
   * format whose entries name no file has nothing to keep.
   */
  default Retention retain(List<String> entryIds) {
    return entryId -> {};
  }

  /**
   * For a target whose copies fit only one version: the version for which a first sync, or {@code
   * prepare}, began to make them. A first sync starts there, and so finds them.
   */
  default OptionalLong begunVersion() {
    return OptionalLong.empty();
  }

  /** How catalogs name the pinned base. Empty if they cannot. */
  Optional<CatalogEntry> catalogEntry();
}
