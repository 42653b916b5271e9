package dev.trifold.parquet.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PageCompressorTest {
  @ParameterizedTest
  @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "ZSTD"})
  void nativeAndJavaCodecsReadEachOther(CompressionCodec codec) throws IOException {
    for (int size : List.of(0, 1, 300_000)) {
      byte[] noise = new byte[size];
      new Random(size).nextBytes(noise);
      for (PageCompressor compressor :
          List.of(PageCompressor.like(codec), PageCompressor.portable())) {
        ByteBuffer page = compressor.compress(noise, size);
        byte[] stored = Arrays.copyOf(page.array(), page.remaining());

        assertThat(NativeCodecs.inflate(compressor.codec(), stored, size)).isEqualTo(noise);
        assertThat(
                Decompressors.inflate(
                    CompressionCodecName.fromParquet(compressor.codec()), stored, size))
            .isEqualTo(noise);
      }
    }
  }

  @Test
  void aPageThatIsLongerThanItsHeaderSaysIsNotInflated() throws IOException {
    ByteBuffer page = PageCompressor.portable().compress(new byte[1000], 1000);
    assertThatThrownBy(
            () ->
                NativeCodecs.inflate(
                    CompressionCodec.SNAPPY, Arrays.copyOf(page.array(), page.remaining()), 10))
        .hasMessageContaining("another size");
  }

  @Test
  void compressorsThatGiveOtherBytesHaveOtherSignatures() throws IOException {
    long signature = PageCompressor.like(CompressionCodec.SNAPPY).signature();
    assertThat(PageCompressor.like(CompressionCodec.SNAPPY).signature()).isEqualTo(signature);
    assertThat(PageCompressor.portable().signature() == signature)
        .isEqualTo(!NativeCodecs.has(CompressionCodec.SNAPPY));
  }
}
