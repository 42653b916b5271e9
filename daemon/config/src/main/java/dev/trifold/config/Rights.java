package dev.trifold.config;

import dev.trifold.settings.ConfigNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a caller may do.
 *
 * @param seen the namespaces of which it may learn
 * @param readable those whose tables come with vended credentials
 */
public record Rights(boolean mayChange, Namespaces seen, Namespaces readable) {
  public static final Rights ALL = new Rights(true, Namespaces.ALL, Namespaces.ALL);
  public static final Rights NONE = new Rights(false, Namespaces.NONE, Namespaces.NONE);

  /** Some namespaces, or all. */
  public record Namespaces(boolean all, List<String> only) {
    static final Namespaces ALL = new Namespaces(true, List.of());
    static final Namespaces NONE = new Namespaces(false, List.of());

    /** In any letter case, as the catalog matches names. */
    public boolean include(String namespace) {
      return all || only.stream().anyMatch(namespace::equalsIgnoreCase);
    }

    Namespaces and(Namespaces other) {
      return new Namespaces(
          all || other.all, Stream.concat(only.stream(), other.only.stream()).toList());
    }
  }

  /** From the keys {@code namespaces}, {@code credentials} and {@code change}. */
  static Rights read(ConfigNode entry) {
    Namespaces seen = entry.find("namespaces").map(Rights::namespaces).orElse(Namespaces.ALL);
    boolean mayChange = entry.find("change").map(ConfigNode::bool).orElse(false);
    if (mayChange && !seen.all()) {
      throw entry.error(
          "The right to change tables cannot be limited to namespaces.",
          "Remove change or namespaces.");
    }
    return new Rights(
        mayChange,
        seen,
        entry.find("credentials").map(ConfigNode::bool).orElse(false) ? seen : Namespaces.NONE);
  }

  public Rights and(Rights other) {
    return new Rights(
        mayChange || other.mayChange, seen.and(other.seen), readable.and(other.readable));
  }

  public Rights withoutCredentials() {
    return new Rights(mayChange, seen, Namespaces.NONE);
  }

  private static Namespaces namespaces(ConfigNode list) {
    // An unset variable must not turn a limited token into one that sees everything.
    if (list.words().isEmpty()) {
      throw list.error("namespaces is empty.", "Name some, or remove the key to allow all.");
    }
    return new Namespaces(false, list.words().stream().map(ConfigNode::text).toList());
  }
}
