package dev.trifold.server.schedule;

import dev.trifold.config.TableSpec;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.SourceChoice;
import dev.trifold.readers.Reader;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Source;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import dev.trifold.sync.Copied;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetStatus;
import dev.trifold.sync.UnreadableFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What is known of one target from its syncs and from the polls. Its runner's lock guards it. */
final class TargetState {
  /** A position without its bookmark, which can be as large as the table's schema. */
  private record HeldCommit(
      long version,
      long timeMillis,
      Location metadata,
      boolean withdrawn,
      Optional<Instant> historySince) {
    static HeldCommit of(TargetCommit commit) {
      return new HeldCommit(
          commit.position().version(),
          commit.position().time().toEpochMilli(),
          commit.metadata(),
          commit.withdrawnFor().isPresent(),
          commit.historySince());
    }
  }

  private final TableSpec spec;
  private final String target;
  private final SourceChoice sources;
  private final boolean dropped;
  private final TableLogger log;

  private Optional<HeldCommit> position = Optional.empty();
  private boolean looked;
  private OptionalLong sourceVersion = OptionalLong.empty();
  private OptionalLong triedVersion = OptionalLong.empty();
  private Optional<Instant> behindSince = Optional.empty();
  private Optional<Duration> fileRetention = Optional.empty();
  private Optional<Instant> lastRun = Optional.empty();
  private Optional<ErrorRecord> error = Optional.empty();
  private Optional<ErrorRecord> catalogError = Optional.empty();
  private List<String> warnings = List.of();
  private Optional<Instant> dueAt = Optional.empty();
  private List<Location> removedFiles = List.of();
  private List<Reader> troubledReaders = List.of();
  private final CopyCount copies = new CopyCount();
  private Optional<Instant> firstHeadTime = Optional.empty();
  private Optional<Location> oldestFile = Optional.empty();

  /** By the parts of the current sync that ran in smaller pools. */
  private Copied copiedBefore = Copied.NONE;

  TargetState(
      TableSpec spec, String target, SourceChoice sources, boolean dropped, TableLogger log) {
    this.sources = sources;
    this.spec = spec;
    this.dropped = dropped;
    this.target = target;
    this.log = log;
  }

  void polled(Source.Head head) {
    sourceVersion = OptionalLong.of(head.version());
    firstHeadTime = firstHeadTime.or(() -> Optional.of(head.time()));
    if (looked && behindSince.isEmpty() && head.version() > version()) {
      behindSince = Optional.of(head.time());
    }
  }

  void inspected(TargetStatus status, Instant now) {
    looked = true;
    position = status.synced().map(HeldCommit::of);
    behindSince =
        position.isEmpty()
            ? firstHeadTime
            : Optional.of(now.minus(status.lag())).filter(since -> !status.lag().isZero());
    // Only a sync can end a refusal, and that says more than the withdrawal which followed it.
    if (!isRefused() || status.state() == TargetStatus.State.CURRENT) {
      error = changed(target, error, status.error(), now);
    }
  }

  /** Takes the refusal that a sync would meet. */
  void foresee(TrifoldException refusal, Instant now) {
    error = changed(target, error, Optional.of(refusal), now);
  }

  /** Takes in what any run finds, one that leaves the target at its version too. */
  void keptUp(SyncResult result) {
    dueAt = result.dueAt();
    removedFiles = result.removedFiles();
    if (result.synced().isPresent() || result.sourceVersion().isPresent()) {
      position = result.synced().map(HeldCommit::of);
    }
    if (result.error().isEmpty()) {
      troubledReaders =
          result.readerFaults().stream()
              .map(finding -> finding.fault().reader())
              .distinct()
              .toList();
    }
    // Most tables of a lake have the same few warnings.
    List<String> reworded =
        result.advice().stream()
            .map(warning -> new DaemonWording(Optional.of(spec), "").of(warning).intern())
            .toList();
    reworded.stream()
        .filter(warning -> !warnings.contains(warning))
        .forEach(warning -> log.warned(target, warning));
    warnings = reworded;
  }

  /**
   * Takes in a sync's result.
   *
   * @param moreWanted a poll during the sync may have seen a later version than the sync did
   */
  RunRecord synced(
      SyncResult result,
      Optional<TrifoldException> catalogFailure,
      Trigger trigger,
      boolean moreWanted,
      Instant now) {
    looked = true;
    lastRun = Optional.of(now);
    keptUp(result);
    oldestFile = result.intact().flatMap(SelfChecking.Intact::oldest);
    Copied copied = copiedBefore.plus(result.copied());
    copiedBefore = Copied.NONE;
    copies.add(copied);
    triedVersion = result.sourceVersion();
    if (triedVersion.isPresent()
        && (!moreWanted || triedVersion.getAsLong() > sourceVersion.orElse(-1))) {
      sourceVersion = triedVersion;
    }
    Optional<Instant> wasBehindSince = result.commits() > 0 ? Optional.empty() : behindSince;
    behindSince =
        version() < sourceVersion.orElse(-1)
            ? result.behindSince().or(() -> wasBehindSince).or(() -> Optional.of(now))
            : Optional.empty();
    error = changed(target, error, result.error(), now);
    catalogError = changed(target + " catalog", catalogError, catalogFailure, now);
    return new RunRecord(
        now,
        target,
        trigger,
        result.status(),
        result.version(),
        result.commits(),
        result.filesAdded(),
        result.filesRemoved(),
        copied,
        result.took(),
        error,
        catalogError);
  }

