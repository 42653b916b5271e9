package dev.trifold.model;

import dev.trifold.storage.Location;
import java.util.Optional;

/** One file's part in an update. An update never removes a location that it adds. */
public sealed interface FileChange {
  /**
   * The file is live, as described. It may be live already, with another deletion vector or other
   * statistics: then it is replaced, never doubled.
   */
  record Added(DataFile file) implements FileChange {}

  /**
   * The file is no longer live, if it was live with exactly this deletion vector. Otherwise nothing
   * changes.
   *
   * @param vectorId see {@link DeletionVector#id}; empty for a file with no deleted rows
   */
  record Removed(Location location, Optional<String> vectorId) implements FileChange {
    /** In place of an id: whichever vector the file has, or none. */
    public static final Optional<String> ANY_VECTOR = Optional.of("*");

    public boolean removes(DataFile live) {
      return vectorId.equals(ANY_VECTOR)
          || live.deletionVector().map(DeletionVector::id).equals(vectorId);
    }
  }
}
