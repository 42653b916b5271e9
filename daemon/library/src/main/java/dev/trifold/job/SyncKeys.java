package dev.trifold.job;

import dev.trifold.plugins.Plugins;
import dev.trifold.readers.Reader;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Durations;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncLimit;
import dev.trifold.sync.SyncOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings that say how a table is synced. Config keys, flags and the Java API all set these.
 */
public final class SyncKeys {
  /** YAML's other words for a switch that is off count too. */
  private static final Set<String> OFF = Set.of("off", "no", "false", "none");

  private static final Duration LONGEST_TIME = Duration.ofDays(365);
  private static final List<String> REWRITES =
      Stream.of(Rewrite.values()).map(Rewrite::label).toList();
  private static final List<String> READER_NAMES =
      Stream.of(Reader.values()).map(Reader::label).toList();

  public static final Setting<Rewrite> REWRITE =
      new Setting<>(
              "rewrite", node -> Rewrite.valueOf(node.oneOf(REWRITES).toUpperCase(Locale.ROOT)))
          .flagged(
              "never|needed|all",
              "The data files of which Iceberg or Delta gets corrected copies; a sync remembers it. Default: the target's, or never.",
              REWRITES);
  public static final Setting<Set<Reader>> READERS =
      new Setting<>("readers", SyncKeys::readers)
          .flagged(
              "<readers>",
              "Who must get right rows from Iceberg or Delta, of ${COMPLETION-CANDIDATES}; remembered. Default: spark,trino.",
              READER_NAMES);
  public static final Setting<Integer> KEEP_SNAPSHOTS =
      new Setting<>("keep_snapshots", node -> node.integer(1, 1_000_000))
          .flagged(
              "<n>",
              "The most versions kept for time travel; remembered. Default: 100.",
              List.of());
  public static final Setting<Duration> KEEP_FOR =
      new Setting<>("keep_for", node -> timeOrOff(node, "7d").orElse(Duration.ZERO))
          .flagged(
              "<time>",
              "Also keep the versions of this long in Iceberg and Delta, up to 10,000; or off. Remembered. Default: off.",
              List.of());
  public static final Setting<Duration> READER_GRACE =
      new Setting<>(
              "reader_grace",
              node -> node.parsed(Durations::parse, "Write a time such as 15m, or 0s."))
          .flagged(
              "<time>",
              "How long a running query keeps its metadata files. Default: 15m.",
              List.of());
  public static final Setting<Optional<Duration>> MAX_LAG =
      new Setting<>("max_lag", node -> timeOrOff(node, "30m"))
          .flagged(
              "<time>",
              "Give an error to the readers of a target that cannot follow and lags more; or off. Default: 1h.",
              List.of());
  public static final Setting<Boolean> FOOTERS = new Setting<>("footers", ConfigNode::bool);
  public static final Setting<Boolean> REBUILD_RECREATED =
      new Setting<>("rebuild_recreated", ConfigNode::bool);

  /** The value of one of a target's or a source's own choices. */
  private record Chosen(String value) {}

  private SyncKeys() {}

  public static Setting<List<TargetProvider>> to(Plugins plugins) {
    return new Setting<>("to", node -> targets(node, plugins))
        .flagged(
            "<targets>",
            "Any of ${COMPLETION-CANDIDATES}, with commas. Default: iceberg,hudi for a Delta table.",
            plugins.targetNames());
  }

  /** Those that decide what a target holds, and so what it takes and copies. */
  public static List<Setting<?>> ofContent(Plugins plugins) {
    List<Setting<?>> keys = new ArrayList<>();
    for (TargetProvider target : plugins.targets()) {
      for (TargetProvider.Choice choice : target.descriptor().choices()) {
        keys.add(of(choice));
      }
    }
    keys.addAll(List.of(REWRITE, READERS));
    return keys;
  }

  /** All but {@link #to}. */
  public static List<Setting<?>> all(Plugins plugins) {
    List<Setting<?>> keys = ofContent(plugins);
    keys.addAll(
        List.of(KEEP_SNAPSHOTS, KEEP_FOR, READER_GRACE, MAX_LAG, FOOTERS, REBUILD_RECREATED));
    return keys;
  }

  public static TargetSettings targetSettings(Settings settings) {
    return new TargetSettings(
        choicesIn(settings),
        settings.get(KEEP_SNAPSHOTS).map(OptionalInt::of).orElse(OptionalInt.empty()),
        settings.get(KEEP_FOR),
        settings.get(REWRITE),
        settings.get(READERS),
        settings.get(READER_GRACE).orElse(TargetSettings.DEFAULT_READER_GRACE),
        false);
  }

  /** How a routine sync runs. */
  public static SyncOptions options(Settings settings) {
    return new SyncOptions(
        SyncOptions.Task.FOLLOW,
        OptionalLong.empty(),
        settings.get(REBUILD_RECREATED),
        settings.get(FOOTERS).orElse(true),
        false,
        settings.get(MAX_LAG).orElse(Optional.of(SyncOptions.DEFAULT_MAX_LAG)),
        SyncLimit.NONE,
        Progress.NONE);
  }

  static Setting<?> of(TargetProvider.Choice choice) {
    return new Setting<>(choice.key(), node -> new Chosen(valueOf(choice, node)))
        .flagged(String.join("|", choice.values()), choice.description(), choice.values());
  }

  static Map<String, String> choicesIn(Settings settings) {
    return settings.all(Chosen.class).entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> entry.getValue().value()));
  }

  private static Optional<Duration> timeOrOff(ConfigNode node, String example) {
    if (OFF.contains(node.text().toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    String remedy = "Write a time of up to 365d, such as " + example + ", or off.";
    Duration limit = node.parsed(Durations::parse, remedy);
    if (limit.compareTo(LONGEST_TIME) > 0) {
      throw node.invalid(remedy);
    }
    return Optional.of(limit);
  }

  private static Set<Reader> readers(ConfigNode node) {
    return someOf(READER_NAMES, node, "reader").stream()
        .map(name -> Reader.labelled(name).orElseThrow())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static List<TargetProvider> targets(ConfigNode node, Plugins plugins) {
    List<String> chosen = someOf(plugins.targetNames(), node, "format");
    return plugins.targets().stream().filter(target -> chosen.contains(target.name())).toList();
  }

  static List<String> someOf(List<String> names, ConfigNode node, String noun) {
    if (node.words().isEmpty()) {
      throw node.error(
          "No " + noun + " is named.", "Choose from " + String.join(", ", names) + ".");
    }
    return node.words().stream().map(word -> word.oneOf(names)).toList();
  }

  /** A choice of on or off takes every spelling of a switch. */
  private static String valueOf(TargetProvider.Choice choice, ConfigNode node) {
    if (choice.values().isEmpty() || choice.values().equals(List.of("on", "off"))) {
      return node.bool() ? "on" : "off";
    }
    return node.oneOf(choice.values());
  }
}
