package dev.trifold.delta.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.delta.action.LogErrors;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses {@code partitionValues}, which are the truth; folder names are not. */
public final class PartitionValues {
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  private final List<Field> columns;
  private final Consumer<String> warn;

  /** Refuses an interval, since the protocol has no spelling for its values. */
  public PartitionValues(List<Field> columns, Consumer<String> warn) {
    for (Field column : columns) {
      if (IntervalType.isOf(column)) {
        throw TrifoldException.unsupported(
            ErrorCode.UNSUPPORTED_PARTITION_TYPE,
            "The partition column " + column.name() + " is an interval.",
            "Write the table again, partitioned by another column.");
      }
    }
    this.columns = columns;
    this.warn = warn;
  }

  public List<@Nullable Object> of(@Nullable Map<String, @Nullable String> texts) {
    if (columns.isEmpty()) {
      return List.of();
    }
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Field column : columns) {
      String text = texts == null ? null : texts.get(keyOf(texts, column));
      try {
        values.add(parse(column, text));
      } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
        throw LogErrors.inLog(
            "the partition value '"
                + text
                + "' of column "
                + column.name()
                + " is no "
                + column.type().sql(),
            e);
      }
    }
    return Collections.unmodifiableList(values);
  }

  @Nullable Object parse(Field column, @Nullable String text) {
    Type type = column.type();
    if (text == null
        || text.isEmpty()
        || (text.equals(HIVE_NULL) && type != Type.Simple.STRING && type != Type.Simple.BINARY)) {
      return null;
    }
    if (type instanceof Type.Decimal decimal) {
      return decimal(decimal, new BigDecimal(text.trim()));
    }
    return switch ((Type.Simple) type) {
      case STRING -> text;
      case BINARY -> ByteBuffer.wrap(text.getBytes(UTF_8));
      case BOOLEAN -> truth(text.trim());
      case BYTE -> Integer.valueOf(Byte.parseByte(text.trim()));
      case SHORT -> Integer.valueOf(Short.parseShort(text.trim()));
      case INT -> Integer.valueOf(text.trim());
      case LONG -> Long.valueOf(text.trim());
      case FLOAT -> Float.valueOf(javaSpelling(text));
      case DOUBLE -> Double.valueOf(javaSpelling(text));
      case DATE -> Integer.valueOf(DateTimeParser.date(text.trim()));
      case TIMESTAMP, TIMESTAMP_NTZ -> Long.valueOf(timestamp(column, text.trim()));
      case VARIANT -> throw new IllegalArgumentException("a variant cannot partition a table");
    };
  }

  private long timestamp(Field column, String text) {
    DateTimeParser.Timestamp parsed = DateTimeParser.timestamp(text);
    Integer offset = parsed.offsetSeconds();
    if (column.type() == Type.Simple.TIMESTAMP_NTZ) {
      return parsed.micros() + (offset == null ? 0 : offset * DateTimeParser.MICROS_PER_SECOND);
    }
    if (offset == null) {
      warn.accept(
          "Partition column "
              + column.name()
              + " has timestamps with no zone. They are taken as UTC, as Delta's readers take them in a UTC session; to record the zone, write the table again with Spark and Delta 3.3 or later.");
    }
    return parsed.micros();
  }

  private static BigDecimal decimal(Type.Decimal type, BigDecimal value) {
    if (Math.abs((long) value.scale()) > 100) {
      throw new ArithmeticException("out of range");
    }
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > type.precision()) {
      throw new ArithmeticException("out of range");
    }
    return scaled;
  }

  private static Boolean truth(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("not a boolean");
    }
    return Boolean.valueOf(text);
  }

  private static String javaSpelling(String number) {
    return switch (number.trim().toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      case "nan" -> "NaN";
      default -> number;
    };
  }

  private static String keyOf(Map<String, @Nullable String> texts, Field column) {
    String name = column.physicalName();
    return texts.containsKey(name)
        ? name
        : texts.keySet().stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }
}
