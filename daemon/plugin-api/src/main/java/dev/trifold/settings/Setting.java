package dev.trifold.settings;

import dev.trifold.error.Fix;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One key that can be set for a table, at any level of the config.
 *
 * @param key {@code store.region} is the key {@code region} in the section {@code store}
 * @param flag present if commands can take it
 */
public record Setting<T>(String key, Function<ConfigNode, T> parser, Optional<Flag> flag) {
  public Setting(String key, Function<ConfigNode, T> parser) {
    this(key, parser, Optional.empty());
  }

  public static Setting<String> text(String key, String flag, String label, String description) {
    return new Setting<>(
        key, ConfigNode::text, Optional.of(new Flag(flag, label, false, description)));
  }

  public static Setting<Boolean> toggle(
      String key, String flag, boolean negatable, String description) {
    return new Setting<>(
        key, ConfigNode::bool, Optional.of(new Flag(flag, "", negatable, description)));
  }

  /**
   * With a flag that is spelled like the key. Without a label it is a switch, which can be negated.
   */
  public Setting<T> flagged(String label, String description, List<String> choices) {
    return new Setting<>(
        key,
        parser,
        Optional.of(
            new Flag("--" + key.replace('_', '-'), label, label.isEmpty(), description, choices)));
  }

  /** The key within its section. */
  public String leaf() {
    return key.substring(key.indexOf('.') + 1);
  }

  /** How a remedy names it. */
  public Fix step() {
    return new Fix.Key(key, flag.map(Flag::name).orElse(key));
  }
}
