package dev.trifold.storage;

import java.time.Clock;

/** With no room on the heap, every file goes through the temporary one. */
class SpillingMemoryStorageTest extends StorageContract {
  private final Storage storage = new MemoryStorage(Clock.systemUTC(), 0);

  @Override
  protected Storage storage() {
    return storage;
  }

  @Override
  protected Location root() {
    return Location.parse("s3://lake/spilled");
  }
}
