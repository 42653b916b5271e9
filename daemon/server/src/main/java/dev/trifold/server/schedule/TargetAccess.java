package dev.trifold.server.schedule;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.TableJob;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetStatus;
import dev.trifold.sync.TargetSync;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Gives one target's syncs their {@link TargetSync}, warm if it was kept, and never throws. */
final class TargetAccess {
  private static final int CALLS_OF_A_COPYING_SYNC = 8;
  private static final int COMMITS_OF_A_TRIAL = 200;
  private static final int FILES_OF_A_TRIAL = 20_000;

  private final TableJob job;
  private final TargetProvider provider;
  private final int targetsOfTable;
  private final AtomicLong requests = new AtomicLong();
  private final WarmSyncs warm;
  private final ReadGuard reads;
  private final Execution execution;

  TargetAccess(
      TableJob job, TargetProvider provider, int targetsOfTable, SchedulerContext scheduling) {
    this.targetsOfTable = targetsOfTable;
    this.job = job;
    this.provider = provider;
    this.warm = scheduling.warm();
    this.execution = scheduling.execution();
    this.reads = new ReadGuard(scheduling.heap());
  }

  SyncOptions options() {
    return job.options();
  }

  SyncResult sync(SyncOptions options) {
    try {
      TargetSync sync = open();
      SyncResult result = sync.run(options);
      if (result.status() != SyncResult.Status.FAILED) {
        warm.keep(this, sync);
      }
      return result;
    } catch (RuntimeException | Error e) {
      return SyncResult.failed(job.table(), provider.name(), Failures.of(e));
    }
  }

  /**
   * For a sync that makes many copies. It has threads of its own, since it would hold those that a
   * store's tables share for as long as it runs.
   */
  SyncResult syncApart(SyncOptions options, InterceptedStorage.Interceptor guard) {
    try {
      dropCaches();
      reads.beginSync();
      var calls = new ParallelCalls(execution::start, CALLS_OF_A_COPYING_SYNC);
      return through(guardedJob(), guard, calls).open(provider, targetsOfTable).run(options);
    } catch (RuntimeException | Error e) {
      return SyncResult.failed(job.table(), provider.name(), Failures.of(e));
    }
  }

  /** What a sync would be refused for, if a short dry run shows it. */
  Optional<TrifoldException> foreseenRefusal(SyncOptions options) {
    Progress impatient =
        (commitsDone, commitsInAll, files) -> {
          if (commitsDone > COMMITS_OF_A_TRIAL || files > FILES_OF_A_TRIAL) {
            throw TrifoldException.failed(ErrorCode.INTERRUPTED, "The trial takes too long.", "");
          }
        };
    reads.beginSync();
    return guardedJob()
        .dryRun()
        .open(provider)
        .run(options.telling(impatient))
        .error()
        .filter(e -> e.kind() == TrifoldException.Kind.UNSUPPORTED);
  }

  /** Empty if they cannot be listed. */
  OptionalLong bytesOfCopies() {
    try {
      return OptionalLong.of(job.target(provider).admin().bytesOfCopies());
    } catch (TrifoldException e) {
      return OptionalLong.empty();
    }
  }

  /** A file that cannot be asked for is not known to be gone. */
  boolean areThere(List<Location> files) {
    try {
      return files.stream().allMatch(file -> job.context().storage().stat(file).isPresent());
    } catch (TrifoldException e) {
      return true;
    }
  }

  TargetStatus status() {
    try {
      TargetSync sync = open();
      TargetStatus status = sync.status();
      if (status.error().isEmpty()) {
        warm.keep(this, sync);
      }
      return status;
    } catch (RuntimeException | Error e) {
      return new TargetStatus(
          job.table(),
          provider.name(),
          TargetStatus.State.FAILED,
          Optional.empty(),
          OptionalLong.empty(),
          Duration.ZERO,
          Optional.of(Failures.of(e)),
          List.of());
    }
  }

  /** How many storage calls its syncs have made. */
  long requests() {
    return requests.get();
  }

  /** If no sync has found the oldest file, any file of the target stands in. */
  boolean hasOldestFile(Optional<Location> oldest) {
    return oldest.isPresent() ? areThere(List.of(oldest.get())) : !isGone();
  }

  /** A folder that cannot be listed is not known to be gone. */
  boolean isGone() {
    try {
      TargetAdmin admin = job.target(provider).admin();
      return admin.landmark().flatMap(job.context().storage()::stat).isEmpty() && !admin.exists();
    } catch (TrifoldException e) {
      return false;
    }
  }

  /** How long the source keeps removed files. Empty if the position cannot be read. */
  Optional<Duration> fileRetention(TargetCommit synced) {
    try {
      return Optional.of(job.source().stateAt(synced.position()).fileRetention());
    } catch (RuntimeException | VirtualMachineError e) {
      // That has already failed the sync, which reports it.
      return Optional.empty();
    }
  }

  void dropCaches() {
    warm.drop(this);
  }

  private TargetSync open() {
    reads.beginSync();
    return warm.take(this).orElseGet(() -> guardedJob().open(provider, targetsOfTable));
  }

  private TableJob guardedJob() {
    var counting =
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(
              InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
            requests.incrementAndGet();
            return reads.around(call, locations, proceed);
          }
        };
    return through(job, counting, job.context().overlap());
  }

  private static TableJob through(
      TableJob job, InterceptedStorage.Interceptor interceptor, ParallelCalls calls) {
    SyncContext plain = job.context();
    return job.within(
        new SyncContext(
            new InterceptedStorage(plain.storage(), interceptor),
            calls,
            plain.clock(),
            plain.thresholds()));
  }
}
