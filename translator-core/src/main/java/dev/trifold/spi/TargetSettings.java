package dev.trifold.spi;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.readers.Reader;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a user chooses for a target. It remembers the first four: an empty one leaves what was
 * chosen before, or the default.
 *
 * @param readers who must get right rows
 * @param readerGrace how long the files of a replaced commit stay, for the queries that loaded it
 * @param dryRun copies are counted, and not made
 */
public record TargetSettings(
    OptionalInt icebergVersion,
    OptionalInt keepSnapshots,
    Optional<Rewrite> rewrite,
    Optional<Set<Reader>> readers,
    Duration readerGrace,
    boolean dryRun) {
  public static final Duration DEFAULT_READER_GRACE = Duration.ofMinutes(15);
  public static final int DEFAULT_KEEP_SNAPSHOTS = 100;
  public static final TargetSettings REMEMBERED =
      new TargetSettings(OptionalInt.empty(), OptionalInt.empty());

  public TargetSettings(OptionalInt icebergVersion, OptionalInt keepSnapshots) {
    this(icebergVersion, keepSnapshots, DEFAULT_READER_GRACE);
  }

  public TargetSettings(
      OptionalInt icebergVersion, OptionalInt keepSnapshots, Duration readerGrace) {
    this(icebergVersion, keepSnapshots, Optional.empty(), Optional.empty(), readerGrace, false);
  }

  public TargetSettings {
    if (icebergVersion.isPresent()
        && icebergVersion.getAsInt() != 2
        && icebergVersion.getAsInt() != 3) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The Iceberg version is " + icebergVersion.getAsInt() + ".",
          "Choose 2 or 3.");
    }
    if (keepSnapshots.orElse(1) < 1) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The number of snapshots to keep is " + keepSnapshots.getAsInt() + ".",
          "Choose 1 or more.");
    }
  }

  public TargetSettings rewriting(Optional<Rewrite> files) {
    return new TargetSettings(icebergVersion, keepSnapshots, files, readers, readerGrace, dryRun);
  }

  public TargetSettings serving(Optional<Set<Reader>> named) {
    return new TargetSettings(icebergVersion, keepSnapshots, rewrite, named, readerGrace, dryRun);
  }

  /** Nobody reads what a dry run writes, so nothing need be kept for readers. */
  public TargetSettings forDryRun() {
    return new TargetSettings(icebergVersion, keepSnapshots, rewrite, readers, Duration.ZERO, true);
  }
}
