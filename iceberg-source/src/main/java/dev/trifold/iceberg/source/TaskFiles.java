package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.FileLayout;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Thresholds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.jspecify.annotations.Nullable;

/** Turns the tasks of a scan into the model's files, with all their deletes as one vector each. */
final class TaskFiles {
  /**
   * A file that may have changed.
   *
   * @param onlyBy present if nothing has changed but that these delete files apply too
   */
  record Candidate(FileScanTask task, Optional<List<DeleteFile>> onlyBy) {}

  /** The vectors of a batch are in memory together, at up to a bit for each row. */
  private static final long ROWS_IN_A_BATCH = 256_000_000;

  private final TableVersion version;
  private final TableState state;
  private final Thresholds thresholds;
  private final RowDeletes deletes;
  private final Map<Integer, Type.Field> columns = new HashMap<>();

  TaskFiles(TableVersion version, TableState state, SyncContext context) {
    this.version = version;
    this.state = state;
    this.thresholds = context.thresholds();
    this.deletes = new RowDeletes(version, context);
    state.schema().fields().forEach(field -> columns.put(field.id().orElseThrow(), field));
  }

  Cursor<List<FileChange>> read(Cursor<Candidate> candidates) {
    long least = ROWS_IN_A_BATCH / thresholds.filesPerBatch();
    return candidates
        .batches(
            ROWS_IN_A_BATCH,
            file ->
                Math.max(
                    least, file.task().deletes().isEmpty() ? 0 : file.task().file().recordCount()))
        .map(this::read);
  }

  Cursor<List<FileChange>> inBatches(Cursor<FileChange> changes) {
    return changes.batches(thresholds.filesPerBatch(), change -> 1);
  }

  private List<FileChange> read(List<Candidate> batch) {
    batch.forEach(file -> requireParquet(file.task().file()));
    // Most files of a partition lose no row to a new delete file, and need not meet the older ones
    // again.
    Iterator<Optional<DeletionVector>> news =
        deletes
            .of(
                batch.stream()
                    .map(file -> new FileDeletes(file.task(), file.onlyBy().orElse(List.of())))
                    .toList())
            .iterator();
    List<FileScanTask> changed = new ArrayList<>();
    for (Candidate file : batch) {
      if (news.next().isPresent() || file.onlyBy().isEmpty()) {
        changed.add(file.task());
      }
    }
    Iterator<Optional<DeletionVector>> vectors =
        deletes
            .of(changed.stream().map(task -> new FileDeletes(task, task.deletes())).toList())
            .iterator();
    List<FileChange> changes = new ArrayList<>();
    changed.forEach(task -> changes.add(new FileChange.Added(fileOf(task, vectors.next()))));
    return changes;
  }

  private DataFile fileOf(FileScanTask task, Optional<DeletionVector> vector) {
    Map<Integer, Object> values = new HashMap<>();
    // A task would parse its spec anew.
    List<PartitionField> fields = version.metadata().spec(task.file().specId()).fields();
    for (int i = 0; i < fields.size(); i++) {
      Type.Field column = columns.get(fields.get(i).sourceId());
      Object value =
          column != null && fields.get(i).transform().isIdentity()
              ? IcebergTypes.valueOf(task.partition().get(i, Object.class), column)
              : null;
      if (value != null) {
        values.put(fields.get(i).sourceId(), value);
      }
    }
    List<@Nullable Object> partition = new ArrayList<>(state.partitionBy().size());
    state.partitionBy().forEach(column -> partition.add(values.remove(column.id().orElseThrow())));
    return new DataFile(
        version.io().locate(task.file().location()),
        task.file().fileSizeInBytes(),
        OptionalLong.of(task.file().recordCount()),
        partition,
        List.of(),
        vector,
        List.of(),
        FileLayout.UNKNOWN,
        Map.copyOf(values));
  }

  private static void requireParquet(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_FILE_FORMAT,
          "The data file " + file.location() + " is " + file.format() + ", not Parquet.",
          "Set write.format.default to parquet, and run rewrite_data_files with rewrite-all.");
    }
  }
}
