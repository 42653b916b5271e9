package dev.trifold.job;

import dev.trifold.job.output.OutputTemplate;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads settings that are given one by one, under the keys that the config file has for them. */
public final class TypedSettings {
  private TypedSettings() {}

  /** Throws {@code USAGE} for a key or a value that is wrong. */
  public static Settings parse(Map<String, String> typed, Plugins plugins) {
    Map<String, Setting<?>> known = new HashMap<>();
    SyncKeys.all(plugins).forEach(setting -> known.put(setting.key(), setting));
    Stream.concat(
            SourceKeys.choices(plugins).stream(),
            Stream.of(SourceKeys.from(plugins), SourceKeys.entry(plugins)))
        .forEach(setting -> known.put(setting.key(), setting));
    known.put("output", OutputTemplate.setting(plugins, Path.of("")));
    plugins
        .sections()
        .forEach(
            section -> section.settings().forEach(setting -> known.put(setting.key(), setting)));
    Map<String, ConfigNode> nodes = new LinkedHashMap<>();
    typed.forEach((key, value) -> nodes.put(key, ConfigNode.scalar("", key, value)));
    ConfigNode all = ConfigNode.map("", "the settings", nodes).allowing(known.keySet());
    Settings settings = Settings.NONE;
    for (Setting<?> setting : known.values()) {
      settings = settings.withParsed(setting, all.find(setting.key()));
    }
    return checked(settings, plugins.sections());
  }

  /** Throws {@code USAGE} if the keys of a store or a catalog do not go together. */
  public static Settings checked(Settings settings, List<Section> sections) {
    for (Section section : sections) {
      if (!settings.of(section.name()).equals(Settings.NONE)) {
        section.checkEach(settings);
        section.checkTogether(settings);
      }
    }
    return settings;
  }

  /** The key that a store or a catalog has under one of these names. */
  public static String keyOf(String service, Set<String> names, Plugins plugins) {
    Section section =
        plugins.sections().stream()
            .filter(each -> each.name().equalsIgnoreCase(service.strip()))
            .findAny()
            .orElseThrow(
                () ->
                    TypedText.bad(
                        "No store or catalog is called " + service + ".",
                        "Check the name, and that its artifact is on the class path."));
    return section.settings().stream()
        .filter(setting -> names.contains(setting.leaf()))
        .map(Setting::key)
        .findAny()
        .orElseThrow(
            () ->
                TypedText.bad(
                    section.name() + " has no such setting.",
                    "Give it the variables that its page of the manual names."));
  }
}
