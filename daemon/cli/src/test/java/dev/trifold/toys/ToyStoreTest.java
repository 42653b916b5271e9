package dev.trifold.toys;

import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StorageContract;
import dev.trifold.store.Stores;
import java.util.List;

/** Through {@link Stores}, as the product reaches it. */
class ToyStoreTest extends StorageContract {
  private final Storage storage = new Stores(List.of(new ToyStore()), Settings.NONE);

  @Override
  protected Storage storage() {
    return storage;
  }

  @Override
  protected Location root() {
    return Location.parse("shelf://top/root");
  }
}
