package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One clean-up of a settled mirror. It first raises the floor, which stops new queries of the old
 * commits. A reader's grace later, a {@link CopySweep} deletes what only those commits showed.
 */
public final class CopyExpiry {
  /** A sweep lists the whole folder, so commits are dropped in batches of up to this many. */
  private static final int MAX_EXTRA_COMMITS = 50;

  private final MirrorTimeline timeline;
  private final Duration retention;
  private final Duration grace;
  private final boolean dryRun;
  private final Instant now;
  private Optional<Instant> nextDue = Optional.empty();

  private CopyExpiry(MirrorTimeline timeline, TargetSettings settings, Duration retention) {
    this.dryRun = settings.dryRun();
    this.timeline = timeline;
    this.retention = retention;
    this.grace = Collections.min(List.of(settings.readerGrace(), retention));
    this.now = timeline.hoodie().clock().instant();
  }

  /** Does what is due, and gives when more will be. */
  public static Optional<Instant> run(
      MirrorTimeline timeline, TargetSettings settings, Duration retention) {
    if (timeline.head().committed().isEmpty()) {
      return Optional.empty();
    }
    var expiry = new CopyExpiry(timeline, settings, retention);
    expiry.raiseMarks();
    expiry.sweep();
    return expiry.nextDue;
  }

  private void raiseMarks() {
    MirrorStep step = step();
    int keep = timeline.keep();
    List<MirrorStep.Commit> kept = step.kept();
    int first = kept.size() - keep > Math.min(keep / 2, MAX_EXTRA_COMMITS) ? kept.size() - keep : 0;
    for (int i = first + 1; i < kept.size(); i++) {
      if (kept.get(i).retires() && isDue(kept.get(i).madeAt().plus(retention).minus(grace))) {
        first = i;
      }
    }
    var marks =
        new MirrorStep.Marks(step.marks().swept(), kept.get(first).instant(), closedInstant(step));
    if (!marks.equals(step.marks()) || keep != step.keep()) {
      timeline.advance(
          step.amended(keep, marks, MirrorStep.floored(step.commits(), marks.floor(), now)));
    }
  }

  /** Gives up on the attempts that nobody has gone on with, so that their copies can go. */
  private String closedInstant(MirrorStep step) {
    Set<String> inUse = new HashSet<>();
    for (StoredFile file : bookkeeping()) {
      if (Intent.isLive(file, now)) {
        inUse.add(HudiPaths.intentInstant(file.name()));
      }
    }
    Duration patience = Collections.max(List.of(retention, Intent.LIFETIME));
    String closed = step.marks().closed();
    for (StoredFile file : bookkeeping()) {
      String reserved = Reservations.instantOf(file.name());
      if (reserved.compareTo(closed) > 0
          && !inUse.contains(reserved)
          && isDue(file.modified().plus(patience))) {
        closed = reserved;
      }
    }
    return closed;
  }

  private void sweep() {
    MirrorStep step = step();
    String through = step.marks().swept();
    for (MirrorStep.Commit commit : step.commits()) {
      if (commit.instant().compareTo(through) > 0
          && commit.flooredAt().isPresent()
          && isDue(deletionTime(commit))) {
        through = commit.instant();
      }
    }
    boolean leftovers = false;
    for (StoredFile file : bookkeeping()) {
      leftovers |= leftoverTime(file, step).filter(this::isDue).isPresent();
    }
    if (leftovers || !through.equals(step.marks().swept())) {
      Optional<Location> lost = new CopySweep(timeline, step, now).run(through);
      // A dry run makes no copies, so it would miss every new one.
      if (lost.isPresent() && !dryRun) {
        timeline.reading(
            () -> {
              throw HudiErrors.missing(lost.get());
            });
      }
    }
  }

  private Instant deletionTime(MirrorStep.Commit commit) {
    Instant afterGrace = commit.flooredAt().orElseThrow().plus(grace);
    Instant latest = commit.madeAt().plus(retention);
    return commit.retires() && latest.isBefore(afterGrace) ? latest : afterGrace;
  }

  /** When to sweep for a file that shows an interrupted or lost attempt. */
  private Optional<Instant> leftoverTime(StoredFile file, MirrorStep step) {
    if (!HudiPaths.intentInstant(file.name()).isEmpty()) {
      return Optional.of(file.modified().plus(Intent.isLive(file, now) ? Intent.LIFETIME : grace));
    }
    String reserved = Reservations.instantOf(file.name());
    return !reserved.isEmpty() && reserved.compareTo(step.marks().closed()) <= 0
        ? Optional.of(file.modified().plus(grace))
        : Optional.empty();
  }

  /** Notes the time if it is still to come. */
  private boolean isDue(Instant time) {
    if (time.isAfter(now) && nextDue.filter(due -> due.isBefore(time)).isEmpty()) {
      nextDue = Optional.of(time);
    }
    return !time.isAfter(now);
  }

  private List<StoredFile> bookkeeping() {
    HudiFolder.Listing listing = timeline.head().listing();
    return listing.names().stream()
        .filter(MirrorHeadReader::isBookkeeping)
        .flatMap(name -> listing.get(name).stream())
        .toList();
  }

  private MirrorStep step() {
    return timeline.head().step().orElseThrow();
  }
}
