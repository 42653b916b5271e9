package dev.trifold.catalog;

import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import java.util.List;
import java.util.Optional;

/** A kind of catalog that takes an entry for each target. */
public abstract class PublishingProvider implements CatalogProvider {
  private final CatalogTerms terms;
  private final PublishingKeys keys;

  protected PublishingProvider(CatalogTerms terms, List<String> targets) {
    this.terms = terms;
    this.keys = new PublishingKeys(terms, targets);
  }

  /** Throws {@code USAGE} unless the settings say how to reach the catalog. */
  protected abstract void requireAddress(Settings settings);

  protected final PublishingKeys keys() {
    return keys;
  }

  @Override
  public final String name() {
    return terms.name();
  }

  @Override
  public final String title() {
    return terms.title();
  }

  @Override
  public final String databaseNoun() {
    return terms.databaseKey();
  }

  @Override
  public void checkEach(Settings settings) {
    keys.names(databaseName(keys.database(settings).orElse("default")), settings);
  }

  @Override
  public final void checkTogether(Settings settings) {
    keys.checkTogether(settings);
    publishesTo(settings).ifPresent(database -> requireAddress(settings));
  }

  @Override
  public final Optional<String> publishesTo(Settings settings) {
    return keys.publishesTo(settings).map(this::databaseName);
  }

  @Override
  public final List<Setting<?>> publishingSettings() {
    return keys.and();
  }
}
