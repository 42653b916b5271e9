package dev.trifold.parquet.footer;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes a Parquet file with five columns for each pairing: {@code c0}, {@code c0_required}, and
 * one each in {@code c0_struct}, {@code c0_array} and {@code c0_map}.
 *
 * <p>The row with an {@code id} has value {@code id % 4}, where the fourth is null, or the first
 * again if it is required. Rows 0 to 3 have plain pages and bloom filters, and 4 to 7 dictionaries.
 */
public final class FormsFile {
  static final int ROWS = 8;

  private static final int GROUP_ROWS = 4;
  private static final int PAGE_BYTES = 1024;

  /** Left to itself, parquet-mr has no dictionary for so few values, nor for fixed bytes. */
  private static final class Dictionaries extends DefaultV1ValuesWriterFactory {
    @Override
    @SuppressWarnings("deprecation")
    public ValuesWriter newValuesWriter(ColumnDescriptor column) {
      if (LogicalTypeAnnotation.unknownType()
          .equals(column.getPrimitiveType().getLogicalTypeAnnotation())) {
        return new PlainValuesWriter(PAGE_BYTES, PAGE_BYTES, new HeapByteBufferAllocator());
      }
      Encoding ids = Encoding.RLE_DICTIONARY;
      Encoding plain = Encoding.PLAIN;
      var heap = new HeapByteBufferAllocator();
      return switch (column.getType()) {
        case BOOLEAN -> super.newValuesWriter(column);
        case INT32 ->
            new DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter(
                PAGE_BYTES, ids, plain, heap);
        case INT64 ->
            new DictionaryValuesWriter.PlainLongDictionaryValuesWriter(
                PAGE_BYTES, ids, plain, heap);
        case FLOAT ->
            new DictionaryValuesWriter.PlainFloatDictionaryValuesWriter(
                PAGE_BYTES, ids, plain, heap);
        case DOUBLE ->
            new DictionaryValuesWriter.PlainDoubleDictionaryValuesWriter(
                PAGE_BYTES, ids, plain, heap);
        case BINARY ->
            new DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter(
                PAGE_BYTES, ids, plain, heap);
        case INT96 ->
            new DictionaryValuesWriter.PlainFixedLenArrayDictionaryValuesWriter(
                PAGE_BYTES, 12, ids, plain, heap);
        case FIXED_LEN_BYTE_ARRAY ->
            new DictionaryValuesWriter.PlainFixedLenArrayDictionaryValuesWriter(
                PAGE_BYTES, column.getTypeLength(), ids, plain, heap);
      };
    }
  }

  private final List<Pairing> pairings;
  private final List<List<Object>> values;
  private final MessageType schema;

  public FormsFile(List<Pairing> pairings) {
    this.pairings = pairings;
    this.values =
        pairings.stream().map(each -> each.values().stream().map(each::encode).toList()).toList();
    var text = new StringBuilder("message m { required int32 id;");
    for (int i = 0; i < pairings.size(); i++) {
      Pairing pairing = pairings.get(i);
      text.append(
          """
          %2$s %3$s
          optional group %1$s_struct { %4$s }
          optional group %1$s_array (LIST) { repeated group list { %5$s } }
          optional group %1$s_map (MAP) { repeated group key_value { required binary key (STRING); %4$s } }
          """
              .formatted(
                  "c" + i,
                  pairing.declare("optional", "c" + i),
                  pairing.declare(
                      values.get(i).isEmpty() ? "optional" : "required", "c" + i + "_required"),
                  pairing.declare("optional", "value"),
                  pairing.declare("optional", "element")));
    }
    this.schema = MessageTypeParser.parseMessageType(text + "}");
  }

  /** Takes whether to write also the bloom filters that are known to mislead readers. */
  public void writeTo(Path file, boolean everyBloomFilter) throws IOException {
    ParquetProperties.Builder settings =
        ParquetProperties.builder()
            .withPageSize(PAGE_BYTES)
            .withDictionaryEncoding(false)
            .withBloomFilterEnabled(true)
            .withMaxBloomFilterBytes(64);
    for (ColumnDescriptor leaf : schema.getColumns()) {
      String column = leaf.getPath()[0];
      if (!everyBloomFilter
          && !column.equals("id")
          && pairings.get(pairingOf(column)).misleadsWithBloomFilter()) {
        settings.withBloomFilterEnabled(String.join(".", leaf.getPath()), false);
      }
    }
    ParquetProperties plain = settings.build();
    try (var out =
        new ParquetFileWriter(
            new LocalOutputFile(file),
            schema,
            ParquetFileWriter.Mode.CREATE,
            1 << 20,
            0,
            null,
            plain)) {
      out.start();
      writeGroup(out, plain, 0);
      writeGroup(
          out,
          ParquetProperties.builder()
              .withPageSize(PAGE_BYTES)
              .withValuesWriterFactory(new Dictionaries())
              .build(),
          GROUP_ROWS);
      out.end(Map.of());
    }
    respell(file);
  }

  private void writeGroup(ParquetFileWriter out, ParquetProperties properties, int firstId)
      throws IOException {
    var pages =
        new ColumnChunkPageWriteStore(
            new CodecFactory(new PlainParquetConfiguration(), PAGE_BYTES)
                .getCompressor(CompressionCodecName.UNCOMPRESSED),
            schema,
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength());
    ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages, pages);
    List<ColumnDescriptor> leaves = schema.getColumns();
    for (int row = 0; row < GROUP_ROWS; row++) {
      for (ColumnDescriptor leaf : leaves) {
        ColumnWriter writer = columns.getColumnWriter(leaf);
        int defined = leaf.getMaxDefinitionLevel();
        String name = leaf.getPrimitiveType().getName();
        if (name.equals("id") || name.equals("key")) {
          write(writer, name.equals("id") ? firstId + row : Binary.fromString("k"), defined);
          continue;
        }
        List<Object> held = values.get(pairingOf(leaf.getPath()[0]));
        if (row < held.size() || defined == 0) {
          write(writer, held.get(row % held.size()), defined);
        } else {
          writer.writeNull(0, defined - 1);
        }
      }
      columns.endRecord();
    }
    out.startBlock(GROUP_ROWS);
    columns.flush();
    pages.flushToFileWriter(out);
    out.endBlock();
  }

  private static void write(ColumnWriter writer, Object value, int defined) {
    if (value instanceof Boolean truth) {
      writer.write(truth.booleanValue(), 0, defined);
    } else if (value instanceof Integer number) {
      writer.write(number.intValue(), 0, defined);
    } else if (value instanceof Long number) {
      writer.write(number.longValue(), 0, defined);
    } else if (value instanceof Float number) {
      writer.write(number.floatValue(), 0, defined);
    } else if (value instanceof Double number) {
      writer.write(number.doubleValue(), 0, defined);
    } else {
      writer.write((Binary) value, 0, defined);
    }
  }

  /** Parquet-mr spells each annotation both ways. */
  private void respell(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    for (SchemaNode column : SchemaNode.rootOf(footer).children()) {
      column
          .leaves()
          .filter(leaf -> !List.of("id", "key").contains(leaf.name()))
          .forEach(
              leaf -> pairings.get(pairingOf(column.name())).spelling().applyTo(leaf.element()));
    }
    var out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write("PAR1".getBytes(US_ASCII));
    Files.write(file, out.toByteArray());
  }

  private static int pairingOf(String column) {
    return Integer.parseInt(column.split("_")[0].substring(1));
  }
}
