package dev.trifold.server.schedule;

import java.util.Locale;

/** Where a target or a table stands, the most urgent first. A table has its worst target's. */
public enum SyncState {
  /** The last sync or poll failed, and is retried with backoff. */
  FAILED,
  /** The format cannot express the newest version. Tried again when the source moves. */
  REFUSED,
  /** The target is right, but a catalog does not name it. */
  UNPUBLISHED,
  BEHIND,
  PAUSED,
  /** Behind until its next scheduled time. */
  SCHEDULED,
  CURRENT,
  /** Another daemon of the Kafka group polls it. */
  STANDBY;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
