package dev.trifold.catalog.glue;

import dev.trifold.catalog.EntryNames;
import dev.trifold.settings.TypedText;
import java.util.Optional;

/**
 * Where in Glue tables are registered.
 *
 * @param catalogId the account that owns the catalog; by default the caller's
 */
record GlueSettings(
    EntryNames names,
    Optional<String> region,
    Optional<String> endpoint,
    Optional<String> catalogId,
    Optional<String> roleArn) {

  /** Cleans the values, and throws {@code USAGE} for one that is wrong. */
  GlueSettings {
    region = TypedText.region(region);
    endpoint = TypedText.endpoint("Glue", endpoint);
    catalogId = TypedText.text(catalogId);
  }

  /** As far as the settings tell. Without an id, the role says whose catalog it is. */
  String address() {
    return endpoint.or(() -> region).orElse("default")
        + catalogId.or(() -> roleArn).map(account -> " " + account).orElse("");
  }
}