  /** The target's folder is gone, and with it all that it held. */
  void deleted(Instant now) {
    log.warned(target, "Its folder is gone, so it is built again from the source.");
    position = Optional.empty();
    triedVersion = OptionalLong.empty();
    behindSince = behindSince.or(() -> Optional.of(now));
  }

  String target() {
    return target;
  }

  void gaveWay(Copied copied) {
    copiedBefore = copiedBefore.plus(copied);
  }

  /** See {@link SyncResult#dueAt}. */
  boolean isDue(Instant now) {
    return dueAt.filter(time -> !now.isBefore(time)).isPresent();
  }

  /** See {@link SyncResult#removedFiles}. */
  List<Location> removedFiles() {
    return removedFiles;
  }

  CopyCount copies() {
    return copies;
  }

  boolean wasRead() {
    return looked;
  }

  void retains(Duration fileRetention) {
    this.fileRetention = Optional.of(fileRetention);
  }

  /** Whether the last sync already dealt with this very commit. */
  boolean answers(Source.Head head) {
    if (error.isPresent()) {
      return isRefused() && triedVersion.equals(OptionalLong.of(head.version()));
    }
    return position
        .filter(
            held ->
                held.version() == head.version() && held.timeMillis() == head.time().toEpochMilli())
        .isPresent();
  }

  /** The version held, or -1. */
  long version() {
    return position.map(HeldCommit::version).orElse(-1L);
  }

  boolean hasRun() {
    return lastRun.isPresent();
  }

  boolean hasError() {
    return error.isPresent();
  }

  boolean isRefused() {
    return error.filter(e -> e.kind() == TrifoldException.Kind.UNSUPPORTED).isPresent();
  }

  /** Whether it is refused for a data file that cannot be read, which may yet arrive. */
  boolean awaitsFile() {
    return isRefused() && UnreadableFiles.mayCause(error.orElseThrow().code());
  }

  /** See {@link SelfChecking.Intact#oldest}. */
  Optional<Location> oldestFile() {
    return oldestFile;
  }

  boolean isFailed() {
    return hasError() && !isRefused();
  }

  boolean ranOutOfMemory() {
    return error.filter(e -> e.is(ErrorCode.OUT_OF_MEMORY)).isPresent();
  }

  boolean isUnpublished() {
    return catalogError.isPresent();
  }

  TargetView view(
      SyncPolicy policy, Optional<RunningSync> running, Optional<Instant> nextRetry, Instant now) {
    Duration lag =
        behindSince
            .filter(since -> policy.owned() && now.isAfter(since))
            .map(since -> Duration.between(since, now))
            .orElse(Duration.ZERO);
    Optional<String> vacuum = fileRetention.flatMap(kept -> TargetStatus.vacuumWarning(lag, kept));
    return new TargetView(
        target,
        policy.show(state()),
        position.isPresent() ? OptionalLong.of(version()) : OptionalLong.empty(),
        position.map(HeldCommit::metadata),
        sourceVersion,
        sources.lastKnown().commitsBetween(version(), sourceVersion.orElse(-1)),
        lag,
        running.stream().mapToLong(RunningSync::files).findAny(),
        running.flatMap(RunningSync::copying),
        lastRun,
        nextRetry,
        error,
        catalogError,
        Stream.concat(vacuum.filter(any -> position.isPresent()).stream(), warnings.stream())
            .toList(),
        isRefused() && !awaitsFile() ? triedVersion : OptionalLong.empty(),
        looked,
        position.filter(HeldCommit::withdrawn).isPresent(),
        dropped,
        troubledReaders,
        copies.bytes(),
        position.flatMap(HeldCommit::historySince));
  }

  private SyncState state() {
    if (hasError()) {
      return isRefused() ? SyncState.REFUSED : SyncState.FAILED;
    }
    if (isUnpublished()) {
      return SyncState.UNPUBLISHED;
    }
    return position.isPresent() && version() >= sourceVersion.orElse(-1)
        ? SyncState.CURRENT
        : SyncState.BEHIND;
  }

  private Optional<ErrorRecord> changed(
      String part, Optional<ErrorRecord> before, Optional<TrifoldException> after, Instant now) {
    log.outcome(part, before, after);
    return after.map(thrown -> ErrorRecord.of(thrown, before, now).about(spec, target));
  }
}
