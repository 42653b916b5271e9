package dev.trifold.parquet.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.Annotation;
import dev.trifold.parquet.footer.LegacyCalendar;
import dev.trifold.parquet.footer.StoredColumn;
import dev.trifold.parquet.page.PlainValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * How a column's stored values become those of its type.
 *
 * @param leaf the type in the copy
 * @param name tells this change of values from every other between the same two types
 * @param step null if the bytes stay
 */
record Conversion(SchemaElement leaf, String name, @Nullable Step step) {
  /** Converts one value. Throws {@link ArithmeticException} if it does not fit. */
  interface Step {
    void convert(PlainValues from, int index, PlainValues to);
  }

  private interface Longs {
    long read(PlainValues from, int index);
  }

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final Set<Annotation> TEXT =
      EnumSet.of(
          Annotation.NONE, Annotation.STRING, Annotation.ENUM, Annotation.JSON, Annotation.BSON);

  /**
   * Empty if no reader could take the one type for the other.
   *
   * @param type the table's
   * @param typeInCopy the same, or timestamp or long for timestamp_ntz
   */
  static Optional<Conversion> of(
      StoredColumn stored,
      Type type,
      Type typeInCopy,
      LegacyCalendar calendar,
      boolean keepsInt96) {
    SchemaElement leaf = ParquetTypes.primitive(typeInCopy);
    SchemaElement source = stored.element();
    if (stored.annotation() == Annotation.NULLS) {
      return changed(
          leaf,
          "nulls",
          (from, i, to) -> {
            throw new ArithmeticException("not null");
          });
    }
    if (!hasMeaning(stored, type)) {
      return Optional.empty();
    }
    if (type instanceof Type.Decimal decimal) {
      return toDecimal(stored, decimal, leaf);
    }
    return switch ((Simple) type) {
      case BYTE, SHORT, INT, LONG -> toInteger(stored, type, leaf);
      case FLOAT -> toFloat(stored, leaf);
      case DOUBLE -> toDouble(stored, leaf);
      case DATE -> toDate(stored, leaf, calendar);
      case TIMESTAMP, TIMESTAMP_NTZ ->
          toTimestamp(stored, type, leaf, calendar, keepsInt96 && typeInCopy == Simple.TIMESTAMP);
      case STRING, BINARY ->
          source.getType() == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY
              ? changed(leaf, "bytes", (from, i, to) -> to.addBytes(from.bytesAt(i)))
              : keptIfAlike(stored, leaf);
      case BOOLEAN, VARIANT -> keptIfAlike(stored, leaf);
    };
  }

  /** Empty unless the source's readers make something else of the values than their type says. */
  static Optional<Conversion> ofForm(StoredColumn stored, Type.Field field, Type typeInCopy) {
    SchemaElement leaf = ParquetTypes.primitive(typeInCopy);
    var physical = stored.element().getType();
    return switch (field.reading().form()) {
      case UUID ->
          stored.element().getType_length() == 2 * Long.BYTES
              ? changed(leaf, "uuid", (from, i, to) -> to.addBytes(uuidText(from.bytesAt(i))))
              : Optional.empty();
      case FLOAT_BY_TEXT ->
          physical == org.apache.parquet.format.Type.FLOAT
              ? fromLongs(
                  leaf,
                  "text",
                  (from, i) ->
                      Double.doubleToLongBits(
                          Double.parseDouble(Float.toString(Float.intBitsToFloat(from.intAt(i))))))
              : Optional.empty();
      case MILLISECONDS ->
          physical == INT64 && stored.annotation() != Annotation.TIMESTAMP_MILLIS
              ? fromLongs(leaf, "millis", (from, i) -> Math.multiplyExact(from.longAt(i), 1000))
              : Optional.empty();
      case PLAIN -> Optional.empty();
    };
  }

  private static byte[] uuidText(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString().getBytes(UTF_8);
  }

  static Conversion none(SchemaElement leaf) {
    return new Conversion(leaf, "", null);
  }

  PlainValues apply(PlainValues values, int width) {
    if (step == null) {
      return values;
    }
    var converted = new PlainValues(width, values.count());
    for (int i = 0; i < values.count(); i++) {
      step.convert(values, i, converted);
    }
    return converted;
  }

