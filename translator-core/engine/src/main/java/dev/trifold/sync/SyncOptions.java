package dev.trifold.sync;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How to run one sync.
 *
 * @param fromVersion where a first sync starts, instead of at the head
 * @param rebuildRecreated whether to start over if the table was dropped and made again; if empty,
 *     only where that drops no tag
 * @param footers open the footer of every new file, and not only where the log lacks a row count
 * @param audit first compare the whole target with its source, and repair it if it differs
 * @param maxLag a target that cannot follow is withdrawn once it lags more; never if empty
 */
public record SyncOptions(
    Task task,
    OptionalLong fromVersion,
    Optional<Boolean> rebuildRecreated,
    boolean footers,
    boolean audit,
    Optional<Duration> maxLag,
    SyncLimit limit,
    Progress progress) {
  public static final Duration DEFAULT_MAX_LAG = Duration.ofHours(1);

  public static final SyncOptions DEFAULT =
      new SyncOptions(
          Task.FOLLOW,
          OptionalLong.empty(),
          Optional.empty(),
          true,
          false,
          Optional.of(DEFAULT_MAX_LAG),
          SyncLimit.NONE,
          Progress.NONE);

  /** What the sync is for. Each also erases what the source has vacuumed. */
  public enum Task {
    FOLLOW,
    /** Write the target from a snapshot, whatever it holds. */
    REBUILD,
    /** Write the target from a snapshot, and leave nothing else of it. */
    PURGE,
    /** Leave the target at its version, as for a paused table. */
    STAY,
    /** The target is no longer wanted: refuse every later version. */
    DROP
  }

  public SyncOptions doing(Task other) {
    return new SyncOptions(
        other, fromVersion, rebuildRecreated, footers, audit, maxLag, limit, progress);
  }

  SyncOptions withFooters() {
    return new SyncOptions(
        task, fromVersion, rebuildRecreated, true, audit, maxLag, limit, progress);
  }

  public SyncOptions auditing(boolean first) {
    return new SyncOptions(
        task, fromVersion, rebuildRecreated, footers, first, maxLag, limit, progress);
  }

  public SyncOptions withdrawingAfter(Optional<Duration> lag) {
    return new SyncOptions(
        task, fromVersion, rebuildRecreated, footers, audit, lag, limit, progress);
  }

  public SyncOptions telling(Progress other) {
    return new SyncOptions(
        task, fromVersion, rebuildRecreated, footers, audit, maxLag, limit, other);
  }

  public SyncOptions startingAt(OptionalLong version) {
    return new SyncOptions(
        task, version, rebuildRecreated, footers, audit, maxLag, limit, progress);
  }

  public SyncOptions within(SyncLimit other) {
    return new SyncOptions(
        task, fromVersion, rebuildRecreated, footers, audit, maxLag, other, progress);
  }
}
