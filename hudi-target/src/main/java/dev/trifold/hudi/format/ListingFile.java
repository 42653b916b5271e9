package dev.trifold.hudi.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trifold.hudi.source.SeekableBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hudi.avro.model.HoodieMetadataFileInfo;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.io.hfile.HFileContext;
import org.apache.hudi.io.hfile.HFileReader;
import org.apache.hudi.io.hfile.HFileReaderImpl;
import org.apache.hudi.io.hfile.HFileWriterImpl;
import org.apache.hudi.io.hfile.KeyValue;

/** A file of the metadata table: an HFile with a record for each partition that lists its files. */
public final class ListingFile {
  public static final String ALL_PARTITIONS = "__all_partitions__";
  public static final String UNPARTITIONED = ".";

  /** The fields of Hudi's {@code HoodieMetadataRecord} that a listing uses. */
  private static final String SCHEMA =
      """
      {"type":"record","name":"HoodieMetadataRecord","namespace":"org.apache.hudi.avro.model","fields":[\
      {"name":"key","type":{"type":"string","avro.java.string":"String"}},\
      {"name":"type","type":"int"},\
      {"name":"filesystemMetadata","type":["null",{"type":"map","avro.java.string":"String","values":\
      {"type":"record","name":"HoodieMetadataFileInfo","fields":[\
      {"name":"size","type":"long"},{"name":"isDeleted","type":"boolean"}]}}]}]}\
      """;

  private static final int PARTITION_LIST = 1;
  private static final int FILE_LIST = 2;

  /** Marks a name as that of a file which Hudi did not write, followed by its instant. */
  private static final String EXTERNAL = "_hudiext";

  private static final String MAGIC = "#HUDI#";
  private static final int LOG_FORMAT = 1;
  private static final int HFILE_BLOCK = 4;
  private static final int INSTANT_HEADER = 0;
  private static final int SCHEMA_HEADER = 2;
  private static final int HFILE_BYTES_PER_RECORD = 32;

  /** A block has a checksum of four bytes for each chunk. Its header gives the chunks' size. */
  private static final int CHUNK_BYTES = 16 << 10;

  private static final int CHUNK_BYTES_OFFSET = 25;

  private static final ModelEncoder ENCODER = new ModelEncoder(SCHEMA);

  private final Map<String, Map<String, HoodieMetadataFileInfo>> partitions = new HashMap<>();
  private int size;

  /** Returns false if it replaced the entry of the same file and instant. */
  boolean add(FileEntry entry) {
    String folder = entry.path().folder();
    boolean isNew =
        partitions
                .computeIfAbsent(
                    folder.isEmpty() ? UNPARTITIONED : folder, key -> new LinkedHashMap<>())
                .put(
                    entry.path().name() + "_" + entry.instant() + EXTERNAL,
                    new HoodieMetadataFileInfo(entry.bytes(), false))
            == null;
    size += isNew ? 1 : 0;
    return isNew;
  }

  int size() {
    return size;
  }

