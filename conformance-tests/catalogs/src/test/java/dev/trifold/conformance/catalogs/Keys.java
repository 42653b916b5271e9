package dev.trifold.conformance.catalogs;

import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;

/** Settings by their keys in the config. */
final class Keys {
  private Keys() {}

  static Settings of(String... keysAndValues) {
    Settings settings = Settings.NONE;
    for (int i = 0; i < keysAndValues.length; i += 2) {
      settings =
          settings.with(new Setting<>(keysAndValues[i], ConfigNode::text), keysAndValues[i + 1]);
    }
    return settings;
  }
}
