package dev.trifold.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.PathIndex;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.iceberg.metadata.RemovedFiles;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.Eraser;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes the snapshots that name vacuumed files out of the table, with their manifests, delete files
 * and copies. The files go before the commit that forgets the removal, so a crash leaves the work
 * to be found.
 */
final class IcebergEraser implements Eraser {
  /** Ends the name of a list that was written again, with the metadata version that it is for. */
  private static final Pattern REWRITTEN_LIST =
      Pattern.compile(".*-e(\\d{1,18})-" + Pattern.quote(ManifestList.SUFFIX));

  /** Another sync's metadata may be in the making, and takes no time to write. */
  private static final Duration DRAFT_PATIENCE = Duration.ofMinutes(1);

  private final IcebergFolder folder;
  private final MetadataVersions versions;
  private final Supplier<BaseVersion> base;
  private final Consumer<MetadataJson> commit;
  private final Predicate<Location> isStored;
  private final Clock clock;

  /** What a catalog's entry may need until it is published again. */
  private final List<Location> replaced = new ArrayList<>();

  private boolean sparedPinned;
  private boolean committed;

  /** Takes the target's base, and how it commits and settles the next version. */
  IcebergEraser(
      IcebergFolder folder,
      MetadataVersions versions,
      Supplier<BaseVersion> base,
      Consumer<MetadataJson> commit,
      Predicate<Location> isStored,
      Clock clock) {
    this.isStored = isStored;
    this.folder = folder;
    this.versions = versions;
    this.base = base;
    this.commit = commit;
    this.clock = clock;
  }

  @Override
  public List<Removal> removals() {
    return RemovedFiles.in(metadata()).entries().stream().map(RemovedFiles.Entry::removal).toList();
  }

  @Override
  public List<String> eraseBefore(long version) {
    ErasurePlan plan =
        ErasurePlan.of(folder, base.get(), version, this::sourcesOf, isStored, clock.instant());
    boolean dropsAny = plan.metadata().snapshots().size() < metadata().snapshots().size();
    if (dropsAny || hasExpiredSnapshotUpTo(version)) {
      List<SnapshotRecord> pinned = pinnedFrom(version);
      sparedPinned = !pinned.isEmpty();
      deleteAllBut(Stream.concat(plan.metadata().snapshots().stream(), pinned.stream()).toList());
    }
    commitWithoutDeletedEntries(plan.metadata(), version);
    return plan.warnings();
  }

  @Override
  public boolean holdsOtherThan(Predicate<Fingerprint> isLive) {
    var found = new AtomicBoolean();
    forEachSource(
        metadata().currentSnapshot(), source -> found.compareAndSet(false, !isLive.test(source)));
    return found.get();
  }

  @Override
  public List<String> eraseBase(Predicate<Fingerprint> isLive) {
    ErasurePlan plan =
        ErasurePlan.of(
            folder, base.get(), Long.MAX_VALUE, oldest -> isLive, isStored, clock.instant());
    MetadataJson left = plan.metadata();
    // Here the commit comes first, since the base's own manifests are what shows the work.
    commit.accept(left);
    deleteAllBut(
        left.snapshots().stream()
            .filter(
                snapshot ->
                    !snapshot.equals(left.currentSnapshot())
                        || left.taggedSnapshots().contains(snapshot))
            .toList());
    sparedPinned = false;
    committed = true;
    return plan.warnings();
  }

  /** Earlier metadata files name removed files too. */
  @Override
  public void finish(List<String> publishedEntryIds) {
    if (!committed) {
      return;
    }
    List<StoredFile> files = folder.storage().list(folder.metadata(), CatalogPin.PREFIX);
    List<CatalogPin> pins = pinsAmong(files, publishedEntryIds);
    List<Location> dead = new ArrayList<>(pins.isEmpty() ? replaced : List.of());
    for (StoredFile file : files) {
      long number = MetadataVersions.versionOf(file.name());
      if (number > 0
          && number < versions.hinted()
          && pins.stream().noneMatch(pin -> pin.covers(number))) {
        dead.add(file.location());
      }
    }
    folder.storage().delete(dead);
    if (sparedPinned && pins.isEmpty()) {
      deleteAllBut(metadata().snapshots());
    }
  }

  private Predicate<Fingerprint> sourcesOf(SnapshotRecord snapshot) {
    var sources = new FingerprintSet();
    forEachSource(snapshot, sources::add);
    return sources::contains;
  }

  /** A snapshot that is damaged names nothing more. */
  private void forEachSource(SnapshotRecord snapshot, Consumer<Fingerprint> action) {
    try {
      new ReachableFiles(folder, false)
          .forEachDataFile(snapshot, path -> action.accept(folder.sourceOf(path)));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      versions.requireNewest(base.get().version());
    }
  }

