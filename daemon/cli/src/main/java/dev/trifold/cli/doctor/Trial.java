package dev.trifold.cli.doctor;

import dev.trifold.error.TrifoldException;
import java.util.Optional;

/**
 * One thing that was tried.
 *
 * @param name stands in the JSON output
 * @param action what was tried, for people
 */
public record Trial(String name, String action, Optional<TrifoldException> error) {
  /** Hears of each trial as it ends. */
  public interface Listener {
    void ended(Trial trial);

    /** Returns whether it passed. */
    default boolean attempt(String name, String action, Runnable steps) {
      try {
        steps.run();
      } catch (TrifoldException e) {
        ended(new Trial(name, action, Optional.of(e)));
        return false;
      }
      ended(new Trial(name, action, Optional.empty()));
      return true;
    }
  }
}
