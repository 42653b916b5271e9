package dev.trifold.server.schedule;

import static java.util.Objects.requireNonNull;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.job.TableJob;
import dev.trifold.server.schedule.Workers.Pool;
import dev.trifold.spi.Source;
import dev.trifold.spi.TargetProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches one table's source, and tells each of its targets what it finds. No public method calls
 * the storage or waits for a sync.
 */
public final class TableRunner {

  private final TableSpec spec;
  private final String id;
  private final TableJob job;
  private final StoreHealth store;
  private final Runnable probe = this::probeStore;
  private final CronAlarm cron;
  private final PollPlan plan;
  private final boolean charged;
  private final RunHistory history;
  private final SchedulerContext scheduling;
  private final TableLogger log;

  private volatile SyncPolicy policy;
  private volatile List<TargetRunner> targets = List.of();
  private Optional<Source.Head> head = Optional.empty();
  private Optional<ErrorRecord> error = Optional.empty();
  private int failures;
  private boolean polling;
  private @Nullable Trigger wanted;
  private Execution.@Nullable Alarm nextPoll;
  private Optional<Instant> checkedAt = Optional.empty();

  /** A request or a scheduled sync, until a poll gets through to pass it on. */
  private @Nullable Trigger owed;

  private boolean stopped;

  /**
   * It does nothing of its own accord until {@link #assign} makes it this daemon's.
   *
   * @param charged whether requests to the table's store cost money
   */
  public TableRunner(
      TableSpec spec,
      TableJob job,
      boolean charged,
      RunHistory history,
      SchedulerContext scheduling) {
    this.spec = spec;
    this.id = spec.id();
    this.job = job;
    this.charged = charged;
    this.store = scheduling.stores().of(spec.location());
    this.cron = new CronAlarm(spec, scheduling, this::onSchedule);
    this.plan =
        new PollPlan(
            spec,
            charged,
            scheduling.stores().eventsOf(spec.location()),
            scheduling.clock().instant());
    this.history = history;
    this.scheduling = scheduling;
    this.log = new TableLogger(spec.location());
    this.policy = new SyncPolicy(spec.schedule().isContinuous(), false, false);
  }

  public String id() {
    return id;
  }

  public TableSpec spec() {
    return spec;
  }

  /** The targets that it is meant to keep current, as far as the table's format is known. */
  public List<TargetProvider> wantedTargets() {
    return spec.targetsIn(job);
  }

  public TableJob job() {
    return job;
  }

  public RunHistory history() {
    return history;
  }

  /** Says whether the table is paused, and whether this daemon is the one that polls it. */
  public synchronized void assign(boolean paused, boolean owned) {
    var next = new SyncPolicy(policy.continuous(), paused, owned);
    if (next.equals(policy) || stopped) {
      return;
    }
    policy = next;
    if (owned) {
      store.addProbe(probe);
      poll(Trigger.POLL);
    } else {
      store.removeProbe(probe);
      if (owed == null) {
        cancelNextPoll();
      }
    }
    cron.start();
  }

  /** Polls at once, if the table is this daemon's to poll. */
  public void pollNow() {
    if (policy.owned()) {
      poll(Trigger.POLL);
    }
  }

  /** Marks the table dirty. With a version that is already synced, it costs only one poll. */
  public void notified(OptionalLong version) {
    synchronized (this) {
      plan.notified(scheduling.clock().instant());
    }
    if (!policy.allows(Trigger.NOTIFICATION)) {
      if (policy.paused()) {
        pollNow();
      }
      return;
    }
    List<TargetRunner> known = targets;
    boolean allTookIt = !known.isEmpty();
    for (TargetRunner target : known) {
      allTookIt &= target.notified(version);
    }
    if (!allTookIt || hasPollError()) {
      poll(Trigger.NOTIFICATION);
    }
  }

  /** Syncs every target now, though it be paused, refused, scheduled or backing off. */
  public void syncNow(boolean full) {
    poll(full ? Trigger.FULL : Trigger.REQUEST);
  }

  /** Polls at once, and syncs what that finds unless the table is paused or scheduled. */
  public void refresh() {
    poll(Trigger.READER);
  }

  /** Whether it syncs as soon as it knows of a commit. */
  public boolean follows() {
    return policy.allows(Trigger.READER);
  }

  /** What the last poll found. */
  public synchronized Optional<Source.Head> head() {
    return head;
  }

  /**
   * Brings one target to a head that the caller has just seen, and completes with whether it got
   * there. The other targets follow by a poll.
   */
  public synchronized CompletableFuture<Boolean> reach(String target, Source.Head seen) {
    if (!head.equals(Optional.of(seen))) {
      refresh();
    }
    if (targets.isEmpty()) {
      targets = open(wantedTargets());
    }
    return targets.stream()
        .filter(runner -> runner.name().equals(target))
        .findAny()
        .map(runner -> runner.reach(seen))
        .orElseGet(() -> CompletableFuture.completedFuture(false));
  }

  /** Whether no poll and no sync waits or runs. */
  public synchronized boolean isIdle() {
    return !polling && wanted == null && targets.stream().allMatch(TargetRunner::isIdle);
  }

  /** Whether the polls vouch that the table still exists. */
  public synchronized boolean isSeen() {
    return policy.owned() && head.isPresent() && error.isEmpty();
  }

  /** A refused target is left out: its lag only grows, and would hide that of the others. */
  public void sampleLag() {
    history.sample(
        view().targets().stream()
            .filter(target -> target.error().filter(e -> e.kind() == Kind.UNSUPPORTED).isEmpty())
            .map(TargetView::lag)
            .max(Duration::compareTo)
            .orElse(Duration.ZERO));
  }

