package dev.trifold.delta;

import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.StoredDeletionVector;
import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.delta.value.PartitionValues;
import dev.trifold.delta.value.StatsParser;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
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

        while (batch.size() < reader.context().thresholds().filesPerBatch()) {
          Optional<FileAction> action = actions.next();
          if (action.isEmpty()) {
            break;
          }
          batch.add(changeOf(action.get()));
        }

        return batch.isEmpty() ? Optional.empty() : Optional.of(batch);
      }

      @Override
      public void close() {
        actions.close();
      }
    };
  }

  private FileChange changeOf(FileAction action) {
    Location location = action.locate(reader.table());
    Optional<VectorDescriptor> described =
        Optional.ofNullable(action.vector).filter(each -> each.cardinality() > 0);
    if (!action.isAdd) {
      return new FileChange.Removed(location, described.map(VectorDescriptor::uniqueId));
    }
    Optional<DeletionVector> vector = described.map(toVector);
    StatsParser.Parsed stats =
        action.stats == null
            ? StatsParser.Parsed.NONE
            : definition.statsParser().parse(action.stats, vector.isPresent());
    // Readers skip a file of no rows unread, so that count is left to the footer, as is an
    // impossible one.
    if (stats.rows().orElse(Long.MAX_VALUE)
        < described.map(VectorDescriptor::cardinality).orElse(1L)) {
      stats = StatsParser.Parsed.NONE;
    }
    return new FileChange.Added(
        new DataFile(
            location,
            action.size,
            stats.rows(),
            partitions.of(action.partitionValues),
            stats.columns(),
            vector));
  }
}
