package dev.trifold.conformance.aws;

import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StorageContract;
import dev.trifold.store.s3.S3Storage;
import org.junit.jupiter.api.AfterEach;

class S3StorageIT extends StorageContract {
  private final S3Storage stores = new S3Storage(Servers.S3.settings(), Environment.ofProcess());
  private final Location root = Servers.S3.newBucket().resolve("some/table");

  @Override
  protected Storage storage() {
    return stores;
  }

  @Override
  protected Location root() {
    return root;
  }

  @AfterEach
  void close() {
    stores.close();
  }
}
