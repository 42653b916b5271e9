package dev.trifold.server.http;

import dev.trifold.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;

/** Collects a request's body as it arrives, and holds no thread while the client is silent. */
final class BodyReader implements Runnable {
  private static final int MAX_BYTES = 64 << 10;

  private final Content.Source source;
  private final Consumer<byte[]> whenRead;
  private final Consumer<HttpError> whenRefused;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  /** Exactly one of the two is called. */
  BodyReader(Content.Source source, Consumer<byte[]> whenRead, Consumer<HttpError> whenRefused) {
    this.source = source;
    this.whenRead = whenRead;
    this.whenRefused = whenRefused;
  }

  @Override
  public void run() {
    while (source.getLength() <= MAX_BYTES && body.size() <= MAX_BYTES) {
      Content.Chunk chunk = source.read();
      if (chunk == null) {
        source.demand(this);
        return;
      }
      if (Content.Chunk.isFailure(chunk)) {
        whenRefused.accept(
            new HttpError(
                400, ErrorCode.BAD_REQUEST, "The body could not be read.", "Send it again."));
        return;
      }
      byte[] part = new byte[chunk.remaining()];
      chunk.getByteBuffer().get(part);
      body.writeBytes(part);
      boolean last = chunk.isLast();
      chunk.release();
      if (last && body.size() <= MAX_BYTES) {
        whenRead.accept(body.toByteArray());
        return;
      }
    }
    whenRefused.accept(
        new HttpError(
            413, ErrorCode.BODY_TOO_LARGE, "The body is larger than the limit of 64 KiB.", ""));
  }
}
