package dev.trifold.parquet.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.CompressionCodec.GZIP;
import static org.apache.parquet.format.CompressionCodec.LZ4;
import static org.apache.parquet.format.CompressionCodec.LZ4_RAW;
import static org.apache.parquet.format.CompressionCodec.SNAPPY;
import static org.apache.parquet.format.CompressionCodec.UNCOMPRESSED;
import static org.apache.parquet.format.CompressionCodec.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStream;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way that a page is read, on sound pages and on seeded damage, against Parquet's codecs. */
class DamagedPagesTest {
  private static final CodecFactory PARQUETS =
      new CodecFactory(new PlainParquetConfiguration(), 1 << 16);
  private static final List<Integer> SIZES = List.of(0, 1, 40, 3000);

  /** A codec, as some writer uses it. */
  enum Writer {
    PLAIN(UNCOMPRESSED),
    PARQUETS_GZIP(GZIP),
    GZIP_OF_TWO_MEMBERS(GZIP),
    PARQUETS_SNAPPY(SNAPPY),
    PARQUETS_ZSTD(ZSTD),
    ZSTD_WITH_CHECKSUM(ZSTD),
    PARQUETS_LZ4_RAW(LZ4_RAW),
    HADOOPS_LZ4(LZ4),
    ARROWS_LZ4(LZ4),
    EARLY_ARROWS_LZ4(LZ4);

    private final CompressionCodec codec;

    Writer(CompressionCodec codec) {
      this.codec = codec;
    }

    byte[] compress(byte[] plain) throws IOException {
      var out = new ByteArrayOutputStream();
      switch (this) {
        case GZIP_OF_TWO_MEMBERS -> {
          out.write(PARQUETS_GZIP.compress(Arrays.copyOf(plain, plain.length / 2)));
          out.write(
              PARQUETS_GZIP.compress(Arrays.copyOfRange(plain, plain.length / 2, plain.length)));
        }
        case ZSTD_WITH_CHECKSUM -> {
          try (var zstd = new ZstdCompressCtx()) {
            out.write(zstd.setChecksum(true).compress(plain));
          }
        }
        case HADOOPS_LZ4 -> {
          try (var blocks = new Lz4HadoopStreams(1000).createOutputStream(out)) {
            blocks.write(plain);
          }
          // Hadoop's own stream ends with an empty block when it has nothing left to write.
          out.write(new byte[plain.length == 0 ? Integer.BYTES : 0]);
        }
        case ARROWS_LZ4 -> {
          byte[] block = EARLY_ARROWS_LZ4.compress(plain);
          out.write(ByteBuffer.allocate(8).putInt(plain.length).putInt(block.length).array());
          out.write(block);
        }
        // A block of no literals, which Parquet's stream does not bother to write.
        case EARLY_ARROWS_LZ4 ->
            out.write(plain.length == 0 ? new byte[1] : PARQUETS_LZ4_RAW.compress(plain));
        default ->
            PARQUETS.getCompressor(nameOf(codec)).compress(BytesInput.from(plain)).writeAllTo(out);
      }
      return out.toByteArray();
    }

    /**
     * Parquet's codecs stop short of a checksum at the end, so the libraries behind them read on.
     */
    byte[] decompress(byte[] stored, int size) throws IOException {
      var in = new ByteArrayInputStream(stored);
      if (codec == GZIP || codec == ZSTD) {
        try (InputStream whole =
            codec == GZIP ? new GZIPInputStream(in) : new ZstdInputStream(in)) {
          return whole.readAllBytes();
        }
      }
      if (codec == LZ4 && this != EARLY_ARROWS_LZ4) {
        return new Lz4HadoopStreams().createInputStream(in).readAllBytes();
      }
      var out = new ByteArrayOutputStream();
      PARQUETS
          .getDecompressor(nameOf(codec == LZ4 ? LZ4_RAW : codec))
          .decompress(BytesInput.from(stored), size)
          .writeAllTo(out);
      return out.toByteArray();
    }
  }

  /** Where a page's bytes are decompressed. */
  enum Route {
    JAVA,
    CHECKPOINT,
    DICTIONARY_PAGE,
    DATA_PAGE,
    DATA_PAGE_V2;

    byte[] read(CompressionCodec codec, byte[] stored, int size) throws IOException {
      return switch (this) {
        case JAVA -> Decompressors.inflate(nameOf(codec), stored, size);

        case CHECKPOINT -> {
          var out = new ByteArrayOutputStream();
          new Decompressors()
              .getDecompressor(nameOf(codec))
              .decompress(BytesInput.from(stored), size)
              .writeAllTo(out);
          yield out.toByteArray();
        }
        default -> readChunk(codec, stored, size);
      };
    }

