package dev.trifold.parquet.copy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.KeyValue;

/** What a copy's footer says of the copy, in place of the source's own properties. */
final class CopyMarks {
  /** Raise it with any change to the bytes that a plan gives. */
  static final int REWRITER_VERSION = 1;

  /** The version of these marks. */
  static final String FORMAT = "1";

  static final String FORMAT_KEY = "trifold.copy.format";

  /** The offset, length and checksum of all page indexes. */
  static final String INDEXES_KEY = "trifold.copy.indexes";

  /** Of a chunk that is not the source's bytes: the checksum of its pages and statistics. */
  private static final String CHUNK_KEY = "trifold.crc32c";

  private CopyMarks() {}

  /** Without a version of 3.1 or later, Spark's reader rebases ancient dates, or throws on them. */
  static List<KeyValue> ofFile(OpenParquet.Range indexes, long checksum) {
    return List.of(
        new KeyValue(FORMAT_KEY).setValue(FORMAT),
        new KeyValue(INDEXES_KEY)
            .setValue(indexes.offset() + "," + indexes.length() + "," + checksum),
        new KeyValue("org.apache.spark.version").setValue("3.5.0"));
  }

  static List<KeyValue> ofChunk(ColumnMetaData chunk, long checksumOfPages) {
    var checksum = new CRC32C();
    checksum.update(
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(checksumOfPages)
            .putLong(chunk.isSetStatistics() ? chunk.getStatistics().getNull_count() : -1)
            .array());
    if (chunk.isSetStatistics()) {
      var stats = chunk.getStatistics();
      Stream.of(stats.getMin_value(), stats.getMax_value(), stats.getMin(), stats.getMax())
          .filter(Objects::nonNull)
          .forEach(checksum::update);
    }
    return List.of(new KeyValue(CHUNK_KEY).setValue(Long.toHexString(checksum.getValue())));
  }
}
