package dev.trifold.config;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.NameTemplate;
import dev.trifold.config.yaml.YamlFile;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.job.output.OutputTemplate;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.store.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the sections of one config file, with the command line laid over them. */
public final class ConfigReader {
  private static final List<String> SECTIONS =
      List.of(
          "version",
          "defaults",
          "templates",
          "prefixes",
          "tables",
          "http",
          "kafka",
          "sqs",
          "workers",
          "discover_every",
          "registry",
          "log_format");
  private static final int VERSION = 1;
  private static final int DEFAULT_WORKERS = 12;

  private static final Path DEFAULT_REGISTRY = Path.of(".trifold", "registry.json");

  private final ConfigNode root;
  private final Path folder;
  private final Flags flags;
  private final Settings defaults;
  private final Map<String, Settings> templates = new HashMap<>();

  private final Plugins plugins;
  private final SettingsReader settings;

  /** Relative paths in the file start at {@code folder}. */
  private ConfigReader(ConfigNode root, Path folder, Flags flags, Plugins plugins) {
    root.find("version").ifPresent(ConfigReader::requireKnownVersion);
    this.root =
        root.allowing(
            Stream.concat(
                    SECTIONS.stream(), plugins.catalogs().stream().map(ConfigReader::databasesKey))
                .toList());
    this.folder = folder;
    this.flags = flags;
    this.plugins = plugins;
    this.settings = new SettingsReader(plugins, templates, folder);
    this.defaults = settings.entry(root.get("defaults")).and(flags.access());
    root.get("templates")
        .fields()
        .forEach((name, node) -> templates.put(name, settings.entry(node)));
  }

  public static Config load(
      Optional<Path> file, Flags flags, Map<String, String> environment, Plugins plugins) {
    ConfigNode root =
        file.map(path -> YamlFile.read(path, environment)).orElse(ConfigNode.blank("", "kafka"));
    Path folder = file.map(path -> path.toAbsolutePath().getParent()).orElse(Path.of(""));
    return new ConfigReader(root, folder.toAbsolutePath(), flags, plugins).read(environment);
  }

  private Config read(Map<String, String> environment) {
    Map<Location, ConfigNode> entries = entriesByPath("tables");
    Map<Location, Settings> tables = new LinkedHashMap<>();
    entries.forEach(
        (table, entry) -> tables.put(table, settings.entry(entry, "path", "name", "template")));
    var config =
        new Config(
            plugins,
            defaults,
            Map.copyOf(templates),
            origins(),
            Collections.unmodifiableMap(tables),
            HttpSettings.read(root.get("http"), flags, folder, environment),
            kafka(),
            SqsSettings.read(flags.find("--sqs"), root.get("sqs")),
            option("--workers", "workers").map(n -> n.integer(2, 1024)).orElse(DEFAULT_WORKERS),
            option("--discover-every", "discover_every").map(TableKeys::interval),
            registry(),
            option("--log-format", "log_format")
                .map(format -> format.oneOf(List.of("text", "json")).equals("json"))
                .orElse(false));
    entries.forEach(
        (table, entry) -> whole(entry, config.spec(table, Optional.empty()).settings()));
    return config;
  }

  private List<TableOrigin> origins() {
    List<TableOrigin> origins = new ArrayList<>();
    entriesByPath("prefixes").forEach((location, entry) -> origins.add(prefix(location, entry)));
    for (CatalogProvider catalog : plugins.catalogs()) {
      root.get(databasesKey(catalog))
          .items()
          .forEach(entry -> origins.add(database(catalog, entry)));
    }
    if (!flags.paths().isEmpty() || !flags.databases().isEmpty()) {
      whole(root.get("defaults"), defaults);
    }
    for (String typed : flags.paths()) {
      origins.add(
          new TableOrigin.Prefix(followable(plugins.locate(typed)), flags.globs(), true, defaults));
    }
    flags
        .databases()
        .forEach(
            database -> origins.add(TableOrigin.Database.of(database, flags.globs(), defaults)));
    return List.copyOf(origins);
  }

  private TableOrigin prefix(Location location, ConfigNode entry) {
    Settings own =
        settings.entry(
            ofManyTables(entry), "path", "include", "exclude", "discover", "template", "name");
    return new TableOrigin.Prefix(
        location,
        Globs.read(entry.get("include"), entry.get("exclude")),
        entry.find("discover").map(ConfigNode::bool).orElse(true),
        whole(entry, defaults.and(own)));
  }

