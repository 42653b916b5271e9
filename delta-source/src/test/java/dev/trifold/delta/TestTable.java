package dev.trifold.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.delta.action.LogJson;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes a small real Delta table without Spark: {@code id long}, and {@code city string} if it is
 * partitioned. Every data file holds the ids 0 to 9. For one thread.
 */
public final class TestTable {
  public static final int ROWS_PER_FILE = 10;
  private static final MessageType DATA_SCHEMA =
      MessageTypeParser.parseMessageType("message table { optional int64 id; }");
  public static final byte[] DATA =
      parquet(
          DATA_SCHEMA,
          LongStream.range(0, ROWS_PER_FILE)
              .mapToObj(id -> new SimpleGroup(DATA_SCHEMA).append("id", id))
              .toList());

  private final Storage storage;
  private final Location location;
  private final boolean partitioned;
  private final Map<String, ObjectNode> live = new LinkedHashMap<>();
  private final Map<String, RoaringBitmap> deleted = new HashMap<>();
  private final String id;
  private String tableId;
  private ObjectNode protocol = protocol(1, 2);
  private ObjectNode metadata;
  private long version = -1;
  private int fileCount;

  private TestTable(Storage storage, Location location, boolean partitioned, UUID id) {
    this.id = id.toString();
    this.tableId = this.id;
    this.storage = storage;
    this.location = location;
    this.partitioned = partitioned;
    metadata = metadata(List.of());
    commit("CREATE TABLE", List.of(protocol, metadata));
  }

  /** Writes version 0, with no files. */
  public static TestTable create(Storage storage, Location location) {
    return withId(storage, location, false, UUID.randomUUID());
  }

  /** Like {@link #create}, partitioned by city. Files go to three cities in turn. */
  public static TestTable createPartitioned(Storage storage, Location location) {
    return withId(storage, location, true, UUID.randomUUID());
  }

  /** For a run that must repeat exactly: the id is part of every data file's name. */
  public static TestTable withId(Storage storage, Location location, boolean partitioned, UUID id) {
    return new TestTable(storage, location, partitioned, id);
  }

  public Location location() {
    return location;
  }

  public long version() {
    return version;
  }

  /** The live files' paths below the table, oldest first. */
  public List<String> liveFiles() {
    return List.copyOf(live.keySet());
  }

  public long liveRows() {
    return live.keySet().stream()
        .mapToLong(
            path ->
                ROWS_PER_FILE - deleted.getOrDefault(path, new RoaringBitmap()).getCardinality())
        .sum();
  }

  public Location commitFile(long commit) {
    return location.resolve("_delta_log/%020d.json".formatted(commit));
  }

  /** Commits new files, and returns their paths. */
  public List<String> append(int files) {
    return replace("WRITE", files, List.of());
  }

  public void remove(String... paths) {
    replace("DELETE", 0, List.of(paths));
  }

  /** Removes some files and adds new ones in one commit. OPTIMIZE is marked as no data change. */
  public List<String> replace(String operation, int newFiles, List<String> removed) {
    boolean dataChange = !operation.equals("OPTIMIZE");
    List<ObjectNode> actions = new ArrayList<>();
    removed.forEach(path -> actions.add(removeAction(path, dataChange)));
    removed.forEach(deleted::remove);
    List<String> paths = new ArrayList<>();
    for (int i = 0; i < newFiles; i++) {
      String city = List.of("oslo", "lima", "pune").get(fileCount % 3);
      paths.add(
          (partitioned ? "city=" + city + "/" : "")
              + "part-%05d-%s.parquet".formatted(fileCount++, id));
      storage.write(location.resolve(paths.get(i)), DATA);
      actions.add(addAction(paths.get(i), dataChange));
    }
    commit(operation, actions);
    return paths;
  }

  /** Adds files that were removed before, as RESTORE does. */
  public void restore(String... paths) {
    commit("RESTORE", Stream.of(paths).map(path -> addAction(path, true)).toList());
  }

  /** Deletes more rows of a file by a deletion vector, and returns the vector's file. */
  public Location deleteRows(String path, int... rows) {
    RoaringBitmap bitmap = deleted.computeIfAbsent(path, key -> new RoaringBitmap());
    bitmap.add(rows);
    ByteBuffer data =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(1681511377)
            .putLong(1)
            .putInt(0);
    bitmap.serialize(data);
    var checksum = new CRC32();
    checksum.update(data.array());
    UUID name = UUID.randomUUID();
    Location file = location.resolve("deletion_vector_" + name + ".bin");
    storage.write(
        file,
        ByteBuffer.allocate(9 + data.capacity())
            .put((byte) 1)
            .putInt(data.capacity())
            .put(data.array())
            .putInt((int) checksum.getValue())
            .array());

    protocol = protocol(3, 7, "deletionVectors");
    ObjectNode remove = removeAction(path, true);
    ObjectNode add = addAction(path, true);
    add.withObjectProperty("add")
        .putObject("deletionVector")
        .put("storageType", "u")
        .put("pathOrInlineDv", Base85Codec.encodeUUID(name))
        .put("offset", 1)
        .put("sizeInBytes", data.capacity())
        .put("cardinality", bitmap.getCardinality());
    commit("DELETE", List.of(protocol, add, remove));
    return file;
  }

