package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.hudi.format.DataPath;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/**
 * The live copy of one data file.
 *
 * @param source the file's path: relative if it is in the table's folder, so that a table can move
 * @param folder the copy's, below the mirror; empty for the mirror's own
 * @param instant the commit that added the copy
 * @param commitTime the instant that its rows carry, for incremental queries
 * @param vector a hash of the id of the deletion vector that was applied
 * @param partition a hash of the file's partition values, or 0 if that is not known
 * @param digest see {@link PlannedCopy#digest}
 */
public record CopyEntry(
    String source,
    String folder,
    String instant,
    String commitTime,
    long vector,
    long deletedRows,
    long partition,
    long digest) {
  private static final String RELATIVE = "./";
  private static final long UNKNOWN = 0;

  public static CopyEntry of(
      String source, String folder, DataFile file, String instant, String commitTime, long digest) {
    return new CopyEntry(
        source,
        folder,
        instant,
        commitTime,
        vectorOf(file),
        file.deletedRows(),
        partitionOf(file),
        digest);
  }

  public static String sourceOf(Location file, Location table) {
    return file.relativeTo(table).map(path -> RELATIVE + path).orElseGet(file::toString);
  }

  public Location sourceIn(Location table) {
    return locate(source, table);
  }

  /** Undoes {@link #sourceOf}. */
  public static Location locate(String source, Location table) {
    return source.startsWith(RELATIVE)
        ? table.resolve(source.substring(RELATIVE.length()))
        : Location.parse(source);
  }

  public BaseFileName name() {
    return BaseFileName.of(source, instant);
  }

  public String fileName() {
    return name().fileName(digest);
  }

  /** Below the mirror's folder. */
  public String path() {
    return folder.isEmpty() ? fileName() : folder + "/" + fileName();
  }

  /** What a commit names to hide the copy. */
  DataPath fileGroup() {
    return new DataPath(folder, name().fileId());
  }

  public boolean hasVector(Optional<String> id) {
    return id.equals(FileChange.Removed.ANY_VECTOR) || vector == hashOf(id);
  }

  /** Whether the copy has the rows of the file, as the source now describes it. */
  public boolean hasRowsOf(DataFile file) {
    return vector == vectorOf(file) && (partition == UNKNOWN || partition == partitionOf(file));
  }

  /**
   * If not, the entry is of format 1, and only the digest of a new copy tells whether its copy has
   * the right partition values and nothing of a deleted row.
   */
  public boolean vouchesFor(DataFile file) {
    return partition != UNKNOWN || (file.partition().isEmpty() && deletedRows == 0);
  }

  /** Whether a new copy would have no row that this one lacks, as far as the counts show. */
  public boolean coversRowsOf(DataFile file) {
    return hasRowsOf(file) || file.deletedRows() > deletedRows;
  }

  /** Format 1 had a hash of the partition that many values share, so that one is dropped. */
  static CopyEntry read(DataInput in, int format) throws IOException {
    byte[] source = new byte[in.readInt()];
    in.readFully(source);
    return new CopyEntry(
        new String(source, UTF_8),
        format > 2 ? in.readUTF().intern() : "",
        in.readUTF().intern(),
        in.readUTF().intern(),
        in.readLong(),
        in.readLong(),
        format > 1 ? in.readLong() : skipInt(in),
        in.readLong());
  }

  void write(DataOutput out) throws IOException {
    byte[] path = source.getBytes(UTF_8);
    out.writeInt(path.length);
    out.write(path);
    out.writeUTF(folder);
    out.writeUTF(instant);
    out.writeUTF(commitTime);
    out.writeLong(vector);
    out.writeLong(deletedRows);
    out.writeLong(partition);
    out.writeLong(digest);
  }

  private static long vectorOf(DataFile file) {
    return hashOf(file.deletionVector().map(DeletionVector::id));
  }

  private static long partitionOf(DataFile file) {
    return Fingerprint.ofValues(file.partition()).low() | 1;
  }

  private static long hashOf(Optional<String> vectorId) {
    return vectorId.map(id -> Fingerprint.of(id).low()).orElse(0L);
  }

  private static long skipInt(DataInput in) throws IOException {
    in.readInt();
    return UNKNOWN;
  }
}
