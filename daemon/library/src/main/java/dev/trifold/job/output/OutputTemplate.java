package dev.trifold.job.output;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Flag;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.store.Stores;
import java.nio.file.Path;
import java.util.Optional;

/** The key {@code output}: a location whose folders may have placeholders. */
public record OutputTemplate(Location pattern) {
  public static final Flag FLAG =
      new Flag(
          "--output",
          "<location>",
          false,
          "Keep the Iceberg table, the Hudi mirror or the Delta log there, and write nothing beside the source. Takes {table}, {parent}, {1} and {target}.");

  /** A relative path starts at {@code base}. */
  public static Setting<OutputTemplate> setting(Plugins plugins, Path base) {
    return new Setting<>("output", node -> parse(node, plugins, base), Optional.of(FLAG));
  }

  public static Optional<OutputTemplate> in(Settings settings) {
    return settings.all(OutputTemplate.class).values().stream().findAny();
  }

  public OutputFolder folderOf(Location table, Settings settings, Plugins plugins) {
    return new OutputFolder(table, pattern, settings, plugins);
  }

  private static OutputTemplate parse(ConfigNode node, Plugins plugins, Path base) {
    String literal =
        NameTemplate.shortest(OutputFolder.TARGET.matcher(node.text()).replaceAll("x"));
    Location pattern;
    try {
      pattern = plugins.locate(node.text(), base);
    } catch (TrifoldException e) {
      throw node.error(e.problem(), e.remedy());
    }
    if (literal.contains("{") || literal.contains("}") || pattern.authority().contains("{")) {
      throw node.invalid(
          "It has an unknown placeholder, or one in the bucket. In its folders, use {target}, "
              + NameTemplate.CHOICES
              + ".");
    }
    if (!pattern.isLocal() && plugins.storeOf(pattern).isEmpty()) {
      throw node.invalid("Write " + Stores.choices(plugins.stores()) + ".");
    }
    return new OutputTemplate(pattern);
  }
}
