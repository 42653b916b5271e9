package dev.trifold.testing;

import dev.trifold.spi.TargetSettings;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncLimit;
import dev.trifold.sync.SyncOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Settings and options, with what most tests leave alone filled in. */
public final class Given {
  private Given() {}

  public static TargetSettings settings(OptionalInt icebergVersion, OptionalInt keepSnapshots) {
    return settings(icebergVersion, keepSnapshots, TargetSettings.DEFAULT_READER_GRACE);
  }

  public static TargetSettings settings(
      OptionalInt icebergVersion, OptionalInt keepSnapshots, Duration readerGrace) {
    return new TargetSettings(
        icebergVersion.isEmpty()
            ? Map.of()
            : Map.of("iceberg_version", Integer.toString(icebergVersion.getAsInt())),
        keepSnapshots,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        readerGrace,
        false);
  }

  /** A sync that withdraws nothing for its lag. */
  public static SyncOptions options(
      boolean full,
      OptionalLong fromVersion,
      boolean rebuildRecreated,
      boolean footers,
      Progress progress) {
    return new SyncOptions(
        full ? SyncOptions.Task.REBUILD : SyncOptions.Task.FOLLOW,
        fromVersion,
        Optional.of(rebuildRecreated),
        footers,
        false,
        Optional.empty(),
        SyncLimit.NONE,
        progress);
  }
}
