package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.storage.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * A few commits in a row that this process is about to write. Its intents tell later clean-ups so:
 * a commit that hides files must not come back once it is archived, since those files may be live
 * again by then.
 */
final class CommitRun {
  /**
   * Intents and their check cost two round trips for each run, and a crash leaves a run's behind.
   */
  static final int MAX_COMMITS = 25;

  private final HudiFolder hoodie;
  private final List<Step.Commit> commits;
  private final List<Location> intents;
  private final Deque<Supplier<Boolean>> writes = new ArrayDeque<>();

  /** Starts to write the intents. */
  CommitRun(HudiFolder hoodie, List<Step.Commit> commits) {
    this.hoodie = hoodie;
    this.commits = commits;
    List<String> hiding = new ArrayList<>();
    for (Step.Commit commit : commits) {
      if (commit.hides() > 0) {
        hiding.add(commit.instant());
      }
    }
    intents = new ArrayList<>(hoodie.paths().newIntents(hiding));
    for (Location intent : intents) {
      writes.add(
          hoodie.ioExecutor().start(() -> hoodie.storage().createIfAbsent(intent, new byte[0])));
    }
  }

  boolean hasIntents() {
    return !intents.isEmpty();
  }

  /** The step must be seen to be the newest after this, and before {@link #commit}. */
  @SuppressWarnings("ReturnValueIgnored") // No other writer has these names.
  void awaitIntents() {
    while (!writes.isEmpty()) {
      writes.remove().get();
    }
  }

  /**
   * Creates the commits one after another, since readers that found a later one without an earlier
   * one would see no version at all.
   */
  void commit(List<byte[]> contents, HudiFolder.Listing present) {
    for (int i = 0; i < commits.size(); i++) {
      String instant = commits.get(i).instant();
      if (present.has(commits.get(i).file().name())) {
        continue;
      }
      try {
        hoodie.storage().createIfAbsent(hoodie.paths().commit(instant), contents.get(i));
      } catch (RuntimeException | Error e) {
        // A write that fails may still land, so its intent stays.
        intents.removeIf(intent -> HudiPaths.intentInstant(intent.name()).equals(instant));
        throw e;
      }
    }
  }

  /** Starts to delete the intents. The supplier waits for that. */
  Supplier<Boolean> withdraw() {
    return hasIntents() ? hoodie.ioExecutor().start(this::deleteIntents) : () -> true;
  }

  private boolean deleteIntents() {
    try {
      awaitIntents();
      hoodie.storage().delete(intents);
      return true;
    } catch (TrifoldException e) {
      // An intent that stays only keeps a name taken, until newer ones crowd it out.
      return false;
    }
  }
}
