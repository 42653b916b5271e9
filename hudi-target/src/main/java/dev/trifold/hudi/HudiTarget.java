package dev.trifold.hudi;

import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitSchema;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.Partitioning;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.hudi.inplace.AppendBatch;
import dev.trifold.hudi.inplace.AppendWrite;
import dev.trifold.hudi.inplace.Compactor;
import dev.trifold.hudi.inplace.PendingCommit;
import dev.trifold.hudi.inplace.SnapshotWrite;
import dev.trifold.hudi.inplace.StartWrite;
import dev.trifold.hudi.inplace.Step;
import dev.trifold.hudi.inplace.Timeline;
import dev.trifold.hudi.inplace.TimelineHead;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.limits.ReaderWarnings;
import dev.trifold.hudi.limits.Refusals;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.readers.Finding;
import dev.trifold.spi.Batching;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Withdrawable;
import dev.trifold.spi.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Commits to a Hudi table. */
final class HudiTarget
    implements Target, Batching, Explaining, Publishable, SelfChecking, Withdrawable {
  private final HudiFolder hoodie;
  private final HudiPaths paths;
  private final Timeline timeline;
  private final AppendBatch batch;
  private final Compactor compactor;
  private @Nullable TableState checked;
  private String avroSchema = "";

  HudiTarget(HudiFolder hoodie, TargetSettings settings) {
    this.hoodie = hoodie;
    this.paths = hoodie.paths();
    this.timeline = new Timeline(hoodie, settings.keepSnapshots());
    this.batch = new AppendBatch(hoodie, timeline);
    this.compactor = new Compactor(hoodie, timeline);
  }

  @Override
  public Optional<TargetCommit> current() {
    batch.forget();
    TimelineHead head = timeline.reread().sound();
    boolean outdated = head.step().filter(step -> step.slice().needsMigration()).isPresent();
    return head.visible()
        .map(
            position ->
                new TargetCommit(
                    position,
                    paths.table(),
                    paths.table(),
                    outdated,
                    false,
                    timeline.withdrawnFor(),
                    Optional.empty()));
  }

  /** {@link #current} has looked for every file, but not for those written since. */
  @Override
  public Intact checkFiles(boolean thorough) {
    return new Intact(thorough ? timeline.oldestFileNow() : timeline.oldestFile(), List.of());
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    TableState state = update.state();
    Refusals.checkOwner(state);
    String schema = avroSchemaOf(state);
    if (mode != Mode.INCREMENTAL) {
      batch.flush();
    }
    TimelineHead base = timeline.head();
    try {
      TimelineHead finished = timeline.finishedHead().sound();
      if (mode == Mode.PURGE && finished.step().isPresent()) {
        // Only a start leaves no slice and no commit that names a removed file.
        return new StartWrite(
            hoodie,
            timeline,
            finished.damagedBy(TrifoldException.damagedTarget("It is purged.", null)),
            update,
            schema);
      }
      return beginOn(finished, update, schema, mode);
    } catch (TrifoldException e) {
      if (mode.trustsTarget() || e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      if (mode != Mode.REBUILD) {
        hoodie.requireNoForeignInstant(hoodie.listRoot(), e);
      }
      return new StartWrite(hoodie, timeline, base.damagedBy(e), update, schema);
    }
  }

  private Write beginOn(TimelineHead base, Update update, String schema, Mode mode) {
    TableState state = update.state();
    if (base.step().isEmpty()) {
      if (mode == Mode.INCREMENTAL) {
        throw TrifoldException.needsSnapshot("There is no Hudi table yet.");
      }
      return new StartWrite(hoodie, timeline, base, update, schema);
    }
    Step before = base.step().get();
    Refusals.checkPartitioning(batch.partitioning(before), Partitioning.of(state.partitionBy()));
    String instant = Instants.next(state.position().time(), batch.lastInstant(before));
    var pending = new PendingCommit(hoodie, update, schema, instant);
    if (mode == Mode.INCREMENTAL) {
      if (batch.isEmpty()) {
        compactor.compactIfOverdue();
      }
      return new AppendWrite(hoodie, timeline, batch, pending);
    }
    return timeline.reading(
        base, () -> new SnapshotWrite(hoodie, timeline, base, pending, !mode.trustsTarget()));
  }

  @Override
  public Optional<TargetCommit> flush() {
    return batch.flush();
  }

  @Override
  public List<Advice> warnings(TableState state) {
    List<Advice> warnings = new ArrayList<>(ReaderWarnings.of(state));
    if (timeline.isAheadOfTheClock()) {
      warnings.add(
          Advice.of(
              "The Hudi table's newest instant lies in the future, so time travel to the present fails or gives old rows."
                  + " Instants cannot go back: ",
              Fix.reset("hudi"),
              ", and sync again."));
    }
    return warnings;
  }

  @Override
  public List<Finding> readerFaults(TableState state) {
    return ReaderWarnings.findingsOf(state);
  }

  @Override
  public void withdraw(Optional<String> code) {
    TableProperties.withdraw(hoodie, code);
  }

  @Override
  public void settle() {
    timeline.settle();
    compactor.compactIfKeepChanged();
  }

  @Override
  public void maintain() {
    compactor.maintain();
  }

  @Override
  public Optional<CatalogEntry> catalogEntry() {
    return Optional.of(new CatalogEntry.HudiTable(true, this::partitions));
  }

  private List<CatalogEntry.Partition> partitions() {
    return timeline.folders(timeline.head().sound()).stream()
        .map(folder -> new CatalogEntry.Partition(folder, PartitionFolders.textsIn(folder)))
        .toList();
  }

  @SuppressWarnings("ReferenceEquality") // Versions that share a schema share the object.
  private String avroSchemaOf(TableState state) {
    if (checked == null
        || checked.schema() != state.schema()
        || !Partitioning.of(checked.partitionBy()).equals(Partitioning.of(state.partitionBy()))) {
      Refusals.check(state);
      avroSchema = CommitSchema.of(state.schema());
      checked = state;
    }
    return avroSchema;
  }
}
