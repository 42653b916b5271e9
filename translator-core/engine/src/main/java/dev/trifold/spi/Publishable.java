package dev.trifold.spi;

import java.util.Optional;

/** A target that catalogs can name. */
public interface Publishable {
  /** How catalogs name the pinned base. Empty if they cannot. */
  Optional<CatalogEntry> catalogEntry();
}
