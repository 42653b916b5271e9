package dev.trifold.parquet.footer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import dev.trifold.model.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** One primitive column as a data file stores it: its type, and its chunk in each row group. */
public record StoredColumn(SchemaElement element, List<ColumnMetaData> chunks) {
  private static final Set<Encoding> FIRST_ENCODINGS =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED);

  public static StoredColumn of(FileMetaData footer, SchemaNode leaf) {
    List<ColumnMetaData> chunks = new ArrayList<>();
    for (RowGroup group : footer.getRow_groups()) {
      ColumnMetaData chunk = group.getColumns().get(leaf.chunk()).getMeta_data();
      if (chunk != null) {
        chunks.add(chunk);
      }
    }
    return new StoredColumn(leaf.element(), chunks);
  }

  /** RLE is listed for levels too, so a boolean column has it for its values if it lacks PLAIN. */
  boolean hasNewerEncoding() {
    for (ColumnMetaData chunk : chunks) {
      if (!FIRST_ENCODINGS.containsAll(chunk.getEncodings())
          || (is(org.apache.parquet.format.Type.BOOLEAN)
              && !chunk.getEncodings().contains(Encoding.PLAIN))) {
        return true;
      }
    }
    return false;
  }

  public Annotation annotation() {
    return Annotation.of(element);
  }

  public boolean isInt96() {
    return is(org.apache.parquet.format.Type.INT96);
  }

  /** Whether a value may look negative. Narrower unsigned integers fit an INT32 as they are. */
  public boolean isUnsigned() {
    if (element.isSetLogicalType() && element.getLogicalType().isSetINTEGER()) {
      var integer = element.getLogicalType().getINTEGER();
      return !integer.isIsSigned() && integer.getBitWidth() >= Integer.SIZE;
    }
    return element.getConverted_type() == ConvertedType.UINT_32
        || element.getConverted_type() == ConvertedType.UINT_64;
  }

  public boolean hasNanos() {
    return element.isSetLogicalType()
        && element.getLogicalType().isSetTIMESTAMP()
        && element.getLogicalType().getTIMESTAMP().getUnit().isSetNANOS();
  }

  public boolean hasOtherUnitThanMicros() {
    return (element.isSetLogicalType() && element.getLogicalType().isSetTIMESTAMP())
        ? !element.getLogicalType().getTIMESTAMP().getUnit().isSetMICROS()
        : element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS;
  }

  /** Whether the stored values are those of a type, or of a narrower one of its kind. */
  boolean holds(Type type) {
    if (type instanceof Type.Decimal decimal) {
      return scale() == decimal.scale();
    }
    boolean int32 = is(org.apache.parquet.format.Type.INT32);
    boolean int64 = is(org.apache.parquet.format.Type.INT64);
    return scale() < 0
        && switch ((Simple) type) {
          case BYTE, SHORT, INT, DATE -> int32;
          case LONG -> int32 || int64;
          case TIMESTAMP, TIMESTAMP_NTZ -> int64 || isInt96();
          case FLOAT -> is(org.apache.parquet.format.Type.FLOAT);
          case DOUBLE ->
              is(org.apache.parquet.format.Type.FLOAT) || is(org.apache.parquet.format.Type.DOUBLE);
          case BOOLEAN, STRING, BINARY, VARIANT -> true;
        };
  }

  /** Empty unless every chunk has a count. */
  public OptionalLong nulls() {
    long nulls = 0;
    for (ColumnMetaData chunk : chunks) {
      if (!chunk.isSetStatistics() || !chunk.getStatistics().isSetNull_count()) {
        return OptionalLong.empty();
      }
      nulls += chunk.getStatistics().getNull_count();
    }
    return OptionalLong.of(nulls);
  }

  /** Whether some chunks have bounds, while others have values but no bounds. */
  boolean isPartlyBounded() {
    boolean bounded = false;
    boolean unbounded = false;
    for (ColumnMetaData chunk : chunks) {
      boolean hasBounds = encodedBound(chunk, false) != null;
      bounded |= hasBounds;
      unbounded |=
          !hasBounds
              && chunk.getNum_values()
                  > (chunk.isSetStatistics() ? chunk.getStatistics().getNull_count() : 0);
    }
    return bounded && unbounded;
  }

  /** The least or greatest of the chunks' bounds, as a value of a type that this {@link #holds}. */
  public @Nullable Object extreme(Type type, boolean greatest) {
    Object extreme = null;
    for (ColumnMetaData chunk : chunks) {
      byte[] encoded = encodedBound(chunk, greatest);
      Object value = encoded == null ? null : decode(encoded, type);
      if (value != null
          && (extreme == null || (ValueOrder.compare(value, extreme) > 0) == greatest)) {
        extreme = value;
      }
    }
    return extreme;
  }

  /** The older pair of fields orders bytes as signed, so it holds only for numbers. */
  private byte @Nullable [] encodedBound(ColumnMetaData chunk, boolean greatest) {
    Statistics stats = chunk.getStatistics();
    if (stats == null || isInt96()) {
      return null;
    }
    if (stats.isSetMin_value() && stats.isSetMax_value()) {
      return greatest ? stats.getMax_value() : stats.getMin_value();
    }
    return isBytes() ? null : greatest ? stats.getMax() : stats.getMin();
  }

  private @Nullable Object decode(byte[] bytes, Type type) {
    if (isBytes()) {
      if (type instanceof Type.Decimal decimal && bytes.length > 0) {
        return new BigDecimal(new BigInteger(bytes), decimal.scale());
      }
      return type == Simple.STRING ? new String(bytes, UTF_8) : null;
    }
    ByteBuffer value = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    boolean wide = bytes.length == Long.BYTES;
    if (!wide && bytes.length != Integer.BYTES) {
      return (type == Simple.BOOLEAN && bytes.length == 1) ? Boolean.valueOf(bytes[0] != 0) : null;
    }
    if (type == Simple.FLOAT || type == Simple.DOUBLE) {
      double number = wide ? value.getDouble() : value.getFloat();
      return Double.isNaN(number)
          ? null
          : type == Simple.FLOAT
              ? (Object) Float.valueOf((float) number)
              : (Object) Double.valueOf(number);
    }
    long number = wide ? value.getLong() : value.getInt();
    if (type instanceof Type.Decimal decimal) {
      return BigDecimal.valueOf(number, decimal.scale());
    }
    return switch ((Simple) type) {
      case BYTE, SHORT, INT, DATE -> Integer.valueOf((int) number);
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Long.valueOf(number);
      default -> null;
    };
  }

  /** -1 unless it is a decimal. */
  public int scale() {
    if (element.isSetLogicalType() && element.getLogicalType().isSetDECIMAL()) {
      return element.getLogicalType().getDECIMAL().getScale();
    }
    return element.getConverted_type() == ConvertedType.DECIMAL ? element.getScale() : -1;
  }

  /** Of a decimal. */
  public int precision() {
    return element.isSetLogicalType() && element.getLogicalType().isSetDECIMAL()
        ? element.getLogicalType().getDECIMAL().getPrecision()
        : element.getPrecision();
  }

  /** Whether these are floats, in a column that was widened to double. */
  boolean isNarrowerFloat(Type type) {
    return type == Simple.DOUBLE && is(org.apache.parquet.format.Type.FLOAT);
  }

  private boolean isBytes() {
    return is(org.apache.parquet.format.Type.BYTE_ARRAY)
        || is(org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY);
  }

  private boolean is(org.apache.parquet.format.Type physical) {
    return element.getType() == physical;
  }
}
