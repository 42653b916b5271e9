package dev.trifold.iceberg.manifest;

/**
 * One line of a manifest list.
 *
 * @param family shared by a manifest and its rewrites; see {@code PathIndex}
 * @param partitions the {@code partitions} field, in Avro's encoding
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copied as it is into each list.
public record ManifestListEntry(
    String path,
    long family,
    long length,
    int specId,
    boolean holdsDeletes,
    long sequenceNumber,
    long minSequenceNumber,
    long snapshotId,
    Count added,
    Count existing,
    Count deleted,
    byte[] partitions,
    long firstRowId) {
  /** The entries of one status. */
  public record Count(int files, long rows) {}

  public int liveFiles() {
    return added.files() + existing.files();
  }

  /** See {@link FileMarks}. The path ends in {@code -m<number><marks>-<family>.avro}. */
  public String marks() {
    int end = path.lastIndexOf('-');
    int start = end;
    while (Character.isLetter(path.charAt(start - 1))) {
      start--;
    }
    return path.substring(start, end);
  }

  public ManifestListEntry withFirstRowId(long id) {
    return new ManifestListEntry(
        path,
        family,
        length,
        specId,
        holdsDeletes,
        sequenceNumber,
        minSequenceNumber,
        snapshotId,
        added,
        existing,
        deleted,
        partitions,
        id);
  }
}
