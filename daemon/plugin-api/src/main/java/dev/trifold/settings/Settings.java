package dev.trifold.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys that one level of the config sets for a table. Levels are stacked key by key. */
public final class Settings {
  public static final Settings NONE = new Settings(Map.of());

  private final Map<String, Object> values;

  private Settings(Map<String, Object> values) {
    this.values = Map.copyOf(values);
  }

  /** These settings, overridden by more specific ones. */
  public Settings and(Settings specific) {
    if (specific.values.isEmpty()) {
      return this;
    }
    Map<String, Object> merged = new HashMap<>(values);
    merged.putAll(specific.values);
    return new Settings(merged);
  }

  public <T> Settings with(Setting<T> setting, T value) {
    return and(new Settings(Map.of(setting.key(), value)));
  }

  /** With the setting parsed from a value, if there is one. */
  public <T> Settings withParsed(Setting<T> setting, Optional<ConfigNode> value) {
    return value.map(node -> with(setting, setting.parser().apply(node))).orElse(this);
  }

  /** Only the keys of one section. */
  public Settings of(String section) {
    return without(key -> !key.startsWith(section + "."));
  }

  public Settings without(Predicate<String> keys) {
    Map<String, Object> rest = new HashMap<>(values);
    rest.keySet().removeIf(keys);
    return new Settings(rest);
  }

  @SuppressWarnings("unchecked") // Each value was stored under a setting of its own type.
  public <T> Optional<T> get(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting.key()));
  }

  /** The values of one type, by their keys. */
  public <T> Map<String, T> all(Class<T> type) {
    Map<String, T> found = new HashMap<>();
    values.forEach(
        (key, value) -> {
          if (type.isInstance(value)) {
            found.put(key, type.cast(value));
          }
        });
    return found;
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }
}
