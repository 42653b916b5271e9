package dev.trifold.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @TempDir Path folder;

  @Override
  protected Storage storage() {
    return new LocalStorage();
  }

  @Override
  protected Location root() {
    return Location.of(folder);
  }

  @Test
  void hidesDraftsAndClearsOnlyAbandonedOnes() throws IOException {
    Path abandoned = Files.writeString(folder.resolve(".trifold-draft-1"), "x");
    Files.setLastModifiedTime(abandoned, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
    Path inUse = Files.writeString(folder.resolve(".trifold-draft-2"), "x");
    assertThat(storage().list(root(), "")).isEmpty();

    storage().delete(List.of(root().resolve("any")));
    assertThat(abandoned).doesNotExist();
    assertThat(inUse).exists();
  }

  @Test
  void dropsHadoopsChecksumOfAFileThatItReplaces() throws IOException {
    Files.writeString(folder.resolve("hint"), "1");
    Path checksum = Files.writeString(folder.resolve(".hint.crc"), "stale");
    storage().write(root().resolve("hint"), new byte[] {'2'});
    assertThat(checksum).doesNotExist();
  }

  @Test
  void namesAFileThatStandsWhereAFolderIsNeeded() throws IOException {
    Files.writeString(folder.resolve("_iceberg"), "x");
    assertThatThrownBy(() -> storage().write(root().resolve("_iceberg/metadata/v1"), new byte[1]))
        .hasMessageContaining("_iceberg is a file, not a folder");
  }
}
