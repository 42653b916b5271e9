package dev.trifold.job;

import dev.trifold.catalog.CatalogDatabase;
import dev.trifold.catalog.NameTemplate;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings that say which tables are sources, and how one is read. */
public final class SourceKeys {
  private static final String FROM = "from";
  private static final String ENTRY = "source_entry";
  private static final Pattern TYPED_ENTRY = Pattern.compile("(?s)([^:]+):(.+)\\.([^.]+)");

  /** A table of a catalog. Its name may have placeholders. */
  record Entry(CatalogDatabase database, String name) {}

  private record Kinds(List<String> names) {}

  private SourceKeys() {}

  public static Setting<?> from(Plugins plugins) {
    List<String> names = plugins.sources().stream().map(SourceProvider::name).toList();
    return new Setting<>(FROM, node -> new Kinds(SyncKeys.someOf(names, node, "format")))
        .flagged(
            "<formats>",
            "The tables that a search takes, of ${COMPLETION-CANDIDATES}. Default: "
                + names.get(0)
                + ".",
            names);
  }

  /** It makes the process ask a catalog, so it may not come over HTTP. */
  public static Setting<?> entry(Plugins plugins) {
    return new Setting<>(ENTRY, node -> parseEntry(node, plugins))
        .flagged(
            "<catalog:database.table>",
            "The entry that names an Iceberg table's current metadata, such as glue:sales.{table}.",
            List.of());
  }

  public static List<Setting<?>> choices(Plugins plugins) {
    return plugins.sources().stream()
        .flatMap(source -> source.choices().stream())
        .<Setting<?>>map(SyncKeys::of)
        .toList();
  }

  /** The kinds of table that a search takes. */
  public static List<SourceProvider> searched(Settings settings, Plugins plugins) {
    return settings.all(Kinds.class).values().stream()
        .findAny()
        .map(
            kinds ->
                plugins.sources().stream()
                    .filter(source -> kinds.names().contains(source.name()))
                    .toList())
        .orElse(plugins.sources().subList(0, 1));
  }

  /** Every kind, in the order that decides for a folder with the metadata of several. */
  public static List<SourceProvider> preferred(Settings settings, Plugins plugins) {
    return Stream.concat(searched(settings, plugins).stream(), plugins.sources().stream())
        .distinct()
        .toList();
  }

  static Optional<Entry> entryOf(Location table, Settings settings) {
    return settings.all(Entry.class).values().stream()
        .findAny()
        .map(
            entry ->
                new Entry(
                    entry.database(),
                    NameTemplate.fill(
                        entry.name(),
                        NameTemplate.subject(table, settings),
                        NameTemplate.prefixIn(settings),
                        folder -> folder.orElse(""))));
  }

  private static Entry parseEntry(ConfigNode node, Plugins plugins) {
    Matcher parts = TYPED_ENTRY.matcher(node.text());
    return plugins.catalogs().stream()
        .filter(
            catalog -> parts.matches() && catalog.name().equalsIgnoreCase(parts.group(1).strip()))
        .findAny()
        .map(
            catalog ->
                new Entry(CatalogDatabase.of(catalog, parts.group(2)), parts.group(3).strip()))
        .orElseThrow(
            () ->
                node.invalid(
                    "Write the catalog, the database and the table, as in glue:sales.orders, hive:sales.orders or rest:sales.orders."));
  }
}
