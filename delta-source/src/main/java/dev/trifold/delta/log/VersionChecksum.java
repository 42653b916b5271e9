package dev.trifold.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.LogJson;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.Optional;

/** What a version's {@code .crc} file says of the table. Not every writer keeps one. */
public record VersionChecksum(long version, long files, String tableId) {
  /** Empty if the version has none, or none that can be read. */
  public static Optional<VersionChecksum> read(Storage storage, LogListing listing, long version) {
    Optional<StoredFile> file = listing.checksumOf(version);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try {
      JsonNode crc = LogJson.MAPPER.readTree(storage.read(file.get().location()));
      return crc.path("numFiles").isIntegralNumber()
          ? Optional.of(
              new VersionChecksum(
                  version,
                  crc.get("numFiles").asLong(),
                  crc.path("metadata").path("id").asText("")))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public boolean isOf(String id) {
    return tableId.isEmpty() || tableId.equals(id);
  }

  /** Throws unless the log gives this table, with so many live files. */
  public void requireAgreement(String id, long liveFiles) {
    if (!isOf(id) || liveFiles != files) {
      String name = LogListing.stemOf(version) + ".crc";
      throw TrifoldException.failed(
          ErrorCode.LOG_DAMAGED,
          "The Delta log is damaged: "
              + (isOf(id)
                  ? "version "
                      + version
                      + " has "
                      + Text.count(liveFiles, "file")
                      + ", and "
                      + name
                      + " says "
                      + files
                  : name + " is of another table than the commits")
              + ".",
          "If the log is still being written or copied, sync again. Otherwise restore it from a backup, or delete that file if it is the stale one.");
    }
  }
}
