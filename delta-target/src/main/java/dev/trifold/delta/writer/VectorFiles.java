package dev.trifold.delta.writer;

import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.model.DeletionVector;
import dev.trifold.storage.Location;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Writes the deletion vectors of one commit, several to a file. A file's name holds the version
 * that it is for, so once that version is taken and does not name it, none ever will.
 */
final class VectorFiles {
  /** The storage type of a path that is relative to the table, which most readers know. */
  static final String RELATIVE = "u";

  private static final Pattern NAME = Pattern.compile("deletion_vector_(0000[0-9a-f-]{32})\\.bin");
  private static final int FORMAT = 1;
  private static final int PORTABLE_MAGIC = 1681511377;
  private static final int FULL_BYTES = 8 << 20;

  private final DeltaFolder folder;
  private final long version;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final List<Location> written = new ArrayList<>();
  private UUID id;

  VectorFiles(DeltaFolder folder, long version) {
    this.folder = folder;
    this.version = version;
    this.id = newId();
  }

  static Location fileOf(VectorDescriptor vector, DeltaFolder folder) {
    String text = vector.pathOrInline();
    return fileOf(
        Base85Codec.decodeUUID(text.substring(text.length() - Base85Codec.ENCODED_UUID_LENGTH)),
        folder);
  }

  /** The version that a file was written for. Empty if it is not ours. */
  static OptionalLong versionOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches()
        ? OptionalLong.of(UUID.fromString(name.group(1)).getMostSignificantBits())
        : OptionalLong.empty();
  }

  VectorDescriptor add(DeletionVector vector) throws IOException {
    if (pending.size() >= FULL_BYTES) {
      flush();
    }
    if (pending.size() == 0) {
      pending.write(FORMAT);
    }
    var rows = new Roaring64NavigableMap();
    vector.positions().forEachRemaining((LongConsumer) rows::addLong);
    rows.runOptimize();
    var bitmap = new ByteArrayOutputStream();
    var content = new DataOutputStream(bitmap);
    content.writeInt(Integer.reverseBytes(PORTABLE_MAGIC));
    rows.serializePortable(content);
    var checksum = new CRC32();
    checksum.update(bitmap.toByteArray());

    int offset = pending.size();
    var framed = new DataOutputStream(pending);
    framed.writeInt(bitmap.size());
    bitmap.writeTo(framed);
    framed.writeInt((int) checksum.getValue());
    return new VectorDescriptor(
        RELATIVE,
        folder.vectors().relativeTo(folder.root()).orElse("") + Base85Codec.encodeUUID(id),
        offset,
        bitmap.size(),
        rows.getLongCardinality());
  }

  void flush() {
    if (pending.size() > 0) {
      Location file = fileOf(id, folder);
      written.add(file);
      folder.storage().write(file, pending.toByteArray());
      pending.reset();
      id = newId();
    }
  }

  /** For a commit that was never tried. */
  void discard() {
    folder.storage().delete(written);
  }

  private UUID newId() {
    return new UUID(version, ThreadLocalRandom.current().nextLong());
  }

  private static Location fileOf(UUID id, DeltaFolder folder) {
    return folder.vectors().resolve("deletion_vector_" + id + ".bin");
  }
}
