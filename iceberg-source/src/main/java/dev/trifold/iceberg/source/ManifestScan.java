package dev.trifold.iceberg.source;

import dev.trifold.model.Cursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;

/**
 * Has Iceberg's library plan a scan of some manifests, and so tell which deletes apply to each
 * file. It plans only whole snapshots, so it is shown one that has just those.
 */
final class ManifestScan implements Cursor<FileScanTask> {
  private static final int MANIFESTS_AT_ONCE = 4;

  private final ExecutorService threads;
  private final CloseableIterable<FileScanTask> plan;
  private final CloseableIterator<FileScanTask> tasks;

  @SuppressWarnings("MustBeClosedChecker") // The cursor closes the scan.
  private ManifestScan(TableVersion version, ManifestSet manifests) {
    // Iceberg's own pool is one for all tables, so a store that hangs would stop the others.
    this.threads =
        Executors.newFixedThreadPool(
            MANIFESTS_AT_ONCE,
            task -> {
              var thread = new Thread(task, "trifold-manifests");
              thread.setDaemon(true);
              return thread;
            });
    this.plan =
        new PartialTable(version, new PartialSnapshot(manifests))
            .newScan()
            .planWith(threads)
            .planFiles();
    this.tasks = plan.iterator();
  }

  static Cursor<FileScanTask> of(TableVersion version, ManifestSet manifests) {
    return manifests.data().isEmpty()
        ? Optional::empty
        : StorageFileIO.explained(() -> new ManifestScan(version, manifests));
  }

  @Override
  public Optional<FileScanTask> next() {
    return StorageFileIO.explained(
        () -> tasks.hasNext() ? Optional.of(tasks.next()) : Optional.empty());
  }

  @Override
  public void close() {
    // The library's plan throws if it is closed again.
    if (threads.isShutdown()) {
      return;
    }
    try (plan;
        tasks) {
      threads.shutdown();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("serial") // It never leaves the process.
  private static final class PartialTable extends BaseTable {
    private final PartialSnapshot snapshot;

    PartialTable(TableVersion version, PartialSnapshot snapshot) {
      super(
          new StaticTableOperations(version.metadata(), version.io(), null),
          "source",
          report -> {});
      this.snapshot = snapshot;
    }

    @Override
    public Snapshot currentSnapshot() {
      return snapshot;
    }
  }

  @SuppressWarnings({
    "serial",
    "deprecation"
  }) // It never leaves the process, and has all that the interface has.
  private record PartialSnapshot(ManifestSet manifests) implements Snapshot {
    @Override
    public List<ManifestFile> dataManifests(FileIO io) {
      return manifests.data();
    }

    @Override
    public List<ManifestFile> deleteManifests(FileIO io) {
      return manifests.deletes();
    }

    @Override
    public List<ManifestFile> allManifests(FileIO io) {
      return Stream.concat(manifests.data().stream(), manifests.deletes().stream()).toList();
    }

    @Override
    public long snapshotId() {
      return 0;
    }

    @Override
    public long timestampMillis() {
      return 0;
    }

    @Override
    public long sequenceNumber() {
      throw notForScans();
    }

    @Override
    public Long parentId() {
      throw notForScans();
    }

    @Override
    public String operation() {
      throw notForScans();
    }

    @Override
    public Map<String, String> summary() {
      throw notForScans();
    }

    @Override
    public Iterable<DataFile> addedDataFiles(FileIO io) {
      throw notForScans();
    }

    @Override
    public Iterable<DataFile> removedDataFiles(FileIO io) {
      throw notForScans();
    }

    @Override
    public String manifestListLocation() {
      throw notForScans();
    }

    private static UnsupportedOperationException notForScans() {
      return new UnsupportedOperationException("not a call that plans a scan");
    }
  }
}
