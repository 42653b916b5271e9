package dev.trifold.config;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the command line says. It overrides the file's process settings and its {@code defaults}.
 *
 * @param paths tables or prefixes, added to the file's
 * @param values as typed, by the flag's name, such as {@code --poll}
 * @param access what the flags set for tables
 * @param databases to take tables from
 */
public record Flags(
    List<String> paths,
    Map<String, List<String>> values,
    Settings access,
    List<CatalogDatabase> databases) {
  public static final Flags NONE = of(Map.of());

  public static Flags of(Map<String, List<String>> values) {
    return new Flags(List.of(), values, Settings.NONE, List.of());
  }

  /** A flag that was given more than once is one value with commas. */
  Optional<ConfigNode> find(String flag) {
    return Optional.ofNullable(values.get(flag))
        .map(typed -> ConfigNode.scalar("", flag, String.join(",", typed)));
  }

  /**
   * A file that a flag names, or else a key of the config, whose relative paths start at a folder.
   */
  Optional<Path> file(String flag, Optional<ConfigNode> inFile, Path folder) {
    String remedy = "Write the path of a file.";
    return find(flag)
        .map(typed -> typed.parsed(Path::of, remedy).toAbsolutePath())
        .or(() -> inFile.map(typed -> typed.parsed(folder::resolve, remedy)));
  }

  Globs globs() {
    return Globs.read(list("--include"), list("--exclude"));
  }

  private ConfigNode list(String flag) {
    return ConfigNode.list(
        "",
        flag,
        values.getOrDefault(flag, List.of()).stream()
            .map(v -> ConfigNode.scalar("", flag, v))
            .toList());
  }
}
