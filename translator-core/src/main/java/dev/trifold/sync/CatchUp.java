package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Chooses the commits that bring a target to the head. It serves every attempt of one sync. */
final class CatchUp {
  /**
   * A backlog is shown to readers, and cleaned up, after so many commits, or as soon after as the
   * target holds none back.
   */
  private static final int COMMITS_BETWEEN_CLEAN_UPS = 100;

  private final OpenTarget open;
  private final Source source;
  private final Detail detail;
  private final CommitStreamer transfer;
  private final SyncOptions options;
  private final Set<String> warnings;
  private final BooleanSupplier showProgress;
  private boolean catalogsAnswer = true;
  private boolean rebuild;
  private boolean doubtsLog;

  /**
   * Prepares the choice.
   *
   * @param showProgress settles, publishes and maintains in the middle of a backlog, and returns
   *     whether the catalogs answered
   */
  CatchUp(
      OpenTarget open,
      CommitStreamer transfer,
      SyncOptions options,
      Set<String> warnings,
      BooleanSupplier showProgress) {
    this.open = open;
    this.source = open.source();
    this.detail = open.ref().provider().detail();
    this.transfer = transfer;
    this.options = options;
    this.warnings = warnings;
    this.showProgress = showProgress;
    this.rebuild = options.full();
  }

  /** Whether the target is still to be written anew, whatever it holds. */
  boolean rebuilds() {
    return rebuild;
  }

  /** Throws if the table was made again, unless the target is to start over then. */
  void requireSameTable(SourceLog pinned, Position position) {
    if (!pinned.continues(position)) {
      if (!options.rebuildRecreated()) {
        throw open.recreated(position);
      }
      warnings.add("The Delta table was dropped and made again, so the target starts over.");
      rebuild = true;
    }
  }

  /** Replays what it can, and jumps to the head by a snapshot over what it cannot. */
  void to(SourceLog pinned) {
    long head = pinned.head();
    doubtsLog |= synced().filter(held -> held.position().doubtsLog()).isPresent();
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
          catalogsAnswer = showProgress.getAsBoolean();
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
    return transfer.tally().version();
  }
}
