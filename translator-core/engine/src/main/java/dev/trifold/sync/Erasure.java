package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.Position;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds what the source has vacuumed, and has the target erase it. Not every VACUUM leaves a
 * commit, so it asks the store for removed files. VACUUM goes by age, so a few stand for all.
 */
final class Erasure {
  private static final int FILES_ASKED_FOR = 4;

  /** Comparing the base with the head reads all the files of both. */
  private static final Duration BETWEEN_COMPARISONS = Duration.ofHours(1);

  private final OpenTarget open;
  private final SyncContext context;
  private final SyncMemory memory;
  private final Warnings warnings;
  private final List<Location> watched = new ArrayList<>();
  private Optional<Instant> dueAt = Optional.empty();

  Erasure(OpenTarget open, SyncMemory memory, Warnings warnings) {
    this.open = open;
    this.context = open.ref().context();
    this.memory = memory;
    this.warnings = warnings;
  }

  /** Removed files that are still there. Once one is gone, a sync has work to do. */
  List<Location> watched() {
    return List.copyOf(watched);
  }

  Optional<Instant> dueAt() {
    return dueAt;
  }

  /** Erases earlier versions, and returns whether the target has changed. */
  boolean ofHistory(Eraser eraser, Position held, boolean everything) {
    OptionalLong before =
        everything ? OptionalLong.of(held.version()) : newestVacuumed(eraser.removals());
    before.ifPresent(version -> warnings.addAll(eraser.eraseBefore(version)));
    List<Eraser.Removal> left = eraser.removals();
    watched.clear();
    watched.addAll(spread(filesOf(left), 2));
    dueAt =
        left.stream()
            .filter(removal -> removal.file().isEmpty())
            .map(Eraser.Removal::presumedGoneAt)
            .min(Comparator.naturalOrder());
    return before.isPresent();
  }

  /**
   * If the version that a lagging target holds has lost a file to VACUUM, the source's live files.
   *
   * @param everything whether a file that is only removed counts too
   */
  Optional<Predicate<Fingerprint>> liveIfBaseIsVacuumed(
      Eraser eraser, Position held, SourceLog log, boolean everything) {
    UnsyncedRemovals unsynced =
        memory
            .unsynced
            .filter(known -> known.isFor(held))
            .orElseGet(() -> new UnsyncedRemovals(held));
    memory.unsynced = Optional.of(unsynced);
    boolean known = unsynced.look(log);
    boolean gone = !areThere(unsynced.files());
    if (!gone) {
      unsynced.files().stream().limit(1).forEach(watched::add);
    }
    Instant now = context.clock().instant();
    Instant vacuumable = now.minus(open.source().stateAt(held).fileRetention());
    boolean presumed =
        !known
            && (unsynced.logIsCleaned()
                || log.firstTimeAfter(held.version()).filter(vacuumable::isAfter).isPresent());
    if (!everything && (!(gone || presumed) || now.isBefore(memory.nextComparison))) {
      return Optional.empty();
    }
    Optional<Predicate<Fingerprint>> isLive = liveFiles(log);
    Optional<Predicate<Fingerprint>> found =
        (gone || everything ? isLive.or(() -> Optional.of(file -> false)) : isLive)
            .filter(eraser::holdsOtherThan);
    if (found.isEmpty()) {
      memory.nextComparison = now.plus(BETWEEN_COMPARISONS);
    }
    return found;
  }

  private OptionalLong newestVacuumed(List<Eraser.Removal> removals) {
    Instant now = context.clock().instant();
    Predicate<Eraser.Removal> presumed =
        removal -> removal.file().isEmpty() && !removal.presumedGoneAt().isAfter(now);
    if (removals.stream().noneMatch(presumed)
        && areThere(spread(filesOf(removals), FILES_ASKED_FOR))) {
      return OptionalLong.empty();
    }
    return context
        .ioExecutor()
        .map(
            removals,
            removal ->
                presumed.test(removal) || removal.file().filter(this::isGone).isPresent()
                    ? removal.version()
                    : -1)
        .stream()
        .mapToLong(Long::longValue)
        .filter(version -> version >= 0)
        .max();
  }

  /** Empty if the head cannot be read. */
  private static Optional<Predicate<Fingerprint>> liveFiles(SourceLog log) {
    var live = new FingerprintSet();
    try {
      log.snapshot(log.head(), Detail.FILES)
          .changes()
          .drain(
              batch ->
                  batch.forEach(
                      change ->
                          live.add(Fingerprint.of(((FileChange.Added) change).file().location()))));
    } catch (TrifoldException e) {
      if (!e.canBeJumpedOver()) {
        throw e;
      }
      return Optional.empty();
    }
    return Optional.of(live::contains);
  }

  private boolean areThere(List<Location> files) {
    return !context.ioExecutor().map(files, this::isGone).contains(true);
  }

  private boolean isGone(Location file) {
    return !open.files().exists(file);
  }

  private static List<Location> filesOf(List<Eraser.Removal> removals) {
    return removals.stream().flatMap(removal -> removal.file().stream()).toList();
  }

  /** With the first and the last. A RESTORE may have saved any one of them. */
  private static List<Location> spread(List<Location> files, int count) {
    return files.size() <= count
        ? files
        : IntStream.range(0, count)
            .mapToObj(i -> files.get(i * (files.size() - 1) / (count - 1)))
            .toList();
  }
}
