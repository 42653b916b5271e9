package dev.trifold.hudi.format;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.zip.CRC32;

/** What a file must be like, so that a missing or damaged one is noticed. */
public record FileChecksum(String name, long bytes, @JsonProperty("crc") long checksum) {
  public static FileChecksum of(String name, byte[] content) {
    return new FileChecksum(name, content.length, checksumOf(content));
  }

  static long checksumOf(byte[] content) {
    var crc = new CRC32();
    crc.update(content);
    return crc.getValue();
  }

  public boolean matches(byte[] content) {
    return content.length == bytes && checksumOf(content) == checksum;
  }

  /** Throws {@code DAMAGED_TARGET} unless the file is there and is as it was written. */
  public byte[] read(Storage storage, Location folder) {
    Location file = folder.resolve(name);
    byte[] content;
    try {
      content = storage.read(file);
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? HudiErrors.missing(file) : e;
    }
    if (!matches(content)) {
      throw HudiErrors.damaged(file, null);
    }
    return content;
  }
}
