package dev.trifold.hudi.mirror;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.LeftOutColumns;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Update;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit of the mirror in the making: its copies, and then its step. */
public final class MirrorWrite implements Write, Publishable.Growing {
  private final MirrorTimeline timeline;
  private final HudiFolder hoodie;
  private final Update update;
  private final Target.Mode mode;
  private final String avroSchema;
  private final PendingInstant instant;
  private final LeftOutColumns leftOut;
  private final CopyIndex index;
  private final CopyChanges changes;
  private final MirrorStep.Layout layout;

  /** The partitions change, so the timeline starts anew. */
  private final boolean startsOver;

  private @Nullable List<String> newFolders;

  /** What the timeline's commits hide. Read only for a rebuild. */
  private final FingerprintSet hiddenBefore = new FingerprintSet();

  /** A compaction's output waits for its inputs, whose commit time it takes. */
  private final List<DataFile> rearranged = new ArrayList<>();

  public MirrorWrite(MirrorTimeline timeline, Update update, Target.Mode asked, Copier copier) {
    this.timeline = timeline;
    this.hoodie = timeline.hoodie();
    this.update = update;

    var schema = new MirrorSchema(update.state().schema());
    this.avroSchema = schema.avro();
    finishBase(asked);
    Optional<MirrorStep.Contents> before = timeline.head().committed().map(MirrorStep::contents);
    this.layout =
        new MirrorStep.Layout(timeline.wantsPartitions(), partitionsAfter(before, asked, copier));
    this.startsOver =
        before.filter(held -> !held.layout().partitions().equals(layout.partitions())).isPresent();
    if (startsOver && asked == Target.Mode.INCREMENTAL) {
      throw TrifoldException.needsSnapshot("The mirror's partitions change.");
    }
    this.mode = startsOver && asked.trustsTarget() ? Target.Mode.REPAIR : asked;
    Optional<LeftOutColumns> followed =
        !mode.trustsTarget()
            ? Optional.empty()
            : before.flatMap(held -> follow(held, schema, copier));
    if (mode == Target.Mode.INCREMENTAL && followed.isEmpty()) {
      throw TrifoldException.needsSnapshot("The new schema may not fit the mirror's copies.");
    }
    this.leftOut = followed.orElseGet(() -> new LeftOutColumns(""));
    this.index = openIndex(before);
    this.instant = new PendingInstant(timeline, update.state().position(), mode, layout);
    CopyChanges.Trust trust =
        switch (mode) {
          case REBUILD -> CopyChanges.Trust.CONTENT;
          case REPAIR, PURGE -> CopyChanges.Trust.PRESENCE;
          default -> followed.isPresent() ? CopyChanges.Trust.INDEX : CopyChanges.Trust.DIGEST;
        };
    this.changes =
        new CopyChanges(timeline, index, instant, copier, schema, leftOut, this::folderOf, trust);
  }

  @Override
  public boolean copies() {
    return true;
  }

  @Override
  public boolean addsPartitions() {
    changes.add(rearranged, changes.newestRemovedTime());
    rearranged.clear();
    return !startsTimeline() && !newFolders().isEmpty();
  }

