package dev.trifold.cli;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.job.SourceKeys;
import dev.trifold.job.TypedSettings;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Flag;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that say how a table is synced, where its targets go, and how its stores and catalogs
 * are reached.
 */
final class SettingFlags {
  private final CommandSpec command;
  private final Plugins plugins;
  private final boolean withCatalogs;
  private final List<Setting<?>> keys;

  /** Adds the flags to the command. */
  SettingFlags(
      CommandSpec command,
      Plugins plugins,
      List<Setting<?>> keys,
      boolean withCatalogs,
      boolean manyTables) {
    this.command = command;
    this.plugins = plugins;
    this.withCatalogs = withCatalogs;
    List<Setting<?>> all = new ArrayList<>(keys);
    all.addAll(SourceKeys.choices(plugins));
    all.addAll(List.of(SourceKeys.from(plugins), SourceKeys.entry(plugins)));
    Set<String> seen = new HashSet<>();
    this.keys = all.stream().filter(key -> key.flag().isPresent() && seen.add(key.key())).toList();
    this.keys.forEach(key -> add(key.flag().orElseThrow()));
    add(OutputTemplate.FLAG);
    for (Section section : plugins.sections()) {
      settingsOf(section).forEach(setting -> setting.flag().ifPresent(this::add));
      if (manyTables && section instanceof CatalogProvider catalog) {
        add(sourceFlag(catalog));
      }
    }
  }

  /** Throws {@code USAGE} for a value that is wrong. */
  Settings settings() {
    Settings settings =
        Settings.NONE.withParsed(
            OutputTemplate.setting(plugins, Path.of("")), valueOf(OutputTemplate.FLAG));
    for (Section section : plugins.sections()) {
      for (Setting<?> setting : settingsOf(section)) {
        settings = settings.withParsed(setting, setting.flag().flatMap(this::valueOf));
      }
    }
    for (Setting<?> key : keys) {
      settings = settings.withParsed(key, typed(key.flag().orElseThrow()));
    }
    return TypedSettings.checked(settings, plugins.sections());
  }

  /** The databases whose tables the command works on. */
  List<CatalogDatabase> databases() {
    return plugins.catalogs().stream()
        .flatMap(
            catalog ->
                valueOf(sourceFlag(catalog))
                    .map(name -> CatalogDatabase.of(catalog, name.text()))
                    .stream())
        .toList();
  }

  /** Any command may have to ask a catalog about its source. */
  private List<Setting<?>> settingsOf(Section section) {
    List<Setting<?>> unused =
        !withCatalogs && section instanceof CatalogProvider catalog
            ? catalog.publishingSettings()
            : List.of();
    return section.settings().stream().filter(setting -> !unused.contains(setting)).toList();
  }

  private void add(Flag flag) {
    OptionSpec.Builder option = OptionSpec.builder(flag.name()).description(flag.description());
    command.addOption(
        (flag.label().isEmpty()
                ? option.type(Boolean.class).negatable(flag.negatable())
                : option
                    .type(String.class)
                    .paramLabel(flag.label())
                    .completionCandidates(flag.choices().isEmpty() ? null : flag.choices()))
            .build());
  }

  /** A flag that takes a list may be repeated. Of any other, the last value counts. */
  private Optional<ConfigNode> typed(Flag flag) {
    if (flag.label().isEmpty()) {
      return valueOf(flag);
    }
    List<String> values = command.findOption(flag.name()).originalStringValues();
    int first = flag.takesList() ? 0 : values.size() - 1;
    return values.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ConfigNode.scalar(
                "", flag.name(), String.join(",", values.subList(first, values.size()))));
  }

  /** A blank value, as an unset variable leaves, counts as none. */
  private Optional<ConfigNode> valueOf(Flag flag) {
    Object value = command.findOption(flag.name()).getValue();
    return TypedText.text(Optional.ofNullable(value).map(Object::toString))
        .map(text -> ConfigNode.scalar("", flag.name(), text));
  }

  private static Flag sourceFlag(CatalogProvider catalog) {
    return new Flag(
        "--from-" + catalog.name() + "-database",
        "<name>",
        false,
        "Also take the tables of this " + catalog.title() + " " + catalog.databaseNoun() + ".");
  }
}
