package dev.trifold.delta.log;

/** Says which commits and checkpoints a Delta table has. Safe for many threads. */
public interface LogFiles {
  /** Those from a version on, as of now. Empty if there is none, or no table. */
  LogListing from(long version);

  LastCheckpoint lastCheckpoint();
}
