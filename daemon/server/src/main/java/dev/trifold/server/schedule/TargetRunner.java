package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.TableJob;
import dev.trifold.server.schedule.Workers.Pool;
import dev.trifold.spi.Source;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the syncs of one target, one at a time. Triggers that come while a sync waits or runs
 * coalesce into one more.
 */
final class TargetRunner {

  private final TargetAccess access;
  private final boolean dropped;
  private final WaitingReaders readers = new WaitingReaders();
  private final StoreHealth store;
  private final List<CatalogGate> catalogs;

  private final AuditPlan audits;
  private final Supplier<SyncPolicy> policy;
  private final RunHistory history;
  private final TableLogger log;
  private final SchedulerContext scheduling;
  private final TargetState state;
  private final RetryAlarm retry;

  private final Set<Pool> queuedIn = EnumSet.noneOf(Pool.class);
  private Optional<Source.Head> offered = Optional.empty();
  private @Nullable Trigger wanted;

  /** Present if all that is wanted is to reach this commit. */
  private Optional<Source.Head> goal = Optional.empty();

  private @Nullable RunningSync running;

  /** Where a sync that outgrew its pool starts again. */
  private Optional<Pool> deferredTo = Optional.empty();

  /** A full sync was asked for, and none has finished or been refused since. */
  private boolean owesRebuild;

  private volatile boolean stopped;

  TargetRunner(
      TableSpec spec,
      TargetProvider target,
      TableJob job,
      boolean charged,
      Supplier<SyncPolicy> policy,
      RunHistory history,
      SchedulerContext scheduling) {
    this.catalogs = job.publishers().stream().map(CatalogGate::new).toList();
    this.access =
        new TargetAccess(
            job.publishingTo(List.copyOf(catalogs)),
            target,
            spec.targetsIn(job).size(),
            scheduling);
    this.store = scheduling.stores().of(spec.location());

    this.audits = new AuditPlan(spec, charged, scheduling.clock().instant());
    this.policy = policy;
    this.history = history;
    this.log = new TableLogger(spec.location());
    this.scheduling = scheduling;
    this.retry = new RetryAlarm(scheduling.execution(), this::retryNow);
    this.dropped = !spec.targetsIn(job).contains(target);
    this.state =
        new TargetState(
            spec.naming(spec.targetsIn(job)), target.name(), job.sources(), dropped, log);
  }

  /** Hears what a poll found, and acts if that is news. */
  synchronized void polled(Source.Head head, Trigger trigger, boolean moved) {
    if (moved) {
      state.polled(head);
    }
    if (!policy.get().allows(trigger)) {
      if (moved) {
        want(Trigger.LOOK, Optional.empty());
      }
      return;
    }
    Optional<Source.Head> before = offered;
    Optional<Source.Head> found = Optional.of(head);
    boolean backingOff = state.isFailed() && retry.due().isPresent();
    if (trigger.isManual()) {
      want(trigger, Optional.empty());
    } else if (!found.equals(before) && !backingOff) {
      // A head that did not move forward is a re-created table's, which only a sync can judge.
      want(
          trigger,
          found.filter(
              now -> now.version() > before.map(Source.Head::version).orElse(Long.MAX_VALUE)));
    }
    offered = found;
  }

  /** Syncs at once, unless only a poll can tell whether that is of any use: then returns false. */
  synchronized boolean notified(OptionalLong version) {
    if (state.hasError() || version.orElse(Long.MAX_VALUE) <= state.version()) {
      return false;
    }
    want(Trigger.NOTIFICATION, Optional.empty());
    return true;
  }

