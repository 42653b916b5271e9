package dev.trifold.parquet.copy;

import dev.trifold.parquet.footer.LegacyCalendar;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Moves a day or an instant of the hybrid Julian calendar to the one that the proleptic Gregorian
 * calendar spells alike, as Spark does when it reads.
 */
final class CalendarRebase {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long MICROS_PER_SECOND = 1_000_000;

  private final GregorianCalendar hybrid =
      new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
  private final TimeZone zone;

  /** For one thread at a time. */
  CalendarRebase(String zone) {
    this.zone = TimeZone.getTimeZone(zone);
  }

  long day(long hybridDay) {
    return hybridDay >= LegacyCalendar.FIRST_AGREED_DAY
        ? hybridDay
        : spelledAlike(hybridDay).toEpochDay();
  }

  /** The old time zones have no local mean time, so that the offsets differ too. */
  long micros(long hybridMicros) {
    if (hybridMicros >= LegacyCalendar.FIRST_AGREED_MICROS) {
      return hybridMicros;
    }
    long millis = Math.floorDiv(hybridMicros, 1000);
    long wallMillis = millis + zone.getOffset(millis);
    long second =
        spelledAlike(Math.floorDiv(wallMillis, MILLIS_PER_DAY))
            .atTime(LocalTime.ofSecondOfDay(Math.floorMod(wallMillis, MILLIS_PER_DAY) / 1000))
            .atZone(zone.toZoneId())
            .withLaterOffsetAtOverlap()
            .toEpochSecond();
    return Math.addExact(
        Math.multiplyExact(second, MICROS_PER_SECOND),
        Math.floorMod(hybridMicros, MICROS_PER_SECOND));
  }

  /** A 29 February that only the Julian calendar has becomes 1 March. */
  private LocalDate spelledAlike(long hybridDay) {
    hybrid.setTimeInMillis(hybridDay * MILLIS_PER_DAY);
    int year = hybrid.get(Calendar.YEAR);
    return LocalDate.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            hybrid.get(Calendar.MONTH) + 1,
            1)
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1);
  }
}
