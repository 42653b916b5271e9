package dev.trifold.delta.log;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a stream into lines without copying or decoding them. */
public final class LineScanner {
  private static final int MAX_LINE_BYTES = 64 << 20;

  private final InputStream in;
  private byte[] buffer;
  private int start;
  private int end = -1;
  private int filled;

  public LineScanner(InputStream in, long expectedBytes) {
    this.in = in;
    this.buffer = new byte[(int) Math.min(expectedBytes + 1, 1 << 17)];
  }

  /** Moves to the next line, and returns whether there is one. */
  public boolean advance() throws IOException {
    start = Math.min(end + 1, filled);
    int scanned = start;
    while (true) {
      end = indexOfNewline(buffer, scanned, filled);
      if (end < filled) {
        return true;
      }
      scanned = filled - start;
      if (!refill()) {
        end = filled;
        return filled > 0;
      }
    }
  }

  boolean startsWith(byte[] prefix) {
    return length() >= prefix.length
        && Arrays.equals(buffer, start, start + prefix.length, prefix, 0, prefix.length);
  }

  public byte[] buffer() {
    return buffer;
  }

  public int start() {
    return start;
  }

  public int length() {
    return end - start;
  }

  private static int indexOfNewline(byte[] bytes, int from, int to) {
    int i = from;
    while (i < to && bytes[i] != '\n') {
      i++;
    }
    return i;
  }

  /** Moves the unfinished line to the front, and reads more behind it. */
  private boolean refill() throws IOException {
    filled -= start;
    System.arraycopy(buffer, start, buffer, 0, filled);
    start = 0;
    if (filled == buffer.length) {
      if (filled >= MAX_LINE_BYTES) {
        throw new IOException("a line is longer than the limit of 64 MB");
      }
      buffer = Arrays.copyOf(buffer, filled * 2);
    }
    int read = in.read(buffer, filled, buffer.length - filled);
    filled += Math.max(read, 0);
    return read >= 0;
  }
}
