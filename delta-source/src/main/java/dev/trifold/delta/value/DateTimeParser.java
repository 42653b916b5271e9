package dev.trifold.delta.value;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Parses the dates and timestamps of partition values, in the proleptic calendar, as leniently as
 * Spark does.
 */
final class DateTimeParser {
  static final long MICROS_PER_SECOND = 1_000_000;

  private static final long MAX_SECONDS = Long.MAX_VALUE / MICROS_PER_SECOND;

  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .parseLenient()
          .appendValue(ChronoField.YEAR, 1, 7, SignStyle.NORMAL)
          .appendPattern("-M-d")
          .parseStrict()
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DATE)
          .optionalStart()
          .appendLiteral('T')
          .appendPattern("H:m[:s]")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .optionalEnd()
          .appendPattern("[XXXXX][X]")
          .toFormatter(Locale.ROOT);

  /**
   * A parsed timestamp.
   *
   * @param micros since 1970 in UTC, taking a timestamp with no zone as UTC
   * @param offsetSeconds null if it names no zone
   */
  record Timestamp(long micros, @Nullable Integer offsetSeconds) {}

  private DateTimeParser() {}

  /** Days since 1970. Throws {@link DateTimeException} for anything but {@code [+-]y-m-d}. */
  static int date(String text) {
    long days = dateIn(fields(DATE, text)).toEpochDay();
    require(days == (int) days, text);
    return (int) days;
  }

  /** Takes a date, and then optionally a time after {@code T} or a space, a fraction and a zone. */
  static Timestamp timestamp(String text) {
    TemporalAccessor fields = fields(TIMESTAMP, text.replace(' ', 'T'));
    int offset = valueOf(fields, ChronoField.OFFSET_SECONDS);
    long seconds =
        dateIn(fields)
            .atTime(
                valueOf(fields, ChronoField.HOUR_OF_DAY),
                valueOf(fields, ChronoField.MINUTE_OF_HOUR),
                valueOf(fields, ChronoField.SECOND_OF_MINUTE))
            .toEpochSecond(ZoneOffset.ofTotalSeconds(offset));
    require(Math.abs(seconds) < MAX_SECONDS, text);
    return new Timestamp(
        seconds * MICROS_PER_SECOND + valueOf(fields, ChronoField.NANO_OF_SECOND) / 1000,
        fields.isSupported(ChronoField.OFFSET_SECONDS) ? Integer.valueOf(offset) : null);
  }

  /** Unresolved, since a time may be missing or partial. */
  private static TemporalAccessor fields(DateTimeFormatter format, String text) {
    var position = new ParsePosition(0);
    TemporalAccessor fields = format.parseUnresolved(text, position);
    require(fields != null && position.getIndex() == text.length(), text);
    return fields;
  }

  private static LocalDate dateIn(TemporalAccessor fields) {
    return LocalDate.of(
        valueOf(fields, ChronoField.YEAR),
        valueOf(fields, ChronoField.MONTH_OF_YEAR),
        valueOf(fields, ChronoField.DAY_OF_MONTH));
  }

  private static int valueOf(TemporalAccessor fields, ChronoField field) {
    return fields.isSupported(field) ? field.checkValidIntValue(fields.getLong(field)) : 0;
  }

  private static void require(boolean condition, String text) {
    if (!condition) {
      throw new DateTimeException("not a date or timestamp: " + text);
    }
  }
}
