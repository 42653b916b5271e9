package dev.trifold.iceberg.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.copies.CommitCopies;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.manifest.FileMarks;
import dev.trifold.iceberg.manifest.ManifestList;
import dev.trifold.iceberg.manifest.ManifestListEntry;
import dev.trifold.iceberg.manifest.MetricsEncoder;
import dev.trifold.iceberg.manifest.SnapshotManifests;
import dev.trifold.iceberg.metadata.SnapshotRecord;
import dev.trifold.iceberg.schema.FieldIds;
import dev.trifold.iceberg.schema.IcebergReaderLimits;
import dev.trifold.iceberg.schema.ServedReaders;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.Batching;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One snapshot in the making: the new files' entries, the parent's manifests less what goes, and
 * their list.
 */
public final class IcebergWrite implements Write, Batching.Deferrable {
  /** Runs a step that reads the base's files. */
  public interface Guard {
    <T> T run(Supplier<T> step);
  }

  /**
   * A snapshot whose files are written, or on their way.
   *
   * @param defaults for the table's properties
   */
  public record Finished(
      ObjectNode snapshot,
      SnapshotManifests manifests,
      Map<String, String> defaults,
      Optional<Eraser.Removal> removal) {}

  /** Adds a snapshot to the table's metadata. */
  public interface Committer {
    TargetCommit add(Finished snapshot, Position position, boolean holdsBack);
  }

  private record Vector(DataFile file, DeletionVector vector) {}

  private final HeldSnapshots earlier;
  private final IcebergFolder folder;
  private final CommitPlan plan;
  private final Update update;
  private final Optional<CommitCopies> copies;
  private final Guard guard;
  private final Committer committer;
  private final StagedFiles staged;
  private final MetricsEncoder metrics;
  private final ParentFiles parentFiles;
  private final ManifestWriter manifests;
  private final DeleteFileWriter deleteFiles;
  private final SnapshotSummary summary = new SnapshotSummary();
  private final Map<String, String> defaults = new HashMap<>();
  private final ServedReaders readers;

  /** The marks for which the readers are known to get right rows. */
  private final Set<String> admitted = new HashSet<>();

  private Optional<Finished> finished = Optional.empty();
  private Optional<HeldSnapshots.ListFile> unsentList = Optional.empty();
  private boolean mayBeCommitted;

  public IcebergWrite(
      HeldSnapshots earlier,
      CommitPlan plan,
      Update update,
      Optional<CommitCopies> copies,
      Guard guard,
      Committer committer) {
    this.copies = copies;
    this.earlier = earlier;
    this.folder = earlier.folder();
    this.plan = plan;
    this.update = update;
    this.guard = guard;
    this.committer = committer;
    this.staged = new StagedFiles(folder);
    this.readers = new ServedReaders(update.state(), plan.readers());
    this.metrics =
        new MetricsEncoder(plan.schemaAndSpec().leafIds(), plan.schemaAndSpec().partitionIds());
    this.parentFiles =
        new ParentFiles(
            folder,
            plan.parent().orElse(SnapshotManifests.NONE),
            plan.mode(),
            file -> copies.ifPresent(held -> held.learn(file)));
    this.manifests = new ManifestWriter(folder, plan, staged);
    this.deleteFiles = new DeleteFileWriter(folder, plan, staged);
  }

  @Override
  public boolean copies() {
    return copies.isPresent();
  }

  @Override
  public void accept(List<FileChange> batch) {
    guard.run(() -> parentFiles.prepare(batch));
    List<Vector> vectors = new ArrayList<>();
    for (FileChange change : copies.isPresent() ? copies.get().resolve(batch) : batch) {
      if (change instanceof FileChange.Added added) {
        DataFile file = added.file();
        String marks = admit(file);
        ContentFile described = metrics.describe(file);
        ParentFiles.Needs needs = parentFiles.upsert(described, marks, file);
        if (needs == ParentFiles.Needs.ENTRY) {
          add(described, marks);
        }
        if (needs != ParentFiles.Needs.NOTHING && file.deletionVector().isPresent()) {
          vectors.add(new Vector(file, file.deletionVector().get()));
        }
      } else {
        parentFiles.remove((FileChange.Removed) change);
      }
    }
    folder
        .ioExecutor()
        .map(vectors, each -> deleteFiles.write(each.file(), each.vector()))
        .forEach(deletes -> add(deletes, ""));
  }

