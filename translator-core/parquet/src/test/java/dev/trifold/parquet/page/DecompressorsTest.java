package dev.trifold.parquet.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DecompressorsTest {
  @ParameterizedTest
  @EnumSource(names = {"UNCOMPRESSED", "GZIP", "SNAPPY", "ZSTD", "LZ4_RAW"})
  void readsWhatParquetsOwnCodecsWrite(CompressionCodecName codec) throws IOException {
    var random = new Random(5);
    var parquets = new CodecFactory(new PlainParquetConfiguration(), 1 << 20);
    for (int words : List.of(1, 100, 50_000)) {
      byte[] page = random.ints(words, 0, 500).boxed().toList().toString().getBytes(UTF_8);
      BytesInput stored = parquets.getCompressor(codec).compress(BytesInput.from(page));

      assertThat(
              new Decompressors()
                  .getDecompressor(codec)
                  .decompress(stored, page.length)
                  .toInputStream()
                  .readNBytes(page.length))
          .isEqualTo(page);
    }
    parquets.release();
  }

  @Test
  void readsLz4PagesWithAndWithoutHadoopsFraming() throws IOException {
    byte[] page = "a page ".repeat(100_000).getBytes(UTF_8);
    var framed = new ByteArrayOutputStream();
    try (var out = new Lz4HadoopStreams().createOutputStream(framed)) {
      out.write(page);
    }
    byte[] raw = new byte[2 * page.length];
    int rawLength = new Lz4Compressor().compress(page, 0, page.length, raw, 0, raw.length);

    for (BytesInput stored :
        List.of(BytesInput.from(framed.toByteArray()), BytesInput.from(raw, 0, rawLength))) {
      assertThat(
              new Decompressors()
                  .getDecompressor(CompressionCodecName.LZ4)
                  .decompress(stored, page.length)
                  .toInputStream()
                  .readNBytes(page.length))
          .isEqualTo(page);
    }
  }
}