  /** On a busy table they are long cleaned up, and the queries under way keep their grace. */
  private boolean hasExpiredSnapshotUpTo(long version) {
    long removedAt =
        RemovedFiles.in(metadata()).upTo(version).entries().stream()
            .mapToLong(RemovedFiles.Entry::metadataVersion)
            .max()
            .orElse(base.get().version());
    Set<String> kept =
        metadata().snapshots().stream()
            .map(SnapshotRecord::manifestList)
            .collect(Collectors.toSet());
    return folder.storage().list(folder.metadata(), "").stream()
        .filter(
            file ->
                file.name().endsWith(ManifestList.SUFFIX)
                    && !kept.contains(file.location().toString()))
        .anyMatch(
            file ->
                CommitAttempt.behind(file.name())
                    .filter(by -> by.version() <= removedAt)
                    .isPresent());
  }

  /**
   * No later version can name such a file: it builds on the base's snapshot, and its files are
   * named for it.
   */
  private void deleteAllBut(List<SnapshotRecord> kept) {
    long newest = base.get().version();
    long generation = metadata().copies().generation();
    var reachable = new ReachableFiles(folder, generation > 0);
    kept.forEach(reachable::mark);
    List<Location> dead = new ArrayList<>();
    for (Location parent : List.of(folder.metadata(), folder.deletes(), folder.data())) {
      for (StoredFile file : folder.storage().list(parent, "")) {
        String name = file.name();
        Matcher rewritten = REWRITTEN_LIST.matcher(name);
        boolean isOver =
            parent.equals(folder.data())
                ? CopyName.parse(name).filter(copy -> copy.generation() < generation).isPresent()
                : CommitAttempt.behind(name).filter(by -> by.version() <= newest).isPresent()
                    && !(rewritten.matches() && Long.parseLong(rewritten.group(1)) > newest);
        // The path index holds only hashes.
        if (isOver && !reachable.contains(name) && !name.endsWith(PathIndex.SUFFIX)) {
          dead.add(file.location());
        }
      }
      folder
          .storage()
          .deleteDrafts(parent, parent.equals(folder.data()) ? Duration.ZERO : DRAFT_PATIENCE);
    }
    // Otherwise a kept snapshot may have seemed damaged, or a later commit taken a copy back.
    versions.requireNewest(newest);
    folder.storage().delete(dead);
  }

  /**
   * A deleted entry has its file's path and partition values, so the snapshots that stay get new
   * lists.
   */
  private void commitWithoutDeletedEntries(MetadataJson planned, long version) {
    Map<SnapshotRecord, SnapshotRecord> rewritten = new HashMap<>();
    for (SnapshotRecord snapshot : planned.snapshots()) {
      if (snapshot.attempt().isPresent()
          && snapshot.deltaVersion() <= version
          && folder.storage().stat(Location.parse(snapshot.manifestList())).isPresent()) {
        ManifestList.withoutDeleted(folder, snapshot)
            .ifPresent(
                content -> {
                  Location list =
                      folder
                          .metadata()
                          .resolve(
                              snapshot
                                  .attempt()
                                  .orElseThrow()
                                  .name(
                                      "e"
                                          + (base.get().version() + 1)
                                          + "-"
                                          + ManifestList.SUFFIX));
                  folder.storage().write(list, content);
                  rewritten.put(snapshot, snapshot.withList(list));
                  replaced.add(Location.parse(snapshot.manifestList()));
                  ManifestList.readWithoutIndex(folder, snapshot).stream()
                      .filter(manifest -> manifest.liveFiles() == 0)
                      .forEach(manifest -> replaced.add(Location.parse(manifest.path())));
                });
      }
    }
    UnaryOperator<List<SnapshotRecord>> swap =
        all -> all.stream().map(snapshot -> rewritten.getOrDefault(snapshot, snapshot)).toList();
    commit.accept(
        new MetadataJson(
            planned.fields(), swap.apply(planned.snapshots()), swap.apply(planned.mainLine())));
    committed = true;
  }

  /** The snapshots of a Delta version or later ones that some catalog's entry may name. */
  private List<SnapshotRecord> pinnedFrom(long version) {
    List<StoredFile> files = folder.storage().list(folder.metadata(), CatalogPin.PREFIX);
    List<CatalogPin> pins = pinsAmong(files, List.of());
    List<SnapshotRecord> pinned = new ArrayList<>();
    for (StoredFile file : files) {
      long number = MetadataVersions.versionOf(file.name());
      if (number > 0 && pins.stream().anyMatch(pin -> pin.covers(number))) {
        folder.parse(file.location(), MetadataJson::parse).mainLine().stream()
            .filter(snapshot -> snapshot.deltaVersion() >= version)
            .forEach(pinned::add);
      }
    }
    return pinned.stream().distinct().toList();
  }

  private static List<CatalogPin> pinsAmong(List<StoredFile> files, List<String> exceptEntryIds) {
    Set<String> excepted =
        exceptEntryIds.stream().map(id -> CatalogPin.of(id, 1).entry()).collect(Collectors.toSet());
    return files.stream()
        .flatMap(file -> CatalogPin.parse(file.name()).stream())
        .filter(pin -> !excepted.contains(pin.entry()))
        .toList();
  }

  private MetadataJson metadata() {
    return base.get().metadata().orElseThrow();
  }
}
