package dev.trifold.spi;

import dev.trifold.model.TableState;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A catalog that points readers at a target. Safe for many threads. */
public interface Publisher {
  /**
   * One target of one table, as it now stands.
   *
   * @param isNewest reads the target afresh. It tells a late publication from one whose numbers are
   *     low because the target was reset or the table made again.
   */
  record Publication(
      Location table,
      String target,
      TargetCommit synced,
      TableState state,
      CatalogEntry entry,
      BooleanSupplier isNewest) {}

  /** Tells this catalog from all others, alike in every process, and with no secret. */
  String address();

  /** The name of a target's entry, with its database. Calls no catalog. */
  String entryName(Location table, String target);

  /**
   * Makes the catalog name this commit or a later one. Idempotent, and never moves it backwards.
   *
   * <p>A catalog that cannot compare and swap may be written over a later commit. That throws
   * {@code CONFLICT}, and the engine then publishes the newest.
   */
  void publish(Publication publication);

  /** Lists the partitions that an entry lacks, ahead of the commit that fills them. */
  default void addPartitions(Publication publication) {}

  /** Throws what keeps the catalog from naming this commit, if anything. Changes nothing. */
  void inspect(Publication publication);

  /**
   * Removes the entry that was published for a target, and no file. Reads no storage, so the table
   * may be gone. Throws if another engine has written through the entry.
   *
   * @return the entry as messages name it; empty if the name is free, or another's
   */
  Optional<String> unpublish(TargetPlace place, String target);
}
