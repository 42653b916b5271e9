package dev.trifold.delta;

import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.delta.datafile.ParquetFooter;
import dev.trifold.delta.datafile.StoredDeletionVector;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.delta.value.PartitionValues;
import dev.trifold.delta.value.StatsParser;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Origin;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Turns the file actions of one version into the model's changes. */
final class ChangeReader {

  /** What is the same for every version. */
  record Reader(Location table, SyncContext context, Detail detail) {
    ChangeReader of(ProtocolAndMetadata definition) {
      return new ChangeReader(this, definition);
    }
  }

  private final Reader reader;
  private final ProtocolAndMetadata definition;
  private final Set<String> warnings;
  private final PartitionValues partitions;
  private final Function<VectorDescriptor, DeletionVector> toVector;

  private ChangeReader(Reader reader, ProtocolAndMetadata definition) {
    this.reader = reader;
    this.definition = definition;
    this.warnings = new LinkedHashSet<>(definition.warnings());
    this.partitions = new PartitionValues(definition.partitionBy(), warnings::add);
    this.toVector =
        each -> new StoredDeletionVector(reader.table(), reader.context().storage(), each);
  }

  Set<String> warnings() {
    return warnings;
  }

  Cursor<List<FileChange>> batches(Cursor<FileAction> actions) {
    return new Cursor<>() {
      @Override
      public Optional<List<FileChange>> next() {
        List<FileChange> batch = new ArrayList<>();
        List<DataFile> uncounted = new ArrayList<>();
        while (batch.size() + uncounted.size() < reader.context().thresholds().filesPerBatch()) {
          Optional<FileAction> action = actions.next();
          if (action.isEmpty()) {
            break;
          }
          convert(action.get(), batch, uncounted);
        }
        batch.addAll(
            reader.context().overlap().map(uncounted, ChangeReader.this::withRowsFromFooter));
        return batch.isEmpty() ? Optional.empty() : Optional.of(batch);
      }

      @Override
      public void close() {
        actions.close();
      }
    };
  }

  private void convert(FileAction action, List<FileChange> batch, List<DataFile> uncounted) {
    Location location = action.locate(reader.table());
    Optional<VectorDescriptor> described =
        Optional.ofNullable(action.vector).filter(each -> each.cardinality() > 0);
    if (!action.isAdd) {
      batch.add(new FileChange.Removed(location, described.map(VectorDescriptor::uniqueId)));
      return;
    }
    Optional<DeletionVector> vector = described.map(toVector);
    StatsParser.Parsed stats =
        action.stats == null
            ? StatsParser.Parsed.NONE
            : definition.statsParser().parse(action.stats, vector.isPresent());
    var file =
        new DataFile(
            location,
            action.size,
            stats.rows(),
            partitions.of(action.partitionValues),
            stats.columns(),
            vector,
            new Origin(action.commit, action.modificationTime));
    // Readers skip a file of no rows unread, so that count is checked, as is an impossible one.
    long minRows = described.isPresent() ? described.get().cardinality() : 1;
    if (reader.detail() == Detail.STATISTICS && stats.rows().orElse(0) < minRows) {
      uncounted.add(file);
    } else {
      batch.add(new FileChange.Added(file));
    }
  }

  private FileChange withRowsFromFooter(DataFile file) {
    try {
      ParquetFooter footer =
          ParquetFooter.read(reader.context().storage(), file.location(), file.bytes());
      var rows = OptionalLong.of(footer.metadata().getNum_rows());
      return new FileChange.Added(
          file.with(footer.fileBytes(), rows, file.rows().isEmpty() ? file.stats() : List.of()));
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      throw new TrifoldException(
          e.kind(),
          e.errorCode(),
          "The Delta log names the data file "
              + file.location().display()
              + ", which does not exist.",
          "Restore it, or remove it from the Delta table.",
          e);
    }
  }
}
