package dev.trifold.config;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.input.ConfigNode;
import dev.trifold.input.Durations;
import dev.trifold.input.MaxLagInput;
import dev.trifold.input.ReadersInput;
import dev.trifold.input.RewriteInput;
import dev.trifold.plugins.Plugins;
import dev.trifold.readers.Reader;
import dev.trifold.settings.Setting;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetProvider;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A table's settings that belong to no store and no catalog. */
final class TableKeys {
  private static final Duration MIN_INTERVAL = Duration.ofMillis(10);
  private static final Duration MAX_INTERVAL = Duration.ofDays(365);
  private static final int MAX_NAME_LENGTH = 255;

  static final Setting<Duration> POLL = new Setting<>("poll", TableKeys::interval);
  static final Setting<Schedule> SCHEDULE = new Setting<>("schedule", TableKeys::schedule);
  static final Setting<ZoneId> TIMEZONE = new Setting<>("timezone", TableKeys::zone);
  static final Setting<String> NAMESPACE = new Setting<>("namespace", TableKeys::name);
  static final Setting<String> NAME = new Setting<>("name", TableKeys::name);
  static final Setting<Integer> ICEBERG_VERSION =
      new Setting<>("iceberg_version", node -> node.integer(2, 3));
  static final Setting<Rewrite> REWRITE = new Setting<>("rewrite", RewriteInput::parse);
  static final Setting<Set<Reader>> READERS = new Setting<>("readers", ReadersInput::parse);
  static final Setting<Boolean> FOOTERS = new Setting<>("footers", ConfigNode::bool);
  static final Setting<Duration> AUDIT = new Setting<>("audit", TableKeys::interval);
  static final Setting<Integer> KEEP_SNAPSHOTS =
      new Setting<>("keep_snapshots", node -> node.integer(1, 1_000_000));
  static final Setting<Boolean> REBUILD_RECREATED =
      new Setting<>("rebuild_recreated", ConfigNode::bool);
  static final Setting<Boolean> UNPUBLISH_DROPPED =
      new Setting<>("unpublish_dropped", ConfigNode::bool);

  static final Setting<Duration> READER_GRACE = new Setting<>("reader_grace", TableKeys::grace);
  static final Setting<Optional<Duration>> MAX_LAG = new Setting<>("max_lag", MaxLagInput::parse);

  private TableKeys() {}

  static Setting<List<TargetProvider>> to(Plugins plugins) {
    return new Setting<>("to", node -> targets(node, plugins));
  }

  /** They choose no server and no credentials, and so may come over HTTP. */
  static List<Setting<?>> shared(Plugins plugins) {
    return List.of(
        to(plugins),
        POLL,
        SCHEDULE,
        TIMEZONE,
        NAMESPACE,
        ICEBERG_VERSION,
        REWRITE,
        READERS,
        FOOTERS,
        AUDIT,
        KEEP_SNAPSHOTS,
        REBUILD_RECREATED,
        UNPUBLISH_DROPPED,
        READER_GRACE,
        MAX_LAG);
  }

  private static Duration grace(ConfigNode node) {
    return node.parsed(Durations::parse, "Write a time such as 15m, or 0s.");
  }

  static Duration interval(ConfigNode node) {
    String remedy = "Write a time from 10ms to 365d, such as 5s or 2 minutes.";
    Duration interval = node.parsed(Durations::parse, remedy);
    if (interval.compareTo(MIN_INTERVAL) < 0 || interval.compareTo(MAX_INTERVAL) > 0) {
      throw node.invalid(remedy);
    }
    return interval;
  }

  private static List<TargetProvider> targets(ConfigNode node, Plugins plugins) {
    List<String> names = plugins.targetNames();
    if (node.words().isEmpty()) {
      throw node.error("No format is named.", "Choose from " + String.join(", ", names) + ".");
    }
    List<String> chosen = node.words().stream().map(word -> word.oneOf(names)).toList();
    return plugins.targets().stream().filter(target -> chosen.contains(target.name())).toList();
  }

  private static Schedule schedule(ConfigNode node) {
    return node.parsed(
        Schedule::parse,
        "Write continuous, or five cron fields that match some date, such as \"*/15 * * * *\".");
  }

  private static ZoneId zone(ConfigNode node) {
    return node.parsed(
        typed ->
            ZoneId.of(
                ZoneId.getAvailableZoneIds().stream()
                    .filter(typed::equalsIgnoreCase)
                    .findFirst()
                    .orElse(typed)),
        "Write a zone such as UTC or Europe/Paris.");
  }

  private static String name(ConfigNode node) {
    String name = node.text();
    if (name.length() > MAX_NAME_LENGTH || name.contains(".")) {
      throw node.invalid("Write at most " + MAX_NAME_LENGTH + " characters, without dots.");
    }
    String literal = NameTemplate.shortest(name);
    if (literal.contains("{") || literal.contains("}")) {
      throw node.invalid("It has an unknown placeholder. Use " + NameTemplate.CHOICES + ".");
    }
    return name;
  }
}
