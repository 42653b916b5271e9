package dev.trifold.iceberg.commit;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.Manifest;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.SnapshotHeader;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.metadata.FormatVersion;
import dev.trifold.iceberg.metadata.FutureDates;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.iceberg.schema.IcebergReaderLimits;
import dev.trifold.iceberg.schema.SchemaAndSpec;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type.Field;
import dev.trifold.readers.Reader;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How the next commit relates to the base: on top of its snapshot, beside it, or as the start of a
 * new history.
 *
 * @param parent the manifests of the snapshot that is built on; empty if the history starts here
 * @param keepsTable whether the base's schemas, tags and branches stay
 * @param mode {@code REBUILD} if no entry of a parent may be kept, or {@code TAG}
 */
public record CommitPlan(
    IcebergFolder folder,
    BaseVersion base,
    CommitAttempt attempt,
    TableState state,
    SchemaAndSpec schemaAndSpec,
    int formatVersion,
    int keepSnapshots,
    Duration keepFor,
    Rewrite rewrite,
    Set<Reader> readers,
    Optional<SnapshotManifests> parent,
    boolean keepsTable,
    Mode mode,
    Instant started,
    List<String> warnings) {

  public static CommitPlan make(
      IcebergFolder folder,
      BaseVersion base,
      TableState state,
      Mode mode,
      TargetSettings settings,
      Function<MetadataJson, SnapshotManifests> manifestsOf,
      Instant now) {
    if ((mode == Mode.REPAIR || mode == Mode.PURGE) && base.fault().isPresent()) {
      // Only the user may give up tags that cannot be read.
      throw base.fault().get();
    }
    Optional<MetadataJson> earlier = base.metadata();
    int formatVersion =
        FormatVersion.askedIn(settings).orElse(earlier.map(MetadataJson::formatVersion).orElse(2));
    int keep =
        settings
            .keepSnapshots()
            .orElse(
                earlier
                    .map(MetadataJson::keepSnapshots)
                    .orElse(TargetSettings.DEFAULT_KEEP_SNAPSHOTS));
    Duration keepFor =
        settings.keepFor().or(() -> earlier.map(MetadataJson::keepFor)).orElse(Duration.ZERO);
    Rewrite rewrite = settings.rewrite().orElse(base.copies().rewrite());
    Set<Reader> readers = settings.readers().orElse(base.copies().readers());
    IcebergReaderLimits.check(state, formatVersion, rewrite);
    if (base.version() == 0) {
      folder.claim().ifPresent(FolderClaim::take);
    }
    CommitAttempt attempt = CommitAttempt.at(base.version() + 1);
    List<String> warnings = new ArrayList<>();
    if (earlier.isPresent()) {
      MetadataJson metadata = earlier.get();
      Optional<String> obstacle = obstacle(folder, base, state, mode, formatVersion);
      if (obstacle.isEmpty()) {
        SchemaAndSpec schemaAndSpec = SchemaAndSpec.after(metadata, state);
        obstacle = schemaAndSpec.clash();
        if (obstacle.isEmpty()) {
          boolean entriesFit =
              schemaAndSpec.keepsPartitioning()
                  && formatVersion == metadata.formatVersion()
                  && !metadata.needsMigration();
          if (!entriesFit && mode == Mode.INCREMENTAL) {
            throw TrifoldException.needsSnapshot("The partitioning changed.");
          }
          boolean builds =
              mode.trustsTarget() || (mode == Mode.REBUILD && isReadable(folder, metadata));
          if (!builds && mode == Mode.REBUILD) {
            warnings.add(
                "Iceberg's time travel starts anew at version "
                    + state.version()
                    + ", because a file of it is missing or damaged.");
          }
          return new CommitPlan(
              folder,
              base,
              attempt,
              state,
              schemaAndSpec,
              formatVersion,
              keep,
              keepFor,
              rewrite,
              readers,
              builds ? Optional.of(manifestsOf.apply(metadata)) : Optional.empty(),
              true,
              mode == Mode.TAG || (entriesFit && mode.trustsTarget()) ? mode : Mode.REBUILD,
              now,
              warnings);
        }
      }
      warnings.add(allowRestart(metadata, state, mode, obstacle.get()));
    }
    return new CommitPlan(
        folder,
        base,
        attempt,
        state,
        SchemaAndSpec.fresh(state),
        formatVersion,
        keep,
        keepFor,
        rewrite,
        readers,
        Optional.empty(),
        false,
        Mode.REBUILD,
        now,
        warnings);
  }

  long sequenceNumber() {
    return earlierNumber("last-sequence-number") + 1;
  }

  long firstRowId() {
    return earlierNumber("next-row-id");
  }

  SnapshotHeader header() {
    return new SnapshotHeader(
        attempt.snapshotId(),
        parentSnapshot().map(SnapshotRecord::id),
        sequenceNumber(),
        firstRowId(),
        formatVersion,
        schemaAndSpec.schema(),
        schemaAndSpec.spec(),
        state.partitionBy().stream().map(Field::type).toList());
  }

  /** Whether this writes the base's Delta version once more. */
  boolean repeatsTheBase() {
    return parentSnapshot()
        .filter(snapshot -> snapshot.deltaVersion() == state.version())
        .isPresent();
  }

  Optional<SnapshotRecord> parentSnapshot() {
    return parent.flatMap(manifests -> base.metadata()).map(MetadataJson::currentSnapshot);
  }

  /**
   * The Delta commit's time, unless that would put it before the snapshot of an earlier version.
   */
  long timeMillis() {
    long earliest =
        parentSnapshot()
            .filter(snapshot -> !FutureDates.isAhead(snapshot.timeMillis(), started))
            .map(
                snapshot ->
                    snapshot.timeMillis() + (snapshot.deltaVersion() == state.version() ? 0 : 1))
            .orElse(Long.MIN_VALUE);
    return Math.max(earliest, state.position().time().toEpochMilli());
  }

  private long earlierNumber(String field) {
    return base.metadata().map(metadata -> metadata.fields().path(field).asLong()).orElse(0L);
  }

  private static Optional<String> obstacle(
      IcebergFolder folder, BaseVersion base, TableState state, Mode mode, int formatVersion) {
    MetadataJson metadata = base.metadata().orElseThrow();
    if (base.fault().isPresent()) {
      return Optional.of("someone else changed it");
    }
    if (mode == Mode.PURGE) {
      return Optional.of("it is purged");
    }
    if (!metadata.location().equals(folder.root().toString())) {
      return Optional.of("the table was moved or copied");
    }
    if (formatVersion < metadata.formatVersion()) {
      return Optional.of("its format version is lowered");
    }
    Position synced = metadata.position();
    boolean recreated =
        (state.version() < synced.version() && mode != Mode.TAG)
            || (mode == Mode.REBUILD && !state.position().tableId().equals(synced.tableId()));
    return recreated ? Optional.of("the source was made again") : Optional.empty();
  }

  private static boolean isReadable(IcebergFolder folder, MetadataJson metadata) {
    try {
      folder
          .ioExecutor()
          .ahead(
              ManifestList.readWithoutIndex(folder, metadata.currentSnapshot()),
              manifest -> Manifest.read(folder, manifest))
          .forEachRemaining(read -> {});
      return true;
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }

      return false;
    }
  }

  /** Throws unless the history may start over now. Returns the warning that it does. */
  private static String allowRestart(
      MetadataJson metadata, TableState state, Mode mode, String reason) {
    if (mode == Mode.TAG) {
      throw TrifoldException.unsupported(
          ErrorCode.VERSION_UNAVAILABLE,
          "The table has changed too much since: " + reason + ".",
          "");
    }
    String refs = String.join(", ", metadata.refNames());
    if (mode != Mode.REBUILD && mode != Mode.PURGE && !refs.isEmpty()) {
      throw TrifoldException.unsupported(
          ErrorCode.WOULD_DROP_TAGS,
          "Iceberg's history must start over at version "
              + state.version()
              + ", because "
              + reason
              + ", and that would drop these tags and branches: "
              + refs
              + ".",
          Advice.of(Fix.rebuild(), " to accept that."));
    }
    if (mode == Mode.INCREMENTAL) {
      throw TrifoldException.needsSnapshot("The history starts over.");
    }
    return "Iceberg's history starts over at version "
        + state.version()
        + ", because "
        + reason
        + "."
        + (refs.isEmpty() ? "" : " These tags and branches are dropped: " + refs + ".");
  }
}
