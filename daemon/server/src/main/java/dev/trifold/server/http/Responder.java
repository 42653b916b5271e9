package dev.trifold.server.http;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the one reply to a request. Of several threads that have one, the first wins. */
final class Responder {
  private static final Logger LOG = LoggerFactory.getLogger(Responder.class);
  private static final int CHUNK_BYTES = 64 << 10;

  /** About 1 MB/s. A client that is at least this fast never uses up the patience. */
  private static final long NANOS_PER_BYTE = 1000;

  private static final long CHECK_MILLIS = 100;
  private static final Map<String, String> ALWAYS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';"
              + " frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final Response response;
  private final Callback done;
  private final EndPoint socket;
  private final UnsentReplies unsent;
  private final Duration patience;
  private final AtomicBoolean begun = new AtomicBoolean();

  Responder(Response response, Callback done, UnsentReplies unsent, Duration patience) {
    this.response = response;
    this.done = done;
    this.socket = response.getRequest().getConnectionMetaData().getConnection().getEndPoint();
    this.unsent = unsent;
    this.patience = patience;
  }

  /** Sends a whole reply without waiting for the client. False if another reply came first. */
  boolean send(Reply reply) {
    if (!begin(reply)) {
      return false;
    }
    Runnable drop = () -> socket.close(tooSlow());
    unsent.add(drop, reply.body().length);
    response.write(
        true, ByteBuffer.wrap(reply.body()), Callback.from(() -> unsent.remove(drop), done));
    return true;
  }

  /**
   * Copies a stream to the client on this thread, and closes it. Nothing is sent before the first
   * chunk is read, so a failure of that read is thrown and can still be answered.
   *
   * @param othersWait whether this thread is wanted, so that a slow client must give it up
   */
  void stream(Reply reply, InputStream content, BooleanSupplier othersWait) throws IOException {
    try (content) {
      byte[] chunk = new byte[CHUNK_BYTES];
      int length = content.readNBytes(chunk, 0, chunk.length);
      if (!begin(reply)) {
        return;
      }
      try {
        copy(content, chunk, length, othersWait);
        done.succeeded();
      } catch (IOException | RuntimeException | VirtualMachineError e) {
        // The last chunk is never sent, which tells the client that it has only a part.
        LOG.debug("A reply was cut short.", e);
        var cut = new EofException(e);
        socket.close(cut);
        done.failed(cut);
      }
    }
  }

  private void copy(InputStream content, byte[] chunk, int firstLength, BooleanSupplier othersWait)
      throws IOException {
    long credit = patience.toNanos();
    for (int length = firstLength; ; length = content.readNBytes(chunk, 0, chunk.length)) {
      boolean last = length < chunk.length;
      var written = new Callback.Completable();
      // Capped, or what a socket's buffer swallows would pay for a long stall.
      long due = System.nanoTime() + Math.min(patience.toNanos(), credit + length * NANOS_PER_BYTE);
      response.write(last, ByteBuffer.wrap(chunk, 0, length), written);
      while (!isDone(written)) {
        if (System.nanoTime() - due > 0 && othersWait.getAsBoolean()) {
          throw tooSlow();
        }
      }
      if (last) {
        return;
      }
      credit = Math.max(0, due - System.nanoTime());
    }
  }

  private boolean begin(Reply reply) {
    if (begun.getAndSet(true)) {
      return false;
    }
    response.setStatus(reply.status());
    ALWAYS.forEach(response.getHeaders()::put);
    reply.headers().forEach(response.getHeaders()::put);
    return true;
  }

  private static boolean isDone(Future<?> write) throws IOException {
    try {
      write.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  /** Jetty logs no warning for this kind. */
  private static EofException tooSlow() {
    return new EofException("The client reads too slowly, and others wait.");
  }
}