  @Override
  public void accept(List<FileChange> batch) {
    List<DataFile> added = new ArrayList<>();
    List<FileChange.Removed> removed = new ArrayList<>();
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added add) {
        added.add(add.file());
      } else {
        removed.add((FileChange.Removed) change);
      }
    }
    changes.remove(removed);
    if (mode == Target.Mode.INCREMENTAL && !update.changesRows()) {
      rearranged.addAll(added);
    } else {
      changes.add(added, Optional.empty());
    }
  }

  @Override
  public Committed commit(Position position) {
    changes.add(rearranged, changes.newestRemovedTime());
    if (mode != Target.Mode.INCREMENTAL) {
      changes.removeUnseen();
    }
    String time = instant.get();
    if (!startsTimeline()) {
      instant.writing(
          () -> {
            timeline.folders().mark(newFolders(), layout.partitions(), time);
            return true;
          });
    }
    Set<DataPath> hidden = changes.hiddenIds(time);
    if (!mode.trustsTarget()) {
      hideStrays(time, hidden);
    }

    byte[] content =
        MirrorCommitFile.encode(
            new CommitFile.Header(position, avroSchema), changes.written(), hidden);
    CopyIndex.Stored stored = instant.writing(() -> timeline.reading(() -> index.write(time)));
    var commit =
        new MirrorStep.Commit(
            FileChecksum.of(MirrorCommitFile.nameOf(time, !hidden.isEmpty()), content),
            position.version(),
            changes.retiresAny() || (!mode.trustsTarget() && !hidden.isEmpty()),
            changes.lastRemoved(),
            hoodie.clock().instant(),
            Optional.empty());
    var contents =
        new MirrorStep.Contents(
            position, timeline.place().table().toString(), leftOut.text(), stored, layout);
    instant.commit(nextStep(contents, commit), content, partsReplacedBy(stored));
    Location folder = timeline.place().folder();
    return new Committed(
        new TargetCommit(position, folder, folder, false),
        changes.written().size(),
        changes.removedFiles(),
        startsOver ? List.of(startOverWarning()) : List.of());
  }

  @Override
  public void close() {
    instant.close();
  }

  private void finishBase(Target.Mode asked) {
    try {
      timeline.finishBase();
      MirrorHead base = timeline.head().sound();
      if (!asked.trustsTarget() && base.committed().isPresent()) {
        readHiddenBefore(base.committed().get());
      }
    } catch (TrifoldException e) {
      if (asked.trustsTarget() || e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      if (asked != Target.Mode.REBUILD) {
        hoodie.requireNoForeignInstant(timeline.head().listing(), e);
      }
      timeline.markDamaged(e);
    }
  }

  /** Also checks each commit's content. */
  private void readHiddenBefore(MirrorStep base) {
    for (MirrorStep.Commit commit : base.commits()) {
      try {
        timeline.reading(
            () -> {
              MirrorCommitFile.forEachHidden(
                  hoodie, commit.file(), id -> hiddenBefore.add(id.fingerprint()));
              return true;
            });
      } catch (TrifoldException e) {
        boolean archived =
            e.kind() == TrifoldException.Kind.DAMAGED_TARGET
                && commit.instant().compareTo(base.marks().floor()) < 0
                && hoodie
                    .storage()
                    .stat(hoodie.paths().root().resolve(commit.file().name()))
                    .isEmpty();
        if (!archived) {
          throw e;
        }
      }
    }
  }

  /** Empty if the change of schema or partition columns may outdate a copy. */
  private Optional<LeftOutColumns> follow(
      MirrorStep.Contents held, MirrorSchema schema, Copier copier) {
    TableState before = copier.stateAt(held.position());
    var columns = new LeftOutColumns(held.leftOut());
    return partitionColumns(before).equals(partitionColumns(update.state()))
            && columns.followCopies(new MirrorSchema(before.schema()).inCopies(), schema.inCopies())
        ? Optional.of(columns)
        : Optional.empty();
  }

  private static List<String> partitionColumns(TableState state) {
    return state.partitionBy().stream().map(Type.Field::physicalName).toList();
  }

  private CopyIndex openIndex(Optional<MirrorStep.Contents> before) {
    var held =
        new CopyIndex(
            hoodie,
            before
                .filter(
                    // REPLACE changes the id within one log. A table that was made again may reuse
                    // a file's name.
                    contents ->
                        mode != Target.Mode.REBUILD
                            || contents
                                .position()
                                .tableId()
                                .equals(update.state().position().tableId()))
                .map(MirrorStep.Contents::index)
                .orElse(CopyIndex.Stored.EMPTY));
    if (!mode.trustsTarget()) {
      try {
        timeline.reading(held::all);
      } catch (TrifoldException e) {
        if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
          throw e;
        }
        return new CopyIndex(hoodie, CopyIndex.Stored.EMPTY);
      }
    }
    return held;
  }

  /** Hides each stored copy that the index does not name. */
  private void hideStrays(String time, Set<DataPath> hidden) {
    var live = new FingerprintSet();
    index.all().forEach(entry -> live.add(entry.fileGroup().fingerprint()));
    timeline
        .folders()
        .forEach(
            folder ->
                folder
                    .copies()
                    .filter(copy -> copy.instant().compareTo(time) <= 0)
                    .map(copy -> new DataPath(folder.path(), copy.fileId()))
                    .filter(id -> !live.contains(id.fingerprint()))
                    .filter(id -> startsTimeline() || !hiddenBefore.contains(id.fingerprint()))
                    .forEach(hidden::add));
  }

  private boolean startsTimeline() {
    return startsOver
        || timeline.head().damage().isPresent()
        || timeline.head().committed().isEmpty();
  }

  /** Values that ruled partitions out once do so until a rebuild, since each change copies all. */
  private MirrorPartitions partitionsAfter(
      Optional<MirrorStep.Contents> before, Target.Mode asked, Copier copier) {
    TableState state = update.state();
    MirrorPartitions wanted =
        timeline.wantsPartitions() ? MirrorPartitions.of(state) : MirrorPartitions.NONE;
    boolean ruledOut =
        asked != Target.Mode.REBUILD
            && before
                .filter(
                    held ->
                        held.layout().equals(new MirrorStep.Layout(true, MirrorPartitions.NONE))
                            && partitionColumns(copier.stateAt(held.position()))
                                .equals(partitionColumns(state)))
                .isPresent();
    if (wanted.isFlat() || ruledOut) {
      return MirrorPartitions.NONE;
    }
    return asked == Target.Mode.INCREMENTAL
            || (copier.allFilesMatch(file -> wanted.folderOf(state, file).isPresent())
                && timeline
                    .folders()
                    .allMatch(
                        wanted.columns().size(),
                        folder -> MirrorPartitions.canParse(state, folder)))
        ? wanted
        : MirrorPartitions.NONE;
  }

  private String folderOf(DataFile file) {
    return layout
        .partitions()
        .folderOf(update.state(), file)
        .orElseThrow(() -> TrifoldException.needsSnapshot("A partition value can have no folder."));
  }

  /** Those that readers do not know yet. */
  private List<String> newFolders() {
    if (newFolders == null) {
      Stream<CopyEntry> placed =
          mode.trustsTarget()
              ? changes.written().stream().map(MirrorCommitFile.Written::entry)
              : index.all().stream();
      newFolders =
          timeline
              .folders()
              .withoutMarker(
                  placed
                      .map(CopyEntry::folder)
                      .filter(folder -> !folder.isEmpty() && layout.partitions().has(folder))
                      .distinct()
                      .toList());
    }
    return newFolders;
  }

  private String startOverWarning() {
    return "The mirror "
        + (layout.partitions().isFlat()
            ? "has no partitions now"
            : "is partitioned by " + String.join(", ", layout.partitions().columns()) + " now")
        + ", and its time travel starts anew. Register it again wherever that was done by hand.";
  }

  private MirrorStep nextStep(MirrorStep.Contents contents, MirrorStep.Commit commit) {
    MirrorHead base = timeline.head();
    String time = commit.instant();
    MirrorStep.Kind kind =
        base.damage().isPresent() || startsOver ? MirrorStep.Kind.REPAIR : MirrorStep.Kind.CREATE;
    var marks =
        new MirrorStep.Marks(commit.retires() ? MirrorStep.Marks.EARLIEST : time, time, time);
    List<MirrorStep.Commit> commits = new ArrayList<>();
    if (!startsTimeline()) {
      MirrorStep before = base.committed().get();
      // A time in a gap would give an older version's rows.
      boolean gap =
          !mode.trustsTarget() || update.skipsFrom(before.contents().position().version());
      kind = MirrorStep.Kind.COMMIT;
      marks =
          new MirrorStep.Marks(before.marks().swept(), gap ? time : before.marks().floor(), time);
      commits.addAll(before.commits());
    }
    commits.add(commit);
    return new MirrorStep(
        base.number() + 1,
        kind,
        timeline.keep(),
        contents,
        marks,
        MirrorStep.floored(commits, marks.floor(), commit.madeAt()));
  }

  private List<Location> partsReplacedBy(CopyIndex.Stored stored) {
    Set<FileChecksum> kept = Set.copyOf(stored.parts());
    return timeline.head().step().stream()
        .flatMap(step -> step.contents().index().parts().stream())
        .filter(part -> !kept.contains(part))
        .map(part -> CopyIndex.folderOf(hoodie).resolve(part.name()))
        .toList();
  }
}
