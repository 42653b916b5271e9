package dev.trifold.iceberg.manifest;

import dev.trifold.model.ValueOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code partitions} field of a manifest list, by which readers skip whole manifests. */
final class PartitionSummaries {
  private PartitionSummaries() {}

  static byte[] encode(int columns, List<List<@Nullable Object>> partitions) {
    AvroOut out = new AvroOut(64).number(1);
    if (columns > 0) {
      out.number(columns);
    }
    for (int column = 0; column < columns; column++) {
      encodeColumn(out, column, partitions);
    }
    return out.number(0).toArray();
  }

  /** Reads past the field, and returns its bytes. */
  static byte[] copy(AvroIn in) {
    int start = in.position();
    in.isPresent();
    for (long columns = in.number();
        columns > 0;
        columns = columns == 1 ? in.number() : columns - 1) {
      in.skip(3); // contains_null, and contains_nan with its branch
      for (int bound = 0; bound < 2; bound++) {
        in.skip(in.isPresent() ? in.smallNumber() : 0);
      }
    }
    return in.since(start);
  }

  private static void encodeColumn(
      AvroOut out, int column, List<List<@Nullable Object>> partitions) {
    boolean hasNull = false;
    boolean hasNaN = false;
    Object lower = null;
    Object upper = null;
    for (List<@Nullable Object> partition : partitions) {
      Object value = partition.get(column);
      hasNull |= value == null;
      hasNaN |= ValueEncoding.isNaN(value);
      if (value != null && !ValueEncoding.isNaN(value)) {
        lower = lower == null || ValueOrder.compare(value, lower) < 0 ? value : lower;
        upper = upper == null || ValueOrder.compare(value, upper) > 0 ? value : upper;
      }
    }
    out.flag(hasNull).number(1).flag(hasNaN);
    if (lower == null || upper == null) {
      out.number(0).number(0);
    } else {
      ValueEncoding.writeBound(out.number(1), lower);
      ValueEncoding.writeBound(out.number(1), upper);
    }
  }
}
