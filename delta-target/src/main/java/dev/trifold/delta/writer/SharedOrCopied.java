package dev.trifold.delta.writer;

import dev.trifold.model.Column;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Copier;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.spi.Rewrite;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides for each added file of one commit whether it is shared or copied, and finds or makes the
 * copy.
 */
final class SharedOrCopied {
  /**
   * A file as the log will name it.
   *
   * @param source the file as its footer shows it
   * @param misfit it can be neither shared nor copied in this layout
   */
  record Resolved(
      DataFile source,
      DataFile logged,
      Optional<CopyName> copy,
      boolean misfit,
      boolean mustBeCopied) {}

  private record Verdict(Map<List<String>, OptionalInt> names, boolean fits) {}

  private final TableState state;
  private final DeltaLayout layout;
  private final Copier copier;
  private final DeltaFolder folder;
  private final long version;
  private final Rewrite rewrite;
  private final Predicate<Column> mayGoById;
  private final DeltaReaderLimits limits;
  private final CopyLayout ofCopies;
  private final boolean copiesMisfits;
  private volatile Verdict last = new Verdict(Map.of(), true);

  /** Takes whether it is settled that the layout stays, whatever the files call their columns. */
  SharedOrCopied(
      TargetLog log, TableState state, DeltaLayout layout, boolean isSettled, Copier copier) {
    this.state = state;
    this.layout = layout;
    this.copier = copier;
    this.folder = log.head().folder();
    this.version = log.head().version() + 1;
    this.rewrite = log.wishes().rewrite();
    this.mayGoById = mayGoById(log);
    this.limits = new DeltaReaderLimits(state, layout.partitioned());
    this.ofCopies = layoutOfCopies(state, layout);
    this.copiesMisfits = isSettled && rewrite != Rewrite.NEVER;
  }

  static CopyLayout layoutOfCopies(TableState state, DeltaLayout layout) {
    return new CopyLayout(
        (Type.Struct) asStored(layout.apply(state.schema())), List.of(), Set.of());
  }

  /**
   * Only Spark finds a nested field by its id, and only Spark and Trino a column. The other known
   * readers throw on a log in a folder of its own, but at the root DuckDB would give nulls.
   */
  static Predicate<Column> mayGoById(TargetLog log) {
    Set<Reader> readers = log.wishes().readers();
    boolean allowed =
        log.wishes().rewrite() == Rewrite.NEVER
            && !log.head().folder().isAtRoot()
            && Reader.DEFAULT.containsAll(readers);
    return column -> allowed && (column.path().size() == 1 || !readers.contains(Reader.TRINO));
  }

  boolean copies() {
    return rewrite != Rewrite.NEVER;
  }

  /** Takes the copies that may be kept, and whether they may be taken for sound. */
  List<Resolved> resolve(List<DataFile> files, HeldFiles held, boolean trusted) {
    if (copies()) {
      return copier.map(files, file -> resolve(copier.plan(file, ofCopies), held, trusted));
    }
    return files.stream()
        .map(
            file -> {
              if (!lacksPartition(file)) {
                limits
                    .refusalOf(file)
                    .ifPresent(
                        refusal -> {
                          throw refusal;
                        });
              }
              return new Resolved(
                  file,
                  file,
                  Optional.empty(),
                  lacksPartition(file) || !hasFittingNames(file),
                  false);
            })
        .toList();
  }

  private Resolved resolve(PlannedCopy plan, HeldFiles held, boolean trusted) {
    DataFile file = plan.inspection().corrected();
    boolean mustBeCopied = rewrite == Rewrite.ALL || limits.forbidsSharing(file);
    boolean misnamed = !mustBeCopied && !hasFittingNames(file);
    if (lacksPartition(file) || !(mustBeCopied || (misnamed && copiesMisfits))) {
      return new Resolved(
          file, file, Optional.empty(), lacksPartition(file) || misnamed, mustBeCopied);
    }
    Fingerprint source = Fingerprint.of(file.location());
    Optional<HeldFile> kept =
        held.find(source)
            .filter(
                live ->
                    live.copy()
                        .filter(
                            name ->
                                name.digest() == plan.digest()
                                    && (trusted || plan.isFoundAt(placeOf(name))))
                        .isPresent());
    CopyName name =
        kept.flatMap(HeldFile::copy).orElseGet(() -> new CopyName(source, plan.digest(), version));
    long bytes = kept.map(HeldFile::bytes).orElseGet(() -> copier.make(plan, placeOf(name)));
    var copy =
        new DataFile(
            placeOf(name),
            bytes,
            OptionalLong.of(plan.rows()),
            file.partition(),
            file.stats(),
            file.deletionVector());
    return new Resolved(file, copy, Optional.of(name), false, mustBeCopied);
  }

  private boolean lacksPartition(DataFile file) {
    return layout.partitioned() && !DeltaReaderLimits.canPartition(state, file);
  }

  @SuppressWarnings("ReferenceEquality") // Files of one write share the very map.
  private boolean hasFittingNames(DataFile file) {
    Verdict verdict = last;
    if (verdict.names() != NameCensus.namesIn(file)) {
      var alone = new NameCensus(state.schema());
      alone.note(file);
      verdict = new Verdict(NameCensus.namesIn(file), alone.fits(layout, mayGoById));
      last = verdict;
    }
    return verdict.fits();
  }

  private Location placeOf(CopyName name) {
    return folder.copies().resolve(name.text());
  }

  private static Type asStored(Type type) {
    return type.withChildren(
        field ->
            field.as(
                field.id(), field.physicalName(), field.physicalName(), asStored(field.type())));
  }
}
