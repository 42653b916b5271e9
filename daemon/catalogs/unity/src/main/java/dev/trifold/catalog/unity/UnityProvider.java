package dev.trifold.catalog.unity;

import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.util.List;

/** Unity Catalog, which is only read. See docs/reference/unity-catalog.md. */
public final class UnityProvider implements CatalogProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new UnityProvider(environment);
    }
  }

  private final Environment environment;

  public UnityProvider(Environment environment) {
    this.environment = environment;
  }

  @Override
  public String name() {
    return "unity";
  }

  @Override
  public String title() {
    return "Unity Catalog";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        UnitySettings.URL,
        UnitySettings.SCHEMA,
        UnitySettings.TOKEN_FILE,
        UnitySettings.CLIENT_ID,
        UnitySettings.OAUTH_URI,
        UnitySettings.CREDENTIALS,
        UnitySettings.ALLOW_UNFILTERED);
  }

  @Override
  public void checkEach(Settings settings) {
    UnitySettings.apiIn(settings);
    TypedText.endpoint("OAuth", settings.get(UnitySettings.OAUTH_URI));
    settings.get(UnitySettings.SCHEMA).ifPresent(UnitySettings::schemaName);
  }

  @Override
  public void checkTogether(Settings settings) {
    if ((settings.get(UnitySettings.SCHEMA).isPresent()
            || settings.get(UnitySettings.CREDENTIALS).orElse(false))
        && !mayOwnCommits(settings)) {
      throw UnitySettings.noUrl();
    }
    // Otherwise a client's secret would be sent to the catalog, as a token.
    if (settings.get(UnitySettings.OAUTH_URI).isPresent()
        && settings.get(UnitySettings.CLIENT_ID).isEmpty()) {
      throw TypedText.bad(
          "Unity Catalog has an OAuth endpoint but no client id.",
          "Set client_id under unity, or add --unity-client-id.");
    }
  }

  @Override
  public String databaseName(String typed) {
    return UnitySettings.schemaName(typed);
  }

  @Override
  public boolean mayOwnCommits(Settings settings) {
    return UnitySettings.apiIn(settings).isPresent();
  }

  @Override
  public Catalog open() {
    return new UnityTables(environment);
  }
}
