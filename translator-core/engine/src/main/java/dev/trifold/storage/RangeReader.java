package dev.trifold.storage;

import java.io.InputStream;

/**
 * A seekable stream over ranged reads. It holds one window of the file, so that Parquet's many
 * small reads cost few storage calls.
 */
public final class RangeReader extends InputStream {

  private final Storage storage;
  private final Location file;
  private final long length;
  private final int windowBytes;
  private byte[] window = new byte[0];
  private long windowStart;
  private long position;

  public RangeReader(Storage storage, Location file, long length) {
    this(storage, file, length, 1 << 20);
  }

  public RangeReader(Storage storage, Location file, long length, int windowBytes) {
    this.windowBytes = windowBytes;
    this.storage = storage;
    this.file = file;
    this.length = length;
  }

  public long position() {
    return position;
  }

  public void seek(long to) {
    position = to;
  }

  @Override
  public int read() {
    return fill(1) ? window[(int) (position++ - windowStart)] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int wanted) {
    if (wanted == 0 || !fill(wanted)) {
      return wanted == 0 ? 0 : -1;
    }
    int count = (int) Math.min(wanted, windowStart + window.length - position);
    System.arraycopy(window, (int) (position - windowStart), into, offset, count);
    position += count;
    return count;
  }

  private boolean fill(int wanted) {
    if ((position < windowStart || position >= windowStart + window.length) && position < length) {
      // Near the end, the window ends with the file, and so takes in the whole footer.
      windowStart = Math.max(0, Math.min(position, length - windowBytes));
      window = storage.read(file, windowStart, Math.max(windowBytes, wanted));
    }
    return position >= windowStart && position < windowStart + window.length;
  }
}
