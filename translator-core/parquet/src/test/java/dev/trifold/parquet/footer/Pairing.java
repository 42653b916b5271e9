package dev.trifold.parquet.footer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A column type and a physical form in which a file may store it, with values that both can hold.
 *
 * @param form as in Parquet's schema text, but with no name: {@code int32 (DATE)}
 */
public record Pairing(Type type, String form, Spelling spelling) {
  /** A footer has an older field for an annotation, and a newer one. */
  public enum Spelling {
    BOTH,
    CONVERTED_ONLY,
    LOGICAL_ONLY;

    void applyTo(SchemaElement element) {
      if (this == CONVERTED_ONLY) {
        element.unsetLogicalType();
      } else if (this == LOGICAL_ONLY) {
        element.unsetConverted_type();
        element.unsetPrecision();
        element.unsetScale();
      }
    }
  }

  private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  public SchemaElement element() {
    var footer = new ParquetMetadata(new FileMetaData(message(), Map.of(), ""), List.of());
    SchemaElement element =
        new ParquetMetadataConverter().toParquetMetadata(1, footer).getSchema().get(1);
    spelling.applyTo(element);
    return element;
  }

  public List<Hazard.Kind> hazards() {
    return StoredForms.hazardsOf(new StoredColumn(element(), List.of()), type);
  }

  boolean misleadsWithBloomFilter() {
    var chunk = new ColumnMetaData().setBloom_filter_offset(1);
    return StoredForms.hasMisleadingBloomFilter(new StoredColumn(element(), List.of(chunk)), type);
  }

  /** The form in Parquet's schema text. */
  String declare(String repetition, String name) {
    return repetition + " " + form.replaceFirst("^\\S+", "$0 " + name) + ";";
  }

  /** Three values, as text that SQL casts to the type. None if the form holds only nulls. */
  List<String> values() {
    if (form.contains("UNKNOWN")) {
      return List.of();
    }
    if (type instanceof Type.Decimal) {
      return numbers();
    }
    return switch ((Simple) type) {
      case BOOLEAN -> List.of("false", "true", "true");
      case BYTE, SHORT, INT, LONG -> numbers();
      case FLOAT, DOUBLE ->
          form.startsWith("int")
              ? numbers()
              : List.of(
                  "-1.5",
                  "5.9604644775390625E-8",
                  form.contains("16") ? "65504" : "1.100000023841858");
      case DATE -> List.of("1969-12-31", "1970-01-08", "2024-02-29");
      case TIMESTAMP, TIMESTAMP_NTZ -> times();
      case STRING, BINARY ->
          switch (stored().getTypeLength()) {
            case 0 -> List.of("1", "\"sixteen bytes.\"", "\"é\"");
            case 2 -> List.of("ab", "cd", "é");
            default -> List.of("0123456789abcdef", "sixteen bytes...", "éééééééé");
          };
      case VARIANT -> throw new IllegalArgumentException("a variant is a group");
    };
  }

  /** What the file holds for a value: a boxed primitive, or a {@link Binary}. */
  Object encode(String value) {
    if (type == Simple.STRING || type == Simple.BINARY) {
      return Binary.fromConstantByteArray(value.getBytes(UTF_8));
    }
    return switch (stored().getPrimitiveTypeName()) {
      case BOOLEAN -> Boolean.valueOf(value);
      case FLOAT -> Float.valueOf(value);
      case DOUBLE -> Double.valueOf(value);
      case INT32 -> Integer.valueOf(digitsOf(value).intValue());
      case INT64 -> Long.valueOf(digitsOf(value).longValue());
      case INT96 -> {
        long micros = digitsOf(value).longValue();
        yield new NanoTime(
                (int) Math.floorDiv(micros, MICROS_PER_DAY) + JULIAN_DAY_OF_EPOCH,
                Math.floorMod(micros, MICROS_PER_DAY) * 1000)
            .toBinary();
      }
      case BINARY -> Binary.fromConstantByteArray(digitsOf(value).toByteArray());
      case FIXED_LEN_BYTE_ARRAY -> form.contains("FLOAT16") ? half(value) : padded(digitsOf(value));
    };
  }

