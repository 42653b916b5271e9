package dev.trifold.settings;

import java.util.List;

/** The settings of one store or catalog, which stand under its name in the config. */
public interface Section {
  /** Lower case. */
  String name();

  /** Each key starts with the name and a dot. */
  default List<Setting<?>> settings() {
    return List.of();
  }

  /** Throws {@code USAGE} for a value that is wrong whatever the other keys say. */
  default void checkEach(Settings settings) {}

  /** Throws {@code USAGE} for values that do not go together, once all levels are stacked. */
  default void checkTogether(Settings settings) {
    checkEach(settings);
  }

  /**
   * Whether it signs in with this object of a cloud's library. Asked only for one that was given.
   */
  default boolean takes(Object credentials) {
    return false;
  }
}
