package dev.trifold.server.schedule;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.TableJob;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.SyncLimit;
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
  private static final int CALLS_OF_A_HEAVY_SYNC = 8;

  private static final SyncLimit TRIAL = new SyncLimit(20_000, 200, 20_000, Long.MAX_VALUE);

  private final TableJob job;
  private final TargetProvider provider;
  private final int targetsOfTable;
  private final AtomicLong requests = new AtomicLong();
  private final WarmSyncs warm;
  private final HeapGuard reads;
  private final Execution execution;

  TargetAccess(
      TableJob job, TargetProvider provider, int targetsOfTable, SchedulerContext scheduling) {
    this.targetsOfTable = targetsOfTable;
    this.job = job;
    this.provider = provider;
    this.warm = scheduling.warm();
    this.execution = scheduling.execution();
    this.reads = new HeapGuard(scheduling.heap());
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
   * For a long sync. It has threads of its own, since it would hold those that a store's tables
   * share for as long as it runs.
   */
  SyncResult syncApart(SyncOptions options) {
    try {
      dropCaches();
      reads.beginSync();
      var calls = new ParallelCalls(execution::start, CALLS_OF_A_HEAVY_SYNC);
      return guardedJob(calls).open(provider, targetsOfTable).run(options);
    } catch (RuntimeException | Error e) {
      return SyncResult.failed(job.table(), provider.name(), Failures.of(e));
    }
  }

  /** What a sync would be refused for, if a short dry run shows it. */
  Optional<TrifoldException> foreseenRefusal(SyncOptions options) {
    reads.beginSync();
    return guardedJob(job.context().ioExecutor())
        .dryRun()
        .open(provider)
        .run(options.within(TRIAL))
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
      return TargetStatus.failed(job.table(), provider.name(), Failures.of(e));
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
    return warm.take(this)
        .orElseGet(() -> guardedJob(job.context().ioExecutor()).open(provider, targetsOfTable));
  }

  private TableJob guardedJob(ParallelCalls calls) {
    var counting =
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(
              InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
            requests.incrementAndGet();
            return reads.around(call, locations, proceed);
          }
        };
    SyncContext plain = job.context();
    return job.within(
        new SyncContext(
            new InterceptedStorage(plain.storage(), counting),
            calls,
            plain.clock(),
            plain.thresholds()));
  }
}