  private TableOrigin database(CatalogProvider catalog, ConfigNode item) {
    ConfigNode entry = expanded(item, "database");
    Settings stacked =
        whole(
            entry,
            defaults.and(
                settings.entry(
                    ofManyTables(entry), "database", "include", "exclude", "template", "name")));
    return TableOrigin.Database.of(
        CatalogDatabase.of(catalog, entry.require("database").text()),
        Globs.read(entry.get("include"), entry.get("exclude")),
        stacked);
  }

  private static ConfigNode ofManyTables(ConfigNode entry) {
    Optional<ConfigNode> name = entry.find("name");
    if (name.isPresent() && !name.get().text().contains("{")) {
      throw name.get()
          .invalid("Every table here would get this name. Use " + NameTemplate.CHOICES + ".");
    }
    return entry;
  }

  private static String databasesKey(CatalogProvider catalog) {
    return catalog.name() + "_databases";
  }

  private Map<Location, ConfigNode> entriesByPath(String section) {
    Map<Location, ConfigNode> entries = new LinkedHashMap<>();
    for (ConfigNode item : root.get(section).items()) {
      ConfigNode entry = expanded(item, "path");
      if (entries.put(location(entry.require("path"), folder), entry) != null) {
        throw entry.error("This path is already listed in " + section + ".", "Merge the entries.");
      }
    }
    return entries;
  }

  /** A folder stands for the file of the usual name in it. */
  private Location registry() {
    Optional<ConfigNode> flag = flags.find("--registry");
    Optional<ConfigNode> typed = flag.or(() -> root.find("registry"));
    if (typed.isEmpty()) {
      return Location.of(DEFAULT_REGISTRY.toAbsolutePath());
    }
    Location place = location(typed.get(), flag.isPresent() ? Path.of("") : folder);
    boolean isFolder =
        typed.get().text().endsWith("/")
            || (place.isLocal()
                ? Files.isDirectory(Path.of(place.path()))
                : !place.name().endsWith(".json"));
    return isFolder ? place.resolve(DEFAULT_REGISTRY.getFileName().toString()) : place;
  }

  private Location location(ConfigNode path, Path base) {
    String typed = path.text();
    Location location;
    try {
      location = followable(plugins.locate(typed, base));
    } catch (TrifoldException e) {
      throw path.error(e.problem(), e.remedy());
    }
    if (!location.isLocal() && plugins.storeOf(location).isEmpty()) {
      throw path.invalid("Write " + Stores.choices(plugins.stores()) + ".");
    }
    return location;
  }

  private Optional<KafkaSettings> kafka() {
    ConfigNode section = root.get("kafka");
    if (section.isBlank() && flags.find("--kafka").isEmpty()) {
      if (flags.find("--topic").isPresent()) {
        throw ConfigNode.errorAt("", "--topic needs a Kafka server.", "Add --kafka host:port.");
      }
      return Optional.empty();
    }
    return Optional.of(KafkaSettings.read(flags.find("--kafka"), flags.find("--topic"), section));
  }

  private Optional<ConfigNode> option(String flag, String key) {
    return flags.find(flag).or(() -> root.find(key));
  }

  /** An entry may be its main value alone. */
  private static ConfigNode expanded(ConfigNode item, String mainKey) {
    return item.isMap() ? item : item.asFieldOf(mainKey);
  }

  /** Checks the keys that only make sense together, once all levels are stacked. */
  private Settings whole(ConfigNode entry, Settings stacked) {
    try {
      plugins.sections().forEach(section -> section.checkTogether(stacked));
      List<TargetProvider> named = stacked.get(SyncKeys.to(plugins)).orElse(List.of());
      OutputTemplate.in(stacked)
          .ifPresent(output -> OutputFolder.requireRoom(output.pattern(), named));
    } catch (TrifoldException e) {
      throw entry.error(e.problem(), e.remedy());
    }
    return stacked;
  }

  private static void requireKnownVersion(ConfigNode version) {
    if (version.integer(1, 1_000_000) > VERSION) {
      throw version.error(
          "This file is for a newer Trifold; this one reads version " + VERSION + ".",
          "Upgrade Trifold.");
    }
  }

  private Location followable(Location place) {
    if (plugins.tableOf(place).isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          place.display() + " is one version of a table, and cannot be followed.",
          "Name the table's folder, and its catalog's entry in source_entry.");
    }
    return place;
  }
}