  /** Commits a schema with more nullable string columns. */
  public void setExtraColumns(String... names) {
    metadata = metadata(List.of(names));
    commit("ADD COLUMNS", List.of(metadata));
  }

  /**
   * Removes every file and gives the table a new id, in one commit, as some writers' CREATE OR
   * REPLACE does.
   */
  public void replaceTable() {
    tableId = UUID.nameUUIDFromBytes(tableId.getBytes(UTF_8)).toString();
    metadata = metadata.deepCopy();
    metadata.withObjectProperty("metaData").put("id", tableId);
    List<ObjectNode> actions = new ArrayList<>(List.of(metadata));
    liveFiles().forEach(path -> actions.add(removeAction(path, true)));
    deleted.clear();
    commit("CREATE OR REPLACE TABLE", actions);
  }

  /**
   * Partitions a table with no files by a new integer column, and adds one file. No commit may
   * follow.
   */
  public void partitionByInteger(String column, int value) {
    ObjectNode partitioned = metadata(List.of(column));
    ObjectNode body = partitioned.withObjectProperty("metaData");
    body.put(
        "schemaString", body.get("schemaString").asText().replace("\"string\"", "\"integer\""));
    body.putArray("partitionColumns").add(column);
    String path = column + "=" + value + "/part.parquet";
    storage.write(location.resolve(path), DATA);
    ObjectNode add = addAction(path, true);
    add.withObjectProperty("add").putObject("partitionValues").put(column, Integer.toString(value));
    commit("WRITE", List.of(partitioned, add));
  }

  /** Writes the newest version's {@code .crc} file, as Spark does. */
  public Location writeChecksum() {
    Location file = location.resolve("_delta_log/%020d.crc".formatted(version));
    storage.write(
        file,
        "{\"numFiles\":%d,\"metadata\":{\"id\":\"%s\"}}\n"
            .formatted(live.size(), tableId)
            .getBytes(UTF_8));
    return file;
  }

  public void setProperty(String key, String value) {
    metadata.withObjectProperty("metaData").withObjectProperty("configuration").put(key, value);
    commit("SET TBLPROPERTIES", List.of(metadata));
  }

  /** Removes a live file under a vector that it does not have, which changes nothing. */
  public void removeWithOtherVector(String path) {
    ObjectNode remove =
        live.get(path).deepCopy().retain("path", "partitionValues", "size").put("dataChange", true);
    if (!deleted.containsKey(path)) {
      remove
          .putObject("deletionVector")
          .put("storageType", "u")
          .put("pathOrInlineDv", Base85Codec.encodeUUID(UUID.randomUUID()))
          .put("offset", 1)
          .put("sizeInBytes", 34)
          .put("cardinality", 1);
    }
    commit("DELETE", List.of(action("remove", remove)));
  }

  /** Commits files with very long names, and one with a short name in the last city. */
  public void appendSkewed(int files, int nameLength) {
    List<ObjectNode> actions = new ArrayList<>();
    for (int i = 0; i <= files; i++) {
      String folder = partitioned ? i < files ? "city=lima/" : "city=pune/" : "";
      String path = folder + (i < files ? "x".repeat(nameLength) : "") + fileCount++ + ".parquet";
      storage.write(location.resolve(path), DATA);
      actions.add(addAction(path, true));
    }
    commit("WRITE", actions);
  }

  /** Commits a protocol that needs these reader and writer features. */
  public void requireFeature(String... features) {
    protocol = protocol(3, 7, features);
    commit("SET TBLPROPERTIES", List.of(protocol));
  }

  /** Commits these lines as they are. */
  public void commitLines(String... lines) {
    storage.write(commitFile(++version), (String.join("\n", lines) + "\n").getBytes(UTF_8));
  }

