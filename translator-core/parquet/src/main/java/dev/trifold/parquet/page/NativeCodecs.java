package dev.trifold.parquet.page;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/**
 * The native Snappy and Zstandard that come with Parquet. Without the optimizing compiler they are
 * three to five times as fast as those in Java, which stand in where no library can be unpacked.
 */
final class NativeCodecs {
  /** Loaded on first use, since each takes a tenth of a second. */
  private static final class SnappyLibrary {
    static final boolean LOADED = loads(() -> Snappy.maxCompressedLength(1));
  }

  private static final class ZstdLibrary {
    static final boolean LOADED = loads(() -> Zstd.compressBound(1));
  }

  private static final int ZSTD_LEVEL = 1;

  private NativeCodecs() {}

  static boolean has(CompressionCodec codec) {
    return codec == CompressionCodec.SNAPPY
        ? SnappyLibrary.LOADED
        : codec == CompressionCodec.ZSTD && ZstdLibrary.LOADED;
  }

  /** Like {@link Decompressors#inflate}, and faster where it can be. */
  static byte[] inflate(CompressionCodec codec, byte[] stored, int size) throws IOException {
    if (!has(codec) || stored.length == 0) {
      return Decompressors.inflate(CompressionCodecName.fromParquet(codec), stored, size);
    }
    byte[] plain = new byte[size];
    if (codec == CompressionCodec.SNAPPY) {
      // Snappy writes as much as its input says, whatever the room.
      Decompressors.checkSize(Snappy.uncompressedLength(stored), size);
      Decompressors.checkSize(Snappy.uncompress(stored, 0, stored.length, plain, 0), size);
    } else {
      Decompressors.checkSize(Zstd.decompress(plain, stored), size);
    }
    return plain;
  }

  /** Gives the compressed size. The caller leaves room for the worst case. */
  static int deflate(CompressionCodec codec, byte[] plain, int size, byte[] into)
      throws IOException {
    return codec == CompressionCodec.SNAPPY
        ? Snappy.compress(plain, 0, size, into, 0)
        : (int) Zstd.compressByteArray(into, 0, into.length, plain, 0, size, ZSTD_LEVEL);
  }

  private static boolean loads(Runnable firstCall) {
    try {
      firstCall.run();
      return true;
    } catch (LinkageError | SnappyError e) {
      return false;
    }
  }
}