  /** The entries as a base file. Two with different marks differ. */
  public byte[] asBase(long mark) {
    Map<String, HoodieMetadataFileInfo> all = new LinkedHashMap<>();
    SortedMap<byte[], byte[]> records = new TreeMap<>(Arrays::compareUnsigned);
    for (var partition : partitions.entrySet()) {
      String key = partition.getKey();
      all.put(key, new HoodieMetadataFileInfo(0L, false));
      records.put(key.getBytes(UTF_8), record(key, FILE_LIST, partition.getValue()));
    }
    records.put(ALL_PARTITIONS.getBytes(UTF_8), record(ALL_PARTITIONS, PARTITION_LIST, all));
    int bytes = 0;
    for (var record : records.entrySet()) {
      bytes += record.getKey().length + record.getValue().length + HFILE_BYTES_PER_RECORD;
    }
    // Hudi 1.2 takes the checksums' length off the end of a block's content, and never reads a
    // record that starts there. So the last one is padded past that length, which Avro ignores.
    int padding = 2 * Integer.BYTES * (bytes / CHUNK_BYTES);
    byte[] last = requireNonNull(records.get(records.lastKey()));
    records.put(records.lastKey(), Arrays.copyOf(last, last.length + padding));
    bytes += padding;
    // One block holds it all, since Hudi 0.15 cannot read the index that this writer gives more.
    HFileContext context = HFileContext.builder().blockSize(bytes).fileCreationTime(mark).build();
    var content = new ByteArrayOutputStream(bytes + 8192);
    try (var writer = new HFileWriterImpl(context, content)) {
      for (var record : records.entrySet()) {
        writer.append(new String(record.getKey(), UTF_8), record.getValue());
      }
      writer.appendFileInfo("schema", SCHEMA.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return content.toByteArray();
  }

  /**
   * The entries as a log file of one block. The block has the slice's instant, so that it counts in
   * that slice and in no other.
   */
  byte[] asLog(String slice) {
    byte[] hfile = asBase(0);
    byte[] header = logHeader(slice);
    int blockBytes = header.length + Long.BYTES + hfile.length + Integer.BYTES + Long.BYTES;
    ByteBuffer log = ByteBuffer.allocate(MAGIC.length() + Long.BYTES + blockBytes);
    log.put(MAGIC.getBytes(UTF_8)).putLong(blockBytes).put(header);
    log.putLong(hfile.length).put(hfile);
    return log.putInt(0).putLong(MAGIC.length() + (long) blockBytes).array();
  }

  /** Gives each partition's entries in the order they were added. The log must be unharmed. */
  public static void readLog(byte[] log, String slice, Consumer<FileEntry> action) {
    int start = MAGIC.length() + Long.BYTES + logHeader(slice).length + Long.BYTES;
    byte[] hfile = Arrays.copyOfRange(log, start, log.length - Integer.BYTES - Long.BYTES);
    // Format 1's logs lack the padding. Told that the block is one chunk, Hudi reads them whole.
    ByteBuffer.wrap(hfile).putInt(CHUNK_BYTES_OFFSET, Integer.MAX_VALUE);
    forEachRecord(hfile, record -> readEntries(record, action));
  }

  /** Takes one record of an HFile. */
  public interface RecordAction {
    void accept(BinaryDecoder record) throws IOException;
  }

  public static void forEachRecord(byte[] hfile, RecordAction action) {
    try (HFileReader reader = new HFileReaderImpl(SeekableBytes.of(hfile), hfile.length)) {
      for (boolean more = reader.seekTo(); more; more = reader.next()) {
        KeyValue pair = reader.getKeyValue().get();
        action.accept(
            DecoderFactory.get()
                .binaryDecoder(
                    pair.getBytes(), pair.getValueOffset(), pair.getValueLength(), null));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] record(String key, int type, Map<String, HoodieMetadataFileInfo> files) {
    var record = new HoodieMetadataRecord();
    record.setKey(key);
    record.setType(type);
    record.setFilesystemMetadata(files);
    return ENCODER.encode(record);
  }

  /** Not through Hudi's model, whose map would lose the entries' order. */
  private static void readEntries(BinaryDecoder record, Consumer<FileEntry> action)
      throws IOException {
    String key = record.readString();
    if (record.readInt() != FILE_LIST) {
      return;
    }
    String folder = key.equals(UNPARTITIONED) ? "" : key;
    record.readIndex();
    for (long left = record.readMapStart(); left > 0; left--) {
      String marked = record.readString();
      int end = marked.length() - EXTERNAL.length();
      var path = new DataPath(folder, marked.substring(0, end - Instants.LENGTH - 1));
      action.accept(
          new FileEntry(path, marked.substring(end - Instants.LENGTH, end), record.readLong()));
      record.readBoolean();
    }
  }

  private static byte[] logHeader(String slice) {
    ByteBuffer header = ByteBuffer.allocate(7 * Integer.BYTES + slice.length() + SCHEMA.length());
    header.putInt(LOG_FORMAT).putInt(HFILE_BLOCK).putInt(2);
    header.putInt(INSTANT_HEADER).putInt(slice.length()).put(slice.getBytes(UTF_8));
    header.putInt(SCHEMA_HEADER).putInt(SCHEMA.length()).put(SCHEMA.getBytes(UTF_8));
    return header.array();
  }
}
