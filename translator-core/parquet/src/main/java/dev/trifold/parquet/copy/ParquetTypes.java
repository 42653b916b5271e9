package dev.trifold.parquet.copy;

import static dev.trifold.parquet.footer.StoredForms.MAX_INT32_DIGITS;
import static dev.trifold.parquet.footer.StoredForms.MAX_INT64_DIGITS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.StoredColumn;
import dev.trifold.parquet.footer.StoredForms;
import dev.trifold.parquet.page.PlainValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** The standard Parquet form of the table's types and values. Its elements have no names yet. */
final class ParquetTypes {
  private ParquetTypes() {}

  static SchemaElement primitive(Type type) {
    var element = new SchemaElement();
    if (type instanceof Type.Decimal decimal) {
      if (decimal.precision() > MAX_INT64_DIGITS) {
        element
            .setType(FIXED_LEN_BYTE_ARRAY)
            .setType_length(StoredForms.bytesFor(decimal.precision()));
      } else {
        element.setType(decimal.precision() > MAX_INT32_DIGITS ? INT64 : INT32);
      }
      return annotate(element, decimal);
    }
    return switch ((Simple) type) {
      case BOOLEAN -> element.setType(BOOLEAN);
      case BYTE, SHORT, INT -> element.setType(INT32);
      case LONG -> element.setType(INT64);
      case FLOAT -> element.setType(FLOAT);
      case DOUBLE -> element.setType(DOUBLE);
      case BINARY -> element.setType(BYTE_ARRAY);
      case STRING ->
          element
              .setType(BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DATE ->
          element
              .setType(INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          element
              .setType(INT64)
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(
                          type == Simple.TIMESTAMP, TimeUnit.MICROS(new MicroSeconds()))));
      case VARIANT -> throw new IllegalArgumentException("a variant is a group");
    };
  }

  /** A decimal in the physical type that a file has. Empty unless readers would get it right. */
  static Optional<SchemaElement> decimalAsStored(Type.Decimal decimal, StoredColumn stored) {
    SchemaElement element =
        annotate(new SchemaElement().setType(stored.element().getType()), decimal);
    if (element.getType() == FIXED_LEN_BYTE_ARRAY) {
      element.setType_length(stored.element().getType_length());
    }
    // Chunks that stay bytes keep their bloom filters.
    var copied = new StoredColumn(element, stored.chunks());
    return StoredForms.hazardsOf(copied, decimal).isEmpty()
            && !StoredForms.hasMisleadingBloomFilter(copied, decimal)
        ? Optional.of(element)
        : Optional.empty();
  }

  static SchemaElement list() {
    return new SchemaElement()
        .setConverted_type(ConvertedType.LIST)
        .setLogicalType(LogicalType.LIST(new ListType()));
  }

  static SchemaElement map() {
    return new SchemaElement()
        .setConverted_type(ConvertedType.MAP)
        .setLogicalType(LogicalType.MAP(new MapType()));
  }

  /**
   * What pages need to know of a leaf. Of its annotations, only a decimal of bytes changes the
   * order.
   */
  static ColumnDescriptor describe(SchemaElement leaf, int repetition, int definition) {
    PrimitiveTypeName name =
        leaf.getType() == BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(leaf.getType().name());
    var type = Types.optional(name).length(leaf.getType_length());
    if ((leaf.getType() == BYTE_ARRAY || leaf.getType() == FIXED_LEN_BYTE_ARRAY)
        && new StoredColumn(leaf, List.of()).scale() >= 0) {
      type.as(LogicalTypeAnnotation.decimalType(0, 1));
    }
    return new ColumnDescriptor(
        new String[] {leaf.getName()}, type.named(leaf.getName()), repetition, definition);
  }

  /** Whether two elements have one name, id, repetition and type, in older or newer spelling. */
  static boolean areAlike(SchemaElement one, SchemaElement other) {
    return one.getName().equals(other.getName())
        && one.isSetField_id() == other.isSetField_id()
        && (!one.isSetField_id() || one.getField_id() == other.getField_id())
        && one.getRepetition_type() == other.getRepetition_type()
        && one.getType() == other.getType()
        && (one.getType() != FIXED_LEN_BYTE_ARRAY || one.getType_length() == other.getType_length())
        && annotationOf(one).equals(annotationOf(other));
  }

  /** Adds a value of the model, such as a partition's. */
  static void add(Object value, SchemaElement leaf, PlainValues to) {
    if (value instanceof Boolean truth) {
      to.addBytes(new byte[] {(byte) (truth ? 1 : 0)});
    } else if (value instanceof Integer number) {
      to.addInt(number);
    } else if (value instanceof Long number) {
      to.addLong(number);
    } else if (value instanceof Float number) {
      to.addInt(Float.floatToIntBits(number));
    } else if (value instanceof Double number) {
      to.addLong(Double.doubleToLongBits(number));
    } else if (value instanceof BigDecimal number) {
      addDecimal(number, leaf, to);
    } else if (value instanceof String text) {
      to.addBytes(text.getBytes(UTF_8));
    } else {
      ByteBuffer buffer = ((ByteBuffer) value).duplicate();
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      to.addBytes(bytes);
    }
  }

  /** Throws {@link ArithmeticException} if the value would lose a digit. */
  static void addDecimal(BigDecimal value, SchemaElement leaf, PlainValues to) {
    BigDecimal scaled = value.setScale(leaf.getScale(), RoundingMode.UNNECESSARY);
    if (scaled.precision() > leaf.getPrecision()) {
      throw new ArithmeticException("too many digits");
    }
    BigInteger unscaled = scaled.unscaledValue();
    switch (leaf.getType()) {
      case INT32 -> to.addInt(unscaled.intValue());
      case INT64 -> to.addLong(unscaled.longValue());
      default -> {
        byte[] digits = unscaled.toByteArray();
        byte[] padded = new byte[leaf.getType_length()];
        Arrays.fill(padded, (byte) (unscaled.signum() < 0 ? -1 : 0));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        to.addBytes(padded);
      }
    }
  }

  private static String annotationOf(SchemaElement element) {
    var stored = new StoredColumn(element, List.of());
    if (stored.scale() >= 0) {
      return "DECIMAL " + stored.precision() + "," + stored.scale();
    }
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.isSetTIMESTAMP()) {
      return "TIMESTAMP_"
          + logical.getTIMESTAMP().getUnit().getSetField()
          + (logical.getTIMESTAMP().isIsAdjustedToUTC() ? "" : " local");
    }
    ConvertedType converted = element.getConverted_type();
    if (converted == null) {
      return logical == null || !logical.isSet() ? "" : logical.getSetField().name();
    }
    return switch (converted) {
      case INT_32, INT_64 -> "";
      case UTF8 -> "STRING";
      default -> converted.name();
    };
  }

  private static SchemaElement annotate(SchemaElement element, Type.Decimal decimal) {
    return element
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(decimal.precision())
        .setScale(decimal.scale())
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(decimal.scale(), decimal.precision())));
  }
}
