package dev.trifold.iceberg.manifest;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileLayout;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Encodes a data file's statistics and sizes for its manifest entry. For one thread. */
public final class MetricsEncoder {
  /**
   * Hears the entries of one map. For a bound, the number is its length, and its bytes are next.
   */
  private interface Entries {
    void accept(long fieldId, long number);
  }

  /** One map from field id to value, in the making. */
  private static final class MapOut {
    final AvroOut items = new AvroOut(256);
    int count;

    AvroOut key(int id) {
      count++;
      return items.number(id);
    }

    void moveTo(AvroOut out) {
      // Never null, even if empty: Iceberg 1.6 throws on a null map beside one that has the column.
      out.number(1);
      if (count > 0) {
        out.number(count).raw(items.buffer(), items.size());
      }
      out.number(0);
      items.clear();
      count = 0;
    }
  }

  private final int[] leafIds;
  private final boolean[] isPartition;
  private final List<Integer> partitionIds;
  private final MapOut valueCounts = new MapOut();
  private final MapOut nullCounts = new MapOut();
  private final MapOut nanCounts = new MapOut();
  private final MapOut lowerBounds = new MapOut();
  private final MapOut upperBounds = new MapOut();
  private final MapOut columnSizes = new MapOut();
  private final AvroOut out = new AvroOut(1024);

  public MetricsEncoder(List<Integer> leafIds, List<Integer> partitionIds) {
    this.leafIds = leafIds.stream().mapToInt(Integer::intValue).toArray();
    this.partitionIds = partitionIds;
    this.isPartition = new boolean[this.leafIds.length];
    for (int i = 0; i < isPartition.length; i++) {
      isPartition[i] = partitionIds.contains(this.leafIds[i]);
    }
  }

  public ContentFile describe(DataFile file) {
    long rows = file.rows().orElseThrow();
    List<ColumnStats> stats = file.stats();
    for (int i = 0; i < stats.size(); i++) {
      if (!isPartition[i]) {
        add(leafIds[i], rows, stats.get(i));
      }
    }
    // Without these, Spark lets a null partition's rows through a filter such as p < 5.
    for (int i = 0; i < partitionIds.size(); i++) {
      Object value = file.partition().get(i);
      Object bound = ValueEncoding.isNaN(value) ? null : value;
      add(partitionIds.get(i), rows, new ColumnStats(bound, bound, value == null ? rows : 0));
      if (value instanceof Float || value instanceof Double) {
        nanCounts.key(partitionIds.get(i)).number(bound == null ? rows : 0);
      }
    }
    return new ContentFile(
        file.location().toString(),
        file.partition(),
        rows,
        file.bytes(),
        takeMetrics(),
        sizesOf(file.layout()),
        null);
  }

  private byte[] sizesOf(FileLayout layout) {
    long[] offsets = layout.rowGroupOffsets();
    if (offsets.length == 0) {
      return ContentFile.noSizes();
    }
    for (int i = 0; i < layout.columnBytes().length; i++) {
      if (layout.columnBytes()[i] >= 0) {
        columnSizes.key(leafIds[i]).number(layout.columnBytes()[i]);
      }
    }
    out.clear();
    columnSizes.moveTo(out);
    out.number(1).number(offsets.length);
    for (long offset : offsets) {
      out.number(offset);
    }
    return out.number(0).toArray();
  }

  /** Describes a file whose statistics were given by {@link #add}. */
  public ContentFile finish(
      Location location,
      List<@Nullable Object> partition,
      long rows,
      long bytes,
      ContentFile.@Nullable Deletes deletes) {
    return new ContentFile(
        location.toString(), partition, rows, bytes, takeMetrics(), ContentFile.noSizes(), deletes);
  }

  private byte[] takeMetrics() {
    out.clear();
    valueCounts.moveTo(out);
    nullCounts.moveTo(out);
    nanCounts.moveTo(out);

    lowerBounds.moveTo(out);
    upperBounds.moveTo(out);
    return out.toArray();
  }

  public void add(int id, long rows, ColumnStats stats) {
    Long nulls = stats.nulls();
    Object lower = stats.lower();
    Object upper = stats.upper();
    if (nulls != null || lower != null || upper != null) {
      valueCounts.key(id).number(rows);
    }
    if (nulls != null) {
      nullCounts.key(id).number(nulls);
    }
    if (lower != null) {
      ValueEncoding.writeBound(lowerBounds.key(id), lower);
    }
    if (upper != null) {
      ValueEncoding.writeBound(upperBounds.key(id), upper);
    }
  }

  /** Reads past the five maps. */
  static void skip(AvroIn in) {
    for (int map = 0; map < 3; map++) {
      read(in, (id, count) -> {});
    }
    for (int map = 0; map < 2; map++) {
      read(in, (id, length) -> in.skip((int) length));
    }
  }

  /** Reads past the column sizes and split offsets, and returns their bytes. */
  static byte[] copySizes(AvroIn in) {
    int start = in.position();
    read(in, (id, bytes) -> {});
    for (long left = in.isPresent() ? in.number() : 0;
        left > 0;
        left = left == 1 ? in.number() : left - 1) {
      in.number();
    }
    return in.since(start);
  }

  /** Equal for two files that claim the same. */
  public static long digestOfAll(ContentFile file) {
    var crc = new CRC32();
    crc.update(file.metrics());
    crc.update(file.sizes());
    return crc.getValue();
  }

  /**
   * Equal for two files that claim the same to a reader who also applies deletes. Such a reader
   * skips files by bounds, and by a null count of no rows or of all, but does not count from them.
   */
  public static long digestOfFilters(ContentFile file) {
    var in = new AvroIn(file.metrics());
    var filters = new AvroOut(file.metrics().length);
    read(in, (id, count) -> {});
    read(
        in,
        (id, nulls) -> {
          if (nulls == 0 || nulls == file.rows()) {
            filters.number(id).number(nulls);
          }
        });
    var crc = new CRC32();
    crc.update(filters.buffer(), 0, filters.size());
    crc.update(file.metrics(), in.position(), file.metrics().length - in.position());
    return crc.getValue();
  }

  private static void read(AvroIn in, Entries entries) {
    for (long left = in.isPresent() ? in.number() : 0;
        left > 0;
        left = left == 1 ? in.number() : left - 1) {
      entries.accept(in.number(), in.number());
    }
  }
}
