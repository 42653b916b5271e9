package dev.trifold.delta.writer;

import dev.trifold.delta.kernel.KernelFileIO;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.internal.data.vector.DefaultBooleanVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads the log and writes checkpoints with Kernel's handlers. Kernel's own replay refuses our
 * writer feature, and keeps 400 bytes for each file where this keeps a fingerprint.
 *
 * <p>Uses Kernel's internal {@code SingleAction}, for the schema of a checkpoint.
 */
final class LogReplay {
  private static final StructType ACTIONS = SingleAction.CHECKPOINT_SCHEMA;
  private static final StructType PATHS =
      new StructType().add("add", new StructType().add("path", StringType.STRING));
  private static final Map<String, String> SETTINGS =
      Map.of("parquet.compression", "SNAPPY", "parquet.block.size", Integer.toString(32 << 20));

  private final DeltaFolder folder;
  private final List<StoredFile> segment;
  private final FingerprintSet seen = new FingerprintSet();
  private final Set<String> seenKinds = new HashSet<>();
  private long actions;

  /** It serves one call. */
  LogReplay(DeltaHead head, long version) {
    this.folder = head.folder();
    this.segment = head.segment(LogContents.Kind.CHECKPOINT, version);
  }

  /** Every path that is live, and some that are not. */
  void forEachPath(Consumer<String> action) {
    folder.reading(
        () -> {
          try (CloseableIterator<ColumnarBatch> batches =
              newestFirst(engine(OutputStream.nullOutputStream()), PATHS)) {
            batches.forEachRemaining(
                batch -> {
                  ColumnVector adds = batch.getColumnVector(0);
                  IntStream.range(0, batch.getSize())
                      .filter(row -> !adds.isNullAt(row))
                      .forEach(row -> action.accept(adds.getChild(0).getString(row)));
                });
          }
          return true;
        });
  }

  /** Returns how many actions it has. None is a remove, since nothing vacuums this table. */
  long writeCheckpoint(Location file) {
    folder.storage().stream(
        file,
        out ->
            folder.reading(
                () -> {
                  Engine engine = engine(out);
                  engine
                      .getParquetHandler()
                      .writeParquetFileAtomically(
                          pathOf(file.name()), newestFirst(engine, ACTIONS).map(this::live));
                  return true;
                }));
    return actions;
  }

  private CloseableIterator<ColumnarBatch> newestFirst(Engine engine, StructType schema)
      throws IOException {
    List<StoredFile> files = new ArrayList<>(segment);
    Collections.reverse(files);
    Map<Boolean, List<FileStatus>> byKind =
        files.stream()
            .collect(
                Collectors.partitioningBy(
                    LogContents::isCommit,
                    Collectors.mapping(
                        file -> FileStatus.of(pathOf(file.name()), file.bytes(), 0),
                        Collectors.toList())));
    return engine
        .getJsonHandler()
        .readJsonFiles(
            Utils.toCloseableIterator(byKind.getOrDefault(true, List.of()).iterator()),
            schema,
            Optional.empty())
        .combine(
            engine
                .getParquetHandler()
                .readParquetFiles(
                    Utils.toCloseableIterator(byKind.getOrDefault(false, List.of()).iterator()),
                    schema,
                    Optional.empty())
                .map(FileReadResult::getData));
  }

  /** A batch may span commits, so its rows are taken in their order. */
  private FilteredColumnarBatch live(ColumnarBatch batch) {
    boolean[] live = new boolean[batch.getSize()];
    ColumnVector adds = batch.getColumnVector(ACTIONS.indexOf("add"));
    ColumnVector removes = batch.getColumnVector(ACTIONS.indexOf("remove"));
    for (int row = 0; row < live.length; row++) {
      if (!adds.isNullAt(row)) {
        live[row] = seen.add(keyOf(adds, row));
      } else if (!removes.isNullAt(row)) {
        seen.add(keyOf(removes, row));
      } else {
        for (String kind : List.of("metaData", "protocol")) {
          live[row] |=
              !batch.getColumnVector(ACTIONS.indexOf(kind)).isNullAt(row) && seenKinds.add(kind);
        }
      }
      actions += live[row] ? 1 : 0;
    }
    return new FilteredColumnarBatch(
        batch, Optional.of(new DefaultBooleanVector(live.length, Optional.empty(), live)));
  }

  private static Fingerprint keyOf(ColumnVector action, int row) {
    String path = child(action, "path").getString(row);
    ColumnVector vector = child(action, "deletionVector");
    return Fingerprint.of(
        vector.isNullAt(row)
            ? path
            : path
                + " "
                + child(vector, "pathOrInlineDv").getString(row)
                + child(vector, "offset").getInt(row));
  }

  private static ColumnVector child(ColumnVector struct, String name) {
    return struct.getChild(((StructType) struct.getDataType()).indexOf(name));
  }

  private String pathOf(String name) {
    return KernelFileIO.ROOT + "/" + folder.log().name() + "/" + name;
  }

  /** Whatever it writes goes to the stream. */
  private Engine engine(OutputStream out) {
    return DefaultEngine.create(
        new KernelFileIO(folder.root(), folder.storage()) {
          @Override
          public Optional<String> getConf(String key) {
            return Optional.ofNullable(SETTINGS.get(key));
          }

          @Override
          public OutputFile newOutputFile(String path) {
            return new StreamedFile(path, out);
          }

          @Override
          public FileStatus getFileStatus(String path) {
            return segment.stream()
                .filter(file -> pathOf(file.name()).equals(path))
                .findAny()
                .map(file -> FileStatus.of(path, file.bytes(), 0))
                .orElseGet(() -> FileStatus.of(path, 0, 0));
          }
        });
  }

  private record StreamedFile(String path, OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(boolean putIfAbsent) {
      return new PositionOutputStream() {
        private long position;

        @Override
        public long getPos() {
          return position;
        }

        @Override
        public void write(int value) throws IOException {
          out.write(value);
          position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          out.write(bytes, offset, length);
          position += length;
        }
      };
    }

    @Override
    public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) {
      throw new UnsupportedOperationException("only checkpoints are written here");
    }
  }
}
