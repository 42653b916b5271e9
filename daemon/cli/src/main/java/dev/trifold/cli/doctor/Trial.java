package dev.trifold.cli.doctor;

import java.util.Optional;
import dev.trifold.error.TrifoldException;
/**
 * One thing that was tried.
 *
 * @param name stands in the JSON output
 * @param action what was tried, for people
 */
public record Trial(String name, String action, Optional<TrifoldException> error) {
  static Trial of(String name, String action, Runnable attempt) {
    try {
      attempt.run();
      return new Trial(name, action, Optional.empty());
    } catch (TrifoldException e) {
      return new Trial(name, action, Optional.of(e));
    }
  }

  boolean passed() {
    return error.isEmpty();
  }
}
