package dev.trifold.toys;

import dev.trifold.catalog.CatalogContract;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.Optional;

class ToyCatalogTest extends CatalogContract {
  private final ToyCatalog ledger = new ToyCatalog("ledger");

  @Override
  protected CatalogProvider provider() {
    return ledger;
  }

  @Override
  protected Settings settings() {
    return Settings.NONE;
  }

  @Override
  protected Optional<Listing> listing(String name) {
    String entry = DATABASE + "." + name;
    return ledger.row(entry).map(row -> new Listing(ledger.versionOf(entry), "" + row.revision()));
  }

  @Override
  protected void registerDeltaTable(String name, Location table) {
    ledger.register(DATABASE + "." + name, table, true);
  }

  @Override
  protected void registerOtherTable(String name, Location table) {
    ledger.register(DATABASE + "." + name, table, false);
  }
}
