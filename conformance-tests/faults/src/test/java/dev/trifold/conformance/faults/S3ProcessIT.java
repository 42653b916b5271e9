package dev.trifold.conformance.faults;

import dev.trifold.conformance.aws.S3Server;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.objects.ObjectStorage;
import dev.trifold.store.s3.S3Provider;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

@Tag("long")
class S3ProcessIT extends ProcessContract {
  private final S3Server server = new S3Server();
  private final ObjectStorage stores =
      new S3Provider(Environment.ofProcess()).open(server.settings());

  @AfterEach
  void stopServer() {
    stores.close();
    server.close();
  }

  @Override
  protected Storage storage() {
    return stores;
  }

  @Override
  protected Location newTableLocation() {
    return server.newBucket().resolve("table");
  }

  @Override
  protected Map<String, String> environment() {
    return server.environment();
  }

  @Override
  protected int kills() {
    return Integer.getInteger("faults.s3Kills", 2);
  }

  @Override
  protected int races() {
    return Integer.getInteger("faults.s3Races", 1);
  }
}
