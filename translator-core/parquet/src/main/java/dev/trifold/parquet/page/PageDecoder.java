package dev.trifold.parquet.page;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes one data page, of either version, in batches of a bounded size. */
final class PageDecoder {
  /** A page of a few bytes may hold millions of nulls. A batch still takes its last row whole. */
  private static final int MAX_BATCH = 1 << 16;

  private interface Ints {
    int next() throws IOException;
  }

  private final ColumnDescriptor column;
  private final Ints repetitions;
  private final Ints definitions;
  private final byte[] page;
  private final Encoding encoding;
  private final int entries;
  private final boolean hasNoNull;
  private int position;
  private int left;
  private int nextRepetition;
  private @Nullable RunLengthBitPackingHybridDecoder ids;
  private @Nullable ValuesReader reader;

  /**
   * Opens a page.
   *
   * @param previous the page before: parquet-mr before 1.8 carried a prefix of text over from it
   */
  PageDecoder(
      ColumnDescriptor column,
      PageHeader header,
      byte[] stored,
      CompressionCodec codec,
      @Nullable PageDecoder previous)
      throws IOException {
    this.column = column;
    if (header.getType() == PageType.DATA_PAGE) {
      DataPageHeader first = header.getData_page_header();
      entries = first.getNum_values();
      encoding = first.getEncoding();
      page =
          Decompressors.inflate(
              CompressionCodecName.fromParquet(codec), stored, header.getUncompressed_page_size());
      repetitions =
          levels(
              first.getRepetition_level_encoding(),
              ValuesType.REPETITION_LEVEL,
              column.getMaxRepetitionLevel());
      hasNoNull =
          first.getDefinition_level_encoding() == Encoding.RLE
              && isOneRunOfValues(page, position + Integer.BYTES);
      definitions =
          levels(
              first.getDefinition_level_encoding(),
              ValuesType.DEFINITION_LEVEL,
              column.getMaxDefinitionLevel());
    } else {
      DataPageHeaderV2 second = header.getData_page_header_v2();
      entries = second.getNum_values();
      encoding = second.getEncoding();
      int middle = second.getRepetition_levels_byte_length();
      int end = middle + second.getDefinition_levels_byte_length();
      repetitions = runs(stored, 0, middle, column.getMaxRepetitionLevel());
      hasNoNull = isOneRunOfValues(stored, middle);
      definitions = runs(stored, middle, end - middle, column.getMaxDefinitionLevel());
      page =
          Decompressors.inflate(
              CompressionCodecName.fromParquet(
                  second.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED),
              Arrays.copyOfRange(stored, end, stored.length),
              header.getUncompressed_page_size() - end);
    }
    left = entries;
    nextRepetition = left > 0 ? repetitions.next() : 0;
    openValues(previous == null ? null : previous.reader);
  }

  boolean hasNext() {
    return left > 0;
  }

  ValueBatch next(@Nullable PlainValues dictionary) throws IOException {
    int[] repetitionLevels =
        column.getMaxRepetitionLevel() == 0
            ? new int[Math.min(left, MAX_BATCH)]
            : readRepetitions();
    int[] definitionLevels = new int[repetitionLevels.length];
    left -= definitionLevels.length;
    int values = readDefinitions(definitionLevels);

    if (!usesDictionary()) {
      return new ValueBatch(repetitionLevels, definitionLevels, readValues(values), null);
    }
    if (dictionary == null) {
      throw new IOException("a page needs a dictionary, and its chunk has none");
    }
    return new ValueBatch(
        repetitionLevels, definitionLevels, dictionary, readIds(values, dictionary.count()));
  }

  /** Gives how many are those of a value. */
  private int readDefinitions(int[] levels) throws IOException {
    int max = column.getMaxDefinitionLevel();
    if (hasNoNull || max == 0) {
      Arrays.fill(levels, max);
      return levels.length;
    }
    int values = 0;
    for (int i = 0; i < levels.length; i++) {
      int level = definitions.next();
      levels[i] = level;
      if (level == max) {
        values++;
      } else if (level < 0 || level > max) {
        throw new IOException("a definition level is out of range");
      }
    }
    return values;
  }

