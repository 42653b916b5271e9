package dev.trifold.spi;

import dev.trifold.readers.Reader;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a user chooses for a target. It remembers the first five: one that is not given leaves what
 * was chosen before, or the default.
 *
 * @param choices a value for some of the providers' own choices, by its key
 * @param keepFor how far back the history goes, beyond that count and up to {@link
 *     #MAX_KEPT_BY_TIME}
 * @param readers who must get right rows
 * @param readerGrace how long the files of a replaced commit stay, for the queries that loaded it
 * @param dryRun copies are counted, and not made
 */
public record TargetSettings(
    Map<String, String> choices,
    OptionalInt keepSnapshots,
    Optional<Duration> keepFor,
    Optional<Rewrite> rewrite,
    Optional<Set<Reader>> readers,
    Duration readerGrace,
    boolean dryRun) {
  public static final Duration DEFAULT_READER_GRACE = Duration.ofMinutes(15);
  public static final int DEFAULT_KEEP_SNAPSHOTS = 100;

  /**
   * A week of one commit a minute. Iceberg writes and serves a kilobyte for each with every commit.
   */
  public static final int MAX_KEPT_BY_TIME = 10_000;

  public static final TargetSettings REMEMBERED =
      new TargetSettings(
          Map.of(),
          OptionalInt.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          DEFAULT_READER_GRACE,
          false);

  public TargetSettings rewriting(Optional<Rewrite> files) {
    return new TargetSettings(choices, keepSnapshots, keepFor, files, readers, readerGrace, dryRun);
  }

  public TargetSettings serving(Optional<Set<Reader>> named) {
    return new TargetSettings(choices, keepSnapshots, keepFor, rewrite, named, readerGrace, dryRun);
  }

  /** Nobody reads what a dry run writes, so nothing need be kept for readers. */
  public TargetSettings forDryRun() {
    return new TargetSettings(
        choices, keepSnapshots, keepFor, rewrite, readers, Duration.ZERO, true);
  }
}