  /** Gives the file's marks, or refuses it. */
  private String admit(DataFile file) {
    FieldIds ids = plan.schemaAndSpec().ids();
    IcebergReaderLimits.check(file, ids);
    for (Hazard hazard : file.hazards()) {
      if (hazard.kind() == Hazard.Kind.UNKNOWN_COLUMN) {
        ids.admitHidden(hazard.fieldIds().keySet());
      } else if (hazard.kind() == Hazard.Kind.NEEDS_ROW_READER
          || hazard.kind() == Hazard.Kind.SHREDDED_VARIANT) {
        // Spark's vectorized reader throws on such files.
        defaults.put("read.parquet.vectorization.enabled", "false");
      }
    }
    return admit(
        FileMarks.of(
            file.hazards(),
            copies.isPresent() && folder.copyAt(file.location().toString()).isPresent()));
  }

  private String admit(String marks) {
    if (admitted.add(marks)) {
      readers.requireRightRows(FileMarks.hazardsIn(marks));
    }
    return marks;
  }

  private void finish() {
    if (finished.isEmpty()) {
      SnapshotManifests next =
          guard.run(() -> manifests.finish(parentFiles.withoutDropped(manifests, summary)));
      Location list = folder.metadata().resolve(plan.attempt().name(ManifestList.SUFFIX));
      unsentList =
          Optional.of(new HeldSnapshots.ListFile(list, ManifestList.encode(next, plan.header())));
      String marks =
          FileMarks.union(
              next.all().stream()
                  .filter(manifest -> manifest.liveFiles() > 0)
                  .map(ManifestListEntry::marks));
      finished =
          Optional.of(
              new Finished(
                  snapshot(list, admit(marks)),
                  next,
                  defaults,
                  parentFiles.removal(update.state().version())));
    }
  }

  /** Copies take long enough that each commit should show as soon as it can. */
  @Override
  public Optional<Committed> holdBack(Position position) {
    finish();
    if (copies.isPresent() || !earlier.adopt(staged)) {
      return Optional.empty();
    }
    unsentList.ifPresent(list -> earlier.keepList(plan.attempt().snapshotId(), list));
    return Optional.of(handOver(position, true));
  }

  @Override
  public Committed commit(Position position) {
    finish();
    unsentList.ifPresent(list -> staged.start(list.location, list.content));
    earlier.sendLists();
    staged.await();
    return handOver(position, false);
  }

  @Override
  public void close() {
    if (!mayBeCommitted) {
      staged.discard(plan.base().version() == 0);
    }
  }

  private Committed handOver(Position position, boolean holdsBack) {
    mayBeCommitted = true;
    return new Committed(
        committer.add(finished.orElseThrow(), position, holdsBack),
        summary.filesAdded(),
        summary.filesRemoved(),
        List.copyOf(plan.warnings()));
  }

  private void add(ContentFile file, String marks) {
    summary.added(file);
    manifests.add(file, marks);
  }

  private ObjectNode snapshot(Location list, String marks) {
    Optional<SnapshotRecord> parent = plan.parentSnapshot();
    ObjectNode snapshot =
        IcebergJson.object()
            .put("sequence-number", plan.sequenceNumber())
            .put("snapshot-id", plan.attempt().snapshotId());
    parent.ifPresent(earlier -> snapshot.put("parent-snapshot-id", earlier.id()));
    snapshot.put("timestamp-ms", plan.timeMillis());
    boolean repeats = plan.repeatsTheBase();
    ObjectNode totals =
        summary.toJson(
            repeats ? summary.changesRowCount() : update.changesRows(),
            parent.map(SnapshotRecord::summary).orElseGet(IcebergJson::object));
    totals.put(SnapshotRecord.DELTA_VERSION, Long.toString(update.state().version()));
    if (update.follows() != update.state().version() - 1) {
      totals.put(SnapshotRecord.FOLLOWS, Long.toString(update.follows()));
    }
    totals.put(SnapshotRecord.MARKS, marks);
    update
        .skippedSince()
        .ifPresent(
            time -> totals.put(SnapshotRecord.GAP_SINCE, Long.toString(time.toEpochMilli())));
    if (!update.operation().isEmpty()) {
      totals.put("trifold.delta-operation", update.operation());
    }
    snapshot.set("summary", totals);
    snapshot
        .put("manifest-list", list.toString())
        .set("schema-id", plan.schemaAndSpec().schema().get("schema-id"));
    if (plan.formatVersion() > 2) {
      snapshot.put("first-row-id", plan.firstRowId()).put("added-rows", manifests.rowIdsAssigned());
    }
    return snapshot;
  }
}
