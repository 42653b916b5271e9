package dev.trifold.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryStorageTest extends StorageContract {
  private final Storage storage = new MemoryStorage(Clock.systemUTC());

  @Override
  protected Storage storage() {
    return storage;
  }

  @Override
  protected Location root() {
    return Location.parse("s3://lake/root");
  }

  @Test
  void aConfinedStorageChangesNothingOutsideItsFolder() {
    Storage confined = InterceptedStorage.confined(storage, root().resolve("_iceberg"));
    confined.write(root().resolve("_iceberg/file"), new byte[1]);
    for (String outside :
        List.of("data.parquet", "_iceberg2/file", "_iceberg/../_delta_log/1.json")) {
      assertThatThrownBy(() -> confined.write(root().resolve(outside), new byte[1]))
          .hasMessageContaining("outside");
      assertThatThrownBy(
              () ->
                  confined.delete(
                      List.of(root().resolve("_iceberg/file"), root().resolve(outside))))
          .hasMessageContaining("outside");
    }
    assertThat(storage.list(root(), "")).extracting(StoredFile::name).containsExactly("_iceberg");
  }
}
