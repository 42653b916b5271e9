package dev.trifold.parquet.footer;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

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
    List<ColumnMetaData> chunks = new ArrayList<>(footer.getRow_groupsSize());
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

  boolean isBytes() {
    return is(org.apache.parquet.format.Type.BYTE_ARRAY)
        || is(org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY);
  }

  private boolean is(org.apache.parquet.format.Type physical) {
    return element.getType() == physical;
  }
}
