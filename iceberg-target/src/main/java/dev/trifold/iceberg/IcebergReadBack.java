package dev.trifold.iceberg;

import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.copies.IcebergLayout;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.iceberg.schema.FieldIds;
import dev.trifold.iceberg.schema.IcebergReaderLimits;
import dev.trifold.iceberg.schema.TypeNames;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.Cursor;
import dev.trifold.model.TableState;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.Rewrite;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Plans a scan of the table with Iceberg's own library, which shares no code with our writer. */
final class IcebergReadBack {
  private final IcebergFolder folder;

  private IcebergReadBack(IcebergFolder folder) {
    this.folder = folder;
  }

  static ReadBack read(IcebergFolder folder, Location metadataFile) {
    MetadataJson ours = folder.parse(metadataFile, MetadataJson::parse);
    ours.foreignChange()
        .ifPresent(
            change -> {
              throw change;
            });
    if (ours.withdrawnFor().isPresent()) {
      throw TrifoldException.withdrawn(ours.withdrawnFor().get());
    }
    var reader = new IcebergReadBack(folder);
    return reader.guarded(() -> reader.read(metadataFile, ours));
  }

  private ReadBack read(Location metadataFile, MetadataJson ours) {
    Table table =
        new BaseTable(
            new StaticTableOperations(metadataFile.toString(), new WholeFiles(folder)), "trifold");
    Map<String, String> columns = new LinkedHashMap<>();
    describe(table.schema().asStruct(), "", columns);
    List<String> partitionBy = new ArrayList<>();
    for (PartitionField field : table.spec().fields()) {
      partitionBy.add(table.schema().findField(field.sourceId()).name());
    }
    Set<String> required = new HashSet<>();
    addRequired(table.schema().asStruct(), "", required);
    var ids = new FieldIds(ours.property(MetadataJson.NAME_MAPPING));
    Rewrite rewrite = ours.copies().rewrite();
    Function<TableState, CopyLayout> layout =
        state -> IcebergLayout.of(state.schema(), ids, rewrite, ours.copies().readers());
    return new ReadBack(
        ours.position(),
        columns,
        required,
        partitionBy,
        () -> guarded(() -> scan(table, layout)),
        file -> IcebergReaderLimits.check(file, ids));
  }

  @SuppressWarnings("MustBeClosedChecker") // The cursor closes the scan.
  private Cursor<ReadBack.Listed> scan(Table table, Function<TableState, CopyLayout> layout) {
    CloseableIterator<FileScanTask> tasks =
        table.newScan().includeColumnStats().planFiles().iterator();
    return new Cursor<>() {
      @Override
      public Optional<ReadBack.Listed> next() {
        return guarded(
            () ->
                tasks.hasNext()
                    ? Optional.of(listed(table.schema(), tasks.next(), layout))
                    : Optional.empty());
      }

      @Override
      public void close() {
        try {
          tasks.close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  private ReadBack.Listed listed(
      Schema schema, FileScanTask task, Function<TableState, CopyLayout> layout) {
    List<@Nullable Object> partition = new ArrayList<>();
    for (int i = 0; i < task.partition().size(); i++) {
      partition.add(valueOf(task.partition().get(i, Object.class)));
    }
    return new ReadBack.Listed(
        Location.parse(task.file().location()),
        task.file().fileSizeInBytes(),
        OptionalLong.of(task.file().recordCount()),
        partition,
        statsOf(schema, task.file()),
        task.deletes().stream().mapToLong(DeleteFile::recordCount).sum(),
        () -> guarded(() -> deleted(task)),
        folder
            .copyAt(task.file().location())
            .map(name -> new ReadBack.Copy(name.source(), layout)));
  }

  private static Map<String, ColumnStats> statsOf(Schema schema, org.apache.iceberg.DataFile file) {
    Map<Integer, Long> nulls = Objects.requireNonNullElse(file.nullValueCounts(), Map.of());
    Map<Integer, ByteBuffer> lower = Objects.requireNonNullElse(file.lowerBounds(), Map.of());
    Map<Integer, ByteBuffer> upper = Objects.requireNonNullElse(file.upperBounds(), Map.of());
    Map<String, ColumnStats> stats = new HashMap<>();
    for (Set<Integer> ids : List.of(nulls.keySet(), lower.keySet(), upper.keySet())) {
      for (int id : ids) {
        String column = schema.findColumnName(id);
        if (column != null && !stats.containsKey(column)) {
          var type = schema.findType(id);
          stats.put(
              column,
              new ColumnStats(
                  valueOf(Conversions.fromByteBuffer(type, lower.get(id))),
                  valueOf(Conversions.fromByteBuffer(type, upper.get(id))),
                  nulls.get(id)));
        }
      }
    }
    return stats;
  }

  private static @Nullable Object valueOf(@Nullable Object value) {
    return value instanceof CharSequence text ? text.toString() : value;
  }

  private static void addRequired(Types.StructType struct, String prefix, Set<String> into) {
    for (Types.NestedField field : struct.fields()) {
      if (field.isRequired()) {
        into.add(prefix + field.name());
      }
      if (field.type().isStructType()) {
        addRequired(field.type().asStructType(), prefix + field.name() + ".", into);
      }
    }
  }

  private PrimitiveIterator.OfLong deleted(FileScanTask task) {
    var positions = new Roaring64NavigableMap();
    for (DeleteFile file : task.deletes()) {
      byte[] content = folder.parse(Location.parse(file.location()), bytes -> bytes);
      if (file.format() == FileFormat.PUFFIN) {
        int offset = file.contentOffset().intValue();
        PositionDeleteIndex.deserialize(
                Arrays.copyOfRange(content, offset, offset + file.contentSizeInBytes().intValue()),
                file)
            .forEach(positions::addLong);
        continue;
      }
      Schema schema = DeleteSchemaUtil.pathPosSchema();
      try (CloseableIterable<Record> rows =
          Parquet.read(new InMemoryInputFile(file.location(), content))
              .project(schema)
              .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
              .build()) {
        for (Record row : rows) {
          if (row.get(0, String.class).equals(task.file().location())) {
            positions.addLong(row.get(1, Long.class));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return positions.stream().iterator();
  }

  private static void describe(
      org.apache.iceberg.types.Type.NestedType parent, String prefix, Map<String, String> into) {
    for (Types.NestedField field : parent.fields()) {
      var type = field.type();
      if (type.isNestedType()) {
        into.put(
            prefix + field.name(),
            type.isStructType() ? "struct" : type.isListType() ? "array" : "map");
        describe(type.asNestedType(), prefix + field.name() + ".", into);
      } else {
        into.put(prefix + field.name(), TypeNames.typeOf(type.toString()).sql());
      }
    }
  }

  private <T> T guarded(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw TrifoldException.within(e)
          .orElseGet(
              () ->
                  TrifoldException.damagedTarget(
                      "Iceberg's library cannot read the table: " + e + ".", e));
    }
  }

  /** Metadata files are small, so each is fetched in one call. */
  @SuppressWarnings(
      "serial") // FileIO is Serializable for engines; this one never leaves the process.
  private static final class WholeFiles implements FileIO {
    private final IcebergFolder folder;

    WholeFiles(IcebergFolder folder) {
      this.folder = folder;
    }

    @Override
    public InputFile newInputFile(String path) {
      return folder.parse(Location.parse(path), bytes -> new InMemoryInputFile(path, bytes));
    }

    @Override
    public OutputFile newOutputFile(String path) {
      throw new UnsupportedOperationException("the table is only read here");
    }

    @Override
    public void deleteFile(String path) {
      throw new UnsupportedOperationException("the table is only read here");
    }
  }
}
