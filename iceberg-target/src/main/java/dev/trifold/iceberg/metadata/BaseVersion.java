package dev.trifold.iceberg.metadata;

import dev.trifold.error.TrifoldException;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Rewrite;
import java.util.Optional;

/**
 * The metadata version that the next commit follows.
 *
 * @param version 0 if there is none
 * @param tag the metadata file's tag, once a listing has shown it
 * @param metadata empty if there is none, or it cannot be parsed
 * @param fault why only a rebuild can follow
 */
public record BaseVersion(
    long version, String tag, Optional<MetadataJson> metadata, Optional<TrifoldException> fault) {
  public static final BaseVersion NONE = new BaseVersion(0, "", Optional.empty(), Optional.empty());

  /** Where the metadata is unreadable, its version stands in: no generation is higher. */
  public CopyProperties copies() {
    return metadata
        .map(MetadataJson::copies)
        .orElseGet(() -> new CopyProperties(Rewrite.NEVER, version, Reader.DEFAULT));
  }

  /** This version, as if it had the snapshots that the next one will add. */
  public BaseVersion with(MetadataJson later) {
    return new BaseVersion(version, tag, Optional.of(later), fault);
  }
}