    /**
     * A chunk of one-byte values: the page, and then a sound one that makes the reader get there.
     */
    private byte[] readChunk(CompressionCodec codec, byte[] stored, int size) throws IOException {
      var chunk = new ByteArrayOutputStream();
      Util.writePageHeader(header(size, stored.length), chunk);
      chunk.write(stored);
      PageHeader last = DATA_PAGE_V2.header(1, 1);
      last.getData_page_header_v2().setIs_compressed(false);
      Util.writePageHeader(last, chunk);
      chunk.write(0);
      int rows = this == DICTIONARY_PAGE ? 1 : size + 1;
      var reader =
          new ChunkReader(
              new ByteArrayInputStream(chunk.toByteArray()),
              new ColumnMetaData()
                  .setCodec(codec)
                  .setNum_values(rows)
                  .setTotal_compressed_size(chunk.size())
                  .setPath_in_schema(List.of("c")),
              new ColumnDescriptor(
                  new String[] {"c"},
                  Types.required(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(1).named("c"),
                  0,
                  0),
              rows);
      var values = new ByteArrayOutputStream();
      write(reader.dictionary(), values);
      for (ValueBatch batch = reader.next(); batch != null; batch = reader.next()) {
        write(batch.values(), values);
      }
      return Arrays.copyOf(values.toByteArray(), values.size() - 1);
    }

    private PageHeader header(int size, int storedSize) {
      var header = new PageHeader(PageType.valueOf(name()), size, storedSize);
      return switch (this) {
        case DICTIONARY_PAGE ->
            header.setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN));
        case DATA_PAGE ->
            header.setData_page_header(
                new DataPageHeader(size, Encoding.PLAIN, Encoding.RLE, Encoding.RLE));
        default ->
            header.setData_page_header_v2(
                new DataPageHeaderV2(size, 0, size, Encoding.PLAIN, 0, 0));
      };
    }

    private static void write(@Nullable PlainValues values, ByteArrayOutputStream out) {
      for (int i = 0; values != null && i < values.count(); i++) {
        out.writeBytes(values.bytesAt(i));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void soundPagesAreReadThoughTheyAreEmpty(Writer writer) throws IOException {
    for (Route route : Route.values()) {
      for (int size : SIZES) {
        byte[] plain = page(new Random(size), size);
        assertThat(route.read(writer.codec, writer.compress(plain), size))
            .as("%s", route)
            .isEqualTo(plain);
      }
      assertThat(route.read(writer.codec, new byte[0], 0)).as("%s", route).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPageMustEndWhereItsHeaderSays(Writer writer) throws IOException {
    for (int size : SIZES) {
      byte[] stored = writer.compress(page(new Random(size), size));
      byte[] longer = Arrays.copyOf(stored, stored.length + 9);
      Arrays.fill(longer, stored.length, longer.length, (byte) 7);
      for (Route route : Route.values()) {
        List<Callable<byte[]>> reads = new ArrayList<>();
        reads.add(() -> route.read(writer.codec, longer, size));
        reads.add(() -> route.read(writer.codec, stored, size + 1));
        if (size > 0) {
          reads.add(() -> route.read(writer.codec, stored, size - 1));
          reads.add(() -> route.read(writer.codec, stored, 0));
          reads.add(() -> route.read(writer.codec, Arrays.copyOf(stored, stored.length - 1), size));
          reads.add(() -> route.read(writer.codec, new byte[0], size));
        }
        assertThat(reads.stream().map(DamagedPagesTest::unlessItThrows))
            .as("%s, %d bytes", route, size)
            .containsOnlyNulls();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void damageIsReadOnlyAsAnIndependentDecoderReadsIt(Writer writer) throws IOException {
    var random = new Random(writer.ordinal());
    for (int round = 0; round < 300; round++) {
      int size = 1 + random.nextInt(3000);
      byte[] plain = page(random, size);
      byte[] stored = writer.compress(plain);
      // Headers and checksums are a small part of a page, and lie at its ends.
      int place = random.nextInt(round % 2 == 0 ? stored.length : Math.min(12, stored.length));
      stored[round % 4 == 1 ? stored.length - 1 - place : place] ^= (byte) (1 << random.nextInt(8));
      for (Route route : Route.values()) {
        byte[] ours = unlessItThrows(() -> route.read(writer.codec, stored, size));
        if (ours != null && !Arrays.equals(ours, plain)) {
          assertThat(unlessItThrows(() -> writer.decompress(stored, size)))
              .as("%s, round %d", route, round)
              .isEqualTo(ours);
        }
      }
    }
  }

  /** Half of it is noise, which codecs store as it is, so that damage there still decodes. */
  private static byte[] page(Random random, int size) {
    byte[] page = new byte[size];
    random.nextBytes(page);
    byte[] text = random.ints(size, 0, 50).boxed().toList().toString().getBytes(UTF_8);
    System.arraycopy(text, 0, page, 0, size / 2);
    return page;
  }

  private static byte @Nullable [] unlessItThrows(Callable<byte[]> read) {
    try {
      return read.call();
    } catch (Exception e) {
      return null;
    }
  }

  private static CompressionCodecName nameOf(CompressionCodec codec) {
    return CompressionCodecName.fromParquet(codec);
  }
}
