package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.readers.Finding;
import dev.trifold.spi.Copying;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.sync.SyncResult.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One sync of one target: catch up, withdraw or not, settle, erase, publish, maintain. */
final class SyncRun {
  /** Conflicts in a row in which nobody moved the target, or errors that may pass. */
  private static final int MAX_FRUITLESS_ATTEMPTS = 5;

  /** How often a catalog that was overtaken is given the newest commit, within one sync. */
  private static final int MAX_PUBLISH_ROUNDS = 3;

  private static final Duration PAUSE_AFTER_FAILED_EXPIRY = Duration.ofMinutes(5);

  private final OpenTarget open;
  private final Source source;
  private final Target target;
  private final Publishing catalogs;
  private final CommitStreamer streamer;
  private final CatchUp catchUp;
  private final Clock clock;

  private final Warnings warnings = new Warnings();
  private final SyncMemory memory;
  private final SyncOptions options;
  private final Withdrawal withdrawal;
  private final Erasure erasure;
  private Optional<SourceLog> log = Optional.empty();
  private Optional<Instant> copiesExpireAt = Optional.empty();
  private Optional<Instant> withdrawAt = Optional.empty();

  /** As the target was last read. A commit's result need not say. */
  private Optional<String> withdrawnFor = Optional.empty();

  private boolean targetIsRead;
  private boolean targetIsCompared;
  private boolean settled;
  private boolean cannotFollow;
  private boolean baseIsErased;
  private int rereads;
  private boolean repaired;
  private boolean repairsAfterCleanUp;

  SyncRun(OpenTarget open, List<Publisher> publishers, SyncOptions options, SyncMemory memory) {
    this.memory = memory;
    this.options = options;
    this.withdrawal = new Withdrawal(options);
    this.erasure = new Erasure(open, memory, warnings);
    this.open = open;
    this.source = open.source();
    this.target = open.target();
    this.catalogs = new Publishing(open, publishers);
    this.streamer = new CommitStreamer(open, catalogs, options, memory, warnings);
    this.clock = open.ref().context().clock();
    this.catchUp = new CatchUp(open, streamer, options, warnings, this::showProgress);
  }

  SyncResult run() {
    Instant start = clock.instant();
    Optional<TrifoldException> error;
    List<TrifoldException> catalogErrors = List.of();
    int rounds = 0;
    do {
      settled = false;
      repairsAfterCleanUp = false;
      error = attempt(this::syncWithRetries);
      if (settled) {
        Optional<Eraser> eraser =
            open.eraser().filter(any -> !held().moved() && !open.ref().settings().dryRun());
        Optional<TrifoldException> unerased = attempt(() -> eraser.ifPresent(this::erase));
        catalogErrors = publishAndMaintain();
        unerased =
            unerased.or(
                () -> attempt(() -> eraser.ifPresent(each -> each.finish(catalogs.published()))));
        if (options.task() == SyncOptions.Task.PURGE && unerased.isPresent()) {
          error = unerased;
        } else {
          unerased.ifPresent(this::putOff);
        }
      }
    } while (settled
        && (repairsAfterCleanUp || catalogErrors.stream().anyMatch(e -> e.kind() == Kind.CONFLICT))
        && ++rounds < MAX_PUBLISH_ROUNDS);
    catalogErrors.stream().skip(1).forEach(e -> warnings.add(e.asWarning()));
    return result(
        error, catalogErrors.stream().findFirst(), Duration.between(start, clock.instant()));
  }

  private void settle() {
    target.settle();
    catalogs.retainBase();
  }

  private boolean showProgress() {
    settle();
    return publishAndMaintain().isEmpty();
  }

  /** Gives the catalogs' errors. */
  private List<TrifoldException> publishAndMaintain() {
    // A table that is left alone gives its catalogs nothing new, unless something was erased.
    boolean isNews = options.task() != SyncOptions.Task.STAY || rereads > 0;
    List<TrifoldException> catalogErrors = isNews ? catalogs.publish(held()) : List.of();
    if (!isSound()) {
      return catalogErrors;
    }
    // A catalog that lags may name files from before any was retained for it.
    if (commits() > 0 && catalogErrors.isEmpty()) {
      cleanUp(target::maintain);
    }
    if (!cleanUp(this::expireCopies)) {
      copiesExpireAt = Optional.of(clock.instant().plus(PAUSE_AFTER_FAILED_EXPIRY));
    }
    return catalogErrors;
  }

  private void expireCopies() {
    copiesExpireAt =
        open.as(Copying.class)
            .flatMap(
                copying ->
                    copying.expireCopies(() -> source.stateAt(held().position()).fileRetention()));
  }

  /** Returns whether the step ran to its end. */
  private boolean cleanUp(Runnable step) {
    Optional<TrifoldException> error = attempt(step);
    if (error.isPresent() && repairs(error.get())) {
      repairsAfterCleanUp = true;
    } else {
      error.ifPresent(this::putOff);
    }
    return error.isEmpty();
  }

