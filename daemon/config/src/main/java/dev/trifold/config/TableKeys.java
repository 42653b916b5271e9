package dev.trifold.config;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.job.SourceKeys;
import dev.trifold.job.SyncKeys;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Durations;
import dev.trifold.settings.Setting;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The settings that say when the daemon syncs a table, and what it calls it. */
public final class TableKeys {
  private static final Duration MIN_INTERVAL = Duration.ofMillis(10);
  private static final Duration MAX_INTERVAL = Duration.ofDays(365);
  private static final int MAX_NAME_LENGTH = 255;

  static final Setting<Duration> POLL =
      new Setting<>("poll", TableKeys::interval)
          .flagged(
              "<interval>",
              "How often to poll a table. Default: 5s, and 30s for a quiet table on an object store.",
              List.of());
  static final Setting<Schedule> SCHEDULE = new Setting<>("schedule", TableKeys::schedule);
  static final Setting<ZoneId> TIMEZONE = new Setting<>("timezone", TableKeys::zone);
  static final Setting<String> NAMESPACE =
      new Setting<>("namespace", TableKeys::name)
          .flagged(
              "<template>",
              "In /iceberg, with {table}, {parent} or {1}. Default: the parent folder.",
              List.of());
  static final Setting<String> NAME = new Setting<>("name", TableKeys::name);

  static final Setting<Duration> AUDIT =
      new Setting<>("audit", TableKeys::interval)
          .flagged(
              "<time>",
              "How often to compare each target with its source. Default: 1h, and 24h on an object store.",
              List.of());

  static final Setting<Boolean> UNPUBLISH_DROPPED =
      new Setting<>("unpublish_dropped", ConfigNode::bool);

  private TableKeys() {}

  /** They choose no server and no credentials, and so may come over HTTP. */
  public static List<Setting<?>> shared(Plugins plugins) {
    List<Setting<?>> keys =
        new ArrayList<>(
            List.of(
                SyncKeys.to(plugins),
                POLL,
                SCHEDULE,
                TIMEZONE,
                NAMESPACE,
                AUDIT,
                UNPUBLISH_DROPPED));
    keys.addAll(SyncKeys.all(plugins));
    keys.add(SourceKeys.from(plugins));
    keys.addAll(SourceKeys.choices(plugins));
    return keys;
  }

  static Duration interval(ConfigNode node) {
    String remedy = "Write a time from 10ms to 365d, such as 5s or 2 minutes.";
    Duration interval = node.parsed(Durations::parse, remedy);
    if (interval.compareTo(MIN_INTERVAL) < 0 || interval.compareTo(MAX_INTERVAL) > 0) {
      throw node.invalid(remedy);
    }
    return interval;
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
