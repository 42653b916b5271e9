package dev.trifold.iceberg.manifest;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * An Avro container file of one block. Avro's library is passed over here because it parses the
 * schema for every file and hides where a record's fields lie, while a rewrite copies them as
 * bytes.
 *
 * <p>Deflate has no checksum, so the sync marker, which Avro leaves to the writer, carries the
 * records' length and CRC-32. A damaged manifest is thus never copied into a new one.
 */
record AvroFile(Map<String, String> header, long count, AvroIn records) {
  static final String SCHEMA = "avro.schema";
  private static final String CODEC = "avro.codec";
  private static final long MAGIC = 0x016A624F; // Obj, 1
  private static final long MARKER_START = 0x01646C6F66697274L;
  private static final int MARKER_BYTES = 16;

  static byte[] encode(Map<String, String> header, int count, AvroOut records) {
    var start = new AvroOut(8192);
    Map<String, String> whole = new LinkedHashMap<>(header);
    whole.put(CODEC, "deflate");
    start.littleEndian(MAGIC, 4).number(whole.size());
    whole.forEach((key, value) -> start.text(key).text(value));
    AvroOut marker =
        new AvroOut(MARKER_BYTES + Long.BYTES)
            .littleEndian(MARKER_START, 8)
            .littleEndian(records.size(), 4)
            .littleEndian(checksum(records.buffer(), records.size()), 4);
    start.number(0).raw(marker.buffer(), MARKER_BYTES);
    if (count == 0) {
      return start.toArray();
    }
    AvroOut block = Deflate.compress(records);
    start.number(count).number(block.size());
    return new AvroOut(start.size() + block.size() + MARKER_BYTES)
        .raw(start.buffer(), start.size())
        .raw(block.buffer(), block.size())
        .raw(marker.buffer(), MARKER_BYTES)
        .buffer();
  }

  static AvroFile decode(byte[] file) {
    var in = new AvroIn(file);
    require(in.littleEndian(4) == MAGIC);
    Map<String, String> header = new LinkedHashMap<>();
    for (long entries = in.number(); entries > 0; entries--) {
      header.put(in.text(), in.text());
    }
    require(in.number() == 0 && in.littleEndian(8) == MARKER_START);
    long length = in.littleEndian(4);
    long checksum = in.littleEndian(4);
    require(length <= 1100L * file.length);
    byte[] records = new byte[(int) length];
    long count = 0;
    if (length > 0) {
      count = in.number();
      require(Deflate.inflate(in.raw(in.smallNumber()), records));
      in.skip(MARKER_BYTES);
    }
    require(in.isAtEnd() && checksum(records, records.length) == checksum);
    return new AvroFile(header, count, new AvroIn(records));
  }

  private static long checksum(byte[] bytes, int length) {
    var crc = new CRC32();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not an Avro file as Trifold writes it");
    }
  }
}
