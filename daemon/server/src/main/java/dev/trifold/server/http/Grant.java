package dev.trifold.server.http;

import java.util.List;
import java.util.Optional;

/**
 * What a caller's token allows.
 *
 * @param namespaces the only ones that the caller may learn of; all if absent
 */
public record Grant(boolean mayChange, boolean getsCredentials, Optional<List<String>> namespaces) {
  static final Grant EVERYTHING = new Grant(true, true, Optional.empty());
  static final Grant NOTHING = new Grant(false, false, Optional.of(List.of()));

  Grant withoutCredentials() {
    return new Grant(mayChange, false, namespaces);
  }

  /** In any letter case, as the catalog matches names. */
  public boolean sees(String namespace) {
    return namespaces.map(only -> only.stream().anyMatch(namespace::equalsIgnoreCase)).orElse(true);
  }
}
