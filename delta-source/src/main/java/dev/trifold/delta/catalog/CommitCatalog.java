package dev.trifold.delta.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A catalog that may decide which commits one table has. Safe for many threads. */
public interface CommitCatalog {
  /** For a table whose log alone decides. */
  CommitCatalog NONE = needsCatalog -> Optional.empty();

  /** A ratified commit's file, which need not be in the log yet. */
  record Staged(long version, String fileName, long bytes, Instant modified) {}

  /** The newest version, and the commits up to it that the log may lack. */
  record Ratified(long head, List<Staged> commits) {}

  /**
   * Empty if the catalog does not manage the table's commits.
   *
   * @param needsCatalog reads from the log whether its protocol has {@code catalogManaged}
   */
  Optional<Ratified> ratified(BooleanSupplier needsCatalog);
}
