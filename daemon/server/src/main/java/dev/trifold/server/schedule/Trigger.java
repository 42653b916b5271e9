package dev.trifold.server.schedule;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a target is looked at. When triggers coalesce, the one listed later stands for all. */
public enum Trigger {
  /** Finds where a paused or scheduled target stands, and erases what is due. */
  LOOK,
  /** The target is due to be compared with its source. */
  AUDIT,
  RETRY,
  /** Something is due to be deleted or withdrawn, though Delta has no new commit. */
  EXPIRY,
  POLL,
  SCHEDULE,
  NOTIFICATION,
  /** A reader or a pipeline waits for the newest version, or the daemon is about to stop. */
  READER,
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
