package dev.trifold.parquet.footer;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds our reading of footers against Parquet's file reader. */
class FooterDifferentialTest {
  /** One for all files, so that it meets lists that it has seen, and others. */
  private static final FooterDecoder DECODER = new FooterDecoder();

  private static final MessageType STORED =
      MessageTypeParser.parseMessageType(
          """
      message m { optional int32 i; optional int64 l; optional float f; optional double d;
        optional boolean b; optional binary s (STRING); optional int64 n (DECIMAL(18,2)); }""");
  private static final Type.Struct SCHEMA =
      new Type.Struct(
          List.of(
              Field.of("i", Simple.INT),
              Field.of("l", Simple.LONG),
              Field.of("f", Simple.FLOAT),
              Field.of("d", Simple.DOUBLE),
              Field.of("b", Simple.BOOLEAN),
              Field.of("s", Simple.STRING),
              Field.of("n", new Type.Decimal(18, 2))));

  /** The last footer is too long for the first read. */
  @ParameterizedTest
  @CsvSource({"1, 1000, 0", "2, 40, 10", "3, 7, 100000"})
  void findsTheCountsAndBoundsThatParquetDoes(
      long seed, int rowsPerGroup, int noteLength, @TempDir Path folder) throws IOException {
    Path path = folder.resolve("file.parquet");
    write(path, new Random(seed), rowsPerGroup, "n".repeat(noteLength));
    Storage storage = new MemoryStorage(Clock.systemUTC());
    Location file = Location.parse("s3://lake/t/file.parquet");
    storage.write(file, Files.readAllBytes(path));

    ParquetFooter ours = StoredFooter.read(storage, file, Files.size(path));
    byte[] content = Files.readAllBytes(path);
    int length = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).getInt(content.length - 8);
    byte[] encoded = Arrays.copyOfRange(content, content.length - 8 - length, content.length - 8);
    for (int time = 0; time < 2; time++) {
      assertThat(DECODER.decode(encoded))
          .isEqualTo(Util.readFileMetaData(new ByteArrayInputStream(encoded)));
    }
    var columns = new FooterHazards(SCHEMA, ours.metadata(), false);

    try (var parquet =
        ParquetFileReader.open(
            new LocalInputFile(path),
            ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
      assertThat(ours.metadata().getNum_rows()).isEqualTo(parquet.getRecordCount());
      assertThat(ours.property("note"))
          .isEqualTo(parquet.getFileMetaData().getKeyValueMetaData().get("note"));
      for (int i = 0; i < SCHEMA.fields().size(); i++) {
        Statistics<?> theirs = Statistics.createStats(STORED.getType(i));
        for (BlockMetaData group : parquet.getRowGroups()) {
          theirs.mergeStatistics(group.getColumns().get(i).getStatistics());
        }
        Field field = SCHEMA.fields().get(i);
        StoredColumn column =
            StoredColumn.of(ours.metadata(), requireNonNull(columns.leafOf(field)).node());
        assertThat(new ChunkTotals(column, Type.Simple.BINARY).nulls())
            .isEqualTo(theirs.getNumNulls());
        assertThat(new ChunkTotals(column, field.type()).least())
            .isEqualTo(valueOf(theirs.genericGetMin(), field));
        assertThat(new ChunkTotals(column, field.type()).greatest())
            .isEqualTo(valueOf(theirs.genericGetMax(), field));
      }
    }
  }

  private static Object valueOf(Object bound, Field field) {
    if (field.type() instanceof Type.Decimal decimal) {
      return BigDecimal.valueOf((Long) bound, decimal.scale());
    }
    return bound instanceof Binary text ? text.toStringUsingUTF8() : bound;
  }

  private static void write(Path path, Random random, int rowsPerGroup, String note)
      throws IOException {
    List<Consumer<Group>> values =
        List.of(
            row -> row.add("i", random.nextInt()),
            row -> row.add("l", random.nextLong()),
            row -> row.add("f", (float) random.nextGaussian()),
            row -> row.add("d", random.nextGaussian()),
            row -> row.add("b", random.nextBoolean()),
            row ->
                row.add(
                    "s", List.of("a", "é", "～", "😀").get(random.nextInt(4)) + random.nextInt()),
            row -> row.add("n", (long) random.nextInt()));
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(new PlainParquetConfiguration())
            .withType(STORED)
            .withRowGroupRowCountLimit(rowsPerGroup)
            .withExtraMetaData(Map.of("note", note))
            .build()) {
      for (int left = 200; left > 0; left--) {
        Group row = new SimpleGroup(STORED);
        values.stream().filter(value -> random.nextInt(3) > 0).forEach(value -> value.accept(row));
        writer.write(row);
      }
    }
  }
}
