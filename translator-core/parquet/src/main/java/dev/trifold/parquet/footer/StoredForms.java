package dev.trifold.parquet.footer;

import static dev.trifold.parquet.footer.Annotation.BSON;
import static dev.trifold.parquet.footer.Annotation.DATE;
import static dev.trifold.parquet.footer.Annotation.DECIMAL;
import static dev.trifold.parquet.footer.Annotation.ENUM;
import static dev.trifold.parquet.footer.Annotation.INT_16;
import static dev.trifold.parquet.footer.Annotation.INT_32;
import static dev.trifold.parquet.footer.Annotation.INT_64;
import static dev.trifold.parquet.footer.Annotation.INT_8;
import static dev.trifold.parquet.footer.Annotation.JSON;
import static dev.trifold.parquet.footer.Annotation.NONE;
import static dev.trifold.parquet.footer.Annotation.NULLS;
import static dev.trifold.parquet.footer.Annotation.STRING;
import static dev.trifold.parquet.footer.Annotation.TIMESTAMP_MICROS;
import static dev.trifold.parquet.footer.Annotation.TIMESTAMP_MILLIS;
import static dev.trifold.parquet.footer.Annotation.UINT_16;
import static dev.trifold.parquet.footer.Annotation.UINT_32;
import static dev.trifold.parquet.footer.Annotation.UINT_64;
import static dev.trifold.parquet.footer.Annotation.UINT_8;
import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.format.ColumnMetaData;

/**
 * Judges the physical form in which a file stores a column. It lists the forms that real readers
 * were seen to get right, so that a form which nobody has tried is refused.
 */
public final class StoredForms {
  public static final int MAX_INT32_DIGITS = 9;
  public static final int MAX_INT64_DIGITS = 18;

  /** DuckDB gives this width to every decimal that a long cannot hold. */
  private static final int WIDEST_DECIMAL_BYTES = 16;

  private final StoredColumn values;
  private final Annotation annotation;

  private StoredForms(StoredColumn values) {
    this.values = values;
    this.annotation = values.annotation();
  }

  /** With what only the source's own readers make of the field. */
  static List<Kind> hazardsOf(StoredColumn values, Type.Field field) {
    return switch (field.reading().form()) {
      case UUID -> List.of(Kind.STORED_UUID);
      case FLOAT_BY_TEXT ->
          values.isNarrowerFloat(field.type())
              ? List.of(Kind.NARROWER_FLOAT, Kind.MISREAD_FORM)
              : hazardsOf(values, field.type());
      case MILLISECONDS ->
          values.annotation() == TIMESTAMP_MILLIS
              ? hazardsOf(values, field.type())
              : List.of(Kind.MISREAD_FORM);
      case PLAIN -> hazardsOf(values, field.type());
    };
  }

  /** Whether a reader must widen the stored numbers, which Spark 3's own Parquet reader cannot. */
  static boolean isNarrower(StoredColumn values, Type type) {
    if (type instanceof Type.Decimal decimal) {
      return values.precision() < decimal.precision()
          && switch (values.element().getType()) {
            case INT32 -> decimal.precision() > MAX_INT32_DIGITS;
            case INT64 ->
                values.precision() <= MAX_INT32_DIGITS || decimal.precision() > MAX_INT64_DIGITS;
            default -> true;
          };
    }
    return type == Simple.LONG && values.element().getType() == INT32;
  }

  /** Empty if every reader gets the form right. It depends on the column's schema element alone. */
  public static List<Kind> hazardsOf(StoredColumn values, Type type) {
    var form = new StoredForms(values);
    if (form.isListed(type)) {
      // Iceberg 1.6 throws on a long that was a byte or short, but only in its vectorized reader.
      // That is also the trouble with a newer encoding, for which the target turns that reader off.
      boolean wasNarrower = type == Simple.LONG && form.is(INT32, INT_8, INT_16, INT_32);
      return wasNarrower ? List.of(Kind.NEEDS_ROW_READER) : List.of();
    }
    List<Kind> kinds = new ArrayList<>(List.of(form.whyUnlisted(type)));
    // These two say by themselves that Hudi's readers fail.
    if (!kinds.contains(Kind.NANOSECONDS)
        && !kinds.contains(Kind.NARROWER_FLOAT)
        && !form.isAlsoRightInHudi(type)) {
      kinds.add(Kind.MISREAD_FORM);
    }
    return kinds;
  }

  /**
   * Whether a filter loses rows, though the form is listed. Readers look a value up in a bloom
   * filter at the width that they expect: Trino a long, and Iceberg the narrowest for a decimal.
   */
  public static boolean hasMisleadingBloomFilter(StoredColumn values, Type type) {
    boolean hasFilter = false;
    for (ColumnMetaData chunk : values.chunks()) {
      hasFilter |= chunk.getBloom_filter_offset() > 0;
    }
    if (!hasFilter) {
      return false;
    }
    var form = new StoredForms(values);
    return type instanceof Type.Decimal
        ? form.is(FIXED_LEN_BYTE_ARRAY, DECIMAL) && form.isListed(type) && !form.hasNarrowestWidth()
        : type == Simple.LONG && form.isSignedInt();
  }

