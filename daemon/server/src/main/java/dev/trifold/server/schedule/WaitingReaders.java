package dev.trifold.server.schedule;

import dev.trifold.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Those who wait for one target to reach a commit that they have seen. Only a sync that began after
 * they came can answer them. Guarded by the target's runner.
 */
final class WaitingReaders {
  private final List<CompletableFuture<Boolean>> forTheNextSync = new ArrayList<>();
  private final List<CompletableFuture<Boolean>> forTheRunningSync = new ArrayList<>();
  private Optional<Source.Head> sought = Optional.empty();
  private Optional<Source.Head> answered = Optional.empty();

  /** The newest head that a finished sync is known to have seen. */
  Optional<Source.Head> answered() {
    return answered;
  }

  /** Whether the running sync began after this head was seen. */
  boolean isSought(Source.Head head) {
    return sought.equals(Optional.of(head));
  }

  /** Completes with whether the target has the head's rows. */
  CompletableFuture<Boolean> add(Source.Head head) {
    List<CompletableFuture<Boolean>> waiting = isSought(head) ? forTheRunningSync : forTheNextSync;
    waiting.removeIf(CompletableFuture::isDone);
    var reader = new CompletableFuture<Boolean>();
    waiting.add(reader);
    return reader;
  }

  /** Takes the newest head that was seen before the sync. */
  void syncBegins(Optional<Source.Head> seen) {
    sought = seen;
    forTheRunningSync.addAll(forTheNextSync);
    forTheNextSync.clear();
  }

  /** The sync starts again in another pool. */
  void syncGaveWay() {
    sought = Optional.empty();
  }

  void syncEnded(boolean succeeded) {
    answered = sought;
    sought = Optional.empty();
    release(forTheRunningSync, succeeded);
  }

  /** No sync is to come. */
  void giveUp() {
    release(forTheNextSync, false);
    release(forTheRunningSync, false);
  }

  private static void release(List<CompletableFuture<Boolean>> readers, boolean fresh) {
    List<CompletableFuture<Boolean>> all = List.copyOf(readers);
    readers.clear();
    all.forEach(reader -> reader.complete(fresh));
  }
}
