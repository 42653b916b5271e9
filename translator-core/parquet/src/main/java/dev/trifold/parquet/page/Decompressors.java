package dev.trifold.parquet.page;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Page codecs in plain Java. Parquet's own start Hadoop and unpack native libraries. */
public final class Decompressors implements CompressionCodecFactory {
  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("these files are only read");
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          checkSize(page.size(), size);
          return page;
        }
        return BytesInput.from(inflate(codec, page.toInputStream().readAllBytes(), size));
      }

      @Override
      public void decompress(ByteBuffer in, int compressedSize, ByteBuffer out, int size) {
        throw new UnsupportedOperationException("pages are on the heap");
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public void release() {}

  /**
   * Throws unless the stored bytes are used up, pass every checksum that the codec has, and give
   * exactly this size. A copy gets fresh checksums, so damage that passes here is never found.
   */
  static byte[] inflate(CompressionCodecName codec, byte[] stored, int size) throws IOException {
    // Some writers store no bytes for an empty page, whatever the codec.
    if (codec == CompressionCodecName.UNCOMPRESSED || stored.length == 0) {
      checkSize(stored.length, size);
      return stored;
    }
    return switch (codec) {
      case GZIP -> gzip(stored, size);
      case SNAPPY -> block(new SnappyDecompressor(), stored, size);
      case ZSTD -> block(new ZstdDecompressor(), stored, size);
      case LZ4_RAW -> block(new Lz4Decompressor(), stored, size);
      // Parquet's LZ4 has Hadoop's framing. Early Arrow left it out.
      case LZ4 ->
          isFramed(stored, size)
              ? framedLz4(stored, size)
              : block(new Lz4Decompressor(), stored, size);
      default -> throw new IOException("its compression, " + codec + ", is not supported");
    };
  }

  static void checkSize(long found, int stated) throws IOException {
    if (found != stated) {
      throw new IOException("a page has another size than its header says");
    }
  }

  private static byte[] block(Decompressor codec, byte[] stored, int size) throws IOException {
    // With no room at all, Zstandard would not look at its input.
    byte[] plain = new byte[Math.max(1, size)];
    checkSize(codec.decompress(stored, 0, stored.length, plain, 0, plain.length), size);
    return size == 0 ? new byte[0] : plain;
  }

  private static byte[] gzip(byte[] stored, int size) throws IOException {
    try (var in = new WholeGzip(stored)) {
      byte[] plain = new byte[size];
      // The trailer's checksum is checked only by a read that finds the end.
      checkSize(in.readNBytes(plain, 0, size) + (in.read() < 0 ? 0L : 1L), size);
      if (!in.endsWithItsTrailer()) {
        throw new IOException("a page has bytes after its end");
      }
      return plain;
    }
  }

  /**
   * Each block has its plain size, and then chunks that each have their stored size.
   * Aircompressor's stream for this believes any size, and throws on Arrow's empty block.
   */
  private static byte[] framedLz4(byte[] stored, int size) throws IOException {
    var codec = new Lz4Decompressor();
    ByteBuffer in = ByteBuffer.wrap(stored);
    byte[] plain = new byte[size];
    int filled = 0;
    while (in.hasRemaining()) {
      int end = filled + lengthAt(in, size - filled);
      // Arrow gives an empty block a chunk, and Hadoop does not.
      for (boolean more = in.hasRemaining() || filled < end; more; more = filled < end) {
        int length = lengthAt(in, in.remaining() - Integer.BYTES);
        int inflated = codec.decompress(stored, in.position(), length, plain, filled, end - filled);
        if (inflated < 0) {
          throw new IOException("a page's LZ4 block has another size than it says");
        }
        filled += inflated;
        in.position(in.position() + length);
      }
    }
    checkSize(filled, size);
    return plain;
  }

  private static int lengthAt(ByteBuffer in, int greatest) throws IOException {
    int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
    if (length < 0 || length > greatest) {
      throw new IOException("a page's LZ4 blocks do not fit it");
    }
    return length;
  }

  /** A bare block starts with a count of literals, which reads as a size of 256 MB or more. */
  private static boolean isFramed(byte[] page, int size) {
    return page.length >= Integer.BYTES
        && Integer.compareUnsigned(ByteBuffer.wrap(page).getInt(), size) <= 0;
  }

  /**
   * The JDK ignores what follows the last member, so this holds all input where it can count it.
   */
  private static final class WholeGzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    WholeGzip(byte[] stored) throws IOException {
      super(new ByteArrayInputStream(stored), stored.length);
    }

    boolean endsWithItsTrailer() {
      return inf.getRemaining() == TRAILER_BYTES;
    }
  }
}
