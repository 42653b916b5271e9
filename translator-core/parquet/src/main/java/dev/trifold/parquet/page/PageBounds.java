package dev.trifold.parquet.page;

import java.math.BigInteger;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Works out the statistics of a column's pages, in Parquet's order for its type. */
final class PageBounds {
  private final PrimitiveType type;

  /** For each entry of the dictionary, the last page that used it, so that it is compared once. */
  private final int[] lastUse;

  private int page;

  PageBounds(PrimitiveType type, int dictionarySize) {
    this.type = type;
    this.lastUse = new int[dictionarySize];
  }

  /** Has no bounds if the values have no order: INT96, or numbers with a NaN among them. */
  Statistics<?> of(ValueBatch batch) {
    Statistics.Builder stats =
        Statistics.getBuilderForReading(type).withNumNulls(batch.size() - batch.valueCount());
    if (batch.valueCount() > 0 && type.getPrimitiveTypeName() != PrimitiveTypeName.INT96) {
      int[] ids = batch.ids();
      int[] candidates = ids == null ? null : distinct(ids);
      int count = candidates == null ? batch.valueCount() : candidates.length;
      switch (type.getPrimitiveTypeName()) {
        case INT32, INT64, FLOAT, DOUBLE -> boundNumbers(batch.values(), candidates, count, stats);
        default -> boundBytes(batch.values(), candidates, count, stats);
      }
    }
    return stats.build();
  }

  private int[] distinct(int[] ids) {
    page++;
    int[] found = new int[Math.min(ids.length, lastUse.length)];
    int count = 0;
    for (int id : ids) {
      if (lastUse[id] != page) {
        lastUse[id] = page;
        found[count++] = id;
      }
    }
    return Arrays.copyOf(found, count);
  }

  /** A NaN sorts outside all numbers here, and Parquet's builder drops bounds that have one. */
  private void boundNumbers(
      PlainValues values, int @Nullable [] candidates, int count, Statistics.Builder into) {
    PrimitiveTypeName name = type.getPrimitiveTypeName();
    boolean wide = name == PrimitiveTypeName.INT64 || name == PrimitiveTypeName.DOUBLE;
    // With these bits flipped, negative floating-point numbers sort as integers do.
    long flipped =
        name == PrimitiveTypeName.FLOAT || name == PrimitiveTypeName.DOUBLE ? Long.MAX_VALUE : 0;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int least = candidates == null ? 0 : candidates[0];
    int greatest = least;
    for (int i = 0; i < count; i++) {
      int index = candidates == null ? i : candidates[i];
      long bits = wide ? values.longAt(index) : values.intAt(index);
      long key = bits ^ ((bits >> 63) & flipped);
      if (key < min) {
        min = key;
        least = index;
      }
      if (key > max) {
        max = key;
        greatest = index;
      }
    }
    into.withMin(values.bytesAt(least)).withMax(values.bytesAt(greatest));
  }

  private void boundBytes(
      PlainValues values, int @Nullable [] candidates, int count, Statistics.Builder into) {
    boolean signed =
        type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
    int least = candidates == null ? 0 : candidates[0];
    int greatest = least;
    for (int i = 1; i < count; i++) {
      int index = candidates == null ? i : candidates[i];
      if (compare(values, index, least, signed) < 0) {
        least = index;
      } else if (compare(values, index, greatest, signed) > 0) {
        greatest = index;
      }
    }
    into.withMin(values.bytesAt(least)).withMax(values.bytesAt(greatest));
  }

  private int compare(PlainValues values, int one, int other, boolean signed) {
    if (signed && type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
      return new BigInteger(values.bytesAt(one)).compareTo(new BigInteger(values.bytesAt(other)));
    }
    byte[] bytes = values.array();
    int a = values.contentStart(one);
    int b = values.contentStart(other);
    int oneLength = values.start(one + 1) - a;
    int otherLength = values.start(other + 1) - b;
    int shared = Math.min(oneLength, otherLength);
    for (int i = 0; i < shared; i++) {
      if (bytes[a + i] != bytes[b + i]) {
        return signed && i == 0
            ? bytes[a] - bytes[b]
            : (bytes[a + i] & 0xFF) - (bytes[b + i] & 0xFF);
      }
    }
    return oneLength - otherLength;
  }
}
