package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.Copying;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SourceLog.Match;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.verify.RowAudit;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/** Chooses the commits that bring a target to the head. It serves every attempt of one sync. */
final class CatchUp {
  /**
   * A backlog is shown to readers, and cleaned up, after so many commits, or as soon after as the
   * target holds none back.
   */
  private static final int COMMITS_BETWEEN_CLEAN_UPS = 100;

  private final OpenTarget open;

  private final Detail detail;
  private final CommitStreamer streamer;
  private final SyncOptions options;
  private final Warnings warnings;
  private final BooleanSupplier showProgress;
  private boolean catalogsAnswer = true;

  /** How the target must be written again before any commit can follow, until that is done. */
  private Optional<Mode> redo;

  private Optional<String> repairedFor = Optional.empty();
  private boolean targetIsWrong;
  private boolean audited;

  /**
   * Prepares the choice.
   *
   * @param showProgress settles, publishes and maintains in the middle of a backlog, and returns
   *     whether the catalogs answered
   */
  CatchUp(
      OpenTarget open,
      CommitStreamer streamer,
      SyncOptions options,
      Warnings warnings,
      BooleanSupplier showProgress) {
    this.open = open;

    this.detail = open.ref().provider().descriptor().detail();
    this.streamer = streamer;
    this.options = options;
    this.warnings = warnings;
    this.showProgress = showProgress;
    this.redo =
        switch (options.task()) {
          case REBUILD -> Optional.of(Mode.REBUILD);
          case PURGE -> Optional.of(Mode.PURGE);
          default -> Optional.empty();
        };
  }

  /** Whether the target is still to be written anew, whatever it holds. */
  boolean rebuilds() {
    return redo.equals(Optional.of(Mode.REBUILD));
  }

  /** Whether what the target holds is known to be broken, or is to be thrown away. */
  boolean distrustsTarget() {
    return redo.filter(mode -> !mode.trustsTarget()).isPresent();
  }

  /** Whether the target has lost files, or has rows that are not the source's. */
  boolean foundTargetWrong() {
    return targetIsWrong;
  }

  /** Has the target written again, and says why. */
  void repair(String reason) {
    targetIsWrong = true;
    if (!distrustsTarget()) {
      repairedFor = Optional.of(reason);
      redo = Optional.of(Mode.REPAIR);
    }
  }

  /**
   * Finds out whether commits may follow the position. Throws if the table was made again, unless
   * the target is to start over then.
   */
  void compare(SourceLog pinned, TargetCommit held) {
    Match match = pinned.match(held.position());
    if (match == Match.OTHER_TABLE) {
      targetIsWrong = true;
      if (!distrustsByRequest()
          && !options.rebuildRecreated().orElseGet(() -> open.tagNames().isEmpty())) {
        throw open.recreated(held.position());
      }
      warnings.add(
          "The source table was dropped and made again, or its log was rolled back, so the target starts over.");
      redo = Optional.of(Mode.REBUILD);
    } else if (match == Match.REWRITTEN) {
      repair("A commit of the source has changed since it was synced.");
    } else if (!distrustsTarget()) {
      boolean unchecked = options.footers() && !held.position().footersRead();
      boolean stale = match == Match.UNSURE || held.outdated() || unchecked;
      redo = stale ? Optional.of(Mode.SNAPSHOT) : Optional.empty();
      if (!held.outdated()
          && held.withdrawnFor().isEmpty()
          && (match == Match.UNSURE || (options.audit() && !audited))) {
        skippable(() -> audit(pinned, held.position()));
      }
    }
  }

  /** Notes whether a target that is not to be written has rows of another table or log. */
  void judge(SourceLog pinned, TargetCommit held) {
    Match match = pinned.match(held.position());
    targetIsWrong |= match == Match.OTHER_TABLE || match == Match.REWRITTEN;
  }

  private boolean distrustsByRequest() {
    return options.task() == SyncOptions.Task.REBUILD || options.task() == SyncOptions.Task.PURGE;
  }

  private void audit(SourceLog pinned, Position held) {
    if (RowAudit.differs(pinned, held, open.ref(), this::audited)) {
      repair("The target's rows are not those of the source's version " + held.version() + ".");
    }
    audited = true;
  }

  private void audited(long files) {
    options.limit().requireFiles(files);
    options.progress().advanced(0, 1, files);
  }

  /** Replays what it can, and jumps to the head by a snapshot over what it cannot. */
  void to(SourceLog pinned) {
    long head = pinned.head();
    if (options.fromVersion().isPresent() && synced().isPresent() && commits() == 0) {
      warnings.add(
          "--from-version applies only to a first sync. Run trifold reset to start again.");
    }
    if (rebuilds() || synced().isEmpty()) {
      start(pinned);
    }
    if (redo.equals(Optional.of(Mode.PURGE)) && skippable(() -> purge(pinned)).isEmpty()) {
      return;
    }
    if (redo.isPresent() && version() < head) {
      // Written again where it stands, the target gets no gap in its history.
      skippable(() -> snapshot(pinned, version()));
    }
    Optional<TrifoldException> obstacle =
        version() < head && redo.isEmpty() ? skippable(() -> replay(pinned)) : Optional.empty();
    if (version() < head || redo.isPresent()) {
      long stuckAt = version();
      snapshot(pinned, head);
      obstacle
          .filter(e -> e.kind() == Kind.FAILED && !e.is(ErrorCode.VERSION_UNAVAILABLE))
          .ifPresent(
              e ->
                  warnings.add(
                      "The version after "
                          + stuckAt
                          + " was skipped, and the target went straight to version "
                          + head
                          + ". "
                          + e.problem()));
    }
  }

