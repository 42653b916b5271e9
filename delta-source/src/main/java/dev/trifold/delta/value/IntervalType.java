package dev.trifold.delta.value;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Spark's two kinds of interval. No target has such a type, so a column is shown as the number that
 * its files hold. Its comment says so, to the target's users and to the parsers of the log's
 * values.
 */
public enum IntervalType {
  YEAR_MONTH("year|month", Simple.INT, "months"),
  DAY_TIME("day|hour|minute|second", Simple.LONG, "microseconds");

  private final Pattern names;
  private final Type.Simple stored;
  private final String unit;

  IntervalType(String fields, Type.Simple stored, String unit) {
    this.names = Pattern.compile("interval (" + fields + ")( to (" + fields + "))?");
    this.stored = stored;
    this.unit = unit;
  }

  /** Takes a type's name in Delta's schema. Its first and last fields do not change the unit. */
  public static Optional<IntervalType> named(String name) {
    return Stream.of(values()).filter(kind -> kind.names.matcher(name).matches()).findFirst();
  }

  static boolean isOf(Field field) {
    String comment = field.comment().orElse("");
    return Stream.of(values())
        .anyMatch(kind -> field.type() == kind.stored && comment.startsWith(kind.note()));
  }

  public Type stored() {
    return stored;
  }

  /** The comment of such a column, given the one that it has in Delta. */
  public String noteBefore(Optional<String> comment) {
    return note() + comment.map(text -> " " + text).orElse("");
  }

  public String warningAbout(String column) {
    return "Column "
        + column
        + " is an interval, which no target has a type for. It is shown as "
        + stored.sql()
        + ", in "
        + unit
        + ".";
  }

  private String note() {
    return "A Delta interval, in " + unit + ".";
  }
}
