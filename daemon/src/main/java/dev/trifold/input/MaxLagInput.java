package dev.trifold.input;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The flag {@code --max-lag}, and the config key {@code max_lag}. */
public final class MaxLagInput {
  /** YAML's other words for a switch that is off count too. */
  private static final Set<String> OFF = Set.of("off", "no", "false", "none");

  private static final Duration MAX = Duration.ofDays(365);
  private static final String REMEDY = "Write a time of up to 365d, such as 30m, or off.";

  private MaxLagInput() {}

  /** Empty for no limit. */
  public static Optional<Duration> parse(ConfigNode node) {
    if (OFF.contains(node.text().strip().toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    Duration limit = node.parsed(Durations::parse, REMEDY);
    if (limit.compareTo(MAX) > 0) {
      throw node.invalid(REMEDY);
    }
    return Optional.of(limit);
  }

  public static Optional<Duration> parse(String flagValue) {
    return parse(ConfigNode.scalar("", "--max-lag", flagValue));
  }
}
