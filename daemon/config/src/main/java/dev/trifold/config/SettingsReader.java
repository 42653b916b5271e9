package dev.trifold.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SourceKeys;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads one level of a table's settings: an entry of the file, a template, or a request's body.
 *
 * @param folder where a relative output starts
 */
record SettingsReader(Plugins plugins, Map<String, Settings> templates, Path folder) {

  /** An entry that may also hold the other keys, and no more. It stands over its template. */
  Settings entry(ConfigNode entry, String... otherKeys) {
    List<String> others = new ArrayList<>(List.of(otherKeys));
    plugins.sections().forEach(section -> others.add(section.name()));
    List<Setting<?>> keys = new ArrayList<>(TableKeys.shared(plugins));
    keys.add(OutputTemplate.setting(plugins, folder));
    keys.add(SourceKeys.entry(plugins));
    Settings settings = read(entry, keys, others);
    for (Section section : plugins.sections()) {
      ConfigNode node = entry.get(section.name());
      Settings own = read(node, section.settings(), List.of());
      section.settings().forEach(setting -> checkAlone(section, setting, node));
      settings = settings.and(own);
    }
    return templateOf(entry).and(settings).withParsed(TableKeys.NAME, entry.find("name"));
  }

  /** What may be given over HTTP: no server, no role, no output and no variable. */
  Settings registered(JsonNode json) {
    ConfigNode body = ConfigNode.of("", "the table's settings", json);
    return templateOf(body)
        .and(read(body, TableKeys.shared(plugins), List.of("template", "name")))
        .withParsed(TableKeys.NAME, body.find("name"));
  }

  private Settings templateOf(ConfigNode entry) {
    return entry
        .find("template")
        .map(name -> templates.get(name.oneOf(List.copyOf(templates.keySet()))))
        .orElse(Settings.NONE);
  }

  private static Settings read(ConfigNode node, List<Setting<?>> keys, List<String> otherKeys) {
    node.allowing(Stream.concat(keys.stream().map(Setting::leaf), otherKeys.stream()).toList());
    Settings settings = Settings.NONE;
    for (Setting<?> key : keys) {
      settings = settings.withParsed(key, node.find(key.leaf()));
    }
    return settings;
  }

  /** Each value is judged here, while its line is still known. */
  private static void checkAlone(Section section, Setting<?> setting, ConfigNode node) {
    Optional<ConfigNode> value = node.find(setting.leaf());
    if (value.isPresent()) {
      try {
        section.checkEach(Settings.NONE.withParsed(setting, value));
      } catch (TrifoldException e) {
        throw value.get().invalid(e.remedy());
      }
    }
  }
}