  /** Takes up the steps that were lost while the heap was full. Otherwise it does nothing. */
  public synchronized void tick() {
    if (!polling && (wanted != null || (nextPoll == null && policy.owned()))) {
      poll(Trigger.POLL);
    }
    cron.fireIfOverdue();
    targets.forEach(TargetRunner::tick);
  }

  /** A sync that runs is left to finish. */
  public synchronized void stop() {
    stopped = true;
    cancelNextPoll();
    cron.stop();
    store.removeProbe(probe);
    targets.forEach(TargetRunner::stop);
  }

  public synchronized TableView view() {
    Instant now = scheduling.clock().instant();
    List<TargetView> views =
        targets.stream()
            .map(target -> target.view(now))
            // A dropped target is shown for as long as it exists.
            .filter(
                view -> !view.dropped() || view.version().isPresent() || view.error().isPresent())
            .toList();
    SyncState worst =
        views.stream()
            .map(TargetView::state)
            .min(SyncState::compareTo)
            .orElse(policy.show(SyncState.BEHIND));
    Optional<ErrorRecord> problem = store.problem().or(() -> error);
    return new TableView(
        id,
        spec,
        problem.isPresent() ? policy.show(SyncState.FAILED) : worst,
        views.stream().flatMapToLong(view -> view.sourceVersion().stream()).max(),
        checkedAt,
        plan.interval(now),
        cron.due(),
        problem,
        views);
  }

  private synchronized boolean hasPollError() {
    return error.isPresent();
  }

  private synchronized void poll(Trigger trigger) {
    wanted = trigger.or(wanted);
    if (!polling && !stopped) {
      cancelNextPoll();
      scheduling
          .workers()
          .run(error.isPresent() ? Pool.BACKGROUND : Pool.POLL, store, this::runPoll);
      polling = true;
    }
  }

  private void runPoll() {
    Instant start = null;
    Trigger trigger;
    Optional<Source.Head> before;
    synchronized (this) {
      trigger = requireNonNull(wanted).or(owed);
      wanted = null;
      owed = trigger.isManual() || trigger == Trigger.SCHEDULE ? trigger : null;
      before = head;
    }
    try {
      start = scheduling.clock().instant();
      PollPlan.Step step = nextStep(start, trigger);
      Source.Head found = step.ask(job.source(), before);
      if (step.checksTargets()) {
        targets.forEach(TargetRunner::checkFiles);
      }
      announce(found, start, trigger, before.isEmpty() ? job.besides(wantedTargets()) : List.of());

    } catch (RuntimeException | Error e) {
      pollFailed(Failures.of(e));
    } finally {
      planNextPoll(before.isEmpty(), start);
    }
  }

  private synchronized PollPlan.Step nextStep(Instant now, Trigger trigger) {
    return plan.next(now, trigger == Trigger.POLL && error.isEmpty());
  }

  private void probeStore() {
    job.context()
        .storage()
        .stat(spec.location().resolve(job.sources().lastKnown().metadataFolder()));
  }

  private List<TargetRunner> open(List<TargetProvider> kinds) {
    return kinds.stream()
        .map(
            target ->
                new TargetRunner(spec, target, job, charged, () -> policy, history, scheduling))
        .toList();
  }

  private synchronized void announce(
      Source.Head found, Instant asOf, Trigger trigger, List<TargetProvider> dropped) {
    if (stopped) {
      return;
    }
    boolean moved = !head.equals(Optional.of(found));
    log.outcome("source", error, Optional.empty());
    targets =
        Stream.concat(
                (targets.isEmpty() ? open(wantedTargets()) : targets).stream(),
                open(dropped).stream())
            .toList();
    error = Optional.empty();
    failures = 0;
    for (TargetRunner target : targets) {
      target.polled(found, trigger, moved);
    }
    plan.polled(head, found, asOf);
    head = Optional.of(found);
    checkedAt = Optional.of(asOf);
    owed = null;
  }

  private synchronized void pollFailed(TrifoldException thrown) {
    if (thrown.is(ErrorCode.ACCESS_POLICY) && failures == 0) {
      targets = targets.isEmpty() ? open(wantedTargets()) : targets;
      targets.forEach(TargetRunner::sourceRefuses);
    }
    failures++;
    log.outcome("source", error, Optional.of(thrown));
    error = Optional.of(ErrorRecord.of(thrown, error, scheduling.clock().instant()));
    scheduling.observer().failed(error.get());
  }

  private synchronized void planNextPoll(boolean wasFirst, @Nullable Instant start) {
    polling = false;
    if (wanted != null) {
      poll(wanted);
    } else if ((policy.owned() || owed != null) && !stopped) {
      Duration took =
          start == null ? Duration.ZERO : Duration.between(start, scheduling.clock().instant());
      nextPoll =
          scheduling
              .execution()
              .after(delay(wasFirst, longer(took, Duration.ZERO)), () -> poll(Trigger.POLL));
    }
  }

  private Duration delay(boolean wasFirst, Duration took) {
    Duration interval = plan.interval(scheduling.clock().instant());
    var random = ThreadLocalRandom.current();
    if (error.filter(e -> e.is(ErrorCode.OUT_OF_MEMORY)).isPresent()) {
      return Delays.afterOutOfMemory(failures, random);
    }
    if (failures > 0) {
      return Delays.backoff(interval, failures + 1, random);
    }
    return wasFirst ? Delays.within(interval, random) : Delays.around(interval, random).minus(took);
  }

  private void cancelNextPoll() {
    Execution.Alarm planned = nextPoll;
    nextPoll = null;
    if (planned != null) {
      planned.cancel();
    }
  }

  private void onSchedule() {
    if (policy.allows(Trigger.SCHEDULE)) {
      poll(Trigger.SCHEDULE);
    }
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
