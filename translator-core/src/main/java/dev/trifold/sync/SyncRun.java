package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.sync.SyncResult.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One sync of one target: catch up, settle, publish, maintain. */
final class SyncRun {
  /** Conflicts in a row in which nobody moved the target, or errors that may pass. */
  private static final int MAX_FRUITLESS_ATTEMPTS = 5;

  /**
   * A backlog is shown to readers, and cleaned up, after so many commits, or as soon after as the
   * target holds none back.
   */
  private static final int COMMITS_BETWEEN_CLEAN_UPS = 100;

  /** How often a catalog that was overtaken is given the newest commit, within one sync. */
  private static final int MAX_PUBLISH_ROUNDS = 3;

  private static final Duration PAUSE_AFTER_FAILED_EXPIRY = Duration.ofMinutes(5);

  private final OpenTarget open;
  private final Source source;
  private final Detail detail;
  private final Target target;
  private final Publishing catalogs;
  private final CommitStreamer transfer;
  private final SyncOptions options;
  private final Clock clock;

  private final Set<String> warnings = new LinkedHashSet<>();
  private Optional<Position> expected;
  private Optional<SourceLog> log = Optional.empty();
  private Optional<Instant> copiesExpireAt = Optional.empty();
  private boolean catalogsAnswer = true;
  private boolean settled;
  private boolean rebuild;
  private boolean doubtsLog;

  /** The position is where the last sync of this instance left the target. */
  SyncRun(
      OpenTarget open,
      List<Publisher> publishers,
      SyncOptions options,
      Optional<Position> expected) {
    this.expected = expected;
    this.open = open;
    this.source = open.source();
    this.target = open.target();
    this.detail = open.ref().provider().detail();
    this.catalogs = new Publishing(open, publishers);
    this.transfer = new CommitStreamer(open, options, warnings);
    this.options = options;
    this.clock = open.ref().context().clock();
    this.rebuild = options.full();
  }

  SyncResult run() {
    Instant start = clock.instant();
    Optional<TrifoldException> error;
    List<TrifoldException> catalogErrors = List.of();
    int rounds = 0;
    do {
      settled = false;
      error = attempt(this::syncWithRetries);
      if (settled) {
        catalogErrors = publishAndMaintain();
      }
    } while (settled
        && catalogErrors.stream().anyMatch(e -> e.kind() == Kind.CONFLICT)
        && ++rounds < MAX_PUBLISH_ROUNDS);
    catalogErrors.stream().skip(1).forEach(e -> warnings.add(e.getMessage()));
    return result(
        error, catalogErrors.stream().findFirst(), Duration.between(start, clock.instant()));
  }

  private void settle() {
    target.settle();
    catalogs.retainBase();
  }

  /** Gives the catalogs' errors. */
  private List<TrifoldException> publishAndMaintain() {
    List<TrifoldException> catalogErrors = catalogs.publish(held());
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
    copiesExpireAt = target.expireCopies(() -> source.stateAt(held().position()).fileRetention());
  }

