package dev.trifold.server.schedule;

import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Stops a sync that reads on and on while the heap is full. One that reads little is let be. */
final class HeapGuard implements InterceptedStorage.Interceptor {
  private static final long BYTES_BETWEEN_CHECKS = 1 << 20;

  private final HeapGauge heap;
  private final AtomicLong unchecked = new AtomicLong();

  HeapGuard(HeapGauge heap) {
    this.heap = heap;
  }

  void beginSync() {
    unchecked.set(0);
  }

  @Override
  @SuppressWarnings("unchecked") // A storage gives streams only as plain InputStreams.
  public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
    T result = proceed.get();
    if (result instanceof InputStream stream) {
      return (T) new GuardedStream(stream);
    }
    if (result instanceof byte[] bytes) {
      count(bytes.length);
    }
    return result;
  }

  private void count(int bytes) {
    if (unchecked.addAndGet(bytes) >= BYTES_BETWEEN_CHECKS) {
      unchecked.set(0);
      if (heap.isFull()) {
        // An error, as Java's own would be, so that no reader takes it for a damaged file.
        throw new OutOfMemoryError("The heap is nearly full.");
      }
    }
  }

  private final class GuardedStream extends FilterInputStream {
    GuardedStream(InputStream stream) {
      super(stream);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      count(Math.max(0, read));
      return read;
    }
  }
}
