package dev.trifold.parquet.footer;

import java.util.Arrays;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Lets Thrift decode an array in place. Parquet's jar leaves out Thrift's own class for that. */
final class ArrayTransport extends TTransport {
  private final byte[] bytes;
  private int position;

  ArrayTransport(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns whether these bytes came next. */
  boolean skipIfNext(byte[] expected) {
    boolean isNext =
        expected.length <= getBytesRemainingInBuffer()
            && Arrays.equals(
                bytes, position, position + expected.length, expected, 0, expected.length);
    position += isNext ? expected.length : 0;
    return isNext;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws TTransportException {
    checkReadBytesAvailable(length);
    System.arraycopy(bytes, position, into, offset, length);
    position += length;
    return length;
  }

  @Override
  public byte[] getBuffer() {
    return bytes;
  }

  @Override
  public int getBufferPosition() {
    return position;
  }

  @Override
  public int getBytesRemainingInBuffer() {
    return bytes.length - position;
  }

  @Override
  public void consumeBuffer(int length) {
    position += length;
  }

  @Override
  public void checkReadBytesAvailable(long length) throws TTransportException {
    if (length < 0 || length > getBytesRemainingInBuffer()) {
      throw new TTransportException(TTransportException.END_OF_FILE, "it is cut short");
    }
  }

  @Override
  public TConfiguration getConfiguration() {
    return TConfiguration.DEFAULT;
  }

  @Override
  public void updateKnownMessageSize(long size) {}

  @Override
  public void write(byte[] from, int offset, int length) {
    throw new UnsupportedOperationException("footers are only read here");
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void open() {}

  @Override
  public void close() {}
}