  private void putOff(TrifoldException e) {
    if (e.kind() != Kind.CONFLICT) {
      warnings.add("Clean-up is put off to a later sync: " + e.problem());
    }
  }

  private void erase(Eraser eraser) {
    boolean everything = options.task() == SyncOptions.Task.PURGE;
    if (erasure.ofHistory(eraser, held().position(), everything)) {
      rereadAndSettle();
    }
    Position position = held().position();
    Optional<Predicate<Fingerprint>> isLive =
        log.filter(
                pinned ->
                    pinned.head() > position.version()
                        && (options.task() == SyncOptions.Task.STAY || cannotFollow))
            .flatMap(pinned -> erasure.liveIfBaseIsVacuumed(eraser, position, pinned, everything));
    if (isLive.isPresent()) {
      if (withdrawnFor.isEmpty()) {
        open.withdraw(Optional.of(ErrorCode.VERSION_VACUUMED.label()));
        rereadAndSettle();
      }
      if (withdrawnFor.isPresent() && held().position().equals(position)) {
        memory.intact = Optional.empty();
        baseIsErased = true;
        warnings.addAll(eraser.eraseBase(isLive.get()));
        rereadAndSettle();
      }
    }
  }

  private void rereadAndSettle() {
    rereads++;
    read();
    settle();
  }

  private void read() {
    streamer.found(target.current());
    withdrawnFor = synced().flatMap(TargetCommit::withdrawnFor);
  }

  /** Whether what the target holds may be cleaned up, and named to catalogs as right. */
  private boolean isSound() {
    return !baseIsErased
        && (commits() > 0
            || (targetIsCompared && !(held().outdated() || catchUp.distrustsTarget())));
  }