  /** Whether the definition levels that start here are one run, of the greatest level. */
  private boolean isOneRunOfValues(byte[] bytes, int start) throws IOException {
    int max = column.getMaxDefinitionLevel();
    if (max == 0 || entries == 0) {
      return false;
    }
    var run = new ByteArrayInputStream(bytes, start, bytes.length - start);
    return BytesUtils.readUnsignedVarInt(run) == entries << 1
        && BytesUtils.readIntLittleEndianPaddedOnBitWidth(run, BytesUtils.getWidthFromMaxInt(max))
            == max;
  }

  private int[] readRepetitions() throws IOException {
    int[] levels = new int[Math.min(left, MAX_BATCH)];
    int count = 0;
    while (count < left && (count < MAX_BATCH || nextRepetition != 0)) {
      if (count == levels.length) {
        levels = Arrays.copyOf(levels, Math.min(left, 2 * count));
      }
      levels[count++] = nextRepetition;
      nextRepetition = count < left ? repetitions.next() : 0;
    }
    return count == levels.length ? levels : Arrays.copyOf(levels, count);
  }

  private int[] readIds(int count, int dictionarySize) throws IOException {
    int[] read = new int[count];
    for (int i = 0; i < count; i++) {
      read[i] = requireNonNull(ids, "a page has no values").readInt();
      if (read[i] < 0 || read[i] >= dictionarySize) {
        throw new IOException("a value is not in its dictionary");
      }
    }
    return read;
  }

  private PlainValues readValues(int count) throws IOException {
    int width = PlainValues.widthOf(column);
    ValuesReader from = reader;
    if (from == null) {
      PlainValues view = PlainValues.within(page, position, width, count);
      position = view.start(count);
      return view;
    }
    var values = new PlainValues(width, count);
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    for (int i = 0; i < count; i++) {
      switch (type) {
        case BOOLEAN -> values.addBytes(new byte[] {(byte) (from.readBoolean() ? 1 : 0)});
        case INT32 -> values.addInt(from.readInteger());
        case INT64 -> values.addLong(from.readLong());
        case FLOAT -> values.addInt(Float.floatToRawIntBits(from.readFloat()));
        case DOUBLE -> values.addLong(Double.doubleToRawLongBits(from.readDouble()));
        case INT96, FIXED_LEN_BYTE_ARRAY, BINARY ->
            values.addBytes(from.readBytes().getBytesUnsafe());
      }
    }
    return values;
  }

  /** A page of nulls may have no bytes for values, whatever its encoding. */
  private void openValues(@Nullable ValuesReader previous) throws IOException {
    if (entries == 0 || position == page.length) {
      return;
    }
    if (usesDictionary()) {
      ids =
          new RunLengthBitPackingHybridDecoder(
              page[position], stream(page, position + 1, page.length - position - 1));
    } else if (encoding != Encoding.PLAIN
        || column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
      reader = readerOf(encoding, ValuesType.VALUES);
      reader.initFromPage(entries, stream(page, position, page.length - position));
      if (reader instanceof RequiresPreviousReader chained
          && previous instanceof RequiresPreviousReader) {
        chained.setPreviousReader(previous);
      }
    }
  }

  private boolean usesDictionary() {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }

  private Ints levels(Encoding levelEncoding, ValuesType kind, int max) throws IOException {
    if (max == 0 || entries == 0) {
      return () -> 0;
    }
    ValuesReader levels = readerOf(levelEncoding, kind);
    ByteBufferInputStream rest = stream(page, position, page.length - position);
    levels.initFromPage(entries, rest);
    position = page.length - rest.available();
    return levels::readInteger;
  }

  private static Ints runs(byte[] bytes, int start, int length, int max) {
    return max == 0
        ? () -> 0
        : new RunLengthBitPackingHybridDecoder(
                BytesUtils.getWidthFromMaxInt(max), stream(bytes, start, length))
            ::readInt;
  }

  private ValuesReader readerOf(Encoding stored, ValuesType kind) {
    return org.apache.parquet.column.Encoding.valueOf(stored.name()).getValuesReader(column, kind);
  }

  private static ByteBufferInputStream stream(byte[] bytes, int start, int length) {
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes, start, length).slice());
  }
}