  /** The narrowest fixed width that holds a decimal. */
  public static int bytesFor(int precision) {
    return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
  }

  /** The forms for Spark with Iceberg 1.6 and 1.12, for Trino, and for Spark with Hudi. */
  private boolean isListed(Type type) {
    if (type instanceof Type.Decimal decimal) {
      return isListedDecimal(decimal);
    }
    return switch ((Simple) type) {
      case BOOLEAN -> is(BOOLEAN, NONE);
      case BYTE, SHORT, INT -> isSignedInt();
      case LONG -> isSignedInt() || isSignedLong();
      case FLOAT -> is(FLOAT, NONE);
      case DOUBLE -> is(DOUBLE, NONE);
      case DATE -> is(INT32, DATE);
      case TIMESTAMP, TIMESTAMP_NTZ -> is(INT64, TIMESTAMP_MICROS) || is(INT96, NONE);
      case STRING -> is(BYTE_ARRAY, STRING);
      case BINARY -> is(BYTE_ARRAY, NONE);
      case VARIANT -> false;
    };
  }

  /** A file with more digits than its column may hold values that do not fit it. */
  private boolean isListedDecimal(Type.Decimal type) {
    int digits = values.precision();
    if (annotation != DECIMAL
        || values.scale() != type.scale()
        || digits < Math.max(1, type.scale())
        || digits > type.precision()) {
      return false;
    }
    return switch (values.element().getType()) {
      case INT32 -> digits <= MAX_INT32_DIGITS;
      case INT64 -> digits <= MAX_INT64_DIGITS;
      case FIXED_LEN_BYTE_ARRAY ->
          hasNarrowestWidth()
              || (digits > MAX_INT64_DIGITS
                  && values.element().getType_length() == WIDEST_DECIMAL_BYTES);
      default -> false;
    };
  }

  private Kind whyUnlisted(Type type) {
    if (values.isUnsigned()) {
      return Kind.UNSIGNED_INTEGER;
    }
    if (values.hasOtherUnitThanMicros()) {
      return values.hasNanos() ? Kind.NANOSECONDS : Kind.MILLISECONDS;
    }
    if (!values.holds(type)) {
      return Kind.OTHER_TYPE;
    }
    return type == Simple.DOUBLE && is(FLOAT, NONE) ? Kind.NARROWER_FLOAT : Kind.UNLISTED_FORM;
  }

  /**
   * The further forms for Spark with Hudi 0.15 and 1.2. Hudi reads a column as the type that Spark
   * infers from the file, and then converts it. So these are the forms from which Spark infers the
   * column's own type, or one that Delta can widen to it.
   */
  private boolean isAlsoRightInHudi(Type type) {
    if (type instanceof Type.Decimal decimal) {
      return isAlsoRightInHudiAs(decimal);
    }
    return switch ((Simple) type) {
      case BYTE -> is(INT32, NULLS);
      case SHORT -> is(INT32, NULLS, UINT_8);
      case INT -> is(INT32, NULLS, UINT_16);
      case LONG -> is(INT32, UINT_32);
      case DOUBLE -> isSignedInt();
      case TIMESTAMP, TIMESTAMP_NTZ -> is(INT64, TIMESTAMP_MILLIS);
      case STRING -> is(BYTE_ARRAY, ENUM, JSON);
      case BINARY -> is(BYTE_ARRAY, BSON) || is(FIXED_LEN_BYTE_ARRAY, NONE);
      case BOOLEAN, FLOAT, DATE, VARIANT -> false;
    };
  }

  private boolean isAlsoRightInHudiAs(Type.Decimal type) {
    int wholeDigits = type.precision() - type.scale();
    if (annotation != DECIMAL) {
      // Delta takes an int for ten digits, and a long for twenty.
      return isSignedInt()
          ? wholeDigits >= 10
          : (isSignedLong() || is(INT64, UINT_64)) && wholeDigits >= 20;
    }
    // Spark's vectorized reader wants a fixed width for a decimal that fits a long.
    return values.scale() <= type.scale()
        && values.precision() - values.scale() <= wholeDigits
        && (!is(BYTE_ARRAY, DECIMAL) || values.precision() > MAX_INT64_DIGITS);
  }

  private boolean hasNarrowestWidth() {
    return values.element().getType_length() == bytesFor(values.precision());
  }

  private boolean isSignedInt() {
    return is(INT32, NONE, INT_8, INT_16, INT_32);
  }

  private boolean isSignedLong() {
    return is(INT64, NONE, INT_64);
  }

  private boolean is(org.apache.parquet.format.Type physical, Annotation... anyOf) {
    return values.element().getType() == physical && List.of(anyOf).contains(annotation);
  }
}
