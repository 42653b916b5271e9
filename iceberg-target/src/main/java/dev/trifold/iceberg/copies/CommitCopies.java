package dev.trifold.iceberg.copies;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.manifest.ContentFile;
import dev.trifold.iceberg.manifest.FileMarks;
import dev.trifold.iceberg.metadata.BaseVersion;
import dev.trifold.iceberg.schema.FieldIds;
import dev.trifold.iceberg.schema.IcebergReaderLimits;
import dev.trifold.iceberg.schema.ServedReaders;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Copier;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.Target;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides for each file of one commit whether it is shared or copied, and finds or makes the copy.
 */
public final class CommitCopies {

  /** What a copy takes over from its source. */
  private static final Set<Hazard.Kind> IN_THE_VALUES =
      Set.of(
          Hazard.Kind.SHREDDED_VARIANT,
          Hazard.Kind.NEEDS_ROW_READER,
          Hazard.Kind.NULL_ARRAY_OF_STRUCTS,
          Hazard.Kind.DISTANT_INT96);

  private final IcebergFolder folder;
  private final Copier copier;
  private final Rewrite rewrite;
  private final FieldIds ids;
  private final CopyLayout layout;
  private final long generation;
  private final Target.Mode mode;
  private final HeldCopies held;
  private final Set<Hazard.Kind> curedForReaders;

  /**
   * Throws {@code NEEDS_SNAPSHOT} for a schema change after which a reader needs other files
   * copied.
   *
   * @param mode as the engine asked for it
   */
  public CommitCopies(
      IcebergFolder folder,
      BaseVersion base,
      Update update,
      Target.Mode mode,
      Rewrite rewrite,
      Set<Reader> readers,
      FieldIds ids,
      Copier copier,
      Instant now) {
    TableState state = update.state();
    this.folder = folder;
    this.copier = copier;
    this.rewrite = rewrite;
    this.ids = ids;
    this.layout = IcebergLayout.of(state.schema(), ids, rewrite, readers);
    this.generation = base.copies().generation();
    this.mode = mode;
    this.curedForReaders = new ServedReaders(state, readers).curedByCopy();
    this.held = new HeldCopies(folder);
    boolean incremental = mode == Target.Mode.INCREMENTAL;
    if (incremental
        && !Collections.disjoint(
            FileMarks.hazardsOf(base.metadata().orElseThrow().currentSnapshot()),
            curedForReaders)) {
      throw TrifoldException.needsSnapshot("Other files may need a copy now.");
    }
    if (generation > 0 && (!incremental || update.effect() == Update.Effect.RESTORES)) {
      base.metadata()
          .ifPresent(metadata -> held.learnHistory(metadata, state.fileRetention(), now));
    }
  }

  /** Notes a file of the parent snapshot. */
  public void learn(ContentFile file) {
    held.learn(file);
  }

  /** Gives the batch with each added file as its footer shows it, or replaced by its copy. */
  public List<FileChange> resolve(List<FileChange> batch) {
    List<FileChange> resolved = new ArrayList<>();
    List<DataFile> added = new ArrayList<>();
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added addition) {
        added.add(addition.file());
      } else {
        resolved.add(change);
      }
    }
    copier.map(added, this::resolve).forEach(file -> resolved.add(new FileChange.Added(file)));
    return resolved;
  }

  private DataFile resolve(DataFile logged) {
    PlannedCopy plan = copier.plan(logged, layout);
    boolean copied =
        (rewrite == Rewrite.ALL && plan.changesAnything())
            || plan.inspection().hazards().stream()
                .anyMatch(
                    hazard ->
                        curedForReaders.contains(hazard.kind())
                            || IcebergReaderLimits.forbidsSharing(hazard, ids));
    return copied ? copyOf(plan) : plan.inspection().corrected();
  }

  private boolean outlastsACopy(Hazard hazard) {
    return IN_THE_VALUES.contains(hazard.kind())
        && !(hazard.kind() == Hazard.Kind.DISTANT_INT96
            && layout.options().contains(CopyLayout.Option.WITHOUT_INT96));
  }

  private DataFile copyOf(PlannedCopy plan) {
    DataFile file = plan.inspection().corrected();
    Fingerprint source = Fingerprint.of(file.location());
    Optional<HeldCopies.Held> found =
        held.find(source, plan.digest())
            .filter(
                copy ->
                    mode.trustsTarget()
                        || isSound(plan, placeOf(source, plan, copy.generation()), copy.bytes()));
    Location place =
        placeOf(source, plan, found.map(HeldCopies.Held::generation).orElse(generation));
    long bytes = found.isPresent() ? found.get().bytes() : copier.make(plan, place);
    return new DataFile(
            place, bytes, file.rows(), file.partition(), file.stats(), file.deletionVector())
        .having(file.hazards().stream().filter(this::outlastsACopy).toList());
  }

  private boolean isSound(PlannedCopy plan, Location copy, long bytes) {
    return folder.storage().stat(copy).filter(stored -> stored.bytes() == bytes).isPresent()
        && (mode != Target.Mode.REBUILD || plan.isFoundAt(copy));
  }

  private Location placeOf(Fingerprint source, PlannedCopy plan, long ofGeneration) {
    return folder.data().resolve(new CopyName(source, plan.digest(), ofGeneration).text());
  }
}
