package dev.trifold.delta.kernel;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.defaults.internal.data.vector.DefaultStructVector;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * Hands Kernel each schema that it reads from the log {@linkplain KernelSchema#inKnownTypes in the
 * types that it knows}. Uses Kernel's internal vectors, since its API has none to build.
 */
final class KnownTypesEngine extends DefaultEngine {
  private static final String SCHEMA = "schemaString";

  private final FileIO files;

  KnownTypesEngine(FileIO files) {
    super(files);
    this.files = files;
  }

  @Override
  public JsonHandler getJsonHandler() {
    return new DefaultJsonHandler(files) {
      @Override
      public CloseableIterator<ColumnarBatch> readJsonFiles(
          CloseableIterator<FileStatus> log, StructType columns, Optional<Predicate> filter)
          throws IOException {
        return super.readJsonFiles(log, columns, filter).map(KnownTypesEngine::inKnownTypes);
      }
    };
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public CloseableIterator<FileReadResult> readParquetFiles(
          CloseableIterator<FileStatus> log, StructType columns, Optional<Predicate> filter)
          throws IOException {
        return super.readParquetFiles(log, columns, filter)
            .map(read -> new FileReadResult(inKnownTypes(read.getData()), read.getFilePath()));
      }
    };
  }

  /** A commit calls the column metaData, and a checksum file metadata. */
  private static ColumnarBatch inKnownTypes(ColumnarBatch actions) {
    for (int i = 0; i < actions.getSchema().length(); i++) {
      StructField column = actions.getSchema().at(i);
      if (column.getDataType() instanceof StructType type && type.indexOf(SCHEMA) >= 0) {
        ColumnVector metadata = inKnownTypes(actions.getColumnVector(i), type);
        return actions.withDeletedColumnAt(i).withNewColumn(i, column, metadata);
      }
    }
    return actions;
  }

  private static ColumnVector inKnownTypes(ColumnVector metadata, StructType type) {
    var fields = new ColumnVector[type.length()];
    Arrays.setAll(fields, metadata::getChild);
    ColumnVector stored = fields[type.indexOf(SCHEMA)];
    boolean[] absent = new boolean[metadata.getSize()];
    var schemas = new String[absent.length];
    for (int row = 0; row < absent.length; row++) {
      absent[row] = metadata.isNullAt(row);
      if (!absent[row] && !stored.isNullAt(row)) {
        schemas[row] = KernelSchema.inKnownTypes(stored.getString(row));
      }
    }
    fields[type.indexOf(SCHEMA)] = DefaultGenericVector.fromArray(StringType.STRING, schemas);
    return new DefaultStructVector(absent.length, type, Optional.of(absent), fields);
  }
}