  @Override
  public String toString() {
    return type.sql() + " as " + form + (spelling == Spelling.BOTH ? "" : " " + spelling);
  }

  private MessageType message() {
    return MessageTypeParser.parseMessageType("message m {" + declare("optional", "c") + "}");
  }

  private PrimitiveType stored() {
    return message().getType(0).asPrimitiveType();
  }

  private List<String> times() {
    if (form.contains("DATE")) {
      return List.of("1969-12-31 00:00:00", "1970-01-08 00:00:00", "2024-02-29 00:00:00");
    }
    String fraction = form.contains("MILLIS") ? ".678" : ".678901";
    return Stream.of("1969-12-31 23:59:59", "1970-01-08 00:00:00", "2024-02-29 03:04:05")
        .map(time -> time + fraction)
        .toList();
  }

  /** The least and the greatest number that fit both the type and the form, and a small one. */
  private List<String> numbers() {
    int scale = Math.min(storedScale(), type instanceof Type.Decimal wanted ? wanted.scale() : 0);
    BigDecimal least;
    BigDecimal greatest;
    if (stored().getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      greatest = below(BigDecimal.TEN.pow(decimal.getPrecision() - decimal.getScale()), scale);
      least = greatest.negate();
    } else if (stored().getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer) {
      BigDecimal limit = twoToThe(integer.getBitWidth() - (integer.isSigned() ? 1 : 0));
      greatest = below(limit, 0);
      least = integer.isSigned() ? limit.negate() : BigDecimal.ZERO;
    } else if (stored().getLogicalTypeAnnotation() != null) {
      greatest = BigDecimal.valueOf(86_399); // Both a day and a time of day in any unit.
      least = BigDecimal.ZERO;
    } else {
      least = twoToThe(form.startsWith("int32") ? 31 : 63).negate();
      greatest = below(least.negate(), 0);
    }
    BigDecimal limit =
        type instanceof Type.Decimal wanted
            ? BigDecimal.TEN.pow(wanted.precision() - wanted.scale())
            : twoToThe(
                Map.of(Simple.BYTE, 7, Simple.SHORT, 15, Simple.INT, 31).getOrDefault(type, 63));
    return Stream.of(
            least.max(below(limit, scale).negate()),
            BigDecimal.valueOf(7, scale),
            greatest.min(below(limit, scale)))
        .map(BigDecimal::toPlainString)
        .toList();
  }

  private BigInteger digitsOf(String value) {
    if (type == Simple.DATE || (type == Simple.TIMESTAMP_NTZ && form.contains("DATE"))) {
      return BigInteger.valueOf(LocalDate.parse(value.substring(0, 10)).toEpochDay());
    }
    if (type == Simple.TIMESTAMP || type == Simple.TIMESTAMP_NTZ) {
      long nanos =
          ChronoUnit.NANOS.between(Instant.EPOCH, Instant.parse(value.replace(' ', 'T') + "Z"));
      return BigInteger.valueOf(
          nanos / (form.contains("NANOS") ? 1 : form.contains("MILLIS") ? 1_000_000 : 1000));
    }
    return new BigDecimal(value).movePointRight(storedScale()).toBigIntegerExact();
  }

  private int storedScale() {
    return stored().getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal
        ? decimal.getScale()
        : 0;
  }

  private Binary padded(BigInteger digits) {
    byte[] bytes = new byte[stored().getTypeLength()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[bytes.length - 1 - i] = digits.shiftRight(Byte.SIZE * i).byteValue();
    }
    return Binary.fromConstantByteArray(bytes);
  }

  /** From IEEE 754's binary16: a negative number, the least subnormal, and the greatest. */
  private static Binary half(String value) {
    int bits = Map.of("-1.5", 0xbe00, "5.9604644775390625E-8", 1, "65504", 0x7bff).get(value);
    return Binary.fromConstantByteArray(new byte[] {(byte) bits, (byte) (bits >> Byte.SIZE)});
  }

  private static BigDecimal below(BigDecimal limit, int scale) {
    return limit.subtract(BigDecimal.valueOf(1, scale));
  }

  private static BigDecimal twoToThe(int power) {
    return BigDecimal.valueOf(2).pow(power);
  }
}