  /**
   * Whether an annotation leaves the values any meaning under a type. Like Spark, this takes a date
   * or time for its bare number under an integer type, and text for its bytes.
   */
  private static boolean hasMeaning(StoredColumn stored, Type type) {
    Annotation annotation = stored.annotation();
    boolean number = annotation.isSigned() || annotation.isUnsigned();
    if (annotation == Annotation.CONTRADICTORY) {
      return false;
    }
    if (type instanceof Type.Decimal) {
      return number || annotation == Annotation.DECIMAL;
    }
    return switch ((Simple) type) {
      case BYTE, SHORT, INT, LONG -> stored.scale() <= 0;
      case FLOAT, DOUBLE -> number || annotation == Annotation.FLOAT16;
      case DATE -> annotation.isSigned() || annotation == Annotation.DATE;
      case TIMESTAMP, TIMESTAMP_NTZ ->
          annotation.isSigned() || annotation.isTimestamp() || annotation == Annotation.DATE;
      case STRING -> TEXT.contains(annotation);
      case BOOLEAN, BINARY, VARIANT -> annotation != Annotation.DECIMAL;
    };
  }

  /** A copy holds a byte or short as an int, so nothing later would notice one out of range. */
  private static Optional<Conversion> toInteger(
      StoredColumn stored, Type type, SchemaElement leaf) {
    if (!isInteger(stored)) {
      return Optional.empty();
    }
    Annotation annotation = stored.annotation();
    boolean narrow = type == Simple.BYTE || type == Simple.SHORT;
    boolean fits =
        annotation.isSigned() || (type == Simple.SHORT && annotation == Annotation.UINT_8);
    if (stored.element().getType() == leaf.getType() && !stored.isUnsigned() && (!narrow || fits)) {
      return Optional.of(none(leaf));
    }
    Longs integers = integers(stored);
    int greatest = type == Simple.BYTE ? Byte.MAX_VALUE : Short.MAX_VALUE;
    return fromLongs(
        leaf, "integer", narrow ? (from, i) -> within(greatest, integers.read(from, i)) : integers);
  }

  private static Optional<Conversion> toFloat(StoredColumn stored, SchemaElement leaf) {
    return isHalf(stored)
        ? fromLongs(leaf, "half", (from, i) -> Float.floatToIntBits(half(from.bytesAt(i))))
        : keptIfAlike(stored, leaf);
  }

  private static Optional<Conversion> toDouble(StoredColumn stored, SchemaElement leaf) {
    if (isHalf(stored)) {
      return fromLongs(leaf, "half", (from, i) -> Double.doubleToLongBits(half(from.bytesAt(i))));
    }
    Longs integers = integers(stored);
    return switch (stored.element().getType()) {
      case FLOAT ->
          fromLongs(
              leaf,
              "float",
              (from, i) -> Double.doubleToLongBits(Float.intBitsToFloat(from.intAt(i))));
      case INT32 ->
          fromLongs(
              leaf,
              "integer",
              (from, i) -> Double.doubleToLongBits((double) integers.read(from, i)));
      default -> keptIfAlike(stored, leaf);
    };
  }

  private static Optional<Conversion> toDate(
      StoredColumn stored, SchemaElement leaf, LegacyCalendar calendar) {
    return calendar.needsRebase()
        ? fromLongs(leaf, "hybrid", days(calendar))
        : keptIfAlike(stored, leaf);
  }

  private static Optional<Conversion> toTimestamp(
      StoredColumn stored,
      Type type,
      SchemaElement leaf,
      LegacyCalendar calendar,
      boolean keepsInt96) {
    boolean rebased = calendar.needsRebase();
    String name = rebased ? "hybrid in " + calendar.zone() : "time";
    SchemaElement source = stored.element();
    Longs micros;
    if (source.getType() == INT32
        && type == Simple.TIMESTAMP_NTZ
        && stored.annotation() == Annotation.DATE) {
      Longs days = days(calendar);
      return fromLongs(
          leaf, name, (from, i) -> Math.multiplyExact(days.read(from, i), MICROS_PER_DAY));
    } else if (stored.isInt96()) {
      if (keepsInt96 && !rebased) {
        return Optional.of(none(new SchemaElement().setType(INT96)));
      }
      micros =
          (from, i) ->
              Math.addExact(
                  Math.multiplyExact(from.intAt(i) - JULIAN_DAY_OF_EPOCH, MICROS_PER_DAY),
                  Math.floorDiv(from.longAt(i), 1000));
    } else if (source.getType() != INT64) {
      return Optional.empty();
    } else if (stored.hasNanos()) {
      micros = (from, i) -> Math.floorDiv(from.longAt(i), 1000);
    } else if (stored.hasOtherUnitThanMicros()) {
      micros = (from, i) -> Math.multiplyExact(from.longAt(i), 1000);
    } else if (rebased) {
      micros = PlainValues::longAt;
    } else {
      return Optional.of(none(leaf));
    }
    if (!rebased) {
      return fromLongs(leaf, name, micros);
    }
    var rebase = new CalendarRebase(calendar.zone());
    return fromLongs(leaf, name, (from, i) -> rebase.micros(micros.read(from, i)));
  }

