package dev.trifold.conformance.aws;

import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StorageContract;
import dev.trifold.store.objects.ObjectStorage;
import dev.trifold.store.s3.S3Provider;
import org.junit.jupiter.api.AfterEach;

class S3StorageIT extends StorageContract {
  private final ObjectStorage stores =
      new S3Provider(Environment.ofProcess()).open(Servers.S3.settings());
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
