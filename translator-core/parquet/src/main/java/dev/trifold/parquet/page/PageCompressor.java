package dev.trifold.parquet.page;

import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.CRC32C;
import org.apache.parquet.format.CompressionCodec;

/** Compresses pages with one codec. For one thread. */
public final class PageCompressor {
  private final CompressionCodec codec;
  private final boolean isNative;
  private byte[] compressed = new byte[0];

  private PageCompressor(CompressionCodec codec, boolean isNative) {
    this.codec = codec;
    this.isNative = isNative;
  }

  /** One that comes close to a codec. The slow and the rare ones are not written. */
  public static PageCompressor like(CompressionCodec stored) {
    CompressionCodec codec =
        switch (stored) {
          case UNCOMPRESSED -> stored;
          case ZSTD, GZIP -> CompressionCodec.ZSTD;
          default -> CompressionCodec.SNAPPY;
        };
    return new PageCompressor(codec, NativeCodecs.has(codec));
  }

  /** For a few bytes: it loads no library, and gives the same on every machine. */
  public static PageCompressor portable() {
    return new PageCompressor(CompressionCodec.SNAPPY, false);
  }

  /**
   * Tells this compressor from one that gives other bytes, by what it makes of a sample. Native
   * code differs between releases and processors. The Java that stands in for it may agree on the
   * sample and differ elsewhere.
   */
  public long signature() throws IOException {
    var random = new Random(0);
    byte[] sample = new byte[1 << 16];
    for (int i = 0; i < sample.length; i++) {
      sample[i] = (byte) ('a' + random.nextInt(2 + i / 4096));
    }
    var checksum = new CRC32C();
    checksum.update(isNative ? 1 : 0);
    checksum.update(compress(sample, sample.length));
    return checksum.getValue();
  }

  CompressionCodec codec() {
    return codec;
  }

  /** The result holds until the next call. */
  ByteBuffer compress(byte[] plain, int size) throws IOException {
    if (codec == CompressionCodec.UNCOMPRESSED) {
      return ByteBuffer.wrap(plain, 0, size);
    }
    // Snappy's worst case is a sixth more and 32 bytes, and Zstandard's 1/256 more and 64 bytes.
    int room = size + size / 6 + 128;
    if (room > compressed.length) {
      compressed = new byte[room + room / 8];
    }
    if (isNative) {
      return ByteBuffer.wrap(compressed, 0, NativeCodecs.deflate(codec, plain, size, compressed));
    }
    Compressor inJava =
        codec == CompressionCodec.SNAPPY ? new SnappyCompressor() : new ZstdCompressor();
    return ByteBuffer.wrap(
        compressed, 0, inJava.compress(plain, 0, size, compressed, 0, compressed.length));
  }
}
