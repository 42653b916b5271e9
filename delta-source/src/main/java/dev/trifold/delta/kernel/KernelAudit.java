package dev.trifold.delta.kernel;

import static java.util.Objects.requireNonNull;

import dev.trifold.delta.action.FilePaths;
import dev.trifold.delta.log.LineScanner;
import dev.trifold.delta.log.RatifiedLogFiles;
import dev.trifold.delta.value.PartitionValues;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.files.ParsedLogData;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Delta Kernel replay the log too, so that a verification does not rest on our own reader
 * alone. It compares the schema, and each live file's path, partition values and deletion vector.
 *
 * <p>Uses Kernel's internal {@code InternalScanFileUtils}, the only way to the fields of a scan
 * file.
 */
public final class KernelAudit {
  private static final Logger LOG = LoggerFactory.getLogger(KernelAudit.class);

  /** Kernel keeps every action since the checkpoint in memory, at some 400 bytes each. */
  private static final int ACTIONS_PER_SLICE = 250_000;

  private final Location table;
  private final Storage storage;
  private final TableState state;
  private final PartitionValues partitions;
  private final FingerprintSet ourFiles = new FingerprintSet();
  private final List<String> differences = new ArrayList<>();
  private long kernelsFiles;
  private boolean filesDiffer;

  private KernelAudit(Location table, Storage storage, TableState state) {
    this.table = table;
    this.storage = storage;
    this.state = state;
    this.partitions = new PartitionValues(state.partitionBy(), warning -> {});
  }

  /** Kernel takes a catalog's answer for a catalog-managed version, and only for one. */
  public static Source.Audit of(
      Location table, Storage storage, Update ours, Optional<RatifiedLogFiles> catalog) {
    return of(table, storage, ours, catalog, ACTIONS_PER_SLICE);
  }

  public static Source.Audit of(
      Location table,
      Storage storage,
      Update ours,
      Optional<RatifiedLogFiles> catalog,
      int actionsPerSlice) {
    var audit = new KernelAudit(table, storage, ours.state());
    ours.changes()
        .drain(
            batch -> batch.forEach(change -> audit.remember(((FileChange.Added) change).file())));
    try {
      audit.compare(catalog, actionsPerSlice);
      return new Source.Audit(audit.differences, Optional.empty());
    } catch (IOException | RuntimeException e) {
      TrifoldException.within(e)
          .filter(error -> error.kind() == TrifoldException.Kind.TRANSIENT)
          .ifPresent(
              error -> {
                throw error;
              });
      LOG.debug("Delta Kernel cannot read version {} of {}", ours.state().version(), table, e);
      return new Source.Audit(
          audit.differences,
          Optional.of(
              "Delta Kernel cannot read this version, so the log was read by Trifold alone ("
                  + Text.reasonOf(e)
                  + ")."));
    }
  }

  private void remember(DataFile file) {
    ourFiles.add(
        key(
            file.location(),
            file.partition(),
            file.deletionVector().map(DeletionVector::id).orElse("")));
  }

  private void compare(Optional<RatifiedLogFiles> catalog, int actionsPerSlice) throws IOException {
    var files = new KernelFileIO(table, storage, LogSlice.WHOLE);
    SnapshotBuilder builder =
        TableManager.loadSnapshot(KernelFileIO.ROOT).atVersion(state.version());
    if (catalog.isPresent()) {
      builder =
          builder
              .withMaxCatalogVersion(catalog.get().ratified().head())
              .withLogData(catalog.get().staged().values().stream().map(this::logData).toList());
    }
    Snapshot snapshot = builder.build(new KnownTypesEngine(files));
    differences.addAll(
        KernelSchema.differences(snapshot.getSchema(), snapshot.getPartitionColumnNames(), state));
    int slices =
        1
            + (int)
                (linesIn(snapshot.getLogSegment().getDeltas(), files, actionsPerSlice)
                    / actionsPerSlice);
    for (int index = 0; index < slices; index++) {
      compareFiles(snapshot, new LogSlice(index, slices));
    }
    if (kernelsFiles != ourFiles.size()) {
      differences.add(
          "Delta Kernel finds "
              + kernelsFiles
              + " live files, and Trifold's log reader "
              + ourFiles.size()
              + ".");
    }
  }

  private ParsedLogData logData(StoredFile staged) {
    String path = KernelFileIO.ROOT + "/" + staged.location().relativeTo(table).orElseThrow();
    return ParsedLogData.forFileStatus(
        FileStatus.of(path, staged.bytes(), staged.modified().toEpochMilli()));
  }

  /** Not counted, and 0, where the files are too small to hold that many. */
  private long linesIn(List<FileStatus> commits, KernelFileIO files, int many) throws IOException {
    long lines = 0;
    if (commits.stream().mapToLong(FileStatus::getSize).sum() > 30L * many) {
      for (FileStatus commit : commits) {
        try (InputStream in = storage.open(files.locate(commit.getPath()))) {
          for (var scanner = new LineScanner(in, commit.getSize()); scanner.advance(); ) {
            lines++;
          }
        }
      }
    }
    return lines;
  }

  private void compareFiles(Snapshot snapshot, LogSlice slice) throws IOException {
    Engine engine = DefaultEngine.create(new KernelFileIO(table, storage, slice));
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine)) {
      while (batches.hasNext()) {
        for (Row row : batches.next().getRows().toInMemoryList()) {
          Location file = FilePaths.resolve(table, InternalScanFileUtils.getFilePath(row));
          if (slice.holds(file)) {
            compareFile(file, row);
          }
        }
      }
    }
  }

  private void compareFile(Location file, Row row) {
    DeletionVectorDescriptor vector = InternalScanFileUtils.getDeletionVectorDescriptorFromRow(row);
    String vectorId = vector == null || vector.getCardinality() == 0 ? "" : vector.getUniqueId();
    Map<String, @Nullable String> texts =
        state.partitionBy().isEmpty() ? Map.of() : InternalScanFileUtils.getPartitionValues(row);
    List<@Nullable Object> partition = partitions.of(texts);
    kernelsFiles++;
    if (!filesDiffer && !ourFiles.contains(key(file, partition, vectorId))) {
      filesDiffer = true;
      differences.add(
          "Delta Kernel finds "
              + file.display()
              + " live"
              + (texts.isEmpty() ? "" : " in partition " + texts)
              + (vectorId.isEmpty()
                  ? ""
                  : " with a deletion vector of "
                      + Text.count(requireNonNull(vector).getCardinality(), "row"))
              + ", and Trifold's log reader does not.");
    }
  }

  private static Fingerprint key(Location file, List<@Nullable Object> partition, String vectorId) {
    return Fingerprint.of(file + "\0" + partition.hashCode() + "\0" + partition + "\0" + vectorId);
  }
}
