package dev.trifold.spi;

import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.time.Clock;

/** What a source, a target and the engine work with. Whoever made the parts closes them. */
public record SyncContext(
    Storage storage, ParallelCalls ioExecutor, Clock clock, Thresholds thresholds) {
  public SyncContext(Storage storage, ParallelCalls ioExecutor, Clock clock) {
    this(storage, ioExecutor, clock, Thresholds.DEFAULT);
  }
}
