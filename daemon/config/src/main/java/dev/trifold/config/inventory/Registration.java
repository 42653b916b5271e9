package dev.trifold.config.inventory;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * What the API was told about one table.
 *
 * @param settings as they were given; never changed in place
 */
public record Registration(Membership membership, boolean paused, ObjectNode settings) {
  /** Whether the table is synced. */
  public enum Membership {
    /** As the config and discovery say. */
    CONFIGURED,
    /** Whether or not discovery finds it. */
    REGISTERED,
    /** Not even if discovery finds it. */
    REMOVED
  }

  public static Registration of(Membership membership) {
    return new Registration(membership, false, JsonNodeFactory.instance.objectNode());
  }

  public Registration withPaused(boolean paused) {
    return new Registration(membership, paused, settings);
  }

  public Registration withSettings(ObjectNode settings) {
    return new Registration(membership, paused, settings);
  }
}
