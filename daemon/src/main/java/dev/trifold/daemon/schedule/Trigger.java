package dev.trifold.daemon.schedule;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a target is looked at. When triggers coalesce, the one listed later stands for all. */
public enum Trigger {
  /** Only finds where a paused or scheduled target stands. */
  LOOK,
  /** The target is due to be compared with its source. */
  AUDIT,
  RETRY,
  /** Copies of files that Delta removed are due to be deleted. */
  EXPIRY,
  POLL,
  SCHEDULE,
  NOTIFICATION,
  REQUEST,
  /** A request to rebuild from a snapshot. */
  FULL;

  boolean isManual() {
    return this == REQUEST || this == FULL;
  }

  Trigger or(@Nullable Trigger other) {
    return other == null || compareTo(other) > 0 ? this : other;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
