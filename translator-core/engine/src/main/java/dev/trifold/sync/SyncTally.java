package dev.trifold.sync;

import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import java.util.Optional;

/** What a target holds, and what one sync did to get it there. */
record SyncTally(Optional<TargetCommit> synced, long commits, long filesAdded, long filesRemoved) {
  static final SyncTally NONE = new SyncTally(Optional.empty(), 0, 0, 0);

  SyncTally at(Optional<TargetCommit> found) {
    return new SyncTally(found, commits, filesAdded, filesRemoved);
  }

  SyncTally after(Write.Committed commit) {
    return new SyncTally(
        Optional.of(commit.synced()),
        commits + 1,
        filesAdded + commit.filesAdded(),
        filesRemoved + commit.filesRemoved());
  }

  /** The version that the target holds, or -1. */
  long version() {
    return synced.map(held -> held.position().version()).orElse(-1L);
  }
}
