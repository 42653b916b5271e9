package dev.trifold.storage;

/**
 * The start of a file.
 *
 * @param tag the {@link StoredFile#tag} that the file had when the bytes were read; empty if that
 *     is not known
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TaggedBytes(Location location, byte[] bytes, String tag) {
  /** Whether these bytes are all of a listed file, and no older than the listing. */
  public boolean areAllOf(StoredFile listed) {
    return !tag.isEmpty()
        && tag.equals(listed.tag())
        && bytes.length == listed.bytes()
        && location.equals(listed.location());
  }
}
