package dev.trifold.iceberg;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.PathIndex;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Deletes the files of ours that no snapshot names and no commit in flight can name.
 *
 * <p>A file's name says which version and snapshot it was written for. One for a later version than
 * the newest may still be committed. One for an earlier version is dead if its attempt lost, or if
 * it is older than the main line's oldest snapshot and not part of it: the main line never takes a
 * file back. So only that snapshot and those off the main line are read.
 *
 * <p>A running query may have loaded a snapshot that has expired since. So the files of those that
 * expired within the readers' grace stay too, by the store's own clock.
 *
 * <p>A catalog may name an older metadata file, since not every sync publishes. So the files that a
 * {@link CatalogPin} covers stay, with all that their snapshots need.
 */
final class OrphanCleaner {

  private static final int SNAPSHOTS_BETWEEN_RUNS = 10;

  /** Keeps a commit's share of the listing small, where the grace holds many commits' files. */
  private static final int FILES_LISTED_PER_SNAPSHOT = 100;

  /** Metadata versions, both ends included. */
  private record Span(long first, long last) {
    boolean contains(long version) {
      return first <= version && version <= last;
    }
  }

  private final IcebergFolder folder;
  private final MetadataJson metadata;
  private final long version;
  private final ReachableFiles reachable;

  OrphanCleaner(IcebergFolder folder, MetadataJson metadata, long version) {
    this.folder = folder;
    this.reachable = new ReachableFiles(folder, false);
    this.metadata = metadata;
    this.version = version;
  }

  static boolean isDue(long sequenceBefore, long sequenceAfter) {
    return sequenceBefore / SNAPSHOTS_BETWEEN_RUNS != sequenceAfter / SNAPSHOTS_BETWEEN_RUNS;
  }

  /**
   * Deletes the dead files.
   *
   * @param indexFile the path index in use; no older snapshot needs its own
   * @param hinted readers start from the hint, so no metadata file from there on may go
   * @return how many snapshots the next run should wait for, at least
   */
  int clean(String indexFile, long hinted, Duration readerGrace) {
    Supplier<List<StoredFile>> deleteFiles =
        folder.ioExecutor().start(() -> folder.storage().list(folder.deletes(), ""));
    Supplier<List<StoredFile>> metadataFiles =
        folder.ioExecutor().start(() -> folder.storage().list(folder.metadata(), ""));
    long horizon =
        markAllThatIsNeeded(metadata)
            .orElseThrow(
                () ->
                    TrifoldException.damagedTarget(
                        "No snapshot of the Iceberg table has all of its files.", null));
    Set<Long> onMainLine = idsOf(metadata.mainLine());
    reachable.add(indexFile);
    long graced =
        readerGrace.isZero()
            ? horizon + 1
            : markOldestInGrace(metadataFiles.get(), readerGrace, horizon);
    List<CatalogPin> pins = pinsAmong(metadataFiles.get());
    List<Span> pinned = pins.stream().flatMap(pin -> markPinned(pin).stream()).toList();

    List<Location> dead = new ArrayList<>();
    for (List<StoredFile> files : List.of(metadataFiles.get(), deleteFiles.get())) {
      for (StoredFile file : files) {
        String name = file.name();
        long metadataVersion = MetadataVersions.versionOf(name);
        Optional<CommitAttempt> attempt =
            CommitAttempt.behind(name)
                .filter(by -> by.version() <= version && !reachable.contains(name));
        if (pins.stream().anyMatch(pin -> pin.covers(metadataVersion))
            || (attempt.isPresent()
                && !name.endsWith(PathIndex.SUFFIX)
                && pinned.stream().anyMatch(span -> span.contains(attempt.get().version())))) {
          continue;
        }
        if (attempt.isPresent()
            ? name.endsWith(PathIndex.SUFFIX)
                || ((attempt.get().version() < graced || attempt.get().version() > horizon)
                    && (attempt.get().version() < horizon
                        || !onMainLine.contains(attempt.get().snapshotId())))
            : metadataVersion > 0 && metadataVersion <= hinted - MetadataJson.FILES_KEPT) {
          dead.add(file.location());
        }
      }
    }
    folder.storage().delete(dead);
    return (metadataFiles.get().size() + deleteFiles.get().size()) / FILES_LISTED_PER_SNAPSHOT;
  }

