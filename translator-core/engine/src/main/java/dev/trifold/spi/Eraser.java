package dev.trifold.spi;

import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Takes out of a settled target what the source has vacuumed. No grace and no catalog's pin holds
 * that back. An instance serves one sync.
 */
public interface Eraser {
  /**
   * A version that removed data files, of which the target may still hold something. VACUUM treats
   * the files of one commit alike, so one stands for all.
   *
   * @param file empty if the target does not know any
   * @param presumedGoneAt counts only with no file
   */
  record Removal(long version, Optional<Location> file, Instant presumedGoneAt) {}

  /** Oldest first. A warm target reads nothing. */
  List<Removal> removals();

  /**
   * Ends time travel to before a version, and deletes all that only those commits needed.
   *
   * @return warnings, for the tags that it dropped
   */
  List<String> eraseBefore(long version);

  /** Whether the base still holds something of a data file that is not live in the source. */
  boolean holdsOtherThan(Predicate<Fingerprint> isLive);

  /**
   * Like {@link #eraseBefore}, and damages the withdrawn base too, so that only a repair can
   * follow.
   */
  List<String> eraseBase(Predicate<Fingerprint> isLive);

  /**
   * Deletes what catalogs may have named before the erasure, given the entries that have moved on.
   */
  default void finish(List<String> publishedEntryIds) {}
}