  /** Syncs unless the target is known to have this head, and completes with whether it then has. */
  synchronized CompletableFuture<Boolean> reach(Source.Head head) {
    boolean isNewer =
        head.version() > readers.answered().map(Source.Head::version).orElse(Long.MAX_VALUE);
    if (readers.answered().equals(Optional.of(head)) || (isNewer && state.answers(head))) {
      return CompletableFuture.completedFuture(!state.hasError());
    }
    if (stopped
        || !policy.get().allows(Trigger.READER)
        || (state.isFailed() && retry.due().isPresent())) {
      return CompletableFuture.completedFuture(false);
    }
    CompletableFuture<Boolean> reached = readers.add(head);
    if (!readers.isSought(head)) {
      offered = Optional.of(head);
      want(Trigger.READER, Optional.empty());
    }
    return reached;
  }

  /** The source refuses to be read. A sync finds out what that means for the target. */
  synchronized void sourceRefuses() {
    offered = Optional.empty();
    want(policy.get().allows(Trigger.POLL) ? Trigger.POLL : Trigger.LOOK, Optional.empty());
  }

  String name() {
    return state.target();
  }

  synchronized boolean isIdle() {
    return running == null && wanted == null;
  }

  /**
   * Calls the storage. If a file of the target is gone, the next poll that may act writes it again.
   * If VACUUM has taken one of the source, it is erased from the target.
   */
  void checkFiles() {
    if (isAtRest() && !access.areThere(removedFiles())) {
      upkeepIsDue();
    }
    if (!isAtRest() || access.hasOldestFile(oldestFile())) {
      return;
    }
    boolean gone = access.isGone();
    synchronized (this) {
      if (isAtRest()) {
        access.dropCaches();
        offered = Optional.empty();
        if (gone) {
          state.deleted(scheduling.clock().instant());
        }
      }
    }
  }

  private synchronized List<Location> removedFiles() {
    return state.removedFiles();
  }

  private synchronized void upkeepIsDue() {
    want(policy.get().allows(Trigger.EXPIRY) ? Trigger.EXPIRY : Trigger.LOOK, Optional.empty());
  }

  private synchronized Optional<Location> oldestFile() {
    return state.oldestFile();
  }

  /** Takes up what a full heap kept from being queued, and an upkeep or an audit that is due. */
  synchronized void tick() {
    boolean idle = running == null && wanted == null && retry.due().isEmpty() && !stopped;
    boolean owesRetry =
        state.hasRun() && (state.isFailed() || state.awaitsFile() || state.isUnpublished());
    if (idle && owesRetry && policy.get().allows(Trigger.RETRY)) {
      retry.backOff(scheduling.clock().instant(), state.ranOutOfMemory());
    } else if (idle && state.isDue(scheduling.clock().instant()) && policy.get().owned()) {
      upkeepIsDue();
    } else if (idle
        && state.hasRun()
        && audits.isDue(scheduling.clock().instant())
        && policy.get().allows(Trigger.AUDIT)) {
      want(Trigger.AUDIT, Optional.empty());
    }
    enqueue();
  }

  synchronized void stop() {
    stopped = true;
    access.dropCaches();
    retry.cancel();
    readers.giveUp();
  }

  synchronized TargetView view(Instant now) {
    return state.view(policy.get(), Optional.ofNullable(running), retry.due(), now);
  }

  private synchronized boolean isAtRest() {
    return running == null && wanted == null && state.version() >= 0 && !state.isFailed();
  }

  private void want(Trigger trigger, Optional<Source.Head> onlyToReach) {
    goal = wanted == null || goal.isPresent() ? onlyToReach : Optional.empty();
    wanted = trigger.or(wanted);
    owesRebuild |= trigger == Trigger.FULL;
    enqueue();
  }

  private void enqueue() {
    if (running != null || wanted == null || stopped) {
      return;
    }
    if (goal.filter(state::answers).isPresent()) {
      wanted = null;
      return;
    }
    // A target may wait in two pools, so that a new commit overtakes a retry of its catalog.
    Pool pool = poolFor(wanted);
    if (!queuedIn.contains(pool)) {
      scheduling.workers().runSync(pool, store, () -> work(pool));
      queuedIn.add(pool);
    }
  }

