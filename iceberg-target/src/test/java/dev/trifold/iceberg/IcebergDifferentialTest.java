package dev.trifold.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.testing.Given;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Conversions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds our manifests, metadata files and commits against those of Iceberg's library. */
class IcebergDifferentialTest extends IcebergFixture {
  private static final List<Type> TYPES =
      List.of(
          Simple.BOOLEAN,
          Simple.INT,
          Simple.LONG,
          Simple.FLOAT,
          Simple.DOUBLE,
          Simple.DATE,
          Simple.TIMESTAMP,
          Simple.TIMESTAMP_NTZ,
          Simple.STRING,
          Simple.BINARY,
          new Type.Decimal(20, 3));

  private final Random random = new Random(17);
  private final List<Field> values =
      TYPES.stream().map(type -> Field.of("v" + TYPES.indexOf(type), type)).toList();
  private final List<Field> partitions =
      TYPES.stream().map(type -> Field.of("p " + TYPES.indexOf(type), type)).toList();
  private int fileCount;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aManifestAndItsLineInTheListSayWhatIcebergsWriterSays(int formatVersion) throws IOException {
    List<DataFile> files = start(formatVersion, 50);
    try (var catalog = new InMemoryCatalog()) {
      Table twin = twinIn(catalog, formatVersion);
      commit(twin, files, List.of());

      assertThat(filesOf(iceberg())).hasSize(files.size()).isEqualTo(filesOf(twin));
      assertThat(manifestsOf(iceberg())).hasSize(1).isEqualTo(manifestsOf(twin));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void randomCommitsLeaveWhatIcebergsCommitApiLeaves(int formatVersion) throws IOException {
    List<DataFile> live = new ArrayList<>(start(formatVersion, 5));
    try (var catalog = new InMemoryCatalog()) {
      Table twin = twinIn(catalog, formatVersion);
      commit(twin, live, List.of());
      for (int step = 0; step < 25; step++) {
        List<DataFile> removed = live.stream().filter(file -> random.nextInt(12) == 0).toList();
        List<DataFile> added = files(random.nextInt(3) + (removed.isEmpty() ? 1 : 0));
        live.removeAll(removed);
        live.addAll(added);
        source.commit("MERGE", added, removed);
        sync();
        commit(twin, added, removed);

        Table ours = iceberg();
        assertThat(filesOf(ours)).hasSize(live.size()).isEqualTo(filesOf(twin));
        assertThat(countsOf(ours.currentSnapshot())).isEqualTo(countsOf(twin.currentSnapshot()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void icebergsParserWritesOurMetadataFileBackAsItIs(int formatVersion) {
    start(formatVersion, 1);
    List<Field> columns =
        new ArrayList<>(
            source.open(Optional.empty()).snapshot(0, Detail.FILES).state().schema().fields());
    for (int step = 0; step < 12; step++) {
      if (random.nextBoolean()) {
        columns.add(
            Field.of(
                "new" + step,
                new Type.ListOf(Field.of("element", TYPES.get(random.nextInt(TYPES.size()))))));
      }
      source.define(columns, partitions).add(files(1).get(0));
      sync();
      target()
          .admin()
          .tags()
          .orElseThrow()
          .tag("tag" + step, OptionalLong.empty(), Optional.of(Duration.ofDays(step + 1)));

      String text = new String(memory.read(newestFile()), UTF_8);
      JsonNode rewritten =
          IcebergJson.parse(TableMetadataParser.toJson(TableMetadataParser.fromJson(text)));
      for (var field : rewritten.properties()) {
        // Iceberg spells out the lists that are empty.
        if (!field.getValue().isArray() || !field.getValue().isEmpty()) {
          assertThat((Object) IcebergJson.parse(text).path(field.getKey()))
              .as(field.getKey())
              .isEqualTo(field.getValue());
        }
      }
      IcebergJson.parse(text)
          .fieldNames()
          .forEachRemaining(name -> assertThat(rewritten.has(name)).as(name).isTrue());
    }
  }

  private List<DataFile> start(int formatVersion, int count) {
    settings = Given.settings(OptionalInt.of(formatVersion), OptionalInt.empty());
    List<DataFile> files = files(count);
    source
        .define(Stream.concat(values.stream(), partitions.stream()).toList(), partitions)
        .commit("WRITE", files, List.of());
    sync();
    return files;
  }

  private List<DataFile> files(int count) {
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<@Nullable Object> partition = new ArrayList<>();
      List<ColumnStats> stats = new ArrayList<>();
      for (Type type : TYPES) {
        partition.add(value(type));
        stats.add(new ColumnStats(value(type), value(type), (long) random.nextInt(3)));
      }
      files.add(
          new DataFile(
              table.resolve("é " + fileCount++ + ".parquet"),
              1 + random.nextInt(1 << 30),
              OptionalLong.of(3 + random.nextInt(1000)),
              partition,
              stats,
              Optional.empty()));
    }
    return files;
  }

  private @Nullable Object value(Type type) {
    if (random.nextInt(5) == 0) {
      return null;
    }
    long number = random.nextLong() >> random.nextInt(64);
    if (type instanceof Type.Decimal decimal) {
      return BigDecimal.valueOf(number, decimal.scale());
    }
    String text = List.of("", "a", "～", "😀").get(random.nextInt(4)) + number;
    return switch ((Simple) type) {
      case BOOLEAN -> Boolean.valueOf(number > 0);
      case INT, DATE -> Integer.valueOf((int) (number % 1_000_000));
      case FLOAT -> Float.valueOf(number / 7f);
      case DOUBLE -> Double.valueOf(number / 7d);
      case STRING -> text;
      case BINARY -> ByteBuffer.wrap(text.getBytes(UTF_8));
      default -> Long.valueOf(number >> 8);
    };
  }

  private Table twinIn(InMemoryCatalog catalog, int formatVersion) {
    catalog.initialize("twin", Map.of());
    catalog.createNamespace(Namespace.of("lake"));
    Table ours = iceberg();
    return catalog.createTable(
        TableIdentifier.of("lake", "twin"),
        ours.schema(),
        ours.spec(),
        Map.of("format-version", Integer.toString(formatVersion)));
  }

  private static void commit(Table twin, List<DataFile> added, List<DataFile> removed) {
    if (removed.isEmpty()) {
      var append = twin.newFastAppend();
      added.forEach(file -> append.appendFile(described(twin, file)));
      append.commit();
    } else {
      OverwriteFiles overwrite = twin.newOverwrite();
      added.forEach(file -> overwrite.addFile(described(twin, file)));
      removed.forEach(file -> overwrite.deleteFile(described(twin, file)));
      overwrite.commit();
    }
  }

  /** A partition column gets the statistics that its one value implies. */
  private static org.apache.iceberg.DataFile described(Table twin, DataFile file) {
    long rows = file.rows().orElseThrow();
    List<ColumnStats> stats = new ArrayList<>(file.stats());
    var partition = new PartitionData(twin.spec().partitionType());
    for (int i = 0; i < file.partition().size(); i++) {
      Object value = file.partition().get(i);
      partition.set(i, value);
      stats.add(new ColumnStats(value, value, value == null ? rows : 0));
    }
    Map<Integer, Long> counts = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (int i = 0; i < stats.size(); i++) {
      var column = twin.schema().columns().get(i);
      ColumnStats known = stats.get(i);
      counts.put(column.fieldId(), rows);
      nulls.put(column.fieldId(), known.nulls());
      lower.computeIfAbsent(
          column.fieldId(), id -> Conversions.toByteBuffer(column.type(), known.lower()));
      upper.computeIfAbsent(
          column.fieldId(), id -> Conversions.toByteBuffer(column.type(), known.upper()));
    }
    return DataFiles.builder(twin.spec())
        .withPath(file.location().toString())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.bytes())
        .withPartition(partition)
        .withMetrics(new Metrics(rows, null, counts, nulls, null, lower, upper))
        .build();
  }

  private static Map<String, List<Object>> filesOf(Table table) throws IOException {
    Map<String, List<Object>> files = new TreeMap<>();
    try (var tasks = table.newScan().includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        var file = task.file();
        assertThat(
                files.put(
                    file.location(),
                    List.of(
                        file.format(),
                        table.spec().partitionToPath(file.partition()),
                        file.recordCount(),
                        file.fileSizeInBytes(),
                        file.dataSequenceNumber(),
                        file.fileSequenceNumber(),
                        new TreeMap<>(file.valueCounts()),
                        new TreeMap<>(file.nullValueCounts()),
                        new TreeMap<>(file.lowerBounds()),
                        new TreeMap<>(file.upperBounds()))))
            .isNull();
      }
    }
    return files;
  }

  private static List<List<Object>> manifestsOf(Table table) {
    List<List<Object>> lines = new ArrayList<>();
    for (ManifestFile manifest : table.currentSnapshot().allManifests(table.io())) {
      assertThat(manifest.length()).isEqualTo(table.io().newInputFile(manifest.path()).getLength());
      List<Object> line =
          new ArrayList<>(
              Arrays.asList(
                  manifest.content(),
                  manifest.partitionSpecId(),
                  manifest.sequenceNumber(),
                  manifest.minSequenceNumber(),
                  manifest.addedFilesCount(),
                  manifest.addedRowsCount(),
                  manifest.existingFilesCount(),
                  manifest.existingRowsCount(),
                  manifest.deletedFilesCount(),
                  manifest.deletedRowsCount(),
                  manifest.firstRowId()));
      for (var summary : manifest.partitions()) {
        line.add(
            List.of(
                summary.containsNull(),
                summary.containsNaN(),
                summary.lowerBound(),
                summary.upperBound()));
      }
      lines.add(line);
    }
    return lines;
  }

  private static Map<String, String> countsOf(Snapshot snapshot) {
    Map<String, String> counts = new TreeMap<>(snapshot.summary());
    counts.keySet().removeIf(key -> !key.matches("(added|deleted|removed|total)-.*"));
    counts.put("operation", snapshot.operation());
    return counts;
  }
}
