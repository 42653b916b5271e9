package dev.trifold.store.s3;

import dev.trifold.storage.Location;
import dev.trifold.store.s3.S3Connection.Access;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * An object's content, which goes on where it was when the connection breaks. It never joins two
 * versions of an object, and never ends early without an error.
 */
final class ResumingStream extends InputStream {
  /** Reading this much to the end costs less than a new connection. */
  private static final int MAX_BYTES_TO_DRAIN = 64 << 10;

  private final S3Connection s3;
  private final Location file;
  private final String etag;
  private final long size;
  private final byte[] single = new byte[1];
  private ResponseInputStream<GetObjectResponse> body;
  private long position;

  ResumingStream(S3Connection s3, Location file) {
    this.s3 = s3;
    this.file = file;
    this.body = s3.call(Access.READ, file, () -> s3.client().getObject(s3.get(file).build()));
    this.etag = body.response().eTag();
    this.size = Objects.requireNonNullElse(body.response().contentLength(), -1L);
  }

  @Override
  public int read() {
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length == 0) {
      return 0;
    }
    for (int attempt = 1; position != size; attempt++) {
      try {
        int count = body.read(into, offset, length);
        if (count < 0 && position < size) {
          throw new EOFException();
        }
        position += Math.max(0, count);
        return count;
      } catch (IOException | SdkException e) {
        body.abort();
        if (attempt == S3Connection.ATTEMPTS) {
          throw Access.READ.of(file).unavailable("the connection kept breaking");
        }
        body = rest();
      }
    }
    return -1;
  }

  @Override
  public void close() {
    if (size - position > MAX_BYTES_TO_DRAIN) {
      body.abort();
    }
    try {
      body.close();
    } catch (IOException | SdkException e) {
      // The caller has all that it asked for; only the connection is lost.
      body.abort();
    }
  }

  private ResponseInputStream<GetObjectResponse> rest() {
    ResponseInputStream<GetObjectResponse> rest =
        s3.call(
            Access.READ,
            file,
            () -> s3.client().getObject(s3.get(file).range("bytes=" + position + "-").build()));
    boolean startsRight = position == 0 || rest.response().contentRange() != null;
    if (!startsRight || !Objects.equals(etag, rest.response().eTag())) {
      rest.abort();
      throw Access.READ.of(file).unavailable("it changed while it was being read");
    }
    return rest;
  }
}