  /** Writes a tagged version again, if the source still has it. */
  void restoreTag(SourceLog pinned, long version) {
    skippable(() -> streamer.commit(pinned, pinned.snapshot(version, detail), Mode.TAG, false))
        .ifPresent(
            e ->
                warnings.add(
                    "The tags on version "
                        + version
                        + " have lost files, and readers of them get an error. They cannot be written again: "
                        + e.problem()));
  }

  /** Runs a step, and gives its error if a snapshot of the head may get past that. */
  private static Optional<TrifoldException> skippable(Runnable step) {
    try {
      step.run();
      return Optional.empty();
    } catch (TrifoldException e) {
      if (!e.canBeJumpedOver() && !e.is(ErrorCode.VERSION_UNAVAILABLE)) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  private void start(SourceLog pinned) {

    // Readers never see a target go backwards, so earlier history needs an empty one.
    long first =
        synced().isPresent() || repairedFor.isPresent()
            ? pinned.head()
            : options
                .fromVersion()
                .orElseGet(() -> open.begunVersion(pinned).orElse(pinned.head()));
    try {
      snapshot(pinned, first);
    } catch (TrifoldException e) {
      boolean logMovedOn = options.fromVersion().isEmpty() && e.is(ErrorCode.VERSION_UNAVAILABLE);
      if (first == pinned.head() || !(e.canBeJumpedOver() || logMovedOn)) {
        throw e;
      }
      warnings.add(
          "History starts at version " + pinned.head() + ", not " + first + ": " + e.problem());
      snapshot(pinned, pinned.head());
    }
  }

  private void replay(SourceLog pinned) {
    long backlog = pinned.countAfter(version());
    long kept =
        Math.min(
            backlog,
            open.as(Copying.class)
                .map(Copying::commitsKept)
                .orElse(OptionalInt.empty())
                .orElse(Integer.MAX_VALUE));
    streamer.expectCommits(backlog);
    Optional<Cursor<Update>> missing = pinned.commitsAfter(held().position(), detail);
    if (missing.isEmpty()) {
      return;
    }

    long cleanedUpAt = 0;
    try (Cursor<Update> updates =
        streamer.readAhead(
            kept < backlog
                ? new MergedCommits(missing.get(), backlog - kept + 1)
                : missing.get())) {
      for (Optional<Update> update = updates.next(); update.isPresent(); update = updates.next()) {
        boolean isLast = update.get().state().version() == pinned.head();
        follow(pinned, update.get(), !isLast);
        boolean cleanUpIsDue =
            commits() - cleanedUpAt >= COMMITS_BETWEEN_CLEAN_UPS && !streamer.holdsBack();
        // A catalog that is down is not waited for again before the end.
        if (cleanUpIsDue && !isLast && catalogsAnswer) {
          cleanedUpAt = commits();
          catalogsAnswer = showProgress.getAsBoolean();
        }
      }
    } finally {
      // The commits before an error are right.
      streamer.flush();
    }
  }

  private void follow(SourceLog pinned, Update update, boolean moreFollows) {
    try {
      streamer.commit(pinned, update, Mode.INCREMENTAL, moreFollows);
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NEEDS_SNAPSHOT) {
        throw e;
      }
      streamer.flush();
      snapshot(pinned, update.state().version());
    }
  }

  private void snapshot(SourceLog pinned, long version) {
    try {
      writeSnapshot(pinned, version);
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NEEDS_SNAPSHOT) {
        throw e;
      }
      // The target has seen all the files now, and knows how to lay them out.
      writeSnapshot(pinned, version);
    }
  }

  private void writeSnapshot(SourceLog pinned, long version) {
    Update update = pinned.snapshot(version, detail);
    boolean skips = synced().isPresent() && update.skipsFrom(version());
    streamer.commit(
        pinned,
        skips ? update.skipping(pinned.timeOfNext(version())) : update,
        redo.orElse(Mode.SNAPSHOT),
        false);
    redo = Optional.empty();
    targetIsWrong = false;
    repairedFor.ifPresent(
        reason ->
            warnings.add(
                reason + " The target is written again, and its time travel starts anew."));
  }

  /** A target that cannot erase may keep the record of its previous step, so it takes two. */
  private void purge(SourceLog pinned) {
    snapshot(pinned, pinned.head());
    if (open.eraser().isEmpty()) {
      redo = Optional.of(Mode.PURGE);
      snapshot(pinned, pinned.head());
    }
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
}
