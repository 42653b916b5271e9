package dev.trifold.iceberg.manifest;

import dev.trifold.model.Fingerprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file or delete file, as a manifest describes it.
 *
 * @param rows for a delete file, the rows that it deletes
 * @param metrics the five maps from {@code value_counts} to {@code upper_bounds}, in Avro's
 *     encoding
 * @param sizes {@code column_sizes} and {@code split_offsets}, likewise
 * @param deletes null for a data file
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Never compared, and copied as it is when a manifest is rewritten.
public record ContentFile(
    String path,
    List<@Nullable Object> partition,
    long rows,
    long bytes,
    byte[] metrics,
    byte[] sizes,
    @Nullable Deletes deletes) {

  /**
   * Whose rows a delete file deletes. The offset and length locate a vector in a Puffin file, or
   * are -1.
   */
  public record Deletes(String dataPath, long offset, long length) {}

  /** With each map absent, so that it holds no value of the file. */
  public ContentFile withoutMetrics() {
    return new ContentFile(path, partition, rows, bytes, new byte[5], noSizes(), deletes);
  }

  /** The data file that this is, or that this belongs to. */
  public String dataPath() {
    return deletes == null ? path : deletes.dataPath();
  }

  /**
   * Equal for two descriptions of one source file if a reader gets the same rows from the same
   * path.
   */
  public long identity() {
    return (bytes * 1_000_003 + rows) * 0x100000001B3L
        + Fingerprint.ofValues(partition).low()
        + Fingerprint.of(path).high();
  }

  static byte[] noSizes() {
    return new byte[2];
  }
}
