package dev.trifold.parquet.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PageCompressorTest {
  @ParameterizedTest
  @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "ZSTD"})
  void parquetsOwnCodecsReadItsPages(CompressionCodec codec) throws IOException {
    var parquets = new CodecFactory(new PlainParquetConfiguration(), 1 << 20);
    for (int size : List.of(1, 300_000)) {
      byte[] noise = new byte[size];
      new Random(size).nextBytes(noise);
      ByteBuffer page = PageCompressor.like(codec).compress(noise, size);

      assertThat(
              parquets
                  .getDecompressor(CompressionCodecName.fromParquet(codec))
                  .decompress(BytesInput.from(page), size)
                  .toInputStream()
                  .readNBytes(size))
          .isEqualTo(noise);
    }
    parquets.release();
  }

  @Test
  void theDigestNamesTheReleaseOfTheLibraryThatIsInUse() {
    assertThat(SnappyCompressor.class.getProtectionDomain().getCodeSource().getLocation().getPath())
        .endsWith(PageCompressor.LIBRARY.replace(' ', '-') + ".jar");
  }
}
