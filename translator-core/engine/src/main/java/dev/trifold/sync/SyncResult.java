package dev.trifold.sync;

import dev.trifold.error.Advice;
import dev.trifold.error.TrifoldException;
import dev.trifold.readers.Finding;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How one sync of one target ended.
 *
 * @param synced what the target holds now, after a refusal or failure too, if that is known
 * @param behindSince when the oldest commit that the target lacks was made
 * @param dueAt when to sync again though nothing is committed, to delete copies or to withdraw
 * @param removedFiles some of the source's; sync again once one is gone, so that it is erased
 * @param intact present if the target's files were checked, by this sync or an earlier one
 * @param error present if refused or failed
 * @param catalogError present if the target is right but a catalog does not name it
 */
public record SyncResult(
    Location table,
    String target,
    Status status,
    Optional<TargetCommit> synced,
    OptionalLong sourceVersion,
    Optional<Instant> behindSince,
    long commits,
    long filesAdded,
    long filesRemoved,
    Copied copied,
    Optional<Instant> dueAt,
    List<Location> removedFiles,
    Optional<SelfChecking.Intact> intact,
    Duration took,
    Optional<TrifoldException> error,
    Optional<TrifoldException> catalogError,
    List<Advice> advice,
    List<Finding> readerFaults) {
  /** The outcome. Its {@link #label} is part of the JSON output. */
  public enum Status {
    SYNCED,
    CURRENT,
    REFUSED,
    FAILED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A sync that ended before it could look at the target. */
  public static SyncResult failed(Location table, String target, TrifoldException error) {
    return new SyncResult(
        table,
        target,
        Status.FAILED,
        Optional.empty(),
        OptionalLong.empty(),
        Optional.empty(),
        0,
        0,
        0,
        Copied.NONE,
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Duration.ZERO,
        Optional.of(error),
        Optional.empty(),
        List.of(),
        List.of());
  }

  /** The {@link #advice}, as a command prints it. */
  public List<String> warnings() {
    return advice.stream().map(Advice::toString).toList();
  }

  /** The source version that the target holds. */
  public OptionalLong version() {
    return synced.isPresent()
        ? OptionalLong.of(synced.get().position().version())
        : OptionalLong.empty();
  }

  /** Whether readers of the current rows get an error. */
  public boolean isWithdrawn() {
    return synced.flatMap(TargetCommit::withdrawnFor).isPresent();
  }
}
