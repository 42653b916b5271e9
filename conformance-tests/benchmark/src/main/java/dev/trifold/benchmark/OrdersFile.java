package dev.trifold.benchmark;

import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A data file of about 128 MB, as Parquet's writer makes it of a table of orders. */
record OrdersFile(Path path, long rows) {
  /** Each column's name and Delta type. */
  static final List<List<String>> COLUMNS =
      List.of(
          List.of("id", "long"),
          List.of("placed", "timestamp"),
          List.of("customer", "integer"),
          List.of("status", "string"),
          List.of("city", "string"),
          List.of("token", "string"),
          List.of("note", "string"),
          List.of("weight", "double"),
          List.of("price", "decimal(12,2)"));

  private static final int ROWS = 1_700_000;
  private static final int ROWS_PER_GROUP = 425_000;

  static OrdersFile write(Path path, CompressionCodecName codec, boolean milliseconds)
      throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            """
        message orders {
          optional int64 id; optional int64 placed (TIMESTAMP(%s,true)); optional int32 customer;
          optional binary status (STRING); optional binary city (STRING); optional binary token (STRING);
          optional binary note (STRING); optional double weight; optional int64 price (DECIMAL(12,2));
        }"""
                .formatted(milliseconds ? "MILLIS" : "MICROS"));
    var random = new SplittableRandom(1);
    List<String> words =
        Stream.generate(() -> Long.toString(random.nextLong(1L << 32), 36)).limit(3000).toList();
    long micros = 1_700_000_000_000_000L;
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withCompressionCodec(codec)
            .withRowGroupRowCountLimit(ROWS_PER_GROUP)
            .build()) {
      for (long id = 0; id < ROWS; id++) {
        micros += random.nextInt(100_000);
        Group row =
            new SimpleGroup(schema)
                .append("id", id)
                .append("placed", milliseconds ? micros / 1000 : micros)
                .append("customer", random.nextInt(5_000_000))
                .append("status", words.get(random.nextInt(5)))
                .append("city", words.get(random.nextInt(3000)))
                .append("token", new UUID(random.nextLong(), random.nextLong()).toString())
                .append("weight", random.nextDouble(100))
                .append("price", random.nextLong(1_000_000));
        if (random.nextInt(3) > 0) {
          row.append(
              "note", String.join(" ", random.ints(4, 0, 3000).mapToObj(words::get).toList()));
        }
        writer.write(row);
      }
    }
    return new OrdersFile(path, ROWS);
  }

  /** A file of one row group, which has the pages of this file's first one many times over. */
  OrdersFile repeated(Path to, long atLeastBytes) throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    FileMetaData footer =
        StoredFooter.read(new LocalStorage(), Location.of(path), bytes.length).metadata();
    RowGroup first = footer.getRow_groups().get(0);
    long pages =
        first.getColumns().stream()
            .map(ColumnChunk::getMeta_data)
            .mapToLong(chunk -> chunk.getTotal_compressed_size() - dictionaryBytes(chunk))
            .sum();
    int times = (int) (atLeastBytes / pages) + 1;
    var group =
        new RowGroup(
            new ArrayList<>(), first.getTotal_byte_size() * times, first.getNum_rows() * times);
    try (var out = new FileOutputStream(to.toFile())) {
      out.write(bytes, 0, 4);
      for (ColumnChunk column : first.getColumns()) {
        ColumnMetaData chunk = column.getMeta_data();
        int dictionary = dictionaryBytes(chunk);
        int data = (int) chunk.getData_page_offset();
        long start = out.getChannel().position();
        out.write(bytes, data - dictionary, dictionary);
        for (int i = 0; i < times; i++) {
          out.write(bytes, data, (int) chunk.getTotal_compressed_size() - dictionary);
        }
        var longer =
            new ColumnMetaData(
                chunk.getType(),
                chunk.getEncodings(),
                chunk.getPath_in_schema(),
                chunk.getCodec(),
                chunk.getNum_values() * times,
                chunk.getTotal_uncompressed_size() * times,
                out.getChannel().position() - start,
                start + dictionary);
        group.addToColumns(
            new ColumnChunk(start)
                .setMeta_data(dictionary > 0 ? longer.setDictionary_page_offset(start) : longer));
      }
      long end = out.getChannel().position();
      Util.writeFileMetaData(
          footer.setRow_groups(List.of(group)).setNum_rows(group.getNum_rows()), out);
      BytesUtils.writeIntLittleEndian(out, (int) (out.getChannel().position() - end));
      out.write(bytes, 0, 4);
    }
    return new OrdersFile(to, group.getNum_rows());
  }

  long bytes() {
    return path.toFile().length();
  }

  private static int dictionaryBytes(ColumnMetaData chunk) {
    return chunk.isSetDictionary_page_offset()
        ? (int) (chunk.getData_page_offset() - chunk.getDictionary_page_offset())
        : 0;
  }
}
