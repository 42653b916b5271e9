package dev.trifold.iceberg;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.MetadataVersions;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.iceberg.metadata.Tags;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Lists, reads back, tags and deletes an Iceberg table. */
final class IcebergAdmin implements TargetAdmin {
  private static final int MAX_TAG_ATTEMPTS = 20;

  private final IcebergFolder folder;
  private final MetadataVersions versions;
  private final Clock clock;

  IcebergAdmin(IcebergFolder folder, Clock clock) {
    this.folder = folder;
    this.versions = new MetadataVersions(folder);
    this.clock = clock;
  }

  @Override
  public boolean exists() {
    return !folder.storage().list(folder.root(), "").isEmpty();
  }

  @Override
  public Optional<Location> landmark() {
    return Optional.of(folder.hint());
  }

  @Override
  public List<Kept> history() {
    return newest().metadata().stream()
        .flatMap(metadata -> metadata.snapshots().stream())
        .filter(snapshot -> snapshot.deltaVersion() >= 0)
        .map(IcebergAdmin::keptOf)
        .toList();
  }

  @Override
  public ReadBack readBack() {
    return IcebergReadBack.read(folder, versions.asReadersFindIt());
  }

  @Override
  public boolean reset() {
    if (!exists()) {
      return false;
    }
    versions.deleteAll();
    return true;
  }

  @Override
  public long bytesOfCopies() {
    return folder.storage().list(folder.data(), "").stream()
        .filter(file -> CopyName.parse(file.name()).isPresent())
        .mapToLong(StoredFile::bytes)
        .sum();
  }

  @Override
  public Optional<StoredFile> newestMetadata() {
    return versions.newestFile();
  }

  @Override
  public Optional<Tagger> tags() {
    return Optional.of(this::tag);
  }

  private Kept tag(String name, OptionalLong deltaVersion, Optional<Duration> retain) {
    // A retry keeps to the snapshot that it may have tagged already, though a sync has moved on.
    Optional<SnapshotRecord> chosen = Optional.empty();
    for (int attempt = 1; ; attempt++) {
      try {
        BaseVersion base = newest();
        MetadataJson metadata =
            base.metadata()
                .orElseThrow(
                    () ->
                        TrifoldException.failed(
                            ErrorCode.TARGET_ABSENT,
                            "There is no Iceberg table to tag.",
                            "Run trifold sync first."));
        SnapshotRecord snapshot =
            chosen
                .filter(metadata.snapshots()::contains)
                .orElseGet(() -> Tags.snapshotOf(metadata, deltaVersion));
        chosen = Optional.of(snapshot);
        MetadataJson tagged =
            Tags.add(
                metadata,
                folder.metadataFile(base.version()),
                name,
                snapshot,
                retain,
                clock.instant());
        versions.settle(versions.create(base.version() + 1, tagged));
        return keptOf(snapshot);
      } catch (TrifoldException e) {
        if (e.kind() != TrifoldException.Kind.CONFLICT || attempt == MAX_TAG_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private BaseVersion newest() {
    BaseVersion base = versions.newest(BaseVersion.NONE);
    if (base.fault().isPresent()) {
      throw base.fault().get();
    }
    return base;
  }

  private static Kept keptOf(SnapshotRecord snapshot) {
    return new Kept(snapshot.deltaVersion(), Long.toString(snapshot.id()));
  }
}
