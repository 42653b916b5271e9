package dev.trifold.parquet.page;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column chunk, and holds one page of it at a time. Content that cannot be decoded throws
 * {@link ParquetDecodingException}; an error of the storage passes as it is.
 */
public final class ChunkReader implements ChunkValues {
  /** Some writers understate a chunk's size, so that only a large page is held against it. */
  private static final int PLAUSIBLE_PAGE = 16 << 20;

  private final InputStream in;
  private final ColumnMetaData chunk;
  private final ColumnDescriptor column;
  private final CompressionCodec codec;
  private long entriesLeft;
  private long rowsLeft;
  private @Nullable PlainValues dictionary;
  private @Nullable PageDecoder page;

  /** Takes a stream at the chunk's first byte, which nobody else moves until the last batch. */
  public ChunkReader(InputStream in, ColumnMetaData chunk, ColumnDescriptor column, long rows) {
    this.in = in;
    this.chunk = chunk;
    this.column = column;
    this.codec = chunk.getCodec();
    this.entriesLeft = chunk.getNum_values();
    this.rowsLeft = rows;
    try {
      findEntries();
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  /** Whether a chunk's pages can be decompressed. */
  public static boolean supports(ColumnMetaData chunk) {
    return chunk.getCodec() != CompressionCodec.BROTLI && chunk.getCodec() != CompressionCodec.LZO;
  }

  @Override
  public @Nullable PlainValues dictionary() {
    return dictionary;
  }

  @Override
  public @Nullable ValueBatch next() {
    try {
      if (!findEntries()) {
        if (entriesLeft != 0 || rowsLeft != 0) {
          throw new IOException("its pages do not hold the rows that the footer says");
        }
        return null;
      }
      ValueBatch batch = requireNonNull(page).next(dictionary);
      entriesLeft -= batch.size();
      rowsLeft -= column.getMaxRepetitionLevel() == 0 ? batch.size() : batch.rows();
      return batch;
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  private boolean findEntries() throws IOException {
    while (entriesLeft > 0 && (page == null || !page.hasNext())) {
      PageHeader header = Util.readPageHeader(in);
      byte[] stored = readBody(header);
      if (header.getType() == PageType.DICTIONARY_PAGE) {
        if (page != null || dictionary != null) {
          throw new IOException("a dictionary is not the first page of its chunk");
        }
        dictionary =
            PlainValues.within(
                Decompressors.inflate(
                    CompressionCodecName.fromParquet(codec),
                    stored,
                    header.getUncompressed_page_size()),
                0,
                PlainValues.widthOf(column),
                header.getDictionary_page_header().getNum_values());
      } else if (header.getType() != PageType.INDEX_PAGE) {
        page = new PageDecoder(column, header, stored, codec, page);
      }
    }
    return entriesLeft > 0;
  }

  private byte[] readBody(PageHeader header) throws IOException {
    if (header.getCompressed_page_size() > chunk.getTotal_compressed_size()
        || header.getUncompressed_page_size()
            > Math.max(PLAUSIBLE_PAGE, chunk.getTotal_uncompressed_size())) {
      throw new IOException("a page is larger than its chunk");
    }
    byte[] stored = new byte[header.getCompressed_page_size()];
    if (in.readNBytes(stored, 0, stored.length) < stored.length) {
      throw new EOFException("it ends inside a page");
    }
    if (header.isSetCrc()) {
      var checksum = new CRC32();
      checksum.update(stored);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw new IOException("a page fails its checksum");
      }
    }
    return stored;
  }

  private RuntimeException failure(Exception e) {
    Optional<TrifoldException> ours = TrifoldException.within(e);
    return ours.isPresent()
        ? ours.get()
        : new ParquetDecodingException(
            "in column " + String.join(".", chunk.getPath_in_schema()) + ", " + Text.reasonOf(e),
            e);
  }
}
