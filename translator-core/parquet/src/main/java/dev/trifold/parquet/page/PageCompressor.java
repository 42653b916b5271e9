package dev.trifold.parquet.page;

import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.CompressionCodec;

/** Compresses pages with one codec, to the same bytes on every machine. For one thread. */
public final class PageCompressor {
  /** Part of a copy's digest. Another release of the library may give other bytes. */
  public static final String LIBRARY = "aircompressor 2.0.3";

  private final CompressionCodec codec;

  private byte[] compressed = new byte[0];

  private PageCompressor(CompressionCodec codec) {
    this.codec = codec;
  }

  /** One that comes close to a codec. The slow and the rare ones are not written. */
  public static PageCompressor like(CompressionCodec stored) {
    CompressionCodec codec =
        switch (stored) {
          case UNCOMPRESSED -> stored;
          case ZSTD, GZIP -> CompressionCodec.ZSTD;
          default -> CompressionCodec.SNAPPY;
        };
    return new PageCompressor(codec);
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
    Compressor library =
        codec == CompressionCodec.SNAPPY ? new SnappyCompressor() : new ZstdCompressor();
    return ByteBuffer.wrap(
        compressed, 0, library.compress(plain, 0, size, compressed, 0, compressed.length));
  }
}
