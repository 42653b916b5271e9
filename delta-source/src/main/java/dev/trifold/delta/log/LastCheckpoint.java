package dev.trifold.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.LogJson;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.List;

/**
 * What {@code _last_checkpoint} says. It is only a hint: it may be absent, stale or damaged.
 *
 * @param version 0 if there is none
 * @param name of a V2 checkpoint's file; empty for any other
 * @param adds how many adds the checkpoint has, or -1
 * @param bytes the size of a V2 checkpoint's file, or -1
 */
public record LastCheckpoint(long version, String name, long adds, long bytes) {
  private static final LastCheckpoint NONE = new LastCheckpoint(0, "", -1, -1);

  static LastCheckpoint read(Storage storage, Location table) {
    try {
      JsonNode hint =
          LogJson.MAPPER.readTree(
              storage.read(LogListing.folderOf(table).resolve("_last_checkpoint")));
      String path = hint.path("v2Checkpoint").path("path").asText("");
      return new LastCheckpoint(
          Math.max(0, hint.path("version").asLong()),
          path.substring(path.lastIndexOf('/') + 1),
          hint.path("numOfAddFiles").asLong(-1),
          hint.path("v2Checkpoint").path("sizeInBytes").asLong(-1));
    } catch (IOException e) {
      return NONE;
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return NONE;
    }
  }

  /**
   * Throws if this describes the checkpoint otherwise. One that is cut at a line end shows no other
   * sign.
   */
  void requireAgreement(LogListing.Checkpoint checkpoint, List<ActionFile> files) {
    if (checkpoint.version() != version) {
      return;
    }
    StoredFile first = checkpoint.parts().get(0);
    boolean isShort = first.name().equals(name) && first.bytes() < bytes;
    boolean counted = adds >= 0 && files.stream().allMatch(file -> file.addCount().isPresent());
    if (isShort
        || (counted
            && files.stream().mapToLong(file -> file.addCount().getAsLong()).sum() < adds)) {
      throw LogErrors.inLog("checkpoint " + version + " holds less than _last_checkpoint says");
    }
  }
}
