package dev.trifold.delta.writer;

import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.zip.CRC32C;

/**
 * The live files of one version, stored beside its checkpoint, so that a commit reads no Parquet.
 * The file has their count, a record of fixed size for each in the order of the fingerprints, the
 * details of those with a copy or a vector, and a CRC32C. It holds no path and no value.
 */
final class FileIndex {
  static final FileIndex EMPTY = new FileIndex(ByteBuffer.allocate(Integer.BYTES));
  static final Comparator<Fingerprint> ORDER =
      Comparator.comparingLong(Fingerprint::high).thenComparingLong(Fingerprint::low);

  private static final int RECORD_BYTES = 4 * Long.BYTES + Integer.BYTES;

  private final ByteBuffer content;

  private FileIndex(ByteBuffer content) {
    this.content = content;
  }

  static FileIndex parse(byte[] bytes) throws IOException {
    int end = bytes.length - Integer.BYTES;
    if (end < Integer.BYTES || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
      throw new IOException("its index fails its checksum");
    }
    return new FileIndex(ByteBuffer.wrap(bytes));
  }

  /** Takes files in the {@link #ORDER} of their sources. */
  static byte[] encode(int count, Iterator<HeldFile> files) throws IOException {
    ByteBuffer records = ByteBuffer.allocate(Integer.BYTES + count * RECORD_BYTES).putInt(count);
    var details = new ByteArrayOutputStream();
    var out = new DataOutputStream(details);
    while (files.hasNext()) {
      HeldFile file = files.next();
      boolean detailed = file.isOwn() || file.vectorId() != 0;
      records
          .putLong(file.source().high())
          .putLong(file.source().low())
          .putLong(file.digest())
          .putLong(file.bytes())
          .putInt(detailed ? records.capacity() + details.size() : 0);
      if (detailed) {
        writeDetails(file, out);
      }
    }
    if (records.hasRemaining()) {
      throw new IOException("it has fewer files than its newest commit says");
    }
    ByteBuffer all =
        ByteBuffer.allocate(records.capacity() + details.size() + Integer.BYTES)
            .put(records.array())
            .put(details.toByteArray());
    return all.putInt(checksum(all.array(), all.position())).array();
  }

  int size() {
    return content.getInt(0);
  }

  Optional<HeldFile> find(Fingerprint source) {
    int found = Collections.binarySearch(new Sources(), source, ORDER);
    return found < 0 ? Optional.empty() : Optional.of(get(found));
  }

  HeldFile get(int index) {
    int at = Integer.BYTES + index * RECORD_BYTES;
    long digest = content.getLong(at + 2 * Long.BYTES);
    long bytes = content.getLong(at + 3 * Long.BYTES);
    int details = content.getInt(at + 4 * Long.BYTES);
    Fingerprint source = sourceAt(index);
    if (details == 0) {
      return new HeldFile(source, digest, bytes, 0, Optional.empty(), Optional.empty());
    }
    try (var in =
        new DataInputStream(
            new ByteArrayInputStream(
                content.array(), content.arrayOffset() + details, content.capacity() - details))) {
      return new HeldFile(
          source,
          digest,
          bytes,
          in.readLong(),
          in.readBoolean()
              ? Optional.of(new CopyName(source, in.readLong(), in.readLong()))
              : Optional.empty(),
          in.readBoolean()
              ? Optional.of(
                  new VectorDescriptor(
                      VectorFiles.RELATIVE,
                      in.readUTF(),
                      in.readLong(),
                      in.readInt(),
                      in.readLong()))
              : Optional.empty());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeDetails(HeldFile file, DataOutputStream out) throws IOException {
    out.writeLong(file.vectorId());
    out.writeBoolean(file.copy().isPresent());
    if (file.copy().isPresent()) {
      out.writeLong(file.copy().get().digest());
      out.writeLong(file.copy().get().generation());
    }
    out.writeBoolean(file.vector().isPresent());
    if (file.vector().isPresent()) {
      VectorDescriptor vector = file.vector().get();
      out.writeUTF(vector.pathOrInline());
      out.writeLong(vector.offset());
      out.writeInt(vector.bytes());
      out.writeLong(vector.cardinality());
    }
  }

  private Fingerprint sourceAt(int index) {
    int at = Integer.BYTES + index * RECORD_BYTES;
    return new Fingerprint(content.getLong(at), content.getLong(at + Long.BYTES));
  }

  private static int checksum(byte[] bytes, int length) {
    var checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }

  private final class Sources extends AbstractList<Fingerprint> implements RandomAccess {
    @Override
    public Fingerprint get(int index) {
      return sourceAt(index);
    }

    @Override
    public int size() {
      return FileIndex.this.size();
    }
  }
}
