package dev.trifold.delta.action;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at a time. A mask has the high bit of each byte that it marks. */
public final class Words {
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
  private static final long SPACES = ONES * ' ';
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  /** The first byte is the lowest. */
  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Passes pairs of words that hold no control character. */
  public static int afterPrintables(byte[] bytes, int from, int to) {
    int i = from;
    for (int last = to - 2 * Long.BYTES; i <= last; i += 2 * Long.BYTES) {
      long first = at(bytes, i);
      long second = at(bytes, i + Long.BYTES);
      if (((((first - SPACES) & ~first) | ((second - SPACES) & ~second)) & ~LOW_BITS) != 0) {
        break;
      }
    }
    return i;
  }

  /** Marks the bytes that equal an ASCII character. */
  static long equalTo(long word, char character) {
    return zeros(word ^ (ONES * character));
  }

  /** Marks control characters, and bytes that are not ASCII. */
  static long unprintable(long word) {
    return (~((word & LOW_BITS) + ONES * 0x60) | word) & ~LOW_BITS;
  }

  /** Marks the first byte that is unprintable, a quote or a backslash, and maybe some after it. */
  static long notPlain(long word) {
    return (word | (word - SPACES) | ((word ^ ONES * '"') - ONES) | ((word ^ ONES * '\\') - ONES))
        & ~LOW_BITS;
  }

  /** The index of the first byte that a mask marks. */
  static int firstMarked(long mask) {
    return (int) ((((mask & -mask) >>> 7) * 0x0001020304050607L) >>> 56);
  }

  private static long zeros(long word) {
    return ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
  }
}