  private static Optional<Conversion> toDecimal(
      StoredColumn stored, Type.Decimal decimal, SchemaElement leaf) {
    if (stored.scale() == decimal.scale() && stored.precision() <= decimal.precision()) {
      Optional<SchemaElement> asStored = ParquetTypes.decimalAsStored(decimal, stored);
      if (asStored.isPresent()) {
        return asStored.map(Conversion::none);
      }
    }
    int scale = Math.max(0, stored.scale());
    if (stored.isUnsigned() && stored.element().getType() == INT64) {
      return changed(
          leaf,
          "unsigned",
          (from, i, to) ->
              ParquetTypes.addDecimal(
                  new BigDecimal(Long.toUnsignedString(from.longAt(i))), leaf, to));
    }
    if (isInteger(stored)) {
      Longs digits = integers(stored);
      return changed(
          leaf,
          "decimal",
          (from, i, to) ->
              ParquetTypes.addDecimal(BigDecimal.valueOf(digits.read(from, i), scale), leaf, to));
    }
    return stored.scale() < 0
        ? Optional.empty()
        : changed(
            leaf,
            "decimal",
            (from, i, to) ->
                ParquetTypes.addDecimal(
                    new BigDecimal(new BigInteger(from.bytesAt(i)), scale), leaf, to));
  }

  private static Longs days(LegacyCalendar calendar) {
    if (!calendar.needsRebase()) {
      return PlainValues::intAt;
    }
    var rebase = new CalendarRebase("UTC");
    return (from, i) -> rebase.day(from.intAt(i));
  }

  private static Longs integers(StoredColumn stored) {
    if (stored.element().getType() == INT32) {
      return stored.isUnsigned()
          ? (from, i) -> Integer.toUnsignedLong(from.intAt(i))
          : PlainValues::intAt;
    }
    return stored.isUnsigned() ? (from, i) -> notNegative(from.longAt(i)) : PlainValues::longAt;
  }

  private static long notNegative(long unsigned) {
    if (unsigned < 0) {
      throw new ArithmeticException("above the greatest long");
    }
    return unsigned;
  }

  private static boolean isInteger(StoredColumn stored) {
    return stored.element().getType() == INT32 || stored.element().getType() == INT64;
  }

  private static long within(int greatest, long value) {
    if (value > greatest || value < -greatest - 1) {
      throw new ArithmeticException("out of range");
    }
    return value;
  }

  private static boolean isHalf(StoredColumn stored) {
    return stored.annotation() == Annotation.FLOAT16
        && stored.element().getType() == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY
        && stored.element().getType_length() == Short.BYTES;
  }

  /**
   * IEEE 754's binary16. The JDK decodes it from version 20 on, and Parquet keeps its own private.
   */
  private static float half(byte[] littleEndian) {
    int exponent = (littleEndian[1] >> 2) & 0x1f;
    int fraction = ((littleEndian[1] & 3) << Byte.SIZE) | (littleEndian[0] & 0xff);
    float magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (0x400 | fraction), exponent - 25);
        };
    return littleEndian[1] < 0 ? -magnitude : magnitude;
  }

  private static Optional<Conversion> fromLongs(SchemaElement leaf, String name, Longs values) {
    return changed(
        leaf,
        name,
        leaf.getType() == INT32
            ? (from, i, to) -> to.addInt(Math.toIntExact(values.read(from, i)))
            : (from, i, to) -> to.addLong(values.read(from, i)));
  }

  private static Optional<Conversion> changed(SchemaElement leaf, String name, Step step) {
    return Optional.of(new Conversion(leaf, name, step));
  }

  private static Optional<Conversion> keptIfAlike(StoredColumn stored, SchemaElement leaf) {
    return stored.element().getType() == leaf.getType()
        ? Optional.of(none(leaf))
        : Optional.empty();
  }
}
