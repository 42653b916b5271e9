package dev.trifold.spi;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;

/** A target that can tell that it has lost files. */
public interface SelfChecking {
  /**
   * What {@link #checkFiles} found.
   *
   * @param oldest a clean-up that goes by age, such as Trino's Delta vacuum, deletes this file
   *     before any other that readers need
   * @param lostTags the source versions of the users' tags that have lost a file
   */
  record Intact(Optional<Location> oldest, List<Long> lostTags) {
    public static final Intact UNCHECKED = new Intact(Optional.empty(), List.of());
  }

  /**
   * Throws {@code DAMAGED_TARGET} if a file is missing that readers of the base need.
   *
   * @param thorough if false, a large table may be asked only for its oldest file
   */
  Intact checkFiles(boolean thorough);
}