  /** Writes a V2 checkpoint of the newest version, as JSON, and returns it. */
  public Location checkpoint() {
    List<Object> lines =
        new ArrayList<>(
            List.of("{\"checkpointMetadata\":{\"version\":" + version + "}}", protocol, metadata));
    live.values().forEach(add -> lines.add(action("add", add)));
    Location file =
        location.resolve(
            "_delta_log/%020d.checkpoint.%s.json".formatted(version, UUID.randomUUID()));
    storage.write(
        file,
        lines.stream().map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8));
    storage.write(
        location.resolve("_delta_log/_last_checkpoint"),
        ("{\"version\":" + version + ",\"size\":" + lines.size() + "}").getBytes(UTF_8));
    return file;
  }

  /** Writes a classic checkpoint, in any of the spellings that writers use, and returns it. */
  public Location checkpointInParquet(Random random, boolean standardNames) {
    List<ObjectNode> actions = new ArrayList<>(List.of(protocol, metadata));
    live.values().forEach(add -> actions.add(action("add", add)));
    Location file = location.resolve("_delta_log/%020d.checkpoint.parquet".formatted(version));
    storage.write(file, new ParquetCheckpoint(random, standardNames).encode(actions));
    storage.write(
        location.resolve("_delta_log/_last_checkpoint"),
        ("{\"version\":" + version + ",\"size\":" + actions.size() + "}").getBytes(UTF_8));
    return file;
  }

  /** Deletes the commits before a version, as Delta's log clean-up does. */
  public void cleanLogBefore(long oldestKept) {
    storage.delete(LongStream.range(0, oldestKept).mapToObj(this::commitFile).toList());
  }

  /** Encodes rows as an uncompressed Parquet file. */
  /** Adds, or removes, the one file of each of the partitions {@code c0}, {@code c1} and so on. */
  public void commitCities(String action, IntStream cities) {
    byte[] content =
        parquet(MessageTypeParser.parseMessageType("message m { optional int64 id; }"), List.of());
    String line =
        """
        {"%s":{"path":"city=c%d/f.parquet","partitionValues":{"city":"c%<d"},"size":%d,\
        "modificationTime":0,"dataChange":true}}""";
    List<String> lines = new ArrayList<>();
    for (int city : cities.toArray()) {
      storage.write(location().resolve("city=c" + city + "/f.parquet"), content);
      lines.add(line.formatted(action, city, content.length));
    }
    commitLines(lines.toArray(String[]::new));
  }

  public static byte[] parquet(MessageType schema, List<? extends Group> rows) {
    return parquet(schema, rows, Map.of());
  }

  public static byte[] parquet(
      MessageType schema, List<? extends Group> rows, Map<String, String> properties) {
    return parquet(schema, rows, settings -> settings.withExtraMetaData(properties));
  }

  public static byte[] parquet(
      MessageType schema,
      List<? extends Group> rows,
      UnaryOperator<ExampleParquetWriter.Builder> settings) {
    var bytes = new ByteArrayOutputStream();
    try (var writer =
        settings
            .apply(
                ExampleParquetWriter.builder(outputTo(bytes))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema))
            .build()) {
      for (Group row : rows) {
        writer.write(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void commit(String operation, List<ObjectNode> actions) {
    ObjectNode info =
        LogJson.MAPPER.createObjectNode().put("operation", operation).put("txnId", id + version);
    commitLines(
        Stream.concat(Stream.of(action("commitInfo", info)), actions.stream())
            .map(ObjectNode::toString)
            .toArray(String[]::new));
  }

  private ObjectNode addAction(String path, boolean dataChange) {
    ObjectNode add =
        LogJson.MAPPER
            .createObjectNode()
            .put("path", path)
            .put("size", DATA.length)
            .put("modificationTime", 0)
            .put("dataChange", dataChange)
            .put(
                "stats",
                "{\"numRecords\":10,\"minValues\":{\"id\":0},\"maxValues\":{\"id\":9},\"nullCount\":{\"id\":0}}");
    ObjectNode partition = add.putObject("partitionValues");
    if (partitioned) {
      partition.put("city", path.substring("city=".length(), path.indexOf('/')));
    }
    live.put(path, add);
    return action("add", add);
  }

  private ObjectNode removeAction(String path, boolean dataChange) {
    return action(
        "remove",
        live.remove(path)
            .deepCopy()
            .retain("path", "partitionValues", "size", "deletionVector")
            .put("dataChange", dataChange));
  }

  private ObjectNode metadata(List<String> extraColumns) {
    ObjectNode schema = LogJson.MAPPER.createObjectNode().put("type", "struct");
    ArrayNode fields = schema.putArray("fields");
    for (String name :
        Stream.concat(
                (partitioned ? Stream.of("id", "city") : Stream.of("id")), extraColumns.stream())
            .toList()) {
      fields
          .addObject()
          .put("name", name)
          .put("type", name.equals("id") ? "long" : "string")
          .put("nullable", true)
          .putObject("metadata");
    }
    ObjectNode metadata =
        LogJson.MAPPER.createObjectNode().put("id", tableId).put("schemaString", schema.toString());
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.putObject("configuration");
    ArrayNode partitionColumns = metadata.putArray("partitionColumns");
    if (partitioned) {
      partitionColumns.add("city");
    }
    return action("metaData", metadata);
  }

  private static ObjectNode protocol(int reader, int writer, String... features) {
    ObjectNode protocol =
        LogJson.MAPPER
            .createObjectNode()
            .put("minReaderVersion", reader)
            .put("minWriterVersion", writer);
    for (String feature : features) {
      protocol.withArrayProperty("readerFeatures").add(feature);
      protocol.withArrayProperty("writerFeatures").add(feature);
    }
    return action("protocol", protocol);
  }

  private static ObjectNode action(String kind, ObjectNode body) {
    return LogJson.MAPPER.createObjectNode().set(kind, body);
  }

  private static OutputFile outputTo(ByteArrayOutputStream bytes) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create(long blockSize) {
        return new DelegatingPositionOutputStream(bytes) {
          @Override
          public long getPos() {
            return bytes.size();
          }
        };
      }

      @Override
      public PositionOutputStream createOrOverwrite(long blockSize) {
        return create(blockSize);
      }

      @Override
      public boolean supportsBlockSize() {
        return false;
      }

      @Override
      public long defaultBlockSize() {
        return 0;
      }
    };
  }
}
