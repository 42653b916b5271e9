package dev.trifold.catalog;

import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings that say whether a catalog is published to, and under which names. */
public final class PublishingKeys {
  private final CatalogTerms terms;
  private final Setting<Boolean> enabled;
  private final Setting<String> database;
  private final Map<String, Setting<String>> nameOfTarget = new LinkedHashMap<>();

  /** Each target gets a setting for the names of its tables. */
  public PublishingKeys(CatalogTerms terms, List<String> targets) {
    this.terms = terms;
    this.enabled = new Setting<>(terms.name() + ".enabled", ConfigNode::bool);
    this.database =
        Setting.text(
            terms.name() + "." + terms.databaseKey(),
            terms.databaseFlag(),
            "<name>",
            "The "
                + terms.title()
                + " "
                + terms.databaseKey()
                + " in which the targets are registered.");
    for (String target : targets) {
      nameOfTarget.put(
          target,
          Setting.text(
              terms.name() + "." + target.replace('-', '_') + "_name",
              "--" + terms.name() + "-" + target + "-name",
              "<template>",
              "The name of the "
                  + target
                  + " table, with {table}, {parent} or {1}. Default: "
                  + TableNames.defaultTemplate(target)
                  + "."));
    }
  }

  /** These settings, and then the catalog's own. */
  public List<Setting<?>> and(Setting<?>... own) {
    List<Setting<?>> settings = new ArrayList<>(List.of(enabled, database));
    settings.addAll(nameOfTarget.values());
    settings.addAll(List.of(own));
    return settings;
  }

  /** As typed, whether or not publishing is on. */
  public Optional<String> database(Settings settings) {
    return settings.get(database);
  }

  /** As typed. */
  public Optional<String> publishesTo(Settings settings) {
    return database(settings).filter(name -> settings.get(enabled).orElse(true));
  }

  /** Throws {@code USAGE} for keys that do not go together. */
  public void checkTogether(Settings settings) {
    boolean wanted =
        settings
            .get(enabled)
            .orElse(
                nameOfTarget.values().stream().anyMatch(name -> settings.get(name).isPresent()));
    if (wanted && database(settings).isEmpty()) {
      throw TypedText.bad(
          "These tables have %s settings but no %s.".formatted(terms.title(), terms.databaseKey()),
          "Set %s under %s, or add %s."
              .formatted(terms.databaseKey(), terms.name(), terms.databaseFlag()));
    }
    publishesTo(settings).ifPresent(name -> names(name, settings).requireDistinct());
  }

  /** Throws {@code USAGE} for a template that is wrong. */
  public EntryNames names(String databaseName, Settings settings) {
    Map<String, String> templates = new HashMap<>();
    nameOfTarget.forEach(
        (target, name) ->
            templates.put(target, settings.get(name).orElse(TableNames.defaultTemplate(target))));
    return new EntryNames(terms, databaseName, templates, settings);
  }
}
