package dev.trifold.server.schedule;

/** What this daemon does for a table of its own accord. */
record SyncPolicy(boolean continuous, boolean paused, boolean owned) {
  boolean allows(Trigger trigger) {
    return switch (trigger) {
      case LOOK, REQUEST, FULL -> true;
      case RETRY -> !paused;
      case NOTIFICATION, READER -> !paused && continuous;
      case SCHEDULE -> !paused && owned;
      case POLL, AUDIT, EXPIRY -> !paused && continuous && owned;
    };
  }

  boolean pausedSince(SyncPolicy earlier) {
    return paused && !earlier.paused;
  }

  /** The state to show for a target whose own is {@code state}. */
  SyncState show(SyncState state) {
    if (paused) {
      return SyncState.PAUSED;
    }
    if (!owned) {
      return SyncState.STANDBY;
    }
    return state == SyncState.BEHIND && !continuous ? SyncState.SCHEDULED : state;
  }
}
