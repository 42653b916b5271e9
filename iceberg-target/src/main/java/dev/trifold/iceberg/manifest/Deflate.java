package dev.trifold.iceberg.manifest;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Raw deflate, the one Avro codec that every reader has. Large blocks go to libdeflate, which takes
 * a third of the JDK's time, wherever its native library can be unpacked.
 */
final class Deflate {
  /** A commit with only smaller blocks would not win back the loading of the library. */
  static final int MIN_NATIVE_BYTES = 64 << 10;

  private static final class NativeLibrary {
    static final boolean LOADED = loads();

    private static boolean loads() {
      try {
        new LibdeflateCompressor(Deflater.BEST_SPEED).close();
        return true;
      } catch (LinkageError e) {
        return false;
      }
    }
  }

  private Deflate() {}

  static AvroOut compress(AvroOut plain) {
    return plain.size() >= MIN_NATIVE_BYTES && NativeLibrary.LOADED
        ? withLibdeflate(plain)
        : withJdk(plain);
  }

  static AvroOut withLibdeflate(AvroOut plain) {
    try (var compressor = new LibdeflateCompressor(Deflater.BEST_SPEED)) {
      byte[] room = new byte[compressor.deflateCompressBound(plain.size())];
      return new AvroOut(
          room, compressor.deflateCompress(plain.buffer(), 0, plain.size(), room, 0, room.length));
    }
  }

  static AvroOut withJdk(AvroOut plain) {
    var deflater = new Deflater(Deflater.BEST_SPEED, true);
    try {
      deflater.setInput(plain.buffer(), 0, plain.size());
      deflater.finish();
      byte[] chunk = new byte[plain.size() / 2 + 64];
      var block = new AvroOut(chunk.length);
      while (!deflater.finished()) {
        block.raw(chunk, deflater.deflate(chunk));
      }
      return block;
    } finally {
      deflater.end();
    }
  }

  /** Returns whether the block held enough to fill the array. */
  static boolean inflate(byte[] block, byte[] into) {
    var inflater = new Inflater(true);
    try {
      inflater.setInput(block);
      return inflater.inflate(into) == into.length;
    } catch (DataFormatException e) {
      throw new IllegalArgumentException(e);
    } finally {
      inflater.end();
    }
  }
}
