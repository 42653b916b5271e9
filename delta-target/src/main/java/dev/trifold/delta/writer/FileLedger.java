package dev.trifold.delta.writer;

import dev.trifold.delta.action.FilePaths;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one commit's files into adds and removes, so that each is live once, and keeps count. */
final class FileLedger implements AutoCloseable {
  private final DeltaFolder folder;
  private final TableState state;
  private final List<String> partitionKeys;
  private final HeldFiles before;
  private final StatsEncoder stats;
  private final FileActions actions;
  private final VectorFiles vectors;
  private final Map<Fingerprint, Optional<HeldFile>> changes = new HashMap<>();
  private final FingerprintSet seen = new FingerprintSet();
  private long files;
  private long bytes;
  private long ownFiles;
  private long added;
  private long removed;
  private boolean hasVectors;
  private Optional<Location> lastRemoved = Optional.empty();

  /** Takes the contents that it changes, with their files. */
  FileLedger(
      DeltaHead base,
      Optional<CommitHeader.Contents> contents,
      HeldFiles before,
      TableState state,
      DeltaLayout layout,
      boolean changesData) {
    this.folder = base.folder();
    this.state = state;
    this.before = before;
    this.partitionKeys =
        state.partitionBy().stream()
            .filter(any -> layout.partitioned())
            .map(field -> layout.physicalNames().getOrDefault(field.id().orElse(-1), field.name()))
            .toList();
    this.stats = new StatsEncoder(state, layout);
    this.actions = new FileActions(folder.context(), changesData);
    this.vectors = new VectorFiles(folder, base.version() + 1);
    this.files = contents.map(CommitHeader.Contents::files).orElse(0L);
    this.bytes = contents.map(CommitHeader.Contents::bytes).orElse(0L);
    this.ownFiles = contents.map(CommitHeader.Contents::ownFiles).orElse(0L);
  }

  void add(SharedOrCopied.Resolved resolved) throws IOException {
    DataFile file = resolved.logged();
    Fingerprint source = Fingerprint.of(resolved.source().location());
    if (!seen.add(source)) {
      throw TrifoldException.failed(
          ErrorCode.LOG_DAMAGED,
          "The source has "
              + resolved.source().location().display()
              + " twice, and Delta can name a file only once.",
          "Remove one of its entries.");
    }
    String path = folder.pathOf(file.location());
    Map<String, @Nullable String> partition = partitionOf(file);
    String encoded = stats.encode(file);
    long vectorId = HeldFile.digestOf(resolved.source().deletionVector().map(DeletionVector::id));
    long digest =
        Fingerprint.mix(encoded.hashCode() + vectorId)
            + Fingerprint.of(path + " " + file.bytes() + partition + partition.containsValue(null))
                .low();
    Optional<DeletionVector> vector = file.deletionVector().filter(rows -> rows.cardinality() > 0);
    hasVectors |= vector.isPresent();
    Optional<HeldFile> old = before.find(source);
    if (old.filter(held -> held.digest() == digest).isPresent()) {
      return;
    }

    var held =
        new HeldFile(
            source,
            digest,
            file.bytes(),
            vectorId,
            resolved.copy(),
            vector.isPresent() ? Optional.of(vectors.add(vector.get())) : Optional.empty());
    if (old.isPresent()) {
      count(old.get(), -1);
      // An add replaces the one of the same path and vector by itself.
      if (!old.get().copy().equals(held.copy()) || !old.get().vector().equals(held.vector())) {
        actions.remove(pathOf(old.get(), resolved.source().location()), old.get());
      }
    }
    actions.add(path, held, partition, encoded);
    changes.put(source, Optional.of(held));
    count(held, 1);
    added++;
  }

  void remove(FileChange.Removed file) throws IOException {
    Optional<HeldFile> old =
        before
            .find(Fingerprint.of(file.location()))
            .filter(
                held ->
                    file.vectorId().equals(FileChange.Removed.ANY_VECTOR)
                        || held.vectorId() == HeldFile.digestOf(file.vectorId()));
    if (old.isPresent() && drop(old.get(), pathOf(old.get(), file.location()))) {
      lastRemoved = Optional.of(file.location());
    }
  }

  /** Ends a snapshot. Only the log has the paths. */
  void removeUnseen(TargetLog log) {
    if (before.all().allMatch(held -> seen.contains(held.source()))) {
      return;
    }
    DeltaHead base = log.listed();
    new LogReplay(base, base.version())
        .forEachPath(
            path -> {
              Location named = FilePaths.resolve(folder.root(), path);
              before
                  .find(folder.sourceOf(path))
                  .filter(
                      held ->
                          !seen.contains(held.source()) && held.copy().equals(folder.copyAt(named)))
                  .ifPresent(
                      held -> {
                        if (folder.reading(() -> drop(held, path)) && held.copy().isEmpty()) {
                          lastRemoved = Optional.of(named);
                        }
                      });
            });
    if (!before
        .all()
        .allMatch(held -> seen.contains(held.source()) || changes.containsKey(held.source()))) {
      throw TrifoldException.damagedTarget(
          "The Delta log in " + folder.root().display() + " lacks files that its index has.", null);
    }
  }

  CommitHeader.Contents contents(
      String id, String definition, DeltaLayout layout, boolean withVectors, String leftOut) {
    return new CommitHeader.Contents(
        id,
        definition,
        layout,
        DeltaActions.features(state.schema(), layout, withVectors),
        files,
        bytes,
        ownFiles,
        leftOut);
  }

  /** Stores the vectors, and gives the commit's lines. */
  Storage.Content finish() {
    vectors.flush();
    return actions::writeTo;
  }

  HeldFiles after() {
    before.apply(changes);
    changes.clear();
    return before;
  }

  boolean hasVectors() {
    return hasVectors;
  }

  long added() {
    return added;
  }

  long removed() {
    return removed;
  }

  /** A file of the source that was removed, if the commit knows the path of any. */
  Optional<Location> lastRemoved() {
    return lastRemoved;
  }

  void discardVectors() {
    vectors.discard();
  }

  @Override
  public void close() {
    actions.close();
  }

  private boolean drop(HeldFile held, String path) throws IOException {
    if (changes.containsKey(held.source())) {
      return false;
    }
    actions.remove(path, held);
    changes.put(held.source(), Optional.empty());
    count(held, -1);
    removed++;
    return true;
  }

  private void count(HeldFile file, int sign) {
    files += sign;
    bytes += sign * file.bytes();
    ownFiles += file.isOwn() ? sign : 0;
  }

  private String pathOf(HeldFile held, Location source) {
    return folder.pathOf(
        held.copy().map(name -> folder.copies().resolve(name.text())).orElse(source));
  }

  /** All null for a file with no live row, since Spark takes MIN and MAX from these values. */
  private Map<String, @Nullable String> partitionOf(DataFile file) {
    boolean hasRows = file.rows().orElseThrow() > file.deletedRows();
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    for (int i = 0; i < partitionKeys.size(); i++) {
      Object value = hasRows ? file.partition().get(i) : null;
      texts.put(
          partitionKeys.get(i),
          value == null
              ? null
              : value instanceof BigDecimal decimal
                  ? decimal.toPlainString()
                  : state.partitionBy().get(i).type() == Type.Simple.DATE
                      ? LocalDate.ofEpochDay((Integer) value).toString()
                      : value.toString());
    }
    return texts;
  }
}
