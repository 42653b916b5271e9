package dev.trifold.parquet.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.CopyLayout.Option;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.parquet.footer.FooterDecoder;
import dev.trifold.parquet.footer.FooterInspector;
import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** One source file, what a table says of it, and its copy. Parquet's own classes write and read. */
final class CopyFixture {
  final Path sourcePath;
  final Path copyPath;
  final Location source;
  final Location copy;
  final Storage storage = new LocalStorage();
  final Set<Option> options = EnumSet.of(Option.WITHOUT_DELETED_ROWS);
  final List<CopyLayout.Constant> constants = new ArrayList<>();
  final Map<Field, Object> partition = new LinkedHashMap<>();
  final SortedSet<Long> deleted = new TreeSet<>();

  /** The length of each range that the last copy took from its source as bytes. */
  final List<Long> spliced = new ArrayList<>();

  List<ColumnStats> stats = List.of();
  boolean mappedById;

  CopyFixture(Path folder) {
    sourcePath = folder.resolve("source.parquet");
    copyPath = folder.resolve("copy.parquet");
    source = Location.of(sourcePath);
    copy = Location.of(copyPath);
  }

  static Field field(int id, String name, String physicalName, Type type) {
    return new Field(
        id < 0 ? OptionalInt.empty() : OptionalInt.of(id),
        name,
        physicalName,
        type,
        true,
        Optional.empty(),
        List.of(),
        false,
        false);
  }

  static Type.Struct struct(Field... fields) {
    return new Type.Struct(List.of(fields));
  }

  static MessageType message(String fields) {
    return MessageTypeParser.parseMessageType("message m { " + fields + " }");
  }

  void write(
      MessageType schema,
      List<? extends Group> rows,
      UnaryOperator<ExampleParquetWriter.Builder> settings)
      throws IOException {
    var builder =
        ExampleParquetWriter.builder(new LocalOutputFile(sourcePath))
            .withConf(new PlainParquetConfiguration())
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema);
    try (var writer = settings.apply(builder).build()) {
      for (Group row : rows) {
        writer.write(row);
      }
    }
  }

  /** Writes a row for each step. */
  @SafeVarargs
  final void write(String fields, Consumer<Group>... steps) throws IOException {
    MessageType schema = message(fields);
    List<Group> rows = new ArrayList<>();
    for (Consumer<Group> step : steps) {
      rows.add(new SimpleGroup(schema));
      step.accept(rows.get(rows.size() - 1));
    }
    write(schema, rows, settings -> settings);
  }

  PlannedCopy plan(Type.Struct schema) {
    return plan(schema, schema);
  }

  PlannedCopy plan(Type.Struct schema, Type.Struct inCopy) {
    var state =
        new TableState(
            new Position("t", 0, Instant.EPOCH, ""),
            schema,
            List.copyOf(partition.keySet()),
            List.of(),
            Optional.empty(),
            Duration.ZERO,
            Set.of(),
            mappedById);
    var file =
        new DataFile(
            source,
            sourcePath.toFile().length(),
            OptionalLong.empty(),
            new ArrayList<>(partition.values()),
            stats,
            deleted.isEmpty() ? Optional.empty() : Optional.of(new Vector(List.copyOf(deleted))));
    return ParquetCopy.plan(
        storage,
        new FooterInspector(storage),
        state,
        file,
        new CopyLayout(inCopy, List.copyOf(constants), Set.copyOf(options)),
        StoredFooter.fetch(storage, source, file.bytes()),
        new FooterDecoder());
  }

  /** Writes the copy, which must equal its source, and gives its rows. */
  List<Object> make(PlannedCopy plan) throws IOException {
    Files.write(copyPath, bytesOf(plan));
    assertThat(plan.differences(copy)).isEmpty();
    List<Object> rows = read(copyPath, FilterCompat.NOOP);
    assertThat(rows).hasSize((int) plan.rows());
    return rows;
  }

  byte[] bytesOf(PlannedCopy plan) throws IOException {
    spliced.clear();
    var bytes = new ByteArrayOutputStream();
    plan.writeTo(
        new SplicingStream() {
          @Override
          public void copy(Location file, long offset, long length) throws IOException {
            spliced.add(length);
            copyThrough(storage::read, file, offset, length);
          }

          @Override
          public void write(byte[] content, int offset, int length) {
            bytes.write(content, offset, length);
          }
        });
    return bytes.toByteArray();
  }

  ParquetFileReader openCopy() throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(copyPath),
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
  }

  MessageType schemaOfCopy() throws IOException {
    try (var reader = openCopy()) {
      return new MessageType("m", reader.getFileMetaData().getSchema().getFields());
    }
  }

  static FileMetaData footerOf(Path file) {
    return StoredFooter.read(new LocalStorage(), Location.of(file), file.toFile().length())
        .metadata();
  }

  static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = bytes.length - 8 - BytesUtils.readIntLittleEndian(bytes, bytes.length - 8);
    FileMetaData footer = footerOf(file).deepCopy();
    edit.accept(footer);
    var out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    BytesUtils.writeIntLittleEndian(out, out.size() - start);
    out.write(bytes, 0, 4);
    Files.write(file, out.toByteArray());
  }

  static List<Object> read(Path file, FilterCompat.Filter filter) throws IOException {
    var builder =
        new ParquetReader.Builder<Group>(
            new LocalInputFile(file), new PlainParquetConfiguration()) {
          @Override
          protected ReadSupport<Group> getReadSupport() {
            return new GroupReadSupport();
          }
        };
    List<Object> rows = new ArrayList<>();
    try (var reader = builder.withFilter(filter).usePageChecksumVerification().build()) {
      for (Group row = reader.read(); row != null; row = reader.read()) {
        rows.add(treeOf(row));
      }
    }
    return rows;
  }

  /** A group as a map without its nulls. A repeated field is a list, and is left out if empty. */
  static Map<String, Object> treeOf(Group group) {
    Map<String, Object> tree = new HashMap<>();
    for (int field = 0; field < group.getType().getFieldCount(); field++) {
      var type = group.getType().getType(field);
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < group.getFieldRepetitionCount(field); i++) {
        values.add(
            !type.isPrimitive()
                ? treeOf(group.getGroup(field, i))
                : switch (type.asPrimitiveType().getPrimitiveTypeName()) {
                  case BOOLEAN -> (Object) group.getBoolean(field, i);
                  case INT32 -> (Object) group.getInteger(field, i);
                  case INT64 -> (Object) group.getLong(field, i);
                  case FLOAT -> (Object) group.getFloat(field, i);
                  case DOUBLE -> (Object) group.getDouble(field, i);
                  case INT96 -> group.getInt96(field, i);
                  case BINARY, FIXED_LEN_BYTE_ARRAY -> group.getBinary(field, i);
                });
      }
      if (!values.isEmpty()) {
        tree.put(
            type.getName(),
            type.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)
                ? values
                : values.get(0));
      }
    }
    return tree;
  }

  private record Vector(List<Long> rows) implements DeletionVector {
    @Override
    public String id() {
      return rows.toString();
    }

    @Override
    public long cardinality() {
      return rows.size();
    }

    @Override
    public PrimitiveIterator.OfLong positions() {
      return rows.stream().mapToLong(Long::longValue).iterator();
    }
  }
}
