package dev.trifold.parquet.page;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.zip.Checksum;
import org.apache.parquet.column.ColumnDescriptor;

/**
 * Values side by side, as Parquet's PLAIN encoding has them, so that runs of them move as bytes. A
 * boolean takes a whole byte. Only its maker adds to one.
 */
public final class PlainValues {
  /** The width of values that each start with their length. */
  public static final int VARIABLE = -1;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int width;
  private byte[] bytes;
  private int count;

  /** Where each value starts, and where the last one ends. Of a fixed width, only the first. */
  private int[] starts;

  /** An empty one, with room for about so many values. */
  public PlainValues(int width, int expected) {
    this(
        width,
        new byte[expected * (width == VARIABLE ? 16 : width)],
        new int[width == VARIABLE ? expected + 1 : 1],
        0);
  }

  private PlainValues(int width, byte[] bytes, int[] starts, int count) {
    this.width = width;
    this.bytes = bytes;
    this.starts = starts;
    this.count = count;
  }

  /** A view of a page's values. */
  static PlainValues within(byte[] page, int start, int width, int count) throws IOException {
    if (count < 0
        || (long) count * (width == VARIABLE ? Integer.BYTES : width) > page.length - start) {
      throw new EOFException("a page has fewer values than its header says");
    }
    int[] starts = new int[width == VARIABLE ? count + 1 : 1];
    starts[0] = start;
    for (int i = 1, at = start; i < starts.length; i++) {
      int length = (int) INTS.get(page, at);
      if (length < 0 || length > page.length - at - Integer.BYTES) {
        throw new EOFException("a value is longer than its page");
      }
      at += Integer.BYTES + length;
      starts[i] = at;
    }
    return new PlainValues(width, page, starts, count);
  }

  public static int widthOf(ColumnDescriptor column) {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> Long.BYTES + Integer.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> column.getPrimitiveType().getTypeLength();
      case BINARY -> VARIABLE;
    };
  }

  public int count() {
    return count;
  }

  /** The last four bytes of a value: all of an INT32, or the day of an INT96. */
  public int intAt(int index) {
    return (int) INTS.get(bytes, starts[0] + (index + 1) * width - Integer.BYTES);
  }

  /** The first eight bytes of a value: all of an INT64, or the nanoseconds of an INT96. */
  public long longAt(int index) {
    return (long) LONGS.get(bytes, starts[0] + index * width);
  }

  public byte[] bytesAt(int index) {
    return Arrays.copyOfRange(bytes, contentStart(index), start(index + 1));
  }

  public void addInt(int value) {
    int at = grow(Integer.BYTES);
    INTS.set(bytes, at, value);
  }

  public void addLong(long value) {
    int at = grow(Long.BYTES);
    LONGS.set(bytes, at, value);
  }

  public void addBytes(byte[] value) {
    int prefix = width == VARIABLE ? Integer.BYTES : 0;
    int at = grow(prefix + value.length);
    if (prefix > 0) {
      INTS.set(bytes, at, value.length);
    }
    System.arraycopy(value, 0, bytes, at + prefix, value.length);
  }

  /** Adds a value's bytes to a checksum, with its length if that varies. */
  public void digest(int index, Checksum into) {
    into.update(bytes, start(index), start(index + 1) - start(index));
  }

  public PlainValues without(BitSet dropped) {
    var kept =
        new PlainValues(
            width,
            new byte[start(count) - start(0)],
            new int[width == VARIABLE ? count + 1 : 1],
            0);
    for (int from = dropped.nextClearBit(0); from < count; ) {
      int next = dropped.nextSetBit(from);
      int to = next < 0 ? count : next;
      kept.addRun(this, from, to);
      from = dropped.nextClearBit(to);
    }
    return kept;
  }

  byte[] array() {
    return bytes;
  }

  /** Where a value starts in the {@link #array}. That of the one after the last is the end. */
  int start(int index) {
    return width == VARIABLE ? starts[index] : starts[0] + index * width;
  }

  /** Like {@link #start}, but after the value's length. */
  int contentStart(int index) {
    return width == VARIABLE ? starts[index] + Integer.BYTES : starts[0] + index * width;
  }

  private void addRun(PlainValues other, int from, int to) {
    int at = start(count);
    int first = other.start(from);
    System.arraycopy(other.bytes, first, bytes, at, other.start(to) - first);
    for (int i = 1; width == VARIABLE && i <= to - from; i++) {
      starts[count + i] = other.starts[from + i] - first + at;
    }
    count += to - from;
  }

  /** Makes room for one more value, and gives its start. */
  private int grow(int size) {
    int at = start(count++);
    if (at + size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(at + size, 2 * bytes.length));
    }
    if (width == VARIABLE) {
      if (count == starts.length) {
        starts = Arrays.copyOf(starts, 2 * count);
      }
      starts[count] = at + size;
    }
    return at;
  }
}
