package dev.trifold.model;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Orders two values of one {@link Type} as bounds do: text by code point, and bytes unsigned. */
public final class ValueOrder {
  private ValueOrder() {}

  @SuppressWarnings("unchecked")
  public static int compare(Object left, Object right) {
    if (left instanceof Long number) {
      return number.compareTo((Long) right);
    }
    if (left instanceof Integer number) {
      return number.compareTo((Integer) right);
    }
    if (left instanceof String text) {
      return compareCodePoints(text, (String) right);
    }
    return left instanceof ByteBuffer bytes
        ? Arrays.compareUnsigned(arrayOf(bytes), arrayOf((ByteBuffer) right))
        : ((Comparable<Object>) left).compareTo(right);
  }

  public static byte[] arrayOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static int compareCodePoints(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }
}