  /** A pin from this version on protects nothing that this clean-up could delete. */
  private List<CatalogPin> pinsAmong(List<StoredFile> files) {
    files.forEach(file -> CatalogPin.requireKnown(file.name()));
    return files.stream()
        .flatMap(file -> CatalogPin.parse(file.name()).stream())
        .filter(pin -> pin.first() < version)
        .toList();
  }

  /**
   * Marks what the first metadata file of a pin needs. All else that the pin's files need was
   * written for the versions that are returned.
   */
  private Optional<Span> markPinned(CatalogPin pin) {
    for (long each = pin.first(); each <= Math.min(pin.last(), version); each++) {
      try {
        Optional<Long> from =
            markAllThatIsNeeded(folder.parse(folder.metadataFile(each), MetadataJson::parse));
        if (from.isPresent()) {
          return Optional.of(new Span(from.get(), pin.last()));
        }
      } catch (TrifoldException e) {
        if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Marks the snapshots off the main line, and the oldest on it that is whole. Returns that one's
   * version, up to which the marks are complete.
   */
  private Optional<Long> markAllThatIsNeeded(MetadataJson of) {
    Set<Long> onMainLine = idsOf(of.mainLine());
    of.snapshots().stream()
        .filter(snapshot -> !onMainLine.contains(snapshot.id()))
        .forEach(reachable::mark);
    for (SnapshotRecord snapshot : of.mainLine()) {
      if (reachable.mark(snapshot) && snapshot.attempt().isPresent()) {
        return snapshot.attempt().map(CommitAttempt::version);
      }
    }
    return Optional.empty();
  }

  private static Set<Long> idsOf(List<SnapshotRecord> snapshots) {
    return snapshots.stream().map(SnapshotRecord::id).collect(Collectors.toSet());
  }

  /**
   * Marks the oldest snapshot of the metadata that was current when the grace began, and returns
   * its version. Each snapshot has one manifest list, whose time is that of its commit.
   */
  private long markOldestInGrace(List<StoredFile> files, Duration grace, long horizon) {
    Instant start =
        files.stream()
            .map(StoredFile::modified)
            .max(Comparator.naturalOrder())
            .orElseThrow()
            .minus(grace);
    NavigableMap<Long, List<StoredFile>> lists = new TreeMap<>();
    for (StoredFile file : files) {
      if (file.name().endsWith(ManifestList.SUFFIX)) {
        CommitAttempt.behind(file.name())
            .ifPresent(
                by -> lists.computeIfAbsent(by.version(), key -> new ArrayList<>()).add(file));
      }
    }
    List<Long> versions = List.copyOf(lists.keySet());
    int before = 0;
    while (before < versions.size()
        && requireNonNull(lists.get(versions.get(before))).stream()
            .noneMatch(list -> list.modified().isAfter(start))) {
      before++;
    }
    // One version more, since a list is written a moment before its commit.
    before = Math.max(0, before - 1);
    long snapshots = 0;
    while (before > 0 && snapshots < metadata.historyLength()) {
      snapshots += requireNonNull(lists.get(versions.get(--before))).size();
    }
    long oldest = versions.isEmpty() ? horizon : versions.get(before);
    if (oldest >= horizon) {
      return horizon;
    }
    folder
        .ioExecutor()
        .ahead(
            requireNonNull(lists.get(oldest)),
            list ->
                reachable.mark(
                    new SnapshotRecord(0, -1, 0, -1, list.location().toString(), -1, -1, 0, "")))
        .forEachRemaining(whole -> {});
    return oldest;
  }
}
