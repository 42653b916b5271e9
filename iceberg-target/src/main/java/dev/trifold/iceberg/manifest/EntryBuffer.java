package dev.trifold.iceberg.manifest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Entries that wait for their manifests. They are encoded as they come, into chunks that are used
 * again, so that the collector has one small object to move for each.
 */
public final class EntryBuffer {
  private static final int CHUNK_BYTES = 256 << 10;

  /** An entry's bytes, and what the manifest list and the path index need to know of it. */
  public static final class Encoded {
    private static final int OBJECT_BYTES = 56;

    final int status;
    final long sequenceNumber;
    final long rows;
    final Group group;
    final int pathHash;
    final int length;
    private final AvroOut chunk;
    private final int start;

    private Encoded(ManifestEntry entry, Group group, int pathHash, AvroOut chunk, int start) {
      this.status = entry.status();
      this.sequenceNumber = entry.sequenceNumber();
      this.rows = entry.file().rows();
      this.group = group;
      this.pathHash = pathHash;
      this.chunk = chunk;
      this.start = start;
      this.length = chunk.size() - start;
    }

    void copyTo(AvroOut out) {
      out.raw(chunk.buffer(), start, length);
    }
  }

  /** The entries of one partition. */
  static final class Group {
    private static final int OBJECT_BYTES = 250;

    final List<@Nullable Object> partition;
    private final List<Encoded> entries = new ArrayList<>(1);

    private Group(List<@Nullable Object> partition) {
      this.partition = partition;
    }
  }

  private final ToIntFunction<ManifestEntry> pathHashes;
  private final ManifestLayout layout;
  private final List<AvroOut> chunks = new ArrayList<>(List.of(new AvroOut(4096)));
  private final Map<List<@Nullable Object>, Group> groups = new HashMap<>();
  private int filledChunks;
  private long heapBytes;

  public EntryBuffer(ManifestLayout layout, ToIntFunction<ManifestEntry> pathHashes) {
    this.pathHashes = pathHashes;
    this.layout = layout;
  }

  public ManifestLayout layout() {
    return layout;
  }

  public long heapBytes() {
    return heapBytes;
  }

  public void add(ManifestEntry entry) {
    Group group = groups.computeIfAbsent(entry.file().partition(), Group::new);
    AvroOut chunk = chunkWithRoom();
    int start = chunk.size();
    entry.write(chunk, layout);
    var encoded = new Encoded(entry, group, pathHashes.applyAsInt(entry), chunk, start);
    heapBytes += group.entries.isEmpty() ? Group.OBJECT_BYTES : 0;
    heapBytes += Encoded.OBJECT_BYTES + encoded.length;
    group.entries.add(encoded);
  }

  /** Sorted by partition, and within one as they came. They are valid until {@link #clear}. */
  public List<Encoded> sorted() {
    List<Group> inOrder = new ArrayList<>(groups.values());
    inOrder.sort((one, other) -> ValueEncoding.compareTuples(one.partition, other.partition));
    List<Encoded> entries = new ArrayList<>();
    inOrder.forEach(group -> entries.addAll(group.entries));
    return entries;
  }

  public void clear() {
    chunks.forEach(AvroOut::clear);
    groups.clear();
    filledChunks = 0;
    heapBytes = 0;
  }

  /** A chunk counts as full a little early, so that only an unusual entry makes it grow. */
  private AvroOut chunkWithRoom() {
    boolean full = chunks.get(filledChunks).size() > CHUNK_BYTES - CHUNK_BYTES / 16;
    if (full && ++filledChunks == chunks.size()) {
      chunks.add(new AvroOut(CHUNK_BYTES));
    }
    return chunks.get(filledChunks);
  }
}
