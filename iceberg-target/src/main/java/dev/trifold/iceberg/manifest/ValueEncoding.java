package dev.trifold.iceberg.manifest;

import dev.trifold.model.Type;
import dev.trifold.model.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes and orders the model's values as Iceberg's spec does. */
public final class ValueEncoding {
  private ValueEncoding() {}

  /** Writes the single-value serialization of a bound, as Avro bytes. */
  static void writeBound(AvroOut out, Object value) {
    if (value instanceof Long number) {
      out.sized(number, 8);
    } else if (value instanceof Integer number) {
      out.sized(number, 4);
    } else if (value instanceof String text) {
      out.text(text);
    } else if (value instanceof Double number) {
      out.sized(Double.doubleToRawLongBits(number), 8);
    } else if (value instanceof Float number) {
      out.sized(Float.floatToRawIntBits(number), 4);
    } else if (value instanceof BigDecimal number) {
      out.bytes(number.unscaledValue().toByteArray());
    } else if (value instanceof Boolean truth) {
      out.number(1).flag(truth);
    } else {
      out.bytes(ValueOrder.arrayOf((ByteBuffer) value));
    }
  }

  /** Writes a partition value as an optional Avro field. */
  static void writePartition(AvroOut out, Type type, @Nullable Object value) {
    out.number(value == null ? 0 : 1);
    if (value instanceof BigDecimal number) {
      byte[] unscaled = number.unscaledValue().toByteArray();
      for (int i = unscaled.length; i < fixedSize((Type.Decimal) type); i++) {
        out.littleEndian(number.signum() < 0 ? -1 : 0, 1);
      }
      out.raw(unscaled, unscaled.length);
    } else if (value instanceof Double number) {
      out.littleEndian(Double.doubleToRawLongBits(number), 8);
    } else if (value instanceof Float number) {
      out.littleEndian(Float.floatToRawIntBits(number), 4);
    } else if (value instanceof Number number) {
      out.number(number.longValue());
    } else if (value instanceof Boolean truth) {
      out.flag(truth);
    } else if (value != null) {
      writeBound(out, value);
    }
  }

  static @Nullable Object readPartition(AvroIn in, Type type) {
    if (!in.isPresent()) {
      return null;
    }
    if (type instanceof Type.Decimal decimal) {
      return new BigDecimal(new BigInteger(in.raw(fixedSize(decimal))), decimal.scale());
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN -> Boolean.valueOf(in.littleEndian(1) != 0);
      case BYTE, SHORT, INT, DATE -> Integer.valueOf(in.smallNumber());
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Long.valueOf(in.number());
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) in.littleEndian(4)));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(in.littleEndian(8)));
      case STRING -> in.text();
      case BINARY, VARIANT -> ByteBuffer.wrap(in.raw(in.smallNumber()));
    };
  }

  /** The fewest bytes that hold every value of a decimal type. */
  static int fixedSize(Type.Decimal type) {
    return BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE).bitLength() / 8 + 1;
  }

  static boolean isNaN(@Nullable Object value) {
    return (value instanceof Double wide && wide.isNaN())
        || (value instanceof Float narrow && narrow.isNaN());
  }

  public static int compareTuples(List<@Nullable Object> left, List<@Nullable Object> right) {
    for (int i = 0; i < left.size(); i++) {
      Object one = left.get(i);
      Object other = right.get(i);
      int order =
          one == null || other == null
              ? Boolean.compare(one != null, other != null)
              : ValueOrder.compare(one, other);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
