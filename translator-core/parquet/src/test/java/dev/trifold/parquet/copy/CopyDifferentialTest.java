package dev.trifold.parquet.copy;

import static dev.trifold.parquet.copy.CopyFixture.message;
import static dev.trifold.parquet.copy.CopyFixture.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.PlannedCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Copies files that Parquet's writer made, and reads the copies with Parquet's record reader. */
class CopyDifferentialTest {
  private static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.SNAPPY,
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.ZSTD,
          CompressionCodecName.GZIP,
          CompressionCodecName.LZ4_RAW);

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCopyHasTheRowsThatAreNotDeleted(int seed) throws IOException {
    var random = new Random(Fingerprint.mix(seed));
    var files = new CopyFixture(folder);
    RandomColumn column = RandomColumn.struct(random, 3);
    MessageType schema =
        message("required int64 row;" + column.stored().formatted("optional", "s"));
    List<Group> rows = new ArrayList<>();
    List<Object> expected = new ArrayList<>();
    double[] deletedShare =
        random.ints(4, 0, 4).mapToDouble(i -> new double[] {0, 0.02, 0.5, 1}[i]).toArray();
    for (long row = 0; row < 400; row++) {
      Group group = new SimpleGroup(schema).append("row", row);
      Map<String, Object> tree = new HashMap<>(Map.of("row", row, "mark", 7));
      if (random.nextInt(10) > 0) {
        tree.put("s", column.fill().apply(group, "s"));
      }
      rows.add(group);
      if (random.nextDouble() < deletedShare[(int) row / 100]) {
        files.deleted.add(row);
      } else {
        expected.add(tree);
      }
    }
    files.write(
        schema,
        rows,
        settings ->
            settings
                .withRowGroupRowCountLimit(100)
                .withPageRowCountLimit(25)
                .withMinRowCountForPageSizeCheck(1)
                .withCompressionCodec(CODECS.get(seed % CODECS.size()))
                .withWriterVersion(
                    seed % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(seed % 3 > 0)
                .withDictionaryPageSize(256)
                .withByteStreamSplitEncoding(seed % 4 == 3)
                .withBloomFilterEnabled("row", true)
                .withBloomFilterNDV("row", 100));
    files.constants.add(new CopyLayout.Constant(Field.of("mark", Simple.INT), 7));
    Type.Struct table = struct(Field.of("s", column.type()), Field.of("row", Simple.LONG));

    PlannedCopy plan = files.plan(table);

    assertThat(files.make(plan)).isEqualTo(expected);
    assertThat(files.bytesOf(files.plan(table))).isEqualTo(Files.readAllBytes(files.copyPath));
    assertStatisticsAreExact(files);
    // A filter goes through both page indexes, and the bloom filters of groups that lost no row.
    for (long row : random.longs(2, 0, 400).toArray()) {
      assertThat(
              CopyFixture.read(
                  files.copyPath, FilterCompat.get(FilterApi.eq(FilterApi.longColumn("row"), row))))
          .isEqualTo(
              expected.stream().filter(tree -> ((Map<?, ?>) tree).get("row").equals(row)).toList());
    }
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void aPageLargerThanABatchIsCutBetweenRows(WriterVersion version) throws IOException {
    var files = new CopyFixture(folder);
    MessageType schema = message("required int64 row; repeated binary words;");
    List<Group> rows = new ArrayList<>();
    List<Object> expected = new ArrayList<>();
    for (long row = 0; row < 70_000; row++) {
      Group group = new SimpleGroup(schema).append("row", row);
      List<Object> words = new ArrayList<>();
      for (int i = 0; i < (row == 60_000 ? 9_000 : 1); i++) {
        group.add("words", "w" + (row + i));
        words.add(Map.of("element", Binary.fromString("w" + (row + i))));
      }
      rows.add(group);
      if (row % 1000 == 1) {
        files.deleted.add(row);
      } else {
        expected.add(Map.of("row", row, "words", Map.of("list", words), "mark", true));
      }
    }
    files.write(
        schema,
        rows,
        settings ->
            settings
                .withWriterVersion(version)
                .withDictionaryEncoding(false)
                .withPageRowCountLimit(1 << 20)
                .withPageSize(8 << 20));
    files.constants.add(new CopyLayout.Constant(Field.of("mark", Simple.BOOLEAN), true));

    PlannedCopy plan =
        files.plan(
            struct(
                Field.of("row", Simple.LONG),
                Field.of("words", new Type.ListOf(Field.of("element", Simple.STRING)))));

    assertThat(files.make(plan)).isEqualTo(expected);
    try (var reader = files.openCopy()) {
      for (ColumnChunkMetaData chunk : reader.getRowGroups().get(0).getColumns()) {
        assertThat(reader.readOffsetIndex(chunk).getPageCount()).isGreaterThan(1);
      }
    }
  }

  /** Holds each chunk's statistics against those that Parquet works out from its values. */
  private static void assertStatisticsAreExact(CopyFixture files) throws IOException {
    try (var reader = files.openCopy()) {
      MessageType schema = reader.getFileMetaData().getSchema();
      long end = 4;
      for (BlockMetaData group : reader.getRowGroups()) {
        var store =
            new ColumnReadStoreImpl(
                reader.readNextRowGroup(),
                new DummyRecordConverter(schema).getRootConverter(),
                schema,
                null);
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          ColumnDescriptor column = schema.getColumnDescription(chunk.getPath().toArray());
          var values = store.getColumnReader(column);
          Statistics<?> stats = Statistics.createStats(column.getPrimitiveType());
          for (long i = 0; i < chunk.getValueCount(); i++, values.consume()) {
            if (values.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
              stats.incrementNumNulls();
              continue;
            }
            switch (column.getPrimitiveType().getPrimitiveTypeName()) {
              case BOOLEAN -> stats.updateStats(values.getBoolean());
              case INT32 -> stats.updateStats(values.getInteger());
              case INT64 -> stats.updateStats(values.getLong());
              case FLOAT -> stats.updateStats(values.getFloat());
              case DOUBLE -> stats.updateStats(values.getDouble());
              default -> stats.updateStats(values.getBinary());
            }
          }
          assertThat((Object) chunk.getStatistics()).as("%s", chunk.getPath()).isEqualTo(stats);
          assertThat(chunk.getStartingPos()).isEqualTo(end);
          assertThat(reader.readColumnIndex(chunk).getNullCounts().stream().mapToLong(n -> n).sum())
              .isEqualTo(stats.getNumNulls());
          end += chunk.getTotalSize();
        }
      }
    }
  }
}
