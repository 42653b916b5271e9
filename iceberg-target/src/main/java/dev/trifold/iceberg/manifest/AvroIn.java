package dev.trifold.iceberg.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Avro's decoder over an array, which also tells where each value lies, so that it can be copied as
 * bytes. Damaged input ends in an unchecked exception.
 */
final class AvroIn {
  private interface Read<T> {
    T run() throws IOException;
  }

  private final byte[] bytes;
  private final BinaryDecoder decoder;

  AvroIn(byte[] bytes) {
    this.bytes = bytes;
    this.decoder = DecoderFactory.get().binaryDecoder(bytes, null);
  }

  long number() {
    return read(decoder::readLong);
  }

  int smallNumber() {
    return Math.toIntExact(number());
  }

  /** Reads the branch of a union with null, and returns whether a value follows. */
  boolean isPresent() {
    return number() != 0;
  }

  /** A long, or -1 for null. */
  long optional() {
    return isPresent() ? number() : -1;
  }

  long littleEndian(int length) {
    return ByteBuffer.wrap(Arrays.copyOf(raw(length), Long.BYTES))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong();
  }

  String text() {
    return new String(raw(smallNumber()), UTF_8);
  }

  byte[] raw(int length) {
    int start = position();
    skip(length);
    return since(start);
  }

  void skip(int length) {
    Objects.checkFromIndexSize(position(), length, bytes.length);
    read(() -> decoder.inputStream().skip(length));
  }

  int position() {
    return bytes.length - read(decoder.inputStream()::available);
  }

  /** The bytes from an earlier position to this one. */
  byte[] since(int start) {
    return Arrays.copyOfRange(bytes, start, position());
  }

  boolean isAtEnd() {
    return position() == bytes.length;
  }

  private static <T> T read(Read<T> read) {
    try {
      return read.run();
    } catch (IOException e) {
      throw new IllegalArgumentException("it is cut short, or is not Avro", e);
    }
  }
}
