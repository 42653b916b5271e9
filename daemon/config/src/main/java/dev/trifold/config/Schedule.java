package dev.trifold.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a table syncs: continuously, or at the times of a five-field cron expression. */
public final class Schedule {
  static final Schedule CONTINUOUS = new Schedule("continuous", Optional.empty());

  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *");

  private final String text;
  private final Optional<ExecutionTime> times;

  private Schedule(String text, Optional<ExecutionTime> times) {
    this.text = text;
    this.times = times;
  }

  static Schedule parse(String typed) {
    String text = typed.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    if (text.equals(CONTINUOUS.text)) {
      return CONTINUOUS;
    }
    var parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    ExecutionTime times = ExecutionTime.forCron(parser.parse(NICKNAMES.getOrDefault(text, text)));
    if (times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
      throw new IllegalArgumentException("no date matches " + text);
    }
    return new Schedule(text, Optional.of(times));
  }

  public boolean isContinuous() {
    return times.isEmpty();
  }

  /** The first scheduled time after an instant. Empty if continuous. */
  public Optional<Instant> next(Instant after, ZoneId zone) {
    return times.flatMap(t -> t.nextExecution(after.atZone(zone))).map(ZonedDateTime::toInstant);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schedule that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
