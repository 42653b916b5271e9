package dev.trifold.settings;

import java.util.List;

/**
 * Makes a store's or a catalog's provider. An artifact names its own in {@code META-INF/services},
 * so that being on the class path is enough for the Java API.
 */
public interface Plugin {
  /**
   * Loads no client library.
   *
   * @param targets the names of all kinds of target
   */
  Section create(Environment environment, List<String> targets);
}
