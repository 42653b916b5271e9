package dev.trifold.parquet.footer;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryBudget;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A data file's footer, not yet decoded. Nearly always it came with the first read. A larger one is
 * read when it is needed, and kept only while there is room. Safe for many threads.
 */
public final class StoredFooter {
  private static final int FIRST_GUESS = 64 << 10;
  private static final int TRAILER = 8;
  private static final int MAGIC = 0x31524150; // PAR1

  /** What a byte of a footer takes as Thrift's objects, with the footer of a copy beside them. */
  private static final int HEAP_PER_BYTE = 16;

  private final Storage storage;
  private final Location file;
  private final long fileBytes;
  private final int length;
  private final byte @Nullable [] small;
  private SoftReference<byte[]> large = new SoftReference<>(null);

  private StoredFooter(Storage storage, Location file, long fileBytes, byte[] tail) {
    ByteBuffer end = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
    int read = tail.length;
    this.storage = storage;
    this.file = file;
    this.fileBytes = fileBytes;
    this.length = read < TRAILER || end.getInt(read - 4) != MAGIC ? -1 : end.getInt(read - TRAILER);
    if (length < 0 || length > fileBytes - TRAILER) {
      throw ParquetFooter.damaged(file, new IOException("it does not end like one"));
    }
    this.small =
        length <= read - TRAILER
            ? Arrays.copyOfRange(tail, read - TRAILER - length, read - TRAILER)
            : null;
  }

  public static StoredFooter fetch(Storage storage, Location file, long claimedBytes) {
    long bytes = claimedBytes;
    byte[] tail = tail(storage, file, bytes);
    if (tail.length != Math.min(bytes, FIRST_GUESS)) {
      bytes =
          storage.stat(file).orElseThrow(() -> TrifoldException.notFound(file.display())).bytes();
      tail = tail(storage, file, bytes);
    }
    return new StoredFooter(storage, file, bytes, tail);
  }

  /** For a caller that has room for it; see {@link #use}. */
  public static ParquetFooter read(Storage storage, Location file, long claimedBytes) {
    return fetch(storage, file, claimedBytes).decode(new FooterDecoder());
  }

  /** The bytes that this holds on to. */
  public int heapBytes() {
    return small == null ? 0 : length;
  }

  /**
   * Decodes the footer for one step, within the {@link MemoryBudget}. The step must not keep it.
   *
   * @param moreBytes what else the step holds
   */
  public <T> T use(FooterDecoder decoder, long moreBytes, Function<ParquetFooter, T> step) {
    return MemoryBudget.OF_THE_HEAP.holding(
        (long) length * HEAP_PER_BYTE + moreBytes, () -> step.apply(decode(decoder)));
  }

  private ParquetFooter decode(FooterDecoder decoder) {
    return ParquetFooter.decode(file, small == null ? large() : small, fileBytes, decoder);
  }

  private synchronized byte[] large() {
    byte[] bytes = large.get();
    if (bytes == null) {
      bytes = storage.read(file, fileBytes - TRAILER - length, length);
      large = new SoftReference<>(bytes);
    }
    return bytes;
  }

  /** Asks for one byte more than there should be, which shows a file that is longer. */
  private static byte[] tail(Storage storage, Location file, long bytes) {
    int wanted = (int) Math.min(bytes, FIRST_GUESS);
    return storage.read(file, bytes - wanted, wanted + 1);
  }
}
