package dev.trifold.storage;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.io.IOException;
import java.io.OutputStream;

/** Takes a file's bytes, some of which are ranges of other files. For one thread. */
public abstract class SplicingStream extends OutputStream {
  private static final int BYTES_PER_READ = 8 << 20;

  /** Reads a range of a file, as a storage does. */
  public interface Ranges {
    byte[] read(Location file, long offset, int length);
  }

  /** Appends a range of a file. Throws {@code DATA_FILE_DAMAGED} if the file ends before it. */
  public abstract void copy(Location file, long offset, long length) throws IOException;

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public abstract void write(byte[] bytes, int offset, int length) throws IOException;

  /** One that passes the ranges through this process. */
  public static SplicingStream reading(Ranges storage, OutputStream out) {
    return new SplicingStream() {
      @Override
      public void copy(Location file, long offset, long length) throws IOException {
        copyThrough(storage, file, offset, length);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }
    };
  }

  /** Reads a range in pieces, and writes them. */
  protected final void copyThrough(Ranges storage, Location file, long offset, long length)
      throws IOException {
    for (long done = 0; done < length; done += BYTES_PER_READ) {
      int wanted = (int) Math.min(BYTES_PER_READ, length - done);
      byte[] piece = storage.read(file, offset + done, wanted);
      if (piece.length < wanted) {
        throw endsEarly(file);
      }
      write(piece);
    }
  }

  protected static TrifoldException endsEarly(Location file) {
    return TrifoldException.failed(
        ErrorCode.DATA_FILE_DAMAGED,
        file.display() + " is shorter than its footer says.",
        "Restore it, or remove it from the source table.");
  }
}
