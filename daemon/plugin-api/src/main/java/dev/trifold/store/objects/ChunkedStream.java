package dev.trifold.store.objects;

import dev.trifold.storage.Location;
import dev.trifold.store.StoreCall;
import dev.trifold.store.objects.ObjectClient.Chunk;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * An object's content, read a range at a time, so that no connection waits for a slow reader. It
 * never joins two versions of an object, and never ends early without an error.
 */
final class ChunkedStream extends InputStream {
  static final int CHUNK_BYTES = 4 << 20;

  private final ObjectClient client;
  private final Retry retry;
  private final Location file;
  private Chunk chunk;
  private long fetched;

  ChunkedStream(ObjectClient client, Retry retry, Location file) {
    this.retry = retry;
    this.client = client;
    this.file = file;
    this.chunk =
        retry
            .call(() -> client.get(file, 0, CHUNK_BYTES))
            .orElseGet(() -> new Chunk(ByteBuffer.allocate(0), "", 0));
    this.fetched = chunk.bytes().remaining();
  }

  @Override
  public int read() {
    return hasMore() ? chunk.bytes().get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length == 0) {
      return 0;
    }
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, chunk.bytes().remaining());
    chunk.bytes().get(into, offset, count);
    return count;
  }

  @Override
  public byte[] readAllBytes() {
    byte[] all =
        new byte[Math.toIntExact(chunk.objectBytes() - fetched + chunk.bytes().remaining())];
    int done = 0;
    while (done < all.length) {
      done += read(all, done, all.length - done);
    }
    return all;
  }

  private boolean hasMore() {
    if (!chunk.bytes().hasRemaining() && fetched < chunk.objectBytes()) {
      chunk =
          retry
              .call(() -> client.get(file, fetched, CHUNK_BYTES))
              .filter(next -> next.tag().equals(chunk.tag()) && next.bytes().hasRemaining())
              .filter(next -> next.objectBytes() == chunk.objectBytes())
              .orElseThrow(
                  () ->
                      new StoreCall(StoreCall.Action.READ, file)
                          .unavailable("it changed while it was being read"));
      fetched += chunk.bytes().remaining();
    }
    return chunk.bytes().hasRemaining();
  }
}
