package dev.trifold.hudi.source;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.hudi.io.SeekableDataInputStream;

/** Hudi's own stream over bytes throws at their end, where its log reader expects to be told so. */
public final class SeekableBytes extends SeekableDataInputStream {
  private final ByteArrayInputStream bytes;
  private final long length;

  private SeekableBytes(ByteArrayInputStream bytes) {
    super(bytes);
    this.bytes = bytes;
    this.length = bytes.available();
  }

  public static SeekableDataInputStream of(byte[] content) {
    return new SeekableBytes(new ByteArrayInputStream(content));
  }

  @Override
  public long getPos() {
    return length - bytes.available();
  }

  @Override
  public void seek(long position) throws IOException {
    bytes.reset();
    bytes.skipNBytes(position);
  }
}
