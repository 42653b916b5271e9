package dev.trifold.delta.action;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/**
 * Reads the JSON that writers usually write, straight from its bytes. It takes only what Jackson
 * takes, and throws {@link Unusual} at all else, valid or not, so that Jackson can decide.
 */
public final class JsonBytes {
  /** The text needs a full parser. */
  public static final class Unusual extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unusual() {
      super(null, null, false, false);
    }
  }

  /** These keep below Jackson's limits. */
  private static final int MAX_TEXT_BYTES = 32 << 10;

  private static final int MAX_DEPTH = 32;
  private static final int MAX_NUMBER_BYTES = 100;

  private static final int MAX_EXACT_DIGITS = 18;

  private final byte[] bytes;
  private final int end;
  private final boolean escaped;
  private int next;

  private int start;
  private int length;
  private boolean ascii;
  private long unscaled;
  private int scale;
  private boolean exact;
  private boolean whole;

  /**
   * Starts at a value.
   *
   * @param escaped whether this is the inside of a JSON string, so that a backslash is before each
   *     quote
   */
  public JsonBytes(byte[] bytes, int from, int to, boolean escaped) {
    this.bytes = bytes;
    this.next = from;
    this.end = to;
    this.escaped = escaped;
  }

  public static void require(boolean usual) {
    if (!usual) {
      throw new Unusual();
    }
  }

  public boolean isAtEnd() {
    return next == end;
  }

  /** The next byte, or zero at the end. */
  public int peek() {
    return next < end ? bytes[next] : 0;
  }

  public boolean isAtString() {
    return peek() == (escaped ? '\\' : '"');
  }

  public boolean isAtNumber() {
    int first = peek();
    return first == '-' || isDigit(first);
  }

  /** Enters an object, and returns whether it has a field. */
  public boolean enter() {
    require(take('{'));
    return !take('}');
  }

  /** After a field's value, returns whether another field follows, or else leaves the object. */
  public boolean hasMore() {
    if (take(',')) {
      skipSpace();
      return true;
    }
    require(take('}'));
    return false;
  }

  /** Reads a field's name and colon, if it is this one. */
  public boolean take(JsonKey key) {
    int after = key.endIn(bytes, next, end, escaped);
    if (after < 0) {
      return false;
    }
    next = after;
    skipSpace();
    return true;
  }

  /** Reads a field's name and colon. */
  public String key() {
    string();
    require(take(':'));
    skipSpace();
    return text();
  }

  /** Reads a string that has no escapes. See {@link #text} and {@link #start}. */
  public void string() {
    start = afterQuote(next);
    int i = afterPlainCharacters(start);
    ascii = true;
    while (i < end && bytes[i] < 0) {
      ascii = false;
      i = afterPlainCharacters(afterCharacter(i));
    }
    length = i - start;
    require(length < MAX_TEXT_BYTES);
    next = afterQuote(i);
  }

  /** Reads a string, whatever escapes it has. Its bytes include the quotes. */
  void quoted() {
    start = next;
    require(!escaped && take('"'));
    int i = afterQuotesAndPrintables(next);
    while (i >= end || bytes[i] != '"') {
      require(i < end);
      i = afterQuotesAndPrintables(bytes[i] == '\\' ? afterEscape(i) : afterCharacter(i));
    }
    next = i + 1;
    length = next - start;
    require(length < MAX_TEXT_BYTES << 8);
  }

  /** Reads a number. See {@link #isExact} and {@link #text}. */
  public void number() {
    start = next;
    ascii = true;
    unscaled = 0;
    boolean negative = take('-');
    boolean leadingZero = peek() == '0';
    int digits = digits();
    require(digits == 1 || !leadingZero);
    scale = take('.') ? digits() : 0;
    exact = digits + scale <= MAX_EXACT_DIGITS;
    whole = scale == 0;
    if ((peek() | 0x20) == 'e') {
      next++;
      next += peek() == '-' || peek() == '+' ? 1 : 0;
      require(digits() <= 3);
      exact = false;
      whole = false;
    }
    unscaled = negative ? -unscaled : unscaled;
    length = next - start;
    require(length < MAX_NUMBER_BYTES);
  }

  /** Reads a whole number that a long holds. */
  public long wholeNumber() {
    // Most null counts have one digit.
    if (next + 1 < end && bytes[next + 1] == ',' && isDigit(bytes[next])) {
      return (long) bytes[next++] - '0';
    }
    number();
    require(whole);
    return asLong();
  }

  public void skipValue() {
    skipValue(0);
  }

  /** The last string or number. */
  public String text() {
    return new String(bytes, start, length, ascii ? ISO_8859_1 : UTF_8);
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Where the last string or number starts in {@link #bytes}. */
  public int start() {
    return start;
  }

  public int length() {
    return length;
  }

  /** Whether the last string has a byte for each character. */
  public boolean isAscii() {
    return ascii;
  }

  /** Whether the last number has neither fraction nor exponent. */
  public boolean isWhole() {
    return whole;
  }

  /** Whether {@link #unscaled} and {@link #scale} give the last number. */
  public boolean isExact() {
    return exact;
  }

  public long unscaled() {
    return unscaled;
  }

  public int scale() {
    return scale;
  }

  /** The last number, which is whole. */
  public long asLong() {
    try {
      return exact ? unscaled : Long.parseLong(text());
    } catch (NumberFormatException e) {
      throw new Unusual();
    }
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  private boolean take(char expected) {
    if (peek() != expected) {
      return false;
    }
    next++;
    return true;
  }

  private int afterQuote(int at) {
    int quote = escaped ? at + 1 : at;
    require(quote < end && bytes[quote] == '"' && (!escaped || bytes[at] == '\\'));
    return quote + 1;
  }

  /** Passes printable ASCII, up to a quote or backslash. */
  private int afterPlainCharacters(int from) {
    int i = from;
    for (; i + Long.BYTES <= end; i += Long.BYTES) {
      long stops = Words.notPlain(Words.at(bytes, i));
      if (stops != 0) {
        return i + Words.firstMarked(stops);
      }
    }
    while (i < end && bytes[i] >= ' ' && bytes[i] != '"' && bytes[i] != '\\') {
      i++;
    }
    return i;
  }

  private void skipSpace() {
    take(' ');
  }

  private int digits() {
    byte[] text = bytes;
    int limit = end;
    long value = unscaled;
    int i = next;
    for (; i < limit; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      value = (value << 3) + (value << 1) + digit;
    }
    int count = i - next;
    require(count > 0);
    unscaled = value;
    next = i;
    return count;
  }

  private void skipValue(int depth) {
    require(depth < MAX_DEPTH);
    if (isAtNumber()) {
      number();
    } else if (isAtString() && escaped) {
      string();
    } else if (isAtString()) {
      quoted();
    } else if (peek() == '{') {
      for (boolean more = enter(); more; more = hasMore()) {
        key();
        skipValue(depth + 1);
      }
    } else {
      String word = peek() == 't' ? "true" : peek() == 'f' ? "false" : "null";
      for (int i = 0; i < word.length(); i++) {
        require(take(word.charAt(i)));
      }
    }
  }

  /** Passes the words that hold only printable ASCII, with a backslash before each quote alone. */
  private int afterQuotesAndPrintables(int from) {
    byte[] text = bytes;
    int last = end - Long.BYTES;
    long carried = 0;
    int i = from;
    for (; i <= last; i += Long.BYTES) {
      long word = Words.at(text, i);
      long backslashes = Words.equalTo(word, '\\');
      if ((((backslashes << 8 | carried) ^ Words.equalTo(word, '"')) | Words.unprintable(word))
          != 0) {
        break;
      }
      carried = backslashes >>> 56;
    }
    return afterPlainCharacters(carried == 0 ? i : i - 1);
  }

  private int afterEscape(int at) {
    require(at + 1 < end);
    if (bytes[at + 1] != 'u') {
      require("\"\\/bfnrt".indexOf(bytes[at + 1]) >= 0);
      return at + 2;
    }
    for (int i = at + 2; i < at + 6; i++) {
      require(i < end && HexFormat.isHexDigit(bytes[i]));
    }
    return at + 6;
  }

  /** Passes one character of well-formed UTF-8 that is no control character. */
  private int afterCharacter(int at) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0x80) {
      require(lead >= ' ');
      return at + 1;
    }
    int size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    require(lead >= 0xC2 && lead <= 0xF4 && at + size <= end);
    int second = bytes[at + 1] & 0xFF;
    require(second >= (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80));
    require(second <= (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF));
    for (int i = at + 2; i < at + size; i++) {
      require((bytes[i] & 0xC0) == 0x80);
    }
    return at + size;
  }
}
