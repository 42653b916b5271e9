package dev.trifold.settings;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where stores and catalogs find their secrets.
 *
 * @param credentials objects of the clouds' own libraries, which stand in for their default chains
 */
public record Environment(Map<String, String> variables, List<Object> credentials) {
  public static Environment of(Map<String, String> variables) {
    return new Environment(variables, List.of());
  }

  public static Environment ofProcess() {
    return of(System.getenv());
  }

  /** A blank value counts as none. */
  public Optional<String> variable(String name) {
    return TypedText.text(Optional.ofNullable(variables.get(name)));
  }

  public <T> Optional<T> credential(Class<T> type) {
    return credentials.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** Without the secrets. */
  @Override
  public String toString() {
    return "an environment";
  }
}
