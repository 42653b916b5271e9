package dev.trifold.catalog;

/** One database of one catalog. */
public record CatalogDatabase(CatalogProvider catalog, String name) {
  public static CatalogDatabase of(CatalogProvider catalog, String typed) {
    return new CatalogDatabase(catalog, catalog.databaseName(typed));
  }

  /** How messages name it. */
  public String label() {
    return catalog.title() + " " + catalog.databaseNoun() + " " + name;
  }
}
