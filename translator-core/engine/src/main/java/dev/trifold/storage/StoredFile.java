package dev.trifold.storage;

import java.time.Instant;

/**
 * One entry of a listing.
 *
 * @param tag differs whenever the content was replaced, like an ETag; the same from {@code stat}
 *     and {@code list}
 * @param isFolder a folder has no size, time or tag
 */
public record StoredFile(
    Location location, long bytes, Instant modified, String tag, boolean isFolder) {
  public static StoredFile folder(Location location) {
    return new StoredFile(location, 0, Instant.EPOCH, "", true);
  }

  public String name() {
    return location.name();
  }
}
