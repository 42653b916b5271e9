package dev.trifold.iceberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Writes a table of ids and cities with Iceberg's own library, and keeps its version hint. */
public final class IcebergWriter {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "city", Types.StringType.get()));

  private final Storage storage;
  private final Location location;
  private final Table table;
  private int files;

  private IcebergWriter(Storage storage, Location location, int formatVersion) {
    this.storage = storage;
    this.location = location;
    var operations = new Operations();
    operations.commit(
        null,
        TableMetadata.newTableMetadata(
            SCHEMA,
            PartitionSpec.builderFor(SCHEMA).identity("city").build(),
            location.toString(),
            Map.of("format-version", Integer.toString(formatVersion))));
    this.table = new BaseTable(operations, "test", report -> {});
  }

  public static IcebergWriter create(Storage storage, Location location, int formatVersion) {
    return new IcebergWriter(storage, location, formatVersion);
  }

  public Table table() {
    return table;
  }

  public String metadataFile() {
    return ((BaseTable) table).operations().current().metadataFileLocation();
  }

  public DataFile append(String city, long... ids) {
    DataFile file = write(city, ids);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  /** Commits nothing. */
  public DataFile write(String city, long... ids) {
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(city))
              .forTable(table)
              .withPartition(partitionOf(city))
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        LongStream.of(ids).forEach(id -> writer.write(row(id, city)));
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Within the city, if the table is partitioned. */
  public DeleteFile equalityDeletes(String city, long... ids) throws IOException {
    Schema keys = TypeUtil.select(table.schema(), Set.of(1));
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile("any"))
            .forTable(table)
            .rowSchema(keys)
            .equalityFieldIds(1)
            .withPartition(partitionOf(city))
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      for (long id : ids) {
        Record key = GenericRecord.create(keys);
        key.set(0, id);
        writer.write(key);
      }
    }
    return writer.toDeleteFile();
  }

  /** From format version 3 on it is a vector, which must replace the file's earlier one. */
  public DeleteFile positionDeletes(DataFile file, long... rows) {
    try {
      return writePositions(file, rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DeleteFile writePositions(DataFile file, long... rows) throws IOException {
    PartitionSpec spec = table.specs().get(file.specId());
    if (((BaseTable) table).operations().current().formatVersion() >= 3) {
      var vectors =
          new BaseDVFileWriter(
              OutputFileFactory.builderFor(table, 0, ++files).format(FileFormat.PUFFIN).build(),
              path -> null);
      try (vectors) {
        LongStream.of(rows)
            .forEach(row -> vectors.delete(file.location(), row, spec, file.partition()));
      }
      return vectors.result().deleteFiles().get(0);
    }
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile("any"))
            .withSpec(spec)
            .withPartition(file.partition())
            .buildPositionWriter();
    try (writer) {
      LongStream.of(rows)
          .forEach(row -> writer.write(PositionDelete.<Record>create().set(file.location(), row)));
    }
    return writer.toDeleteFile();
  }

  private Record row(long id, String city) {
    Record row = GenericRecord.create(table.schema());
    row.setField(table.schema().findColumnName(1), id);
    row.setField(table.schema().findColumnName(2), city);
    return row;
  }

  private PartitionKey partitionOf(String city) {
    var key = new PartitionKey(table.spec(), table.schema());
    key.partition(row(0, city));
    return key;
  }

  private OutputFile newFile(String city) {
    return table.io().newOutputFile(location + "/data/city=" + city + "/" + ++files + ".parquet");
  }

  private final class Operations implements TableOperations, FileIO {
    private TableMetadata current;
    private int version;

    @Override
    public TableMetadata current() {
      return current;
    }

    @Override
    public TableMetadata refresh() {
      return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      String file = metadataFileLocation("v" + ++version + ".metadata.json");
      TableMetadataParser.write(next, newOutputFile(file));
      storage.write(MetadataPointer.hintOf(location), Integer.toString(version).getBytes(UTF_8));
      current = TableMetadataParser.read(this, file);
    }

    @Override
    public FileIO io() {
      return this;
    }

    @Override
    public String metadataFileLocation(String name) {
      return location + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(location.toString(), Map.of());
    }

    @Override
    public InputFile newInputFile(String path) {
      return new InMemoryInputFile(path, storage.read(Location.parse(path)));
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return new Written(path);
    }

    @Override
    public void deleteFile(String path) {
      storage.delete(List.of(Location.parse(path)));
    }
  }

  private final class Written implements OutputFile {
    private final String path;

    Written(String path) {
      this.path = path;
    }

    @Override
    public PositionOutputStream create() {
      var bytes = new ByteArrayOutputStream();
      return new PositionOutputStream() {
        @Override
        public long getPos() {
          return bytes.size();
        }

        @Override
        public void write(int value) {
          bytes.write(value);
        }

        @Override
        public void close() {
          storage.write(Location.parse(path), bytes.toByteArray());
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public String location() {
      return path;
    }

    @Override
    public InputFile toInputFile() {
      return table.io().newInputFile(path);
    }
  }
}
