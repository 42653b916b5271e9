package dev.trifold.parquet.page;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Encodes and compresses a column's pages, in Parquet's first version, which every reader knows.
 */
final class PageEncoder {
  /** A page as it is stored: its header, and then its body. */
  record Page(ByteBuffer header, ByteBuffer body, int plainBytes) {
    int storedBytes() {
      return header.remaining() + body.remaining();
    }
  }

  private static final int SLAB = 16 << 10;

  /** A buffer that is used again for each page, and read in place. */
  private static final class Buffer extends ByteArrayOutputStream {
    ByteBuffer content() {
      return ByteBuffer.wrap(buf, 0, count);
    }
  }

  private final ColumnDescriptor column;
  private final PageCompressor compressor;
  private final Buffer plain = new Buffer();

  PageEncoder(ColumnDescriptor column, PageCompressor compressor) {
    this.column = column;
    this.compressor = compressor;
  }

  static Encoding encodingOf(ValueBatch batch) {
    return batch.ids() == null ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
  }

  /** The page holds until the next one is encoded. */
  Page dictionary(PlainValues values) throws IOException {
    plain.reset();
    writePlain(values);
    return seal(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(values.count(), Encoding.PLAIN_DICTIONARY)));
  }

  /** The page holds until the next one is encoded. */
  Page data(ValueBatch batch) throws IOException {
    plain.reset();
    writeLevels(batch.repetitions(), column.getMaxRepetitionLevel());
    writeLevels(batch.definitions(), column.getMaxDefinitionLevel());
    int[] ids = batch.ids();
    if (ids != null) {
      int width = BytesUtils.getWidthFromMaxInt(Math.max(1, batch.values().count() - 1));
      plain.write(width);
      writeRuns(ids, width, false);
    } else if (column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
      writeBits(batch.values());
    } else {
      writePlain(batch.values());
    }
    return seal(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(batch.size(), encodingOf(batch), Encoding.RLE, Encoding.RLE)));
  }

  private void writePlain(PlainValues values) {
    plain.write(values.array(), values.start(0), values.start(values.count()) - values.start(0));
  }

  private void writeBits(PlainValues values) throws IOException {
    try (var bits = new BooleanPlainValuesWriter()) {
      for (int i = 0; i < values.count(); i++) {
        bits.writeBoolean(values.array()[values.start(i)] != 0);
      }
      bits.getBytes().writeAllTo(plain);
    }
  }

  private void writeLevels(int[] levels, int max) throws IOException {
    if (max > 0) {
      writeRuns(levels, BytesUtils.getWidthFromMaxInt(max), true);
    }
  }

  private void writeRuns(int[] numbers, int width, boolean withLength) throws IOException {
    BytesInput encoded = runsOf(numbers, width);
    if (withLength) {
      BytesUtils.writeIntLittleEndian(plain, (int) encoded.size());
    }
    encoded.writeAllTo(plain);
  }

  /** Most pages have one level throughout, which is one run. */
  private static BytesInput runsOf(int[] numbers, int width) throws IOException {
    int last = numbers.length - 1;
    if (last >= 0 && Arrays.equals(numbers, 0, last, numbers, 1, last + 1)) {
      var run = new ByteArrayOutputStream();
      BytesUtils.writeUnsignedVarInt(numbers.length << 1, run);
      BytesUtils.writeIntLittleEndianPaddedOnBitWidth(run, numbers[0], width);
      return BytesInput.from(run);
    }
    try (var runs =
        new RunLengthBitPackingHybridEncoder(
            width, SLAB, Integer.MAX_VALUE, HeapByteBufferAllocator.getInstance())) {
      for (int number : numbers) {
        runs.writeInt(number);
      }
      var bytes = new ByteArrayOutputStream();
      runs.toBytes().writeAllTo(bytes);
      return BytesInput.from(bytes);
    }
  }

  private Page seal(PageHeader header) throws IOException {
    ByteBuffer body = compressor.compress(plain.content().array(), plain.size());

    var checksum = new CRC32();
    checksum.update(body.duplicate());
    header
        .setUncompressed_page_size(plain.size())
        .setCompressed_page_size(body.remaining())
        .setCrc((int) checksum.getValue());
    var start = new Buffer();
    Util.writePageHeader(header, start);
    return new Page(start.content(), body, start.size() + plain.size());
  }
}