  private void syncWithRetries() {
    int fruitless = 0;
    while (true) {
      long before = version();
      try {
        syncOnce();
        return;
      } catch (RuntimeException thrown) {
        TrifoldException e = TrifoldException.of(thrown);
        if (repairs(e)) {
          continue;
        }
        fruitless = version() > before ? 0 : fruitless + 1;
        if ((e.kind() != Kind.CONFLICT && e.kind() != Kind.TRANSIENT)
            || fruitless >= (e.kind() == Kind.CONFLICT ? MAX_FRUITLESS_ATTEMPTS : 2)
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
      }
    }
  }

  /**
   * A target is derived data, so a sync repairs it, once. What another writer changed is not
   * damage.
   */
  private boolean repairs(TrifoldException e) {
    if (!e.is(ErrorCode.TARGET_DAMAGED) || repaired || options.task() == SyncOptions.Task.STAY) {
      return false;
    }
    repaired = true;
    memory.intact = Optional.empty();
    catchUp.repair(e.problem());
    return true;
  }

  private void syncOnce() {
    targetIsRead = false;
    targetIsCompared = false;
    Optional<TrifoldException> stop = attempt(this::follow);
    cannotFollow = stop.filter(TrifoldException::canBeJumpedOver).isPresent();
    // Commits before a refusal or a damaged log file are right, and readers should get them.
    boolean baseIsKnown =
        targetIsRead
            && stop.filter(
                    e ->
                        e.kind() == Kind.CONFLICT
                            || e.kind() == Kind.TRANSIENT
                            || e.kind() == Kind.DAMAGED_TARGET)
                .isEmpty();
    if (baseIsKnown) {
      withdrawOrServe(stop);
      if (synced().isPresent() && (isSound() || withdrawnFor.isPresent())) {
        settle();
        settled = true;
      }
    }
    if (stop.isPresent()) {
      throw stop.get();
    }
  }

  private void follow() {
    Supplier<Boolean> lostOldestFile =
        open.ref().context().ioExecutor().start(() -> open.hasLostOldestFile(memory.intact));
    SourceLog pinned = readTargetAndLog();
    log = Optional.of(pinned);
    if (options.task() == SyncOptions.Task.STAY || options.task() == SyncOptions.Task.DROP) {
      stay(pinned);
      return;
    }
    if (lostOldestFile.get() || options.audit()) {
      memory.intact = Optional.empty();
    }
    checkFiles();
    synced().ifPresent(held -> catchUp.compare(pinned, held));
    if (catchUp.distrustsTarget()) {
      memory.intact = Optional.empty();
    }
    targetIsCompared = true;
    catchUp.to(pinned);
    restoreTags(pinned);
  }

  private void stay(SourceLog pinned) {
    targetIsCompared = withdrawnFor.isEmpty();
    if (options.task() == SyncOptions.Task.DROP
        && (synced().isPresent() || catchUp.foundTargetWrong())) {
      synced().ifPresent(held -> catchUp.judge(pinned, held));
      if (version() != pinned.head() || catchUp.foundTargetWrong()) {
        throw open.dropped();
      }
      warnings.add(open.dropped().asWarning());
    }
  }

  private void withdrawOrServe(Optional<TrifoldException> stop) {
    Instant now = clock.instant();
    var outcome =
        new Withdrawal.Outcome(
            synced(), stop, catchUp.foundTargetWrong(), stop.flatMap(e -> behindSince()));
    Optional<Instant> due = withdrawal.dueAt(outcome);
    withdrawAt = due.filter(now::isBefore);
    if (commits() > 0 && withdrawnFor.isPresent()) {
      // A repair may have ended the withdrawal.
      read();
    }
    if (due.isPresent() && withdrawAt.isEmpty()) {
      if (withdrawnFor.isEmpty()) {
        open.withdraw(stop.map(TrifoldException::code));
        synced().ifPresent(held -> read());
      }
    } else if (withdrawnFor.isPresent() && withdrawal.isOver(outcome, now)) {
      if (!open.ref().settings().dryRun()) {
        // An erasure may have taken any of its files.
        open.checkFiles(true);
      }
      open.withdraw(Optional.empty());
      read();
    }
  }

  private Optional<Instant> behindSince() {
    return log.flatMap(pinned -> pinned.firstTimeAfter(version()));
  }

  private void checkFiles() {
    if (memory.intact.isEmpty()
        && !catchUp.distrustsTarget()
        && synced().filter(held -> !held.outdated()).isPresent()) {
      memory.intact = Optional.of(open.checkFiles(options.audit() || repaired));
    }
  }

  private void restoreTags(SourceLog pinned) {
    // A dry run makes no copies, so it would miss them.
    if (memory.intact.isEmpty() && !open.ref().settings().dryRun()) {
      memory.intact = Optional.of(open.checkFiles(true));
    }
    Optional<SelfChecking.Intact> found = memory.intact;
    memory.intact = Optional.empty();
    found.ifPresent(
        intact -> intact.lostTags().forEach(version -> catchUp.restoreTag(pinned, version)));
    memory.intact = found.map(intact -> new SelfChecking.Intact(intact.oldest(), List.of()));
  }

  /**
   * The head must not be older than the position. So the log is listed after the target is read, or
   * meanwhile if the position is one that was known before.
   */
  private SourceLog readTargetAndLog() {
    Optional<Position> known = memory.position;
    memory.position = Optional.empty();
    Optional<Supplier<SourceLog>> early =
        known.map(
            position ->
                open.ref().context().ioExecutor().start(() -> source.openForNext(position)));
    try {
      read();
    } catch (TrifoldException e) {
      if (!(catchUp.rebuilds()
          ? e.kind() == Kind.DAMAGED_TARGET
          : catchUp.distrustsTarget() && e.is(ErrorCode.TARGET_DAMAGED))) {
        throw e;
      }
      streamer.found(Optional.empty());
    }
    targetIsRead = true;
    Optional<Position> position = synced().map(TargetCommit::position);
    return early.isPresent() && position.equals(known) ? early.get().get() : source.open(position);
  }

  private SyncResult result(
      Optional<TrifoldException> error, Optional<TrifoldException> catalogError, Duration took) {
    Status status = commits() > 0 ? Status.SYNCED : Status.CURRENT;
    Optional<Instant> behindSince = Optional.empty();
    List<Finding> readerFaults = new ArrayList<>();
    if (error.isPresent()) {
      status = error.get().kind() == Kind.UNSUPPORTED ? Status.REFUSED : Status.FAILED;
      behindSince = behindSince();
    } else if (synced().isPresent()) {
      attempt(
              () -> {
                TableState state = source.stateAt(held().position());
                open.warnings(state).forEach(warnings::add);
                open.as(Explaining.class)
                    .ifPresent(explaining -> readerFaults.addAll(explaining.readerFaults(state)));
              })
          .ifPresent(e -> warnings.add(e.asWarning()));
    }
    OptionalLong head = log.isPresent() ? OptionalLong.of(log.get().head()) : OptionalLong.empty();
    return new SyncResult(
        source.location(),
        open.ref().name(),
        status,
        synced(),
        head,
        behindSince,
        commits(),
        streamer.tally().filesAdded(),
        streamer.tally().filesRemoved(),
        streamer.copied(),
        Stream.of(copiesExpireAt, erasure.dueAt(), withdrawAt)
            .flatMap(Optional::stream)
            .min(Comparator.naturalOrder()),
        erasure.watched(),
        memory.intact,
        took,
        error,
        catalogError,
        warnings.toList(),
        readerFaults);
  }

  private Optional<TargetCommit> synced() {
    return streamer.tally().synced();
  }

  private long commits() {
    return streamer.tally().commits();
  }

  private TargetCommit held() {
    return synced().orElseThrow();
  }

  private long version() {
    return streamer.tally().version();
  }

  private static Optional<TrifoldException> attempt(Runnable step) {
    try {
      step.run();
      return Optional.empty();
    } catch (RuntimeException | OutOfMemoryError e) {
      return Optional.of(TrifoldException.of(e));
    }
  }
}