  /** Returns whether the step ran to its end. */
  private boolean cleanUp(Runnable step) {
    Optional<TrifoldException> error = attempt(step);
    error
        .filter(e -> e.kind() != Kind.CONFLICT)
        .ifPresent(e -> warnings.add("Clean-up is put off to a later sync: " + e.problem()));
    return error.isEmpty();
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
        fruitless = version() > before ? 0 : fruitless + 1;
        if ((e.kind() != Kind.CONFLICT && e.kind() != Kind.TRANSIENT)
            || fruitless >= (e.kind() == Kind.CONFLICT ? MAX_FRUITLESS_ATTEMPTS : 2)
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
      }
    }
  }

  private void syncOnce() {
    SourceLog pinned = readTargetAndLog();
    log = Optional.of(pinned);
    synced().ifPresent(held -> requireSameTable(pinned, held.position()));
    Optional<TrifoldException> stop = attempt(() -> catchUp(pinned));
    // Commits before a refusal or a damaged log file are right, and readers should get them.
    boolean baseIsKnown =
        stop.filter(e -> e.kind() == Kind.CONFLICT || e.kind() == Kind.TRANSIENT).isEmpty();
    if (baseIsKnown && synced().isPresent() && (commits() > 0 || !synced().get().outdated())) {
      settle();
      settled = true;
    }
    if (stop.isPresent()) {
      throw stop.get();
    }
  }

  /**
   * The head must not be older than the position. So the log is listed after the target is read, or
   * meanwhile if the position is one that was known before.
   */
  private SourceLog readTargetAndLog() {
    Optional<Position> known = expected;
    expected = Optional.empty();
    Optional<Supplier<SourceLog>> early =
        known.map(
            position -> open.ref().context().overlap().start(() -> source.openForNext(position)));
    try {
      transfer.found(target.current());
    } catch (TrifoldException e) {
      if (!rebuild || e.kind() != Kind.DAMAGED_TARGET) {
        throw e;
      }
      transfer.found(Optional.empty());
    }
    Optional<Position> position = synced().map(TargetCommit::position);
    doubtsLog |= position.filter(Position::doubtsLog).isPresent();
    return early.isPresent() && position.equals(known) ? early.get().get() : source.open(position);
  }

  private void requireSameTable(SourceLog pinned, Position position) {
    if (!pinned.continues(position)) {
      if (!options.rebuildRecreated()) {
        throw open.recreated(position);
      }
      warnings.add("The Delta table was dropped and made again, so the target starts over.");
      rebuild = true;
    }
  }

  /** Replays what it can, and jumps to the head by a snapshot over what it cannot. */
  private void catchUp(SourceLog pinned) {
    long head = pinned.head();
    if (options.fromVersion().isPresent() && synced().isPresent() && commits() == 0) {
      warnings.add(
          "--from-version applies only to a first sync. Run trifold reset to start again.");
    }
    if (rebuild || synced().isEmpty()) {
      start(pinned);
    }
    boolean rewritten = pinned.wasRewritten(held().position());
    if (held().outdated() && version() < head && !rewritten) {
      // Written again where it stands, the target gets no gap in its history.
      skippable(() -> snapshot(pinned, version(), Mode.SNAPSHOT));
    }
    boolean stale = held().outdated() || rewritten;
    Optional<TrifoldException> obstacle =
        version() < head && !stale ? skippable(() -> replay(pinned)) : Optional.empty();
    if (version() < head || stale) {
      long skipped = version() + 1;
      snapshot(pinned, head, Mode.SNAPSHOT);
      obstacle
          .filter(e -> e.kind() == Kind.FAILED && !e.is(ErrorCode.VERSION_UNAVAILABLE))
          .ifPresent(
              e ->
                  warnings.add(
                      "Version "
                          + skipped
                          + " was skipped, and the target went straight to version "
                          + head
                          + ". "
                          + e.problem()));
    }
  }

  /** Runs a step, and gives its error if a snapshot of the head may get past that. */
  private static Optional<TrifoldException> skippable(Runnable step) {
    try {
      step.run();
      return Optional.empty();
    } catch (TrifoldException e) {
      if (!canBeJumpedOver(e) && !e.is(ErrorCode.VERSION_UNAVAILABLE)) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  private void start(SourceLog pinned) {
    Mode mode = rebuild ? Mode.REBUILD : Mode.SNAPSHOT;
    // Readers never see a target go backwards, so earlier history needs an empty one.
    long first =
        synced().isPresent()
            ? pinned.head()
            : options
                .fromVersion()
                .orElseGet(() -> open.begunVersion(pinned).orElse(pinned.head()));
    try {
      snapshot(pinned, first, mode);
    } catch (TrifoldException e) {
      boolean logMovedOn = options.fromVersion().isEmpty() && e.is(ErrorCode.VERSION_UNAVAILABLE);
      if (first == pinned.head() || !(canBeJumpedOver(e) || logMovedOn)) {
        throw e;
      }
      warnings.add(
          "History starts at version " + pinned.head() + ", not " + first + ": " + e.problem());
      snapshot(pinned, pinned.head(), mode);
    }
    rebuild = false;
  }

  private void replay(SourceLog pinned) {
    Optional<Cursor<Update>> missing = pinned.commitsAfter(held().position(), detail);
    if (missing.isEmpty()) {
      return;
    }
    transfer.expectCommits(pinned.head() - version());
    long cleanedUpAt = 0;
    try (var updates = new FootersAhead(missing.get(), source, open.ref().context())) {
      for (Optional<Update> update = updates.next(); update.isPresent(); update = updates.next()) {

        boolean isLast = update.get().state().version() == pinned.head();
        follow(pinned, update.get(), updates, !isLast);
        boolean cleanUpIsDue =
            commits() - cleanedUpAt >= COMMITS_BETWEEN_CLEAN_UPS && !transfer.holdsBack();
        // A catalog that is down is not waited for again before the end.
        if (cleanUpIsDue && !isLast && catalogsAnswer) {
          cleanedUpAt = commits();
          settle();
          catalogsAnswer = publishAndMaintain().isEmpty();
        }
      }
    } finally {
      // The commits before an error are right.
      transfer.flush();
    }
  }

  private void follow(SourceLog pinned, Update update, FootersAhead footers, boolean moreFollows) {
    try {
      commit(
          update,
          each -> transfer.commit(pinned, each, Mode.INCREMENTAL, footers::inspect, moreFollows));
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NEEDS_SNAPSHOT) {
        throw e;
      }
      transfer.flush();
      snapshot(pinned, update.state().version(), Mode.SNAPSHOT);
    }
  }

  private void snapshot(SourceLog pinned, long version, Mode mode) {
    commit(
        pinned.snapshot(version, detail),
        each -> transfer.commit(pinned, each, mode, source::inspect, false));
  }

  private void commit(Update update, Consumer<Update> write) {
    try {
      write.accept(doubtsLog ? update.doubtingLog() : update);
    } catch (FooterCheck.LogRefuted e) {
      doubtsLog = true;
      warnings.add(
          e.getMessage()
              + " From now on, Trifold opens every new file of this table, and goes by its footer.");
      // As after a lost race, the sync starts again from what the target holds.
      throw TrifoldException.conflict("The commit must be made again, from the footers.");
    }
  }

  /**
   * A later version may be free of a refused feature or a vacuumed file, and a checkpoint may cover
   * a damaged commit.
   */
  private static boolean canBeJumpedOver(TrifoldException e) {
    return e.kind() == Kind.UNSUPPORTED
        || e.kind() == Kind.NOT_FOUND
        || e.is(ErrorCode.LOG_DAMAGED)
        || e.is(ErrorCode.DELETION_VECTOR_DAMAGED);
  }

  private SyncResult result(
      Optional<TrifoldException> error, Optional<TrifoldException> catalogError, Duration took) {
    Status status = commits() > 0 ? Status.SYNCED : Status.CURRENT;
    Optional<Instant> behindSince = Optional.empty();
    if (error.isPresent()) {
      status = error.get().kind() == Kind.UNSUPPORTED ? Status.REFUSED : Status.FAILED;
      behindSince = log.flatMap(pinned -> pinned.firstTimeAfter(version()));
    } else {
      attempt(() -> warnings.addAll(target.warnings(source.stateAt(held().position()))))
          .ifPresent(e -> warnings.add(e.getMessage()));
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
        transfer.tally().filesAdded(),
        transfer.tally().filesRemoved(),
        transfer.copied(),
        copiesExpireAt,
        took,
        error,
        catalogError,
        warnings.stream().map(Text::oneLine).toList());
  }

  private Optional<TargetCommit> synced() {
    return transfer.tally().synced();
  }

  private long commits() {
    return transfer.tally().commits();
  }

  private TargetCommit held() {
    return synced().orElseThrow();
  }

  private long version() {
    return synced().map(held -> held.position().version()).orElse(-1L);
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