  private Pool poolFor(Trigger trigger) {
    if (deferredTo.isPresent() && trigger != Trigger.LOOK) {
      return deferredTo.get();
    }
    boolean routine = state.hasRun() && trigger != Trigger.LOOK && !isRetry(trigger);
    return routine ? Pool.ROUTINE : Pool.BACKGROUND;
  }

  private synchronized boolean isRetry(Trigger trigger) {
    return trigger == Trigger.RETRY
        || trigger == Trigger.AUDIT
        || (state.hasError() && !trigger.isManual());
  }

  private void work(Pool pool) {
    Trigger trigger = null;
    boolean recorded = false;
    try {
      RunningSync sync = newSync();
      trigger = begin(sync);
      if (trigger == Trigger.LOOK) {
        look();
      } else if (trigger != null) {
        sync(trigger, pool, sync);
      }
      recorded = true;
    } finally {
      end(pool, trigger, recorded);
    }
  }

  /** A sync that is asked for while the table is paused is not stopped by that pause. */
  private RunningSync newSync() {
    Workers workers = scheduling.workers();
    SyncPolicy atStart = policy.get();
    return new RunningSync(
        scheduling.clock(),
        () -> stopped || workers.isClosed() || policy.get().pausedSince(atStart),
        progress -> log.copying(state.target(), progress));
  }

  private synchronized @Nullable Trigger begin(RunningSync sync) {
    Trigger trigger = wanted;
    if (running != null || trigger == null || stopped) {
      return null;
    }
    wanted = null;
    if (!policy.get().allows(trigger)) {
      // The next poll that may act takes it up again.
      offered = Optional.empty();
      readers.giveUp();
      return null;
    }
    if (trigger != Trigger.LOOK) {
      readers.syncBegins(offered);
    }
    running = sync;
    return trigger;
  }

  private synchronized void end(Pool pool, @Nullable Trigger taken, boolean recorded) {
    queuedIn.remove(pool);
    if (taken != null) {
      running = null;
      wanted = recorded ? wanted : taken.or(wanted);
    }
    // An outcome that a full heap kept from being noted is left to tick(), so as not to spin.
    if (recorded) {
      enqueue();
    }
  }

  private void look() {
    TargetStatus status = access.status();
    boolean first = wasNeverRead();
    Optional<SyncResult> upkeep =
        status.synced().map(held -> access.sync(access.options().doing(SyncOptions.Task.STAY)));
    // A refusal is not stored, so after a restart only a trial finds it again.
    Optional<TrifoldException> refusal =
        first && policy.get().paused() && !dropped && status.state() != TargetStatus.State.CURRENT
            ? access.foreseenRefusal(access.options())
            : Optional.empty();
    synchronized (this) {
      Instant now = scheduling.clock().instant();
      // An error of a sync stands until a sync ends it.
      if (!state.hasError() || !state.hasRun()) {
        state.inspected(status, now);
      }
      upkeep.ifPresent(state::keptUp);
      refusal.ifPresent(e -> state.foresee(e, now));
    }
    status.synced().ifPresent(this::learnRetention);
    upkeep.ifPresent(result -> countCopies());
  }

  private synchronized boolean wasNeverRead() {
    return !state.wasRead();
  }

  private void countCopies() {
    state.copies().refresh(access::bytesOfCopies, scheduling.clock().instant());
  }

