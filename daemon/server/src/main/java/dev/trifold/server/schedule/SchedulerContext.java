package dev.trifold.server.schedule;

import dev.trifold.sync.Copied;
import java.time.Clock;

/** What all tables of one daemon share. */
public record SchedulerContext(
    Execution execution,
    Workers workers,
    StoreWatch stores,
    WarmSyncs warm,
    HeapGauge heap,
    Clock clock,
    Observer observer) {
  /** Hears of each outcome, on the thread that had it. */
  public interface Observer {
    void synced(RunRecord run);

    /** The copies of a sync, whether it ended or gave way. */
    default void copied(String target, Copied copied) {}

    /** An error of a poll, a sync, a catalog or a search for tables. */
    void failed(ErrorRecord problem);
  }
}
