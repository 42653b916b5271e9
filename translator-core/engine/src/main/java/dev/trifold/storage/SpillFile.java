package dev.trifold.storage;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Bytes that do not fit the heap. The file is made on first use and loses its name at once, so it
 * goes when this object is collected or the process ends, however it ends. For one thread at a
 * time.
 */
public final class SpillFile implements AutoCloseable {
  private @Nullable FileChannel channel;

  /** Gives the way to read the content back. */
  public Supplier<byte[]> append(byte[] content) {
    try {
      if (channel == null) {
        channel =
            FileChannel.open(
                Files.createTempFile("trifold", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      FileChannel file = channel;
      long start = file.size();
      int length = content.length;
      Channels.newOutputStream(file.position(start)).write(content);
      return () -> read(file, start, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(SpillFile.class).debug("A temporary file did not close.", e);
    }
  }

  private static byte[] read(FileChannel file, long start, int length) {
    try {
      return Channels.newInputStream(file.position(start)).readNBytes(length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static TrifoldException failure(IOException e) {
    return new TrifoldException(
        TrifoldException.Kind.FAILED,
        ErrorCode.STORAGE_ERROR,
        "A sync of this size needs a temporary file: " + e.getMessage() + ".",
        "Give it a folder with JAVA_OPTS=-Djava.io.tmpdir=<folder>.",
        e);
  }
}
