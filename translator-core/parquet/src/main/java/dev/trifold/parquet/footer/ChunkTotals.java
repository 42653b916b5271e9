package dev.trifold.parquet.footer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import dev.trifold.model.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** What a column's chunks say together, read as the values of a type that the column holds. */
final class ChunkTotals {
  private final StoredColumn column;
  private final Type type;
  private long values;
  private long nulls;
  private long bytes;
  private @Nullable Object least;
  private @Nullable Object greatest;
  private int bounded;
  private int unbounded;
  private boolean hasOddBound;

  ChunkTotals(StoredColumn column, Type type) {
    this.column = column;
    this.type = type;
    for (ColumnMetaData chunk : column.chunks()) {
      add(chunk, chunk.getStatistics());
    }
  }

  /** Negative unless every chunk has a count. */
  long nulls() {
    return nulls;
  }

  boolean isAllNull() {
    return nulls == values;
  }

  long storedBytes() {
    return bytes;
  }

  /** Of the bounds that there are. */
  @Nullable Object least() {
    return least;
  }

  @Nullable Object greatest() {
    return greatest;
  }

  /** Whether some chunks have bounds, while others have values but no bounds. */
  boolean isPartlyBounded() {
    return bounded > 0 && unbounded > 0;
  }

  /** Whether {@link #least} and {@link #greatest} speak for every value. */
  boolean isWhollyBounded() {
    return unbounded == 0 && !hasOddBound;
  }

  private void add(ColumnMetaData chunk, @Nullable Statistics stats) {
    values += chunk.getNum_values();
    bytes += chunk.getTotal_compressed_size();
    long count = stats != null && stats.isSetNull_count() ? stats.getNull_count() : -1;
    nulls = nulls < 0 || count < 0 ? -1 : nulls + count;
    // The older pair of fields orders bytes as signed, so it holds only for numbers.
    boolean newer = stats != null && stats.isSetMin_value() && stats.isSetMax_value();
    if (stats == null
        || column.isInt96()
        || !(newer || (stats.isSetMin() && stats.isSetMax() && !column.isBytes()))) {
      unbounded += chunk.getNum_values() > Math.max(0, count) ? 1 : 0;
      return;
    }
    bounded++;
    least = further(least, decode(newer ? stats.min_value : stats.min), false);
    greatest = further(greatest, decode(newer ? stats.max_value : stats.max), true);
  }

  private @Nullable Object further(@Nullable Object soFar, @Nullable Object bound, boolean up) {
    // Text that is no UTF-8 has another order once it is decoded, which only matters among several.
    hasOddBound |=
        bound == null
            || (column.chunks().size() > 1
                && bound instanceof String text
                && text.indexOf(0xFFFD) >= 0);
    return bound != null && (soFar == null || (ValueOrder.compare(bound, soFar) > 0) == up)
        ? bound
        : soFar;
  }

  /** Null for NaN, and for what is no value of the type. */
  private @Nullable Object decode(ByteBuffer bound) {
    int start = bound.position();
    int length = bound.remaining();
    if (column.isBytes()) {
      if (type instanceof Type.Decimal decimal && length > 0) {
        return new BigDecimal(
            new BigInteger(bound.array(), bound.arrayOffset() + start, length), decimal.scale());
      }
      return type == Simple.STRING
          ? new String(bound.array(), bound.arrayOffset() + start, length, UTF_8)
          : type == Simple.BINARY ? ByteBuffer.wrap(ValueOrder.arrayOf(bound)) : null;
    }
    if (length != Long.BYTES && length != Integer.BYTES) {
      return (type == Simple.BOOLEAN && length == 1)
          ? Boolean.valueOf(bound.get(start) != 0)
          : null;
    }
    boolean wide = length == Long.BYTES;
    long bits =
        wide ? Long.reverseBytes(bound.getLong(start)) : Integer.reverseBytes(bound.getInt(start));
    if (type instanceof Type.Decimal decimal) {
      return BigDecimal.valueOf(bits, decimal.scale());
    }
    double number = wide ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
    return switch ((Simple) type) {
      case BYTE, SHORT, INT, DATE -> Integer.valueOf((int) bits);
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Long.valueOf(bits);
      case FLOAT -> Double.isNaN(number) ? null : Float.valueOf((float) number);
      case DOUBLE -> Double.isNaN(number) ? null : Double.valueOf(number);
      case BOOLEAN, STRING, BINARY, VARIANT -> null;
    };
  }
}
