package dev.trifold.delta.value;

import static dev.trifold.delta.value.DateTimeParser.MICROS_PER_SECOND;

import com.ethlo.time.DateTime;
import com.ethlo.time.ITU;
import com.ethlo.time.TimezoneOffset;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import dev.trifold.model.StringBounds;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one minimum or maximum, widened until it is safe as a bound. Null where it cannot be, as
 * for a time that is not in RFC 3339.
 */
final class BoundParser {
  /** Until 1972 some zones were off UTC by odd seconds, which the statistics' offsets leave out. */
  private static final long LAST_ODD_OFFSET_MICROS = 95_000_000L * MICROS_PER_SECOND;

  private static final int DIGITS_OF_A_DOUBLE = 15;

  private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private BoundParser() {}

  static @Nullable Object read(JsonParser parser, Field field, boolean upper, int stringPrefix)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (field.type() instanceof Type.Decimal decimal) {
      return token.isNumeric() ? decimal(parser.getDecimalValue(), decimal, upper) : null;
    }
    boolean whole = token == JsonToken.VALUE_NUMBER_INT;
    boolean text = token == JsonToken.VALUE_STRING;
    try {
      return switch ((Type.Simple) field.type()) {
        case BYTE, SHORT, INT -> whole ? Integer.valueOf(parser.getIntValue()) : null;
        case LONG -> whole ? Long.valueOf(parser.getLongValue()) : null;
        case FLOAT -> token.isNumeric() ? floatBound(parser.getFloatValue(), upper) : null;
        case DOUBLE ->
            token.isNumeric() ? doubleBound(parser.getDoubleValue(), field, upper) : null;
        case BOOLEAN -> token.isBoolean() ? Boolean.valueOf(token == JsonToken.VALUE_TRUE) : null;
        case STRING ->
            text && !field.collated() ? string(parser.getText(), upper, stringPrefix) : null;
        case DATE -> text ? date(ITU.parseLenient(parser.getText())) : null;
        case TIMESTAMP, TIMESTAMP_NTZ ->
            text ? timestamp(ITU.parseLenient(parser.getText()), field.type(), upper) : null;
        case BINARY, VARIANT -> null;
      };
    } catch (DateTimeException | InputCoercionException e) {
      return null;
    }
  }

  private static @Nullable String string(String value, boolean upper, int prefix) {
    return upper ? StringBounds.upper(value, prefix) : StringBounds.lower(value);
  }

  /** Delta takes -0.0 and 0.0 as equal, so either can hide the other. */
  private static @Nullable Float floatBound(float value, boolean upper) {
    if (value == 0) {
      return upper ? 0.0f : -0.0f;
    }
    return Float.isFinite(value) ? Float.valueOf(value) : null;
  }

  private static @Nullable Double doubleBound(double value, Field field, boolean upper) {
    if (value == 0) {
      return upper ? 0.0 : -0.0;
    }
    double bound = value;
    // A float written as 1.1 is 1.100000023841858 once its column is a double.
    if (!field.formerTypes().isEmpty() && field.formerTypes().contains(Type.Simple.FLOAT)) {
      bound =
          upper
              ? Math.max(value, Math.nextUp((float) value))
              : Math.min(value, Math.nextDown((float) value));
    }
    return Double.isFinite(bound) ? Double.valueOf(bound) : null;
  }

  /**
   * delta-rs passes decimals through a double, and at scale 0 then through a long. What it prints
   * cannot be told from an exact value, so every bound is given room for both.
   */
  private static @Nullable BigDecimal decimal(BigDecimal value, Type.Decimal type, boolean upper) {
    if (Math.abs((long) value.scale()) > 400) {
      return null;
    }
    // Mirrored, a lower bound is an upper one.
    BigDecimal claimed = upper ? value : value.negate();
    BigDecimal bound = claimed.setScale(type.scale(), RoundingMode.CEILING);
    boolean clamped = false;
    if (type.precision() > DIGITS_OF_A_DOUBLE) {
      // Ten times a double's error, since the division by a power of ten adds its own.
      BigDecimal error = claimed.abs().movePointLeft(DIGITS_OF_A_DOUBLE - 1);
      bound = bound.max(claimed.add(error).setScale(type.scale(), RoundingMode.FLOOR));
      clamped = type.scale() == 0 && claimed.subtract(GREATEST_LONG).abs().compareTo(error) <= 0;
    }
    if (clamped || (bound.precision() > type.precision() && bound.signum() > 0)) {
      bound =
          new BigDecimal(
              BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
    }
    return bound.precision() > type.precision() ? null : upper ? bound : bound.negate();
  }

  private static @Nullable Integer date(DateTime parsed) {
    return parsed.getMostGranularField() == com.ethlo.time.Field.DAY
        ? Integer.valueOf((int) parsed.toLocalDate().toEpochDay())
        : null;
  }

  private static @Nullable Long timestamp(DateTime parsed, Type type, boolean upper) {
    Optional<TimezoneOffset> zone = parsed.getOffset();
    int offset = zone.isPresent() ? zone.get().getTotalSeconds() : 0;
    if (type == Type.Simple.TIMESTAMP ? zone.isEmpty() : offset != 0) {
      return null;
    }
    long micros =
        (parsed.toLocalDatetime().toEpochSecond(ZoneOffset.UTC) - offset) * MICROS_PER_SECOND
            + parsed.getNano() / 1000;
    long slack = offset != 0 && micros < LAST_ODD_OFFSET_MICROS ? 60 * MICROS_PER_SECOND : 0;
    // Writers cut timestamps down to milliseconds, or to seconds.
    long cut = parsed.getFractionDigits() > 0 ? 999 : 999_999;
    return upper ? micros + cut + slack : micros - slack;
  }
}
