package dev.trifold.model;

import org.jspecify.annotations.Nullable;

/**
 * Makes string statistics safe as bounds. Writers cut long strings, some with no mark that they
 * did, and write U+FFFD for bytes that are not UTF-8.
 */
public final class StringBounds {
  public static final int DEFAULT_PREFIX = 32;
  private static final char REPLACEMENT = 0xFFFD;

  private StringBounds() {}

  /** Any prefix of the least value is a lower bound. */
  public static String lower(String least) {
    return least.substring(0, soundLength(least, 2 * DEFAULT_PREFIX));
  }

  /**
   * A value that may have been cut is cut a little more, and then raised above all that start with
   * it.
   */
  public static @Nullable String upper(String greatest, int prefixLength) {
    int suspect = Math.min(prefixLength, DEFAULT_PREFIX);
    // The last character before a cut may be what is left of a surrogate pair.
    int length = soundLength(greatest, greatest.length() < suspect ? suspect : suspect - 2);
    if (length == greatest.length() && length < suspect) {
      return greatest;
    }
    while (length > 0) {
      int last = greatest.codePointBefore(length);
      length -= Character.charCount(last);
      if (last < Character.MAX_CODE_POINT) {
        int raised = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
        return greatest.substring(0, length) + Character.toString(raised);
      }
    }
    return null;
  }

  /**
   * The length of the longest prefix, within a limit, of whole characters that are surely the
   * data's own.
   */
  private static int soundLength(String text, int limit) {
    int end = Math.min(text.length(), limit);
    int length = 0;
    while (length < end) {
      char c = text.charAt(length);
      if (c < Character.MIN_SURROGATE || (c > Character.MAX_SURROGATE && c != REPLACEMENT)) {
        length++;
      } else if (length + 1 < end && Character.isSurrogatePair(c, text.charAt(length + 1))) {
        length += 2;
      } else {
        break;
      }
    }
    return length;
  }
}
