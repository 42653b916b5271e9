package dev.trifold.cli.ddl;

import dev.trifold.catalog.hivetable.TableDefinition;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher;
import dev.trifold.storage.Location;

/**
 * A target to register, and the name that it is to get.
 *
 * @param catalog the engine's name for its Iceberg or Delta catalog
 */
public record TableToRegister(
    String catalog, String database, String name, Publisher.Publication held) {
  boolean isHudi() {
    return held.entry() instanceof CatalogEntry.HudiTable;
  }

  boolean isDelta() {
    return held.entry() instanceof CatalogEntry.DeltaTable;
  }

  boolean isMirror() {
    return isHudi() && !TableDefinition.sharesDeltasFolder(held);
  }

  /** Iceberg's metadata file, or Hudi's table folder. */
  Location metadata() {
    return held.synced().metadata();
  }

  TableDefinition definition() {
    return TableDefinition.of(held);
  }

  /** Why an Iceberg entry made by hand does not last. */
  String staysBehind() {
    return "This entry stays at source version "
        + held.state().version()
        + ", and breaks once later syncs clean that version up.";
  }
}
