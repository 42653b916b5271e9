package dev.trifold.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.commit.CommitPlan;
import dev.trifold.iceberg.commit.HeldSnapshots;
import dev.trifold.iceberg.commit.IcebergWrite;
import dev.trifold.iceberg.commit.NextMetadata;
import dev.trifold.iceberg.copies.CommitCopies;
import dev.trifold.iceberg.copies.CopySweeper;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.FileMarks;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.metadata.FormatVersion;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.iceberg.schema.IcebergReaderLimits;
import dev.trifold.iceberg.schema.ServedReaders;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.readers.Finding;
import dev.trifold.readers.ReaderFault;
import dev.trifold.spi.Batching;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Copying;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Erasing;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.Retaining;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Withdrawable;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.lang.ref.SoftReference;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Commits to an Iceberg table in the Hadoop layout. */
final class IcebergTarget
    implements Target,
        Batching,
        Copying,
        Erasing,
        Explaining,
        Publishable,
        Retaining,
        SelfChecking,
        Withdrawable {
  private final IcebergFolder folder;
  private final MetadataVersions versions;
  private final TargetSettings settings;
  private final Clock clock;
  private final CopySweeper sweeper;

  private BaseVersion base = BaseVersion.NONE;
  private HeldSnapshots held;
  private long sequenceWhenRead;
  private long noCleanUpBefore;

  /**
   * The manifests of the base's snapshot. A daemon with many tables may lose them to the collector.
   */
  private SoftReference<SnapshotManifests> manifests = new SoftReference<>(null);

  IcebergTarget(IcebergFolder folder, TargetSettings settings, Clock clock) {
    this.folder = folder;
    this.versions = new MetadataVersions(folder);
    this.settings = settings;
    this.clock = clock;
    this.held = new HeldSnapshots(folder);
    this.sweeper = new CopySweeper(folder, settings.readerGrace(), clock);
  }

  @Override
  public Optional<TargetCommit> current() {
    held = new HeldSnapshots(folder);
    base = versions.newest(base);
    sequenceWhenRead = base.metadata().map(MetadataJson::sequenceNumber).orElse(0L);
    noCleanUpBefore = base.version() == 0 ? 0 : noCleanUpBefore;
    if (base.fault().isPresent()) {
      throw base.fault().get();
    }
    if (base.metadata().isPresent()
        && FormatVersion.askedIn(settings).orElse(3) < base.metadata().get().formatVersion()) {
      throw new TrifoldException(
          TrifoldException.Kind.DAMAGED_TARGET,
          ErrorCode.ICEBERG_DOWNGRADE,
          "The Iceberg table has format version 3, which cannot be lowered in place.",
          Advice.of(
              Fix.syncWith("iceberg_version", "2").rebuilding(),
              " to start it again, without its history."));
    }
    return base.metadata().map(this::synced);
  }

  @Override
  public Intact checkFiles(boolean thorough) {
    MetadataJson metadata = base.metadata().orElseThrow();
    JsonNode totals = metadata.currentSnapshot().summary();
    long files =
        totals.path("total-data-files").asLong() + totals.path("total-delete-files").asLong();
    return new OldestFile(folder.storage(), folder.root(), folder.metadata())
        .check(
            files, thorough, folder.thresholds(), () -> orConflict(() -> lookForFiles(metadata)));
  }

  private Intact lookForFiles(MetadataJson metadata) {
    Supplier<List<StoredFile>> listing =
        folder.ioExecutor().start(() -> folder.storage().list(folder.metadata(), ""));
    List<ManifestListEntry> manifests = manifestsOf(metadata).all();
    versions.requireNoOtherTable(listing.get(), true);
    return new NeededFiles(folder, listing.get()).check(metadata, manifests);
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    return orConflict(
        () -> {
          BaseVersion parent =
              held.newest().map(newest -> base.with(newest.metadata())).orElse(base);
          CommitPlan plan =
              CommitPlan.make(
                  held.folder(),
                  parent,
                  update.state(),
                  mode,
                  settings,
                  this::manifestsOf,
                  clock.instant());
          Optional<CommitCopies> copies =
              plan.rewrite() == Rewrite.NEVER
                  ? Optional.empty()
                  : Optional.of(
                      new CommitCopies(
                          folder,
                          parent,
                          update,
                          mode,
                          plan.rewrite(),
                          plan.readers(),
                          plan.schemaAndSpec().ids(),
                          copier,
                          clock.instant()));
          return new IcebergWrite(
              held,
              plan,
              update,
              copies,
              this::orConflict,
              (finished, position, holdsBack) -> {
                MetadataJson next =
                    new NextMetadata(plan)
                        .with(
                            finished.snapshot(),
                            finished.defaults(),
                            finished.removal(),
                            position,
                            settings.readerGrace(),
                            clock.instant());
                held.advanceTo(new HeldSnapshots.Newest(next, finished.manifests()));
                return holdsBack ? synced(next) : flush().orElseThrow();
              });
        });
  }

  @Override
  public Optional<TargetCommit> flush() {
    HeldSnapshots snapshots = held;
    held = new HeldSnapshots(folder);
    return snapshots
        .newest()
        .map(
            newest -> {
              snapshots.await();
              base = versions.create(base.version() + 1, newest.metadata());
              manifests = new SoftReference<>(newest.manifests());
              return synced(newest.metadata());
            });
  }

  /** Metadata that cannot be read, or that someone else changed, is not ours to withdraw. */
  @Override
  public void withdraw(Optional<String> code) {
    base.metadata()
        .filter(metadata -> base.fault().isEmpty() && !metadata.withdrawnFor().equals(code))
        .ifPresent(
            metadata ->
                commitSettled(
                    metadata.nextWithdrawnFor(
                        code, folder.metadataFile(base.version()), clock.instant())));
  }

  @Override
  public Optional<Eraser> eraser(Predicate<Location> isStored) {
    return Optional.of(
        new IcebergEraser(folder, versions, () -> base, this::commitSettled, isStored, clock));
  }

  @Override
  public List<String> tagNames() {
    return base.metadata().map(MetadataJson::refNames).orElse(List.of());
  }

  private void commitSettled(MetadataJson next) {
    manifests = new SoftReference<>(null);
    base = versions.create(base.version() + 1, next);
    settle();
  }

  @Override
  public List<Advice> warnings(TableState state) {
    List<Advice> warnings =
        new ArrayList<>(new ServedReaders(state, base.copies().readers()).warnings(hazards()));
    warnings.addAll(
        IcebergReaderLimits.warnings(
            state, base.metadata().map(MetadataJson::formatVersion).orElse(2)));
    return warnings;
  }

  @Override
  public List<Finding> readerFaults(TableState state) {
    return Finding.of(ReaderFault.Through.ICEBERG, state, hazards());
  }

  @Override
  public Map<String, List<Finding>> readerFaultsInHistory(TableState state) {
    MetadataJson metadata = base.metadata().orElseThrow();
    Map<Set<Hazard.Kind>, List<Finding>> byHazards = new HashMap<>();
    Map<String, List<Finding>> bySnapshot = new HashMap<>();
    for (SnapshotRecord snapshot : metadata.snapshots()) {
      if (snapshot.id() != metadata.currentSnapshot().id()) {
        bySnapshot.put(
            Long.toString(snapshot.id()),
            byHazards.computeIfAbsent(
                FileMarks.hazardsOf(snapshot),
                hazards -> Finding.of(ReaderFault.Through.ICEBERG, state, hazards)));
      }
    }
    return bySnapshot;
  }

  private Set<Hazard.Kind> hazards() {
    return FileMarks.hazardsOf(base.metadata().orElseThrow().currentSnapshot());
  }

  @Override
  public void settle() {
    base = versions.settle(base);
  }

  @Override
  public void maintain() {
    MetadataJson metadata = base.metadata().orElseThrow();
    long sequence = metadata.sequenceNumber();
    if (OrphanCleaner.isDue(sequenceWhenRead, sequence) && sequence >= noCleanUpBefore) {
      noCleanUpBefore =
          sequence
              + new OrphanCleaner(folder, metadata, base.version())
                  .clean(
                      orConflict(() -> manifestsOf(metadata)).index().file(),
                      versions.hinted(),
                      settings.readerGrace());
      sequenceWhenRead = sequence;
    }
  }

  @Override
  public Optional<Instant> expireCopies(Supplier<Duration> fileRetention) {
    MetadataJson metadata = base.metadata().orElseThrow();
    long newestExpired =
        metadata.mainLine().get(0).attempt().map(CommitAttempt::version).orElse(base.version()) - 1;
    return orConflict(
        () ->
            sweeper.sweep(
                metadata,
                fileRetention,
                () -> CatalogPins.reachBackTo(folder, newestExpired),
                () -> versions.requireNewest(base.version())));
  }

  @Override
  public Retention retain(List<String> entryIds) {
    return CatalogPins.pin(folder, versions, base.version(), entryIds);
  }

  @Override
  public Optional<CatalogEntry> catalogEntry() {
    return base.metadata()
        .map(
            metadata ->
                new CatalogEntry.IcebergTable(
                    folder.metadataFile(base.version()),
                    metadata.fields().path("table-uuid").asText()));
  }

  private TargetCommit synced(MetadataJson metadata) {
    boolean moved = !metadata.location().equals(folder.root().toString());
    boolean outdated =
        metadata.needsMigration()
            || moved
            || settings
                .rewrite()
                .filter(chosen -> chosen != metadata.copies().rewrite())
                .isPresent()
            || settings
                .readers()
                .filter(named -> !named.equals(metadata.copies().readers()))
                .isPresent()
            || FormatVersion.askedIn(settings).orElse(2) > metadata.formatVersion()
            || settings.keepSnapshots().orElse(metadata.keepSnapshots()) != metadata.keepSnapshots()
            || !settings.keepFor().orElse(metadata.keepFor()).equals(metadata.keepFor());
    return new TargetCommit(
        metadata.position(),
        folder.root(),
        folder.metadataFile(base.version()),
        outdated,
        moved,
        metadata.withdrawnFor(),
        metadata.mainLine().stream()
            .findFirst()
            .map(oldest -> Instant.ofEpochMilli(oldest.timeMillis())));
  }

  private SnapshotManifests manifestsOf(MetadataJson metadata) {
    SnapshotRecord snapshot = metadata.currentSnapshot();
    SnapshotManifests known =
        held.newest().map(HeldSnapshots.Newest::manifests).orElseGet(manifests::get);
    if (known == null || known.snapshotId() != snapshot.id()) {
      known = ManifestList.read(folder, snapshot);
      manifests = new SoftReference<>(known);
    }
    return known;
  }

  /**
   * A file of the base may be gone because another syncer moved on and cleaned up. That is no
   * damage.
   */
  private <T> T orConflict(Supplier<T> step) {
    try {
      return step.get();
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.DAMAGED_TARGET) {
        versions.requireNewest(base.version());
      }
      throw e;
    }
  }
}
