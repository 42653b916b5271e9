package dev.trifold.parquet.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** The bytes of a copy. It knows its position, and joins ranges of the source that touch. */
final class CopyOutput extends OutputStream {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  /** Some writers put a chunk's metadata after it. Taking that along keeps a range whole. */
  private static final int MAX_GAP = 1024;

  private final SplicingStream out;
  private final Location source;

  /** The range that is not passed on yet. At first it is the source's own magic number. */
  private long pendingStart;

  private long pendingEnd = MAGIC.length;
  private long position = MAGIC.length;

  CopyOutput(SplicingStream out, Location source) {
    this.out = out;
    this.source = source;
  }

  long position() {
    return position;
  }

  /**
   * Appends a range of the source, and gives its offset in the copy.
   *
   * @param mayBridge whether a small gap before it holds no values that the copy must lack
   */
  long splice(OpenParquet.Range range, boolean mayBridge) throws IOException {
    long gap = range.offset() - pendingEnd;
    if (pendingEnd > pendingStart && (gap == 0 || (mayBridge && gap > 0 && gap <= MAX_GAP))) {
      position += gap;
    } else {
      passOn();
      pendingStart = range.offset();
    }
    pendingEnd = range.end();
    position += range.length();
    return position - range.length();
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    passOn();
    out.write(bytes, offset, length);
    position += length;
  }

  void finish(FileMetaData footer) throws IOException {
    var bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    BytesUtils.writeIntLittleEndian(bytes, bytes.size());
    bytes.write(MAGIC);
    bytes.writeTo(this);
  }

  private void passOn() throws IOException {
    if (pendingStart == 0 && pendingEnd == MAGIC.length) {
      out.write(MAGIC);
    } else if (pendingEnd > pendingStart) {
      out.copy(source, pendingStart, pendingEnd - pendingStart);
    }
    pendingStart = pendingEnd;
  }
}
