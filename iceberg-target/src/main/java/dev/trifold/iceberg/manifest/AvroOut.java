package dev.trifold.iceberg.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/** A growing array of values in Avro's binary encoding, which can be cut and joined as bytes. */
final class AvroOut {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] buffer;
  private int size;

  AvroOut(int capacity) {
    this.buffer = new byte[capacity];
  }

  /** An int, a long, a union's branch or a block's count. */
  AvroOut number(long value) {
    reserve(10);
    size += BinaryData.encodeLong(value, buffer, size);
    return this;
  }

  /** A long that is null if negative. */
  AvroOut optional(long value) {
    return value < 0 ? number(0) : number(1).number(value);
  }

  AvroOut flag(boolean value) {
    return littleEndian(value ? 1 : 0, 1);
  }

  AvroOut littleEndian(long bits, int length) {
    reserve(Long.BYTES);
    LONGS.set(buffer, size, bits);
    size += length;
    return this;
  }

  /** Avro bytes that hold a little-endian number. */
  AvroOut sized(long bits, int length) {
    reserve(1 + Long.BYTES);
    buffer[size] = (byte) (length << 1);
    LONGS.set(buffer, size + 1, bits);
    size += 1 + length;
    return this;
  }

  AvroOut text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  AvroOut bytes(byte[] value) {
    return number(value.length).raw(value, value.length);
  }

  AvroOut raw(byte[] value, int length) {
    return raw(value, 0, length);
  }

  AvroOut raw(byte[] value, int from, int length) {
    reserve(length);
    System.arraycopy(value, from, buffer, size, length);
    size += length;
    return this;
  }

  int size() {
    return size;
  }

  /** The array that holds the bytes so far, and maybe more. */
  byte[] buffer() {
    return buffer;
  }

  byte[] toArray() {
    return Arrays.copyOf(buffer, size);
  }

  void clear() {
    size = 0;
  }

  private void reserve(int more) {
    if (size + more > buffer.length) {
      grow(more);
    }
  }

  private void grow(int more) {
    buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, size + more));
  }
}
