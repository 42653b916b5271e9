package dev.trifold.delta.action;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DeletionVector;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * A deletion vector, inline or on disk. Its size, checksum and cardinality are all checked, since a
 * misread one brings deleted rows back.
 *
 * <p>Uses Kernel's internal {@code Base85Codec}: no public call decodes a vector without holding
 * every position in an array.
 */
public final class StoredDeletionVector implements DeletionVector {
  private static final int PORTABLE_MAGIC = 1681511377;
  private static final int NATIVE_MAGIC = 1681511376;

  private final Location table;
  private final Storage storage;
  private final VectorDescriptor descriptor;

  public StoredDeletionVector(Location table, Storage storage, VectorDescriptor descriptor) {
    this.table = table;
    this.storage = storage;
    this.descriptor = descriptor;
  }

  @Override
  public String id() {
    return descriptor.uniqueId();
  }

  @Override
  public long cardinality() {
    return descriptor.cardinality();
  }

  @Override
  public PrimitiveIterator.OfLong positions() {
    String where = "the log";
    try {
      ByteBuffer data;
      if (descriptor.storageType().equals("i")) {
        data =
            ByteBuffer.wrap(Base85Codec.decodeBytes(descriptor.pathOrInline(), descriptor.bytes()));
      } else {
        Location file = file();
        where = file.display();
        data = read(file);
      }
      SortedMap<Integer, RoaringBitmap> buckets = decode(data.order(ByteOrder.LITTLE_ENDIAN));
      if (buckets.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum()
          != cardinality()) {
        throw new IOException("it does not hold the " + cardinality() + " rows that the log says");
      }
      return iterate(buckets);
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      throw new TrifoldException(
          e.kind(),
          e.errorCode(),
          "The deletion vector file " + where + " does not exist.",
          "Restore it from a backup.",
          e);
    } catch (IOException | RuntimeException e) {
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.DELETION_VECTOR_DAMAGED,
          "A deletion vector in " + where + " is damaged: " + Text.reasonOf(e) + ".",
          "Restore it from a backup, or RESTORE the Delta table to a version without it.",
          e);
    }
  }

  private Location file() {
    String text = descriptor.pathOrInline();
    if (descriptor.storageType().equals("p")) {
      return FilePaths.resolve(table, text);
    }
    if (!descriptor.storageType().equals("u")) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_FEATURE,
          "A deletion vector has the unknown storage type '" + descriptor.storageType() + "'.",
          "Upgrade Trifold.");
    }
    int prefix = text.length() - Base85Codec.ENCODED_UUID_LENGTH;
    Location folder = prefix == 0 ? table : table.resolve(text.substring(0, prefix));
    return folder.resolve(
        "deletion_vector_" + Base85Codec.decodeUUID(text.substring(prefix)) + ".bin");
  }

  private ByteBuffer read(Location file) throws IOException {
    int size = descriptor.bytes();
    ByteBuffer framed =
        ByteBuffer.wrap(
            storage.read(file, Math.max(0, descriptor.offset()), size + 2 * Integer.BYTES));
    if (framed.remaining() < size + 2 * Integer.BYTES || framed.getInt(0) != size) {
      throw new IOException("its size is not what the log says");
    }
    var checksum = new CRC32();
    checksum.update(framed.slice(Integer.BYTES, size));
    if ((int) checksum.getValue() != framed.getInt(Integer.BYTES + size)) {
      throw new IOException("its checksum is wrong");
    }
    return framed.slice(Integer.BYTES, size);
  }

  /** The bitmaps of the positions' low halves, by their high halves. */
  private static SortedMap<Integer, RoaringBitmap> decode(ByteBuffer data) throws IOException {
    int magic = data.getInt();
    if (magic != PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
      throw new IOException("its format is unknown");
    }
    boolean portable = magic == PORTABLE_MAGIC;
    long count = portable ? data.getLong() : data.getInt();
    SortedMap<Integer, RoaringBitmap> buckets = new TreeMap<>();
    for (long bucket = 0; bucket < count; bucket++) {
      int keyOrSize = data.getInt();
      var bitmap = new RoaringBitmap();
      bitmap.deserialize(data);
      data.position(data.position() + (portable ? bitmap.serializedSizeInBytes() : keyOrSize));
      buckets.put(portable ? keyOrSize : (int) bucket, bitmap);
    }
    return buckets;
  }

  private static PrimitiveIterator.OfLong iterate(SortedMap<Integer, RoaringBitmap> buckets) {
    Iterator<Map.Entry<Integer, RoaringBitmap>> remaining = buckets.entrySet().iterator();
    return new PrimitiveIterator.OfLong() {
      private IntIterator lows = new RoaringBitmap().getIntIterator();
      private long high;

      @Override
      public boolean hasNext() {
        while (!lows.hasNext() && remaining.hasNext()) {
          Map.Entry<Integer, RoaringBitmap> bucket = remaining.next();
          high = (long) bucket.getKey() << 32;
          lows = bucket.getValue().getIntIterator();
        }
        return lows.hasNext();
      }

      @Override
      public long nextLong() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return high | Integer.toUnsignedLong(lows.next());
      }
    };
  }
}