  private void sync(Trigger trigger, Pool pool, RunningSync sync) {
    boolean retryCatalogs = isRetry(trigger) || trigger.isManual();
    catalogs.forEach(catalog -> catalog.retrying(retryCatalogs));
    boolean audit = (trigger == Trigger.AUDIT || trigger == Trigger.SCHEDULE) && auditIsDue();
    SyncOptions.Task task = nextTask();
    SyncOptions options =
        access.options().doing(task).auditing(audit).within(pool.limit()).telling(sync);
    long requestsBefore = access.requests();
    SyncResult result = pool.isHeavy() ? access.syncApart(options) : access.sync(options);
    scheduling.observer().copied(result.target(), result.copied());
    if (sync.wasCancelled()) {
      cancelled();
    } else if (result.error().filter(e -> e.is(ErrorCode.DEFERRED)).isPresent()) {
      defer(trigger, pool.next(), result);
      return;
    } else {
      if (audit) {
        audited(access.requests() - requestsBefore);
      }
      report(record(result, trigger, task, retryCatalogs));
    }
    if (result.error().isPresent()) {
      result.synced().ifPresent(this::learnRetention);
    }
    if (result.synced().isPresent() && result.status() != SyncResult.Status.FAILED) {
      countCopies();
    }
  }

  private synchronized boolean auditIsDue() {
    return audits.isDue(scheduling.clock().instant());
  }

  private synchronized void audited(long requests) {
    audits.ran(scheduling.clock().instant(), requests);
  }

  private synchronized SyncOptions.Task nextTask() {
    if (dropped) {
      return SyncOptions.Task.DROP;
    }
    return owesRebuild ? SyncOptions.Task.REBUILD : SyncOptions.Task.FOLLOW;
  }

  /** The next poll that may act takes the sync up again. */
  private synchronized void cancelled() {
    deferredTo = Optional.empty();
    readers.syncGaveWay();
    readers.giveUp();
    offered = Optional.empty();
    want(Trigger.LOOK, Optional.empty());
  }

  private synchronized void defer(Trigger trigger, Pool next, SyncResult result) {
    deferredTo = Optional.of(next);
    readers.syncGaveWay();
    state.gaveWay(result.copied());
    want(trigger, Optional.empty());
  }

  private synchronized RunRecord record(
      SyncResult result, Trigger trigger, SyncOptions.Task task, boolean retriedCatalogs) {
    deferredTo = Optional.empty();
    if (task == SyncOptions.Task.REBUILD
        && (result.commits() > 0 || result.status() != SyncResult.Status.FAILED)) {
      owesRebuild = wanted == Trigger.FULL;
    }
    Instant now = scheduling.clock().instant();
    if (state.hasRun() && result.commits() > 0 && task != SyncOptions.Task.REBUILD) {
      result.synced().ifPresent(s -> history.sawLag(Duration.between(s.position().time(), now)));
    }
    boolean skippedCatalogs = state.isUnpublished() && !retriedCatalogs;
    RunRecord run =
        state.synced(
            result,
            result
                .catalogError()
                .or(
                    () ->
                        catalogs.stream()
                            .flatMap(catalog -> catalog.failure().stream())
                            .findFirst()),
            trigger,
            wanted != null,
            now);
    readers.syncEnded(!state.hasError());
    if (state.isFailed()) {
      readers.giveUp();
      wanted = wanted != null && wanted.isManual() ? wanted : null;
      retry.backOff(now, state.ranOutOfMemory());
    } else if (state.awaitsFile()) {
      retry.backOff(now, false);
    } else if (!state.isUnpublished()) {
      retry.succeeded();
    } else if (!skippedCatalogs) {
      retry.backOff(now, state.ranOutOfMemory());
    } else if (retry.due().isEmpty()) {
      // This sync took the place of a retry that was due.
      want(Trigger.RETRY, Optional.empty());
    }
    return run;
  }

  private void report(RunRecord run) {
    history.add(run);
    log.synced(run);
    scheduling.observer().synced(run);
    run.error().ifPresent(scheduling.observer()::failed);
    run.catalogError().ifPresent(scheduling.observer()::failed);
  }

  private void learnRetention(TargetCommit synced) {
    Optional<Duration> retention = access.fileRetention(synced);
    synchronized (this) {
      retention.ifPresent(state::retains);
    }
  }

  private synchronized void retryNow() {
    retry.cancel();
    want(Trigger.RETRY, Optional.empty());
  }
}
