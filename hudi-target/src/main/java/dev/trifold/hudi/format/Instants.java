package dev.trifold.hudi.format;

import dev.trifold.model.CommitTimes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** Hudi's instants: UTC times as {@code yyyyMMddHHmmssSSS}, which sort as text. */
public final class Instants {
  public static final int LENGTH = 17;

  /** Before every timeline, so that a file which carries it is visible whatever was archived. */
  public static final String ARCHIVED = "00000000000000001";

  /** After every timeline, so that a file which carries it is never visible. */
  public static final String NEVER = "99991231235959999";

  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT)
          .withZone(ZoneOffset.UTC);

  private Instants() {}

  /** The instant of a time, or the one just after {@code after} if the time is not later. */
  public static String next(Instant time, String after) {
    String instant = of(time);
    return instant.compareTo(after) > 0 ? instant : of(timeOf(after).plusMillis(1));
  }

  public static String later(String one, String other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  public static boolean isInTheFuture(String instant, Instant now) {
    return CommitTimes.isInTheFuture(timeOf(instant), now);
  }

  /** The digits that a timeline file's name starts with; empty for any other name. */
  public static String leading(String name) {
    int end = 0;
    while (end < name.length() && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
      end++;
    }
    return name.startsWith(".", end) ? name.substring(0, end) : "";
  }

  /** Whether the text starts with an instant that {@link #next} can follow. */
  public static boolean isTime(String text) {
    try {
      return text.length() >= LENGTH && timeOf(text).isBefore(timeOf(NEVER));
    } catch (DateTimeException e) {
      return false;
    }
  }

  private static String of(Instant time) {
    return FORMAT.format(time);
  }

  private static Instant timeOf(String instant) {
    return FORMAT.parse(instant.substring(0, LENGTH), Instant::from);
  }
}
