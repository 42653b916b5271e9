package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.TargetCommit;
import java.time.Instant;
import java.util.Optional;

/**
 * Decides whether a target's readers get its rows or an error. One that cannot follow its table
 * would otherwise serve old rows for ever, deleted ones included.
 */
final class Withdrawal {
  private final SyncOptions options;

  /**
   * How a sync ended.
   *
   * @param held empty if the target is absent, or too damaged to tell
   * @param isWrong the target has lost files, or has rows that are not the source's
   * @param behindSince when the oldest commit that the target lacks was made
   */
  record Outcome(
      Optional<TargetCommit> held,
      Optional<TrifoldException> stop,
      boolean isWrong,
      Optional<Instant> behindSince) {}

  Withdrawal(SyncOptions options) {
    this.options = options;
  }

  /** When the target is to be withdrawn, if it stays as it is. */
  Optional<Instant> dueAt(Outcome outcome) {
    if (outcome.stop().isEmpty() || (outcome.held().isEmpty() && !outcome.isWrong())) {
      return Optional.empty();
    }
    TrifoldException stop = outcome.stop().get();
    if (stop.is(ErrorCode.ACCESS_POLICY)) {
      return Optional.of(Instant.EPOCH);
    }
    if (!stop.is(ErrorCode.TABLE_RECREATED) && !stop.canBeJumpedOver()) {
      return Optional.empty();
    }
    return options
        .maxLag()
        .flatMap(
            limit ->
                misleadsAlready(outcome)
                    ? Optional.of(Instant.EPOCH)
                    : outcome.behindSince().map(since -> since.plus(limit)));
  }

  /** Whether a withdrawn target may be read again. */
  boolean isOver(Outcome outcome, Instant now) {
    if (options.task() == SyncOptions.Task.STAY || outcome.isWrong()) {
      return false;
    }
    return outcome.stop().isEmpty()
        || (outcome.stop().get().canBeJumpedOver()
            && outcome.behindSince().isPresent()
            && !misleadsAlready(outcome)
            && dueAt(outcome).filter(due -> !due.isAfter(now)).isEmpty());
  }

  /** Whether its readers get something worse than an old version. */
  private boolean misleadsAlready(Outcome outcome) {
    TrifoldException stop = outcome.stop().orElseThrow();
    // Such a refusal is of files that the target already shares.
    boolean failsItsCheck =
        options.footers()
            && outcome.held().filter(held -> !held.position().footersRead()).isPresent()
            && stop.kind() == TrifoldException.Kind.UNSUPPORTED
            && !stop.is(ErrorCode.READER_MISREADS)
            && !stop.is(ErrorCode.TARGET_DROPPED)
            && !UnreadableFiles.mayCause(stop.code());
    return outcome.isWrong()
        || failsItsCheck
        || outcome.held().filter(TargetCommit::moved).isPresent();
  }
}
