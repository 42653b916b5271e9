package dev.trifold.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;

class DryRunStorageTest extends StorageContract {
  private final Storage real = new MemoryStorage(Clock.systemUTC());
  private final Storage storage = new DryRunStorage(real, Clock.systemUTC());

  @Override
  protected Storage storage() {
    return storage;
  }

  @Override
  protected Location root() {
    return Location.parse("s3://lake/root");
  }

  @Test
  void showsItsChangesWithoutMakingThem() {
    real.write(root().resolve("old"), new byte[1]);
    storage.write(root().resolve("new"), new byte[1]);
    storage.delete(List.of(root().resolve("old")));
    assertThat(storage.list(root(), "")).extracting(StoredFile::name).containsExactly("new");
    assertThat(real.list(root(), "")).extracting(StoredFile::name).containsExactly("old");
  }
}
