package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.TableJob;
import dev.trifold.server.schedule.Workers.Lane;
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

  /** Listing the copies takes a request for each thousand. */
  private static final Duration BETWEEN_COUNTS_OF_COPIES = Duration.ofMinutes(10);

  private final TargetAccess access;
  private final boolean dropped;
  private final WaitingReaders readers = new WaitingReaders();
  private final StoreHealth store;
  private final List<CatalogGate> catalogs;
  private final TableSpec spec;
  private final AuditPlan audits;
  private final Supplier<SyncPolicy> duty;
  private final RunHistory history;
  private final TableLogger journal;
  private final SchedulerContext scheduling;
  private final TargetState standing;
  private final RetryAlarm retry;

  private final Set<Lane> queuedIn = EnumSet.noneOf(Lane.class);
  private Optional<Source.Head> offered = Optional.empty();
  private @Nullable Trigger wanted;

  /** Present if all that is wanted is to reach this commit. */
  private Optional<Source.Head> goal = Optional.empty();

  private @Nullable SyncGuard running;

  /** Where a sync that gave way starts again. */
  private Optional<Lane> deferredTo = Optional.empty();

  private Optional<Instant> copiesCountedAt = Optional.empty();
  private volatile boolean stopped;

  TargetRunner(
      TableSpec spec,
      TargetProvider target,
      TableJob job,
      boolean charged,
      Supplier<SyncPolicy> duty,
      RunHistory history,
      SchedulerContext scheduling) {
    this.catalogs = job.publishers().stream().map(CatalogGate::new).toList();
    this.access =
        new TargetAccess(
            job.publishingTo(List.copyOf(catalogs)), target, spec.targets().size(), scheduling);
    this.store = scheduling.stores().of(spec.location());
    this.spec = spec;
    this.audits = new AuditPlan(spec, charged, scheduling.clock().instant());
    this.duty = duty;
    this.history = history;
    this.journal = new TableLogger(spec.location());
    this.scheduling = scheduling;
    this.retry = new RetryAlarm(scheduling.execution(), this::retryNow);
    this.dropped = !spec.targets().contains(target);
    this.standing = new TargetState(spec, target.name(), job.sources(), dropped, journal);
  }

  /** Hears what a poll found, and acts if that is news. */
  synchronized void polled(Source.Head head, Trigger trigger, boolean moved) {
    if (moved) {
      standing.polled(head);
    }
    if (!duty.get().allows(trigger)) {
      if (moved) {
        want(Trigger.LOOK, Optional.empty());
      }
      return;
    }
    Optional<Source.Head> before = offered;
    Optional<Source.Head> found = Optional.of(head);
    boolean backingOff = standing.isFailed() && retry.due().isPresent();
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
    if (standing.hasError() || version.orElse(Long.MAX_VALUE) <= standing.version()) {
      return false;
    }
    want(Trigger.NOTIFICATION, Optional.empty());
    return true;
  }

  /** Syncs unless the target is known to have this head, and completes with whether it then has. */
  synchronized CompletableFuture<Boolean> reach(Source.Head head) {
    boolean isNewer =
        head.version() > readers.answered().map(Source.Head::version).orElse(Long.MAX_VALUE);
    if (readers.answered().equals(Optional.of(head)) || (isNewer && standing.answers(head))) {
      return CompletableFuture.completedFuture(!standing.hasError());
    }
    if (stopped
        || !duty.get().allows(Trigger.READER)
        || (standing.isFailed() && retry.due().isPresent())) {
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
    want(duty.get().allows(Trigger.POLL) ? Trigger.POLL : Trigger.LOOK, Optional.empty());
  }

  String name() {
    return standing.target();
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
          standing.deleted(scheduling.clock().instant());
        }
      }
    }
  }

  private synchronized List<Location> removedFiles() {
    return standing.removedFiles();
  }

  private synchronized void upkeepIsDue() {
    want(duty.get().allows(Trigger.EXPIRY) ? Trigger.EXPIRY : Trigger.LOOK, Optional.empty());
  }

  private synchronized Optional<Location> oldestFile() {
    return standing.oldestFile();
  }

  /** Takes up what a full heap kept from being queued, and an upkeep or an audit that is due. */
  synchronized void recover() {
    boolean idle = running == null && wanted == null && retry.due().isEmpty() && !stopped;
    boolean owesRetry =
        standing.hasRun()
            && (standing.isFailed() || standing.awaitsFile() || standing.isUnpublished());
    if (idle && owesRetry && duty.get().allows(Trigger.RETRY)) {
      retry.backOff(scheduling.clock().instant(), standing.ranOutOfMemory());
    } else if (idle && standing.isDue(scheduling.clock().instant()) && duty.get().owned()) {
      upkeepIsDue();
    } else if (idle
        && standing.hasRun()
        && audits.isDue(scheduling.clock().instant())
        && duty.get().allows(Trigger.AUDIT)) {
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
    return standing.view(duty.get(), Optional.ofNullable(running), retry.due(), now);
  }

  private synchronized boolean isAtRest() {
    return running == null && wanted == null && standing.version() >= 0 && !standing.isFailed();
  }

  private void want(Trigger trigger, Optional<Source.Head> onlyToReach) {
    goal = wanted == null || goal.isPresent() ? onlyToReach : Optional.empty();
    wanted = trigger.or(wanted);
    enqueue();
  }

  private void enqueue() {
    if (running != null || wanted == null || stopped) {
      return;
    }
    if (goal.filter(standing::answers).isPresent()) {
      wanted = null;
      return;
    }
    // A target may wait in two lanes, so that a new commit overtakes a retry of its catalog.
    Lane lane = laneFor(wanted);
    if (!queuedIn.contains(lane)) {
      scheduling.workers().run(lane, store, () -> work(lane));
      queuedIn.add(lane);
    }
  }

  private Lane laneFor(Trigger trigger) {
    if (deferredTo.isPresent() && trigger != Trigger.LOOK) {
      return deferredTo.get();
    }
    if (trigger == Trigger.RETRY
        || trigger == Trigger.AUDIT
        || (standing.hasError() && !trigger.isManual())) {
      return Lane.RETRY;
    }
    return standing.hasRun() && trigger != Trigger.LOOK ? Lane.ROUTINE : Lane.FIRST;
  }

  private void work(Lane lane) {
    Trigger trigger = null;
    boolean recorded = false;
    try (SyncGuard guard = guardFor(lane)) {
      guard.awaitTurn();
      trigger = begin(guard);
      if (trigger == Trigger.LOOK) {
        look();
      } else if (trigger != null) {
        sync(trigger, lane == Lane.RETRY || trigger.isManual(), guard);
      }
      recorded = true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      end(lane, trigger, recorded);
    }
  }

  /** A sync that is asked for while the table is paused is not stopped by that pause. */
  private SyncGuard guardFor(Lane lane) {
    Workers workers = scheduling.workers();
    SyncPolicy atStart = duty.get();
    return new SyncGuard(
        lane,
        new BulkGuard(workers.bulkPermits(), store),
        scheduling.clock(),
        () -> stopped || workers.isClosed() || duty.get().pausedSince(atStart),
        progress -> journal.copying(standing.target(), progress));
  }

  private synchronized @Nullable Trigger begin(SyncGuard guard) {
    Trigger trigger = wanted;
    if (running != null || trigger == null || stopped) {
      return null;
    }
    wanted = null;
    if (!duty.get().allows(trigger)) {
      // The next poll that may act takes it up again.
      offered = Optional.empty();
      readers.giveUp();
      return null;
    }
    if (trigger != Trigger.LOOK) {
      readers.syncBegins(offered);
    }
    running = guard;
    return trigger;
  }

  private synchronized void end(Lane lane, @Nullable Trigger taken, boolean recorded) {
    queuedIn.remove(lane);
    if (taken != null) {
      running = null;
      wanted = recorded ? wanted : taken.or(wanted);
    }
    // An outcome that a full heap kept from being noted is left to recover(), so as not to spin.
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
        first && duty.get().paused() && !dropped && status.state() != TargetStatus.State.CURRENT
            ? access.foreseenRefusal(access.options())
            : Optional.empty();
    synchronized (this) {
      Instant now = scheduling.clock().instant();
      // An error of a sync stands until a sync ends it.
      if (!standing.hasError() || !standing.hasRun()) {
        standing.inspected(status, now);
      }
      upkeep.ifPresent(standing::keptUp);
      refusal.ifPresent(e -> standing.foresee(e, now));
    }
    status.synced().ifPresent(this::learnRetention);
    upkeep.ifPresent(result -> countCopies());
  }

  private synchronized boolean wasNeverRead() {
    return !standing.wasRead();
  }

  private void countCopies() {
    Instant now = scheduling.clock().instant();
    synchronized (this) {
      if (copiesCountedAt
          .filter(
              last -> !standing.hasCopies() || now.isBefore(last.plus(BETWEEN_COUNTS_OF_COPIES)))
          .isPresent()) {
        return;
      }
      copiesCountedAt = Optional.of(now);
    }
    OptionalLong bytes = access.bytesOfCopies();
    synchronized (this) {
      bytes.ifPresent(standing::holdsCopies);
    }
  }

  private void sync(Trigger trigger, boolean retryCatalogs, SyncGuard guard) {
    catalogs.forEach(catalog -> catalog.retrying(retryCatalogs));
    boolean audit = (trigger == Trigger.AUDIT || trigger == Trigger.SCHEDULE) && auditIsDue();
    SyncOptions.Task task =
        trigger == Trigger.FULL ? SyncOptions.Task.REBUILD : SyncOptions.Task.FOLLOW;
    SyncOptions options =
        access
            .options()
            .doing(dropped ? SyncOptions.Task.DROP : task)
            .auditing(audit)
            .telling(guard);
    long requestsBefore = access.requests();
    SyncResult result =
        guard.isInCopyLane() ? access.syncApart(options, guard) : access.sync(options);
    if (audit && guard.nextLane().isEmpty()) {
      audited(access.requests() - requestsBefore);
    }
    scheduling.observer().copied(result.target(), result.copied());
    record(result, trigger, retryCatalogs, guard).ifPresent(this::report);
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

  private synchronized Optional<RunRecord> record(
      SyncResult result, Trigger trigger, boolean retriedCatalogs, SyncGuard guard) {
    deferredTo = guard.nextLane();
    if (guard.wasStopped()) {
      readers.syncGaveWay();
      readers.giveUp();
      // The next poll that may act takes it up again.
      offered = Optional.empty();
      want(Trigger.LOOK, Optional.empty());
      return Optional.empty();
    }
    if (deferredTo.isPresent()) {
      readers.syncGaveWay();
      standing.gaveWay(result.copied());
      want(trigger, Optional.empty());
      return Optional.empty();
    }
    Instant now = scheduling.clock().instant();
    if (standing.hasRun() && result.commits() > 0 && trigger != Trigger.FULL) {
      result.synced().ifPresent(s -> history.sawLag(Duration.between(s.position().time(), now)));
    }
    boolean skippedCatalogs = standing.isUnpublished() && !retriedCatalogs;
    RunRecord run =
        standing.synced(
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
    readers.syncEnded(!standing.hasError());
    if (standing.isFailed()) {
      readers.giveUp();
      wanted = wanted != null && wanted.isManual() ? wanted : null;
      retry.backOff(now, standing.ranOutOfMemory());
    } else if (standing.awaitsFile()) {
      retry.backOff(now, false);
    } else if (!standing.isUnpublished()) {
      retry.succeeded();
    } else if (!skippedCatalogs) {
      retry.backOff(now, standing.ranOutOfMemory());
    } else if (retry.due().isEmpty()) {
      // This sync took the place of a retry that was due.
      want(Trigger.RETRY, Optional.empty());
    }
    return Optional.of(run);
  }

  private void report(RunRecord run) {
    history.add(run);
    journal.synced(run);
    scheduling.observer().synced(run);
    run.error().ifPresent(scheduling.observer()::failed);
    run.catalogError().ifPresent(scheduling.observer()::failed);
  }

  private void learnRetention(TargetCommit synced) {
    Optional<Duration> retention = access.fileRetention(synced);
    synchronized (this) {
      retention.ifPresent(standing::retains);
    }
  }

  private synchronized void retryNow() {
    retry.cancel();
    want(Trigger.RETRY, Optional.empty());
  }
}
