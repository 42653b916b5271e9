package dev.trifold.server.events;

import static java.util.Objects.requireNonNull;

import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns messages into dirty tables, and counts them. No message can make it throw or wait. */
public final class Inbox {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
  private static final int MAX_COMPLAINTS_A_MINUTE = 10;

  /** What became of a message. */
  public enum Outcome {
    ACCEPTED,
    /** An event about some other file. */
    SKIPPED,
    /** A commit of a table that is not this daemon's. */
    OUTSIDE,
    MALFORMED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final BiPredicate<Location, OptionalLong> markDirty;
  private final BiPredicate<Location, String> mayHaveFormat;
  private final List<SourceProvider> sources;
  private final Clock clock;
  private final Map<Outcome, LongAdder> counts = new EnumMap<>(Outcome.class);
  private Instant complainingSince = Instant.EPOCH;
  private int complaints;

  /**
   * Makes an empty inbox.
   *
   * @param markDirty takes a table and the version named, and says if the table is ours
   * @param mayHaveFormat whether a commit of a format at a table concerns this daemon
   */
  public Inbox(
      BiPredicate<Location, OptionalLong> markDirty,
      BiPredicate<Location, String> mayHaveFormat,
      List<SourceProvider> sources,
      Clock clock) {
    this.mayHaveFormat = mayHaveFormat;
    this.sources = sources;
    this.markDirty = markDirty;
    this.clock = clock;
    for (Outcome outcome : Outcome.values()) {
      counts.put(outcome, new LongAdder());
    }
  }

  public long count(Outcome outcome) {
    return requireNonNull(counts.get(outcome)).sum();
  }

  /**
   * Takes one message. For one thread at a time.
   *
   * @param header gives the value of a header of the message, or the empty string
   * @param origin completes "The message", so that a person can find it
   */
  public void receive(byte[] value, UnaryOperator<String> header, Supplier<String> origin) {
    Outcome outcome;
    try {
      outcome = deliver(NotificationParser.parse(value, header, sources), origin);
    } catch (NotificationParser.Malformed | RuntimeException e) {
      complain(origin, "is malformed: " + e.getMessage());
      outcome = Outcome.MALFORMED;
    }
    requireNonNull(counts.get(outcome)).increment();
  }

  private Outcome deliver(List<Notification> commits, Supplier<String> origin) {
    Outcome outcome = Outcome.SKIPPED;
    for (Notification commit : commits) {
      if (commit
          .format()
          .filter(
              format ->
                  commit.spellings().stream().noneMatch(table -> mayHaveFormat.test(table, format)))
          .isPresent()) {
        continue;
      }
      boolean ours = false;
      for (Location table : commit.spellings()) {
        ours |= markDirty.test(table, commit.version());
      }
      if (ours) {
        outcome = Outcome.ACCEPTED;
      } else {
        complain(
            origin, "names " + commit.spellings().get(0).display() + ", which is not synced here");
        outcome = outcome == Outcome.ACCEPTED ? outcome : Outcome.OUTSIDE;
      }
    }
    return outcome;
  }

  private void complain(Supplier<String> origin, String what) {
    Instant now = clock.instant();
    if (now.isAfter(complainingSince.plus(Duration.ofMinutes(1)))) {
      complainingSince = now;
      complaints = 0;
    }
    if (complaints < MAX_COMPLAINTS_A_MINUTE) {
      LOG.warn(
          "The message {} {}.{}",
          origin.get(),
          what,
          ++complaints == MAX_COMPLAINTS_A_MINUTE ? " More in this minute are only counted." : "");
    }
  }
}
