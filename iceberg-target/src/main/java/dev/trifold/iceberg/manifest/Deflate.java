package dev.trifold.iceberg.manifest;

import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Raw deflate, the one Avro codec that every reader has. */
final class Deflate {

  private Deflate() {}

  static AvroOut compress(AvroOut plain) {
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
