package dev.trifold.iceberg.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.ParallelCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.StructLikeMap;
import org.apache.iceberg.util.StructLikeWrapper;

/**
 * Finds the rows that equality deletes remove, by reading the key columns of the data files.
 * Iceberg's own filter loads every key anew for each data file, and all at once. This holds a
 * bounded number of keys against many files at a time.
 */
final class EqualityDeletes {
  private static final int FILES_AT_ONCE = 4;

  /** Delete files with the same key columns, for one partition. */
  private record Group(Set<Integer> keyIds, int specId, StructLikeWrapper partition) {}

  private final TableVersion version;
  private final SyncContext context;

  EqualityDeletes(TableVersion version, SyncContext context) {
    this.version = version;
    this.context = context;
  }

  /**
   * Hands over each deleted row, some more than once. The rows of one data file come on one thread
   * at a time.
   */
  void apply(List<FileDeletes> files, ObjLongConsumer<FileDeletes> deleted) throws IOException {
    Map<Group, Map<String, DeleteFile>> deleteFiles = new LinkedHashMap<>();
    Map<Group, List<FileDeletes>> dataFiles = new HashMap<>();
    for (FileDeletes file : files) {
      Set<Group> groups = new HashSet<>();
      for (DeleteFile delete : file.deletes()) {
        if (delete.content() == FileContent.EQUALITY_DELETES) {
          var group =
              new Group(
                  Set.copyOf(delete.equalityFieldIds()),
                  delete.specId(),
                  StructLikeWrapper.forType(
                          version.metadata().spec(delete.specId()).partitionType())
                      .set(delete.partition()));
          deleteFiles
              .computeIfAbsent(group, any -> new LinkedHashMap<>())
              .put(delete.location() + " " + delete.dataSequenceNumber(), delete);
          groups.add(group);
        }
      }
      groups.forEach(group -> dataFiles.computeIfAbsent(group, any -> new ArrayList<>()).add(file));
    }
    for (Map.Entry<Group, Map<String, DeleteFile>> group : deleteFiles.entrySet()) {
      apply(
          keysOf(group.getKey().keyIds()),
          group.getValue().values(),
          dataFiles.getOrDefault(group.getKey(), List.of()),
          deleted);
    }
  }

  private void apply(
      Schema keys,
      Collection<DeleteFile> deletes,
      List<FileDeletes> files,
      ObjLongConsumer<FileDeletes> deleted)
      throws IOException {
    StructLikeMap<Long> newestDelete = StructLikeMap.create(keys.asStruct());
    var wrapper = new InternalRecordWrapper(keys.asStruct());
    for (DeleteFile delete : deletes) {
      try (CloseableIterable<Record> rows = reader(delete, keys).build()) {
        for (Record row : rows) {
          newestDelete.merge(
              copyOf(wrapper.wrap(row), keys.asStruct()), delete.dataSequenceNumber(), Math::max);
          if (newestDelete.size() >= context.thresholds().keysInMemory()) {
            match(keys, newestDelete, files, deleted);
          }
        }
      }
    }
    match(keys, newestDelete, files, deleted);
  }

  /** A delete reaches only the rows of earlier commits. Empties the map. */
  private void match(
      Schema keys,
      StructLikeMap<Long> newestDelete,
      List<FileDeletes> files,
      ObjLongConsumer<FileDeletes> deleted) {
    if (newestDelete.isEmpty()) {
      return;
    }
    String mapping = version.metadata().property(TableProperties.DEFAULT_NAME_MAPPING, "");
    // Each reader holds a row group's key columns.
    new ParallelCalls(
            context.ioExecutor()::offer, Math.min(FILES_AT_ONCE, context.ioExecutor().width()))
        .map(
            files,
            file ->
                StorageFileIO.explained(
                    () -> {
                      ReadBuilder<Record, Object> reader =
                          reader(file.task().file(), keys)
                              .idToConstant(
                                  PartitionUtil.constantsMap(
                                      file.task(), IdentityPartitionConverters::convertConstant))
                              .reuseContainers();
                      long sequence = file.task().file().dataSequenceNumber();
                      var wrapper = new InternalRecordWrapper(keys.asStruct());
                      long position = 0;
                      try (CloseableIterable<Record> rows =
                          (mapping.isBlank()
                                  ? reader
                                  : reader.withNameMapping(NameMappingParser.fromJson(mapping)))
                              .build()) {
                        for (Record row : rows) {
                          Long newest = newestDelete.get(wrapper.wrap(row));
                          if (newest != null && newest > sequence) {
                            deleted.accept(file, position);
                          }
                          position++;
                        }
                      }
                      return position;
                    }));
    newestDelete.clear();
  }

  private ReadBuilder<Record, Object> reader(ContentFile<?> file, Schema keys) {
    return FormatModelRegistry.<Record, Object>readBuilder(
            file.format(),
            Record.class,
            version.io().newInputFile(file.location(), file.fileSizeInBytes()))
        .project(keys);
  }

  /** A key column may have been dropped since, so the newest schema that has them all decides. */
  private Schema keysOf(Set<Integer> ids) {
    return Stream.concat(
            Stream.of(version.metadata().schema()),
            version.metadata().schemas().stream()
                .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
        .findFirst()
        .map(schema -> TypeUtil.select(schema, ids))
        .orElseThrow(
            () ->
                TrifoldException.unsupported(
                    ErrorCode.UNKNOWN_FEATURE,
                    "An equality delete has key columns that none of the table's schemas has.",
                    "Run rewrite_data_files."));
  }

  /**
   * The wrapper converts values as they are asked for, and shares its nested wrappers between rows.
   */
  private static StructLike copyOf(StructLike row, Types.StructType type) {
    Record copy = GenericRecord.create(type);
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i, Object.class);
      copy.set(
          i,
          value instanceof StructLike nested
              ? copyOf(nested, type.fields().get(i).type().asStructType())
              : value);
    }
    return copy;
  }
}
