package dev.trifold.delta.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.TableActions;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.parquet.page.Decompressors;
import dev.trifold.storage.Location;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file of a checkpoint, read one row group and only the needed columns at a time. */
final class ParquetLogFile implements ActionFile {
  private static final Map<String, List<String>> TABLE_ACTION_COLUMNS =
      Map.of(
          "protocol",
              List.of("minReaderVersion", "minWriterVersion", "readerFeatures", "writerFeatures"),
          "metaData",
              List.of(
                  "id",
                  "description",
                  "format",
                  "schemaString",
                  "partitionColumns",
                  "configuration"),
          "sidecar", List.of("path", "sizeInBytes"));

  private final Storage storage;
  private final Location location;
  private final long bytes;

  /** Empty for a sidecar, whose name is unique. */
  private final Optional<StoredFile> listed;

  private volatile OptionalLong adds = OptionalLong.empty();

  ParquetLogFile(Storage storage, StoredFile listed) {
    this(storage, listed.location(), listed.bytes(), Optional.of(listed));
  }

  ParquetLogFile(Storage storage, Location location, long bytes) {
    this(storage, location, bytes, Optional.empty());
  }

  private ParquetLogFile(
      Storage storage, Location location, long bytes, Optional<StoredFile> listed) {
    this.listed = listed;
    this.storage = storage;
    this.location = location;
    this.bytes = bytes;
  }

  @Override
  public ParquetLogFile load() {
    return this;
  }

  /** Throws unless the file opens. Returns this. */
  ParquetLogFile checkFooter() {
    new Rows(Map.of()).close();
    return this;
  }

  @Override
  public TableActions tableActions() {
    var tableActions = new TableActions();
    new Rows(TABLE_ACTION_COLUMNS).drain(tableActions::accept);
    return tableActions;
  }

  @Override
  public Cursor<FileAction> fileActions(Detail detail) {
    List<String> fields =
        new ArrayList<>(List.of("path", "size", "partitionValues", "deletionVector"));
    if (detail == Detail.STATISTICS) {
      fields.addAll(List.of("stats", "stats_parsed"));
    }
    var rows = new Rows(Map.of("add", fields));
    Cursor<FileAction> actions =
        new Cursor<>() {
          @Override
          public Optional<FileAction> next() {
            Optional<ObjectNode> row = rows.next();
            return row.isPresent() ? Optional.of(toAction(row.get(), detail)) : Optional.empty();
          }

          @Override
          public void close() {
            rows.close();
          }
        };
    return listed.isPresent() ? ListedFiles.checked(storage, listed.get(), actions) : actions;
  }

  /** Known once the file has been opened. */
  @Override
  public OptionalLong addCount() {
    return adds;
  }

  private static OptionalLong addsIn(List<BlockMetaData> groups) {
    return groups.stream().allMatch(group -> nullsIn(group, "add.path") >= 0)
        ? OptionalLong.of(
            groups.stream()
                .mapToLong(group -> group.getRowCount() - nullsIn(group, "add.path"))
                .sum())
        : OptionalLong.empty();
  }

  private FileAction toAction(ObjectNode row, Detail detail) {
    if (row.get("add") instanceof ObjectNode add && add.has("stats_parsed")) {
      JsonNode parsed = add.remove("stats_parsed");
      if (add.path("stats").asText("").isEmpty()) {
        add.put("stats", parsed.toString());
      }
    }
    try (JsonParser parser = row.traverse()) {
      parser.nextToken();
      return requireNonNull(FileAction.parse(parser, detail));
    } catch (IOException e) {
      throw LogErrors.inFile(location, e);
    }
  }

  /** The rows that hold one of the chosen actions. */
  private final class Rows implements Cursor<ObjectNode> {
    private final ParquetFileReader reader;
    private final MessageType projection;
    private @Nullable RecordReader<ObjectNode> group;
    private long leftInGroup;
    private int nextGroup;

    Rows(Map<String, List<String>> fieldsByAction) {
      try {
        var options =
            ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new Decompressors())
                .usePageChecksumVerification(true)
                .withUseHadoopVectoredIo(false)
                .build();
        reader = ParquetFileReader.open(input(), options);
        projection =
            project(
                reader.getFileMetaData().getSchema(),
                fieldsByAction,
                everyAddHasText(reader.getRowGroups()));
        adds = addsIn(reader.getRowGroups());
        reader.setRequestedSchema(projection);
      } catch (IOException | RuntimeException e) {
        throw LogErrors.inFile(location, e);
      }
    }

    @Override
    public Optional<ObjectNode> next() {
      try {
        while (projection.getFieldCount() > 0 && (leftInGroup > 0 || nextGroup())) {
          leftInGroup--;
          ObjectNode row = requireNonNull(group).read();
          if (!row.isEmpty()) {
            return Optional.of(row);
          }
        }
        return Optional.empty();
      } catch (IOException | RuntimeException e) {
        throw LogErrors.inFile(location, e);
      }
    }

    @Override
    public void close() {
      try {
        reader.close();
      } catch (IOException e) {
        // Nothing is lost with a file that was only read.
      }
    }

    private boolean nextGroup() throws IOException {
      group = null;
      List<BlockMetaData> groups = reader.getRowGroups();
      while (nextGroup < groups.size() && groups.get(nextGroup).getRowCount() == 0) {
        nextGroup++;
      }
      if (nextGroup == groups.size()) {
        return false;
      }
      // Unlike readNextRowGroup, this does not hold the last group while it reads the next.
      PageReadStore pages = reader.readRowGroup(nextGroup++);
      leftInGroup = pages.getRowCount();
      group =
          new ColumnIOFactory()
              .getColumnIO(projection, reader.getFileMetaData().getSchema())
              .getRecordReader(pages, new JsonRows(projection));
      return true;
    }
  }

  /**
   * Whether the footer proves that {@code stats_parsed}, which costs more to read, adds nothing.
   */
  private static boolean everyAddHasText(List<BlockMetaData> groups) {
    return groups.stream()
        .allMatch(
            group ->
                nullsIn(group, "add.stats") >= 0
                    && nullsIn(group, "add.stats") == nullsIn(group, "add.path"));
  }

  /** -1 if unknown. */
  private static long nullsIn(BlockMetaData group, String column) {
    for (ColumnChunkMetaData chunk : group.getColumns()) {
      if (chunk.getPath().toDotString().equals(column)) {
        return chunk.getStatistics().getNumNulls();
      }
    }
    return -1;
  }

  private static MessageType project(
      MessageType schema, Map<String, List<String>> fieldsByAction, boolean textSuffices) {
    List<org.apache.parquet.schema.Type> actions = new ArrayList<>();
    for (var column : schema.getFields()) {
      List<String> wanted = fieldsByAction.get(column.getName());
      if (wanted != null) {
        GroupType action = column.asGroupType();

        actions.add(
            action.withNewFields(
                action.getFields().stream()
                    .filter(
                        field ->
                            wanted.contains(field.getName())
                                && !(field.getName().equals("stats_parsed") && textSuffices))
                    .toList()));
      }
    }
    return new MessageType(schema.getName(), actions);
  }

  private InputFile input() {
    var ranges = new RangeReader(storage, location, bytes);
    return new InputFile() {
      @Override
      public long getLength() {
        return bytes;
      }

      @Override
      public SeekableInputStream newStream() {
        return new DelegatingSeekableInputStream(ranges) {
          @Override
          public long getPos() {
            return ranges.position();
          }

          @Override
          public void seek(long position) {
            ranges.seek(position);
          }
        };
      }

      @Override
      public String toString() {
        return "it";
      }
    };
  }
}
