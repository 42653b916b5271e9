package dev.trifold.sync;

import java.util.OptionalLong;

/**
 * How to run one sync.
 *
 * @param full rebuild the target from a snapshot, whatever it holds
 * @param fromVersion where a first sync starts, instead of at the head
 * @param rebuildRecreated start over if the table was dropped and made again, instead of failing
 * @param footers open the footer of every new file, and not only where the log lacks a row count
 * @param audit first compare the whole target with its source, and repair it if it differs
 */
public record SyncOptions(
    boolean full,
    OptionalLong fromVersion,
    boolean rebuildRecreated,
    boolean footers,
    boolean audit,
    Progress progress) {
  public static final SyncOptions DEFAULT =
      new SyncOptions(false, OptionalLong.empty(), false, true, Progress.NONE);

  public SyncOptions(
      boolean full,
      OptionalLong fromVersion,
      boolean rebuildRecreated,
      boolean footers,
      Progress progress) {
    this(full, fromVersion, rebuildRecreated, footers, false, progress);
  }

  public SyncOptions telling(Progress other) {
    return new SyncOptions(full, fromVersion, rebuildRecreated, footers, audit, other);
  }
}
