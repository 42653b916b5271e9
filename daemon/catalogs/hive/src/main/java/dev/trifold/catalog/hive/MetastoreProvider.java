package dev.trifold.catalog.hive;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogTerms;
import dev.trifold.catalog.PublishingProvider;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Flag;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A Hive Metastore. See docs/reference/hive-metastore.md. */
public final class MetastoreProvider extends PublishingProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new MetastoreProvider(targets);
    }
  }

  private static final CatalogTerms TERMS =
      new CatalogTerms(
          "hive",
          "Hive Metastore",
          "database",
          "catalog",
          "without its files, as Trino's unregister_table does");
  private static final Setting<String> URI =
      new Setting<>(
          "hive.uri",
          MetastoreProvider::joined,
          Optional.of(
              new Flag(
                  "--hive-uri",
                  "<uri>",
                  false,
                  "The Hive Metastore, as thrift://host:9083. Several, with commas, are tried in turn.")));

  public MetastoreProvider(List<String> targets) {
    super(TERMS, targets);
  }

  @Override
  public List<Setting<?>> settings() {
    return keys().and(URI);
  }

  @Override
  public void checkEach(Settings settings) {
    super.checkEach(settings);
    settings.get(URI).ifPresent(MetastoreAddress::parse);
  }

  @Override
  protected void requireAddress(Settings settings) {
    addressIn(settings);
  }

  @Override
  public String databaseName(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    // The server reads @ and # as naming a catalog, and some calls take a name as a pattern.
    if (!name.matches("[a-z0-9_-]{1,128}")) {
      throw TypedText.bad(
          "'" + name + "' is not the name of a Hive Metastore database.",
          "Use up to 128 letters, digits, underscores and dashes.");
    }
    return name;
  }

  @Override
  public Catalog open() {
    return new MetastoreClients(MetastoreProvider::addressIn, keys());
  }

  private static MetastoreAddress addressIn(Settings settings) {
    return MetastoreAddress.parse(
        settings
            .get(URI)
            .orElseThrow(
                () ->
                    TypedText.bad(
                        "The Hive Metastore has no address.",
                        "Set uri under hive, or add --hive-uri.")));
  }

  /** The config may give a list. */
  private static String joined(ConfigNode node) {
    return node.items().isEmpty()
        ? node.text()
        : String.join(",", node.items().stream().map(ConfigNode::text).toList());
  }
}
