package dev.trifold.iceberg.source;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.SyncContext;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Works out which rows of some data files their delete files remove. */
final class RowDeletes {

  /**
   * Position deletes that span data files are read once for a batch, while they add up to no more.
   */
  private static final long CACHED_BYTES = 32 << 20;

  private final TableVersion version;
  private final SyncContext context;

  RowDeletes(TableVersion version, SyncContext context) {
    this.version = version;
    this.context = context;
  }

  /** One for each subject; empty if it loses no row. */
  List<Optional<DeletionVector>> of(List<FileDeletes> subjects) {
    List<FileDeletes> withDeletes =
        subjects.stream().filter(subject -> !subject.deletes().isEmpty()).toList();
    var deleted = new IdentityHashMap<FileDeletes, Roaring64NavigableMap>();
    if (!withDeletes.isEmpty()) {
      withDeletes.forEach(
          subject -> {
            subject.deletes().forEach(RowDeletes::requireReadable);
            deleted.put(subject, new Roaring64NavigableMap());
          });
      StorageFileIO.explained(
          () -> {
            applyPositions(withDeletes, deleted);
            new EqualityDeletes(version, context)
                .apply(
                    withDeletes,
                    (subject, row) -> requireNonNull(deleted.get(subject)).addLong(row));
            return deleted;
          });
    }
    return subjects.stream()
        .map(
            subject ->
                Optional.ofNullable(deleted.get(subject))
                    .filter(rows -> !rows.isEmpty())
                    .map(RowDeletes::vectorOf))
        .toList();
  }

  private void applyPositions(
      List<FileDeletes> subjects, Map<FileDeletes, Roaring64NavigableMap> deleted) {
    var loader = new CachingLoader(version.io());
    context
        .ioExecutor()
        .map(
            subjects,
            subject -> {
              List<DeleteFile> files =
                  subject.deletes().stream()
                      .filter(file -> file.content() == FileContent.POSITION_DELETES)
                      .toList();
              Roaring64NavigableMap rows = requireNonNull(deleted.get(subject));
              if (!files.isEmpty()) {
                loader
                    .loadPositionDeletes(files, subject.task().file().location())
                    .forEach(
                        row -> {
                          if (row < subject.task().file().recordCount()) {
                            rows.addLong(row);
                          }
                        });
              }
              return rows;
            });
  }

  private static void requireReadable(DeleteFile file) {
    if (file.format() == FileFormat.ORC) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_FILE_FORMAT,
          "The delete file " + file.location() + " is ORC, which Trifold does not read.",
          "Set write.delete.format.default to parquet, and run rewrite_data_files.");
    }
  }

  /** Its id is a digest of its rows, so that it outlasts a rewrite of the delete files. */
  private static DeletionVector vectorOf(Roaring64NavigableMap rows) {
    rows.runOptimize();
    long digest = rows.stream().reduce(1, (sum, row) -> Fingerprint.mix(sum + row + 1));
    return new Rows(Long.toHexString(digest), rows.getLongCardinality(), rows);
  }

  private record Rows(String id, long cardinality, Roaring64NavigableMap rows)
      implements DeletionVector {
    @Override
    public PrimitiveIterator.OfLong positions() {
      return rows.stream().iterator();
    }
  }

  private static final class CachingLoader extends BaseDeleteLoader {
    private final Map<String, Object> cached = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    CachingLoader(StorageFileIO io) {
      super(file -> io.newInputFile(file.location(), file.fileSizeInBytes()), null);
    }

    @Override
    protected boolean canCache(long size) {
      return bytes.get() + size <= CACHED_BYTES;
    }

    @Override
    @SuppressWarnings("unchecked") // A key is a file, which is always loaded in the same way.
    protected <V> V getOrLoad(String key, Supplier<V> load, long size) {
      return (V)
          cached.computeIfAbsent(
              key,
              any -> {
                bytes.addAndGet(size);
                return load.get();
              });
    }
  }
}
