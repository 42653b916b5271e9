package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.SourceLog;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Looks in the commits that a target lacks for files of its own that the source has removed. It
 * goes on where it stopped, so a target that lags for long does not read them again.
 */
final class UnsyncedRemovals {
  private static final int COMMITS_IN_ONE_LOOK = 100;
  private static final int ENOUGH = 4;

  private final Position held;
  private final List<Location> files = new ArrayList<>();
  private final FingerprintSet addedSince = new FingerprintSet();
  private Position reached;
  private boolean logIsCleaned;

  UnsyncedRemovals(Position held) {
    this.held = held;
    this.reached = held;
  }

  boolean isFor(Position position) {
    return held.equals(position);
  }

  /** One file each of the first commits that removed any. */
  List<Location> files() {
    return files;
  }

  /** Whether the log no longer has the commits, so that VACUUM has had ample time. */
  boolean logIsCleaned() {
    return logIsCleaned;
  }

  /** Returns whether the files stand for all that the source has removed. */
  boolean look(SourceLog log) {
    if (files.size() < ENOUGH && reached.version() < log.head()) {
      try {
        Optional<Cursor<Update>> commits = log.commitsAfter(reached, Detail.FILES);
        logIsCleaned = commits.isEmpty();
        commits.ifPresent(this::read);
      } catch (TrifoldException e) {
        if (!e.canBeJumpedOver()
            && e.kind() != TrifoldException.Kind.CONFLICT
            && e.kind() != TrifoldException.Kind.NEEDS_SNAPSHOT) {
          throw e;
        }
      }
    }
    return !files.isEmpty() || reached.version() >= log.head();
  }

  private void read(Cursor<Update> commits) {
    try (commits) {
      for (int i = 0; i < COMMITS_IN_ONE_LOOK && files.size() < ENOUGH; i++) {
        Optional<Update> commit = commits.next();
        if (commit.isEmpty()) {
          return;
        }
        int before = files.size();
        commit.get().changes().drain(batch -> batch.forEach(change -> note(change, before)));
        reached = commit.get().state().position();
      }
    }
  }

  private void note(FileChange change, int filesBefore) {
    if (change instanceof FileChange.Removed removed) {
      if (files.size() == filesBefore && !addedSince.contains(Fingerprint.of(removed.location()))) {
        files.add(removed.location());
      }
    } else if (change instanceof FileChange.Added added
        && added.file().deletionVector().isEmpty()) {
      // With a vector it is an older file, which the target may hold.
      addedSince.add(Fingerprint.of(added.file().location()));
    }
  }
}
