package dev.trifold.settings;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lengths of time as people write them: {@code 10ms}, {@code 5 seconds}, {@code 1h 30m}, {@code
 * 1.5h}, {@code PT5S}.
 */
public final class Durations {
  private static final Duration MAX_LENGTH = Duration.ofDays(36_500);

  private Durations() {}

  public static Duration parse(String typed) {
    String text = typed.replace('\u00A0', ' ').strip().toLowerCase(Locale.ROOT);
    Duration duration = text.length() > 64 ? null : text.startsWith("p") ? iso(text) : spoken(text);
    if (duration == null || duration.isNegative() || duration.compareTo(MAX_LENGTH) > 0) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "'" + typed + "' is not a length of time of up to 100 years.",
          "Give a number with a unit, such as 500ms, 5s, 10m, 2h or 30d.");
    }
    return duration;
  }

  /** The two largest units, such as {@code 3h 20m}. */
  public static String format(Duration duration) {
    long[] amounts = {
      duration.toDays(),
      duration.toHoursPart(),
      duration.toMinutesPart(),
      duration.toSecondsPart(),
      duration.toMillisPart()
    };
    List<String> units = List.of("d", "h", "m", "s", "ms");
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] > 0) {
        return amounts[i]
            + units.get(i)
            + (i + 1 < amounts.length && amounts[i + 1] > 0
                ? " " + amounts[i + 1] + units.get(i + 1)
                : "");
      }
    }
    return "0s";
  }

  private static @Nullable Duration iso(String text) {
    try {
      return Duration.parse(text);
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  private static @Nullable Duration spoken(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    Matcher part = Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]+)").matcher(text);
    Duration total = Duration.ZERO;
    int end = 0;
    while (part.find() && millisIn(part.group(2)) > 0) {
      total =
          total.plusMillis(
              new BigDecimal(part.group(1))
                  .multiply(BigDecimal.valueOf(millisIn(part.group(2))))
                  .longValue());
      end = part.end();
    }
    return end > 0 && end == text.length() ? total : null;
  }

  private static long millisIn(String unit) {
    return switch (unit) {
      case "ms", "msec", "milli", "millis", "millisecond", "milliseconds" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> 0;
    };
  }
}
