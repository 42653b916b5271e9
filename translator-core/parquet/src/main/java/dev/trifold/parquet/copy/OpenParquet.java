package dev.trifold.parquet.copy;

import dev.trifold.error.TrifoldException;
import dev.trifold.parquet.footer.ParquetFooter;
import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.page.ChunkReader;
import dev.trifold.storage.Location;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * A Parquet file that is being read, in ranges of a few megabytes. One read ends the one before.
 */
final class OpenParquet {
  /** Some bytes of the file. */
  record Range(long offset, long length) {
    long end() {
      return offset + length;
    }
  }

  /** Each read is a request to a store, and each copy under way holds one. */
  private static final int BYTES_PER_READ = 4 << 20;

  private final Location location;
  private final ParquetFooter footer;
  private final RangeReader in;

  OpenParquet(Storage storage, Location location, ParquetFooter footer) {
    this.location = location;
    this.footer = footer;
    this.in = new RangeReader(storage, location, footer.fileBytes(), BYTES_PER_READ);
  }

  Location location() {
    return location;
  }

  ParquetFooter footer() {
    return footer;
  }

  Range pagesOf(ColumnMetaData chunk) {
    return range(ParquetFooter.firstPageOf(chunk), chunk.getTotal_compressed_size());
  }

  ChunkReader read(RowGroup group, SchemaNode leaf) {
    ColumnMetaData chunk = group.getColumns().get(leaf.chunk()).getMeta_data();
    if (!ChunkReader.supports(chunk)) {
      throw CopyRefusals.unknownCodec(location, leaf.name(), chunk.getCodec());
    }
    in.seek(pagesOf(chunk).offset());
    return new ChunkReader(
        in,
        chunk,
        ParquetTypes.describe(leaf.element(), leaf.repetition(), leaf.definition()),
        group.getNum_rows());
  }

  Optional<Range> columnIndexOf(ColumnChunk chunk) {
    return chunk.getColumn_index_length() > 0
        ? Optional.of(range(chunk.getColumn_index_offset(), chunk.getColumn_index_length()))
        : Optional.empty();
  }

  Optional<OffsetIndex> offsetIndexOf(ColumnChunk chunk) {
    if (chunk.getOffset_index_length() <= 0) {
      return Optional.empty();
    }
    in.seek(range(chunk.getOffset_index_offset(), chunk.getOffset_index_length()).offset());
    try {
      return Optional.of(Util.readOffsetIndex(in));
    } catch (IOException e) {
      throw unreadable("an offset index", e);
    }
  }

  /** Older writers leave the filter's length to its header. */
  Optional<Range> bloomFilterOf(ColumnMetaData chunk) {
    long offset = chunk.getBloom_filter_offset();
    if (offset <= 0) {
      return Optional.empty();
    }
    if (chunk.getBloom_filter_length() > 0) {
      return Optional.of(range(offset, chunk.getBloom_filter_length()));
    }
    in.seek(offset);
    try {
      int bits = Util.readBloomFilterHeader(in).getNumBytes();
      return Optional.of(range(offset, in.position() - offset + bits));
    } catch (IOException e) {
      throw unreadable("a bloom filter", e);
    }
  }

  void transfer(Range range, OutputStream out) throws IOException {
    in.seek(range.offset());
    byte[] piece = new byte[(int) Math.min(range.length(), 64 << 10)];
    for (long left = range.length(); left > 0; ) {
      int read = in.read(piece, 0, (int) Math.min(left, piece.length));
      if (read < 0) {
        throw new ParquetDecodingException("it is shorter than its footer says");
      }
      out.write(piece, 0, read);
      left -= read;
    }
  }

  /** A CRC-32C, which no single changed byte leaves as it is. */
  long checksum(Range range) throws IOException {
    var checksum = new CRC32C();
    transfer(range, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    return checksum.getValue();
  }

  Range range(long offset, long length) {
    if (offset < 0 || length < 0 || length > footer.fileBytes() - offset) {
      throw new ParquetDecodingException("its footer points past its end");
    }
    return new Range(offset, length);
  }

  private static RuntimeException unreadable(String part, IOException e) {
    Optional<TrifoldException> ours = TrifoldException.within(e);
    return ours.isPresent()
        ? ours.get()
        : new ParquetDecodingException(part + " cannot be decoded", e);
  }
}
