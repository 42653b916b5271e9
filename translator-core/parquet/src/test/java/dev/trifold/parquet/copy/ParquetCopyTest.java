package dev.trifold.parquet.copy;

import static dev.trifold.parquet.copy.CopyFixture.editFooter;
import static dev.trifold.parquet.copy.CopyFixture.field;
import static dev.trifold.parquet.copy.CopyFixture.footerOf;
import static dev.trifold.parquet.copy.CopyFixture.message;
import static dev.trifold.parquet.copy.CopyFixture.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.CopyLayout.Option;
import dev.trifold.model.Hazard;
import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.PlannedCopy;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetCopyTest {
  private static final Field A = Field.of("a", Simple.LONG);
  private static final Field B = Field.of("b", Simple.LONG);

  private final CopyFixture files;

  ParquetCopyTest(@TempDir Path folder) {
    files = new CopyFixture(folder);
  }

  @Test
  void aNewFooterGivesEveryFieldItsNameAndId() throws IOException {
    files.write(
        """
        optional group L (LIST) = 8 { repeated int32 array; }
        optional group m (MAP) = 9 { repeated group map (MAP_KEY_VALUE) { required int32 k; optional binary v; } }
        optional group v = 7 { required binary metadata = 1; optional binary value; optional int32 typed_value (INTEGER(8,true)); }
        """,
        row -> row.addGroup("L").append("array", 4));
    Type.Struct table =
        struct(
            field(1, "l", "l", new Type.ListOf(field(4, "element", "element", Simple.INT))),
            field(
                2,
                "renamed",
                "m",
                new Type.MapOf(
                    field(5, "key", "key", Simple.INT), field(6, "value", "value", Simple.STRING))),
            field(3, "v", "v", Simple.VARIANT));
    String others =
        """
        optional group l (LIST) = 1 { repeated group list { required int32 element = 4; } }
        %s
        optional group v = 3 { required binary metadata; optional binary value; optional int32 typed_value (INTEGER(8,true)); }
        """;
    String pair = "{ required int32 key = 5; optional binary value (STRING) = 6; }";

    files.make(files.plan(table));
    assertThat(files.schemaOfCopy())
        .isEqualTo(
            message(
                others.formatted(
                    "optional group renamed (MAP) = 2 { repeated group key_value " + pair + " }")));
    files.options.add(Option.ONLY_STRING_MAPS);
    files.make(files.plan(table));
    assertThat(files.schemaOfCopy())
        .isEqualTo(
            message(
                others.formatted(
                    "optional group renamed (LIST) = 2 { repeated group list { required group element "
                        + pair
                        + " } }")));
    assertThat(files.spliced).hasSize(1);
  }

  @Test
  void theMappingModeDecidesBetweenANameAndAnId() throws IOException {
    files.write(
        "optional int64 x = 2; optional int64 y = 3;",
        row -> row.append("x", 10L).append("y", 20L));
    Type.Struct table = struct(field(1, "a", "x", Simple.LONG), field(3, "b", "z", Simple.LONG));

    assertThat(files.make(files.plan(table))).containsExactly(Map.of("a", 10L));
    assertThat(files.plan(table).inspection().hazards())
        .extracting(Hazard::kind)
        .startsWith(Kind.FOREIGN_FIELD_IDS, Kind.FOREIGN_FIELD_IDS);
    files.mappedById = true;
    assertThat(files.make(files.plan(table))).containsExactly(Map.of("b", 20L));
    assertThat(files.plan(table).leftOut()).containsExactly(List.of("x"));
  }

  @Test
  void anElementWithoutTheTablesIdIsAHazard() throws IOException {
    files.write(
        "optional group l (LIST) = 1 { repeated group list { optional float element = 2; } }");
    for (int id : List.of(-1, 2, 3)) {
      var table =
          struct(
              field(1, "l", "l", new Type.ListOf(field(id, "element", "element", Simple.DOUBLE))));
      assertThat(files.plan(table).inspection().hazards())
          .extracting(Hazard::kind)
          .isEqualTo(
              id == 2
                  ? List.of(Kind.NARROWER_FLOAT)
                  : List.of(Kind.MISSING_INNER_IDS, Kind.NARROWER_FLOAT));
    }
  }

  @Test
  void partitionValuesOfEveryTypeComeLastAndReplaceTheFilesOwn() throws IOException {
    files.write(
        "optional int32 p0; optional int64 a;", row -> row.append("p0", 99).append("a", 1L));
    List<Type> types =
        List.of(
            Simple.BYTE,
            Simple.BOOLEAN,
            Simple.LONG,
            Simple.FLOAT,
            Simple.DOUBLE,
            Simple.DATE,
            Simple.TIMESTAMP,
            Simple.STRING,
            Simple.BINARY,
            new Type.Decimal(5, 2),
            new Type.Decimal(19, 0),
            Simple.STRING);
    List<Object> values =
        Arrays.asList(
            -3,
            true,
            4L,
            1.5f,
            Double.NaN,
            -1,
            6L,
            "é",
            ByteBuffer.wrap(new byte[] {65}),
            new BigDecimal("-1.25"),
            BigDecimal.ONE,
            null);
    List<Object> shown =
        List.of(
            -3,
            true,
            4L,
            1.5f,
            Double.NaN,
            -1,
            6L,
            Binary.fromString("é"),
            Binary.fromString("A"),
            -125,
            Binary.fromString("\0".repeat(8) + "\1"));
    Map<String, Object> expected = new HashMap<>(Map.of("a", 1L));
    for (int i = 0; i < types.size(); i++) {
      files.partition.put(Field.of("p" + i, types.get(i)), values.get(i));
      if (i < shown.size()) {
        expected.put("p" + i, shown.get(i));
      }
    }
    var table =
        new Type.Struct(Stream.concat(files.partition.keySet().stream(), Stream.of(A)).toList());

    assertThat(files.make(files.plan(table))).containsExactly(expected);
    assertThat(files.schemaOfCopy().getFieldName(0)).isEqualTo("a");
    assertThat(files.plan(table).leftOut()).isEmpty();
  }

  @Test
  void aFileThatIsAsAskedNeedsNoChange() throws IOException {
    files.write("optional int64 b; optional int64 a;", row -> row.append("b", 2L).append("a", 1L));
    assertThat(files.plan(struct(A, B, Field.of("added", Simple.INT))).changesAnything()).isFalse();
    assertThat(files.plan(struct(A)).changesAnything()).isTrue();
    assertThat(
            files.plan(struct(A, B), struct(field(1, "a", "a", Simple.LONG), B)).changesAnything())
        .isTrue();
    assertThat(
            files
                .plan(struct(field(-1, "a", "b", Simple.LONG), field(-1, "b", "a", Simple.LONG)))
                .changesAnything())
        .isTrue();
    files.partition.put(B, 3L);
    assertThat(files.plan(struct(A, B)).changesAnything()).isTrue();
    files.partition.put(B, 2L);
    assertThat(files.plan(struct(A, B)).changesAnything()).isFalse();
    editFooter(
        files.sourcePath,
        footer -> footer.addToKey_value_metadata(new KeyValue("ARROW:schema").setValue("x")));
    assertThat(files.plan(struct(A, B)).changesAnything()).isTrue();
    files.make(files.plan(struct(A, B)));
    assertThat(footerOf(files.copyPath).getKey_value_metadata())
        .extracting(KeyValue::getKey)
        .doesNotContain("ARROW:schema");
  }

  @Test
  void theDigestFollowsAllThatChangesTheBytesAndNothingElse() throws IOException {
    writeThreeGroups();
    long first = files.plan(struct(A, B)).digest();
    assertThat(files.plan(struct(B, Field.of("added", Simple.INT), A)).digest()).isEqualTo(first);
    List<Long> digests =
        new ArrayList<>(
            List.of(
                first,
                files.plan(struct(A)).digest(),
                files.plan(struct(field(-1, "a", "b", Simple.LONG))).digest()));
    for (long value : List.of(1L, 2L)) {
      files.deleted.add(value);
      digests.add(files.plan(struct(A, B)).digest());
    }
    files.options.clear();
    assertThat(files.plan(struct(A, B)).digest()).isEqualTo(first);
    for (Object value : Arrays.asList(1L, 2L, null)) {
      files.partition.put(B, value);
      digests.add(files.plan(struct(A, B)).digest());
    }
    editFooter(
        files.sourcePath,
        footer -> footer.setCreated_by(footer.getCreated_by().toUpperCase(Locale.ROOT)));
    digests.add(files.plan(struct(A, B)).digest());
    assertThat(digests).doesNotHaveDuplicates();
  }

  @Test
  void rowGroupsWithNoDeletedRowStayBytesInOneRange() throws IOException {
    writeThreeGroups();
    files.deleted.add(25L);
    assertThat(files.make(files.plan(struct(A, B)))).hasSize(29);
    assertThat(files.spliced)
        .containsExactly(footerOf(files.sourcePath).getRow_groups().get(2).getFile_offset());
  }

  @Test
  void aFileWithNoRowsOrNoColumnsLeftIsStillValid() throws IOException {
    writeThreeGroups();
    assertThat(files.make(files.plan(struct(Field.of("other", Simple.INT))))).hasSize(30);
    LongStream.range(0, 30).forEach(files.deleted::add);
    assertThat(files.make(files.plan(struct(A, B)))).isEmpty();
    files.deleted.clear();
    files.write("optional int64 a;");
    assertThat(files.make(files.plan(struct(A, B)))).isEmpty();
  }

  @Test
  void theSortOrderHoldsUpToTheFirstColumnThatIsGone() throws IOException {
    writeThreeGroups();
    editFooter(
        files.sourcePath,
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .setSorting_columns(
                    List.of(
                        new SortingColumn(1, true, false), new SortingColumn(0, false, false))));
    files.make(files.plan(struct(B)));
    assertThat(footerOf(files.copyPath).getRow_groups().get(0).getSorting_columns())
        .containsExactly(new SortingColumn(0, true, false));
    files.make(files.plan(struct(A)));
    assertThat(footerOf(files.copyPath).getRow_groups().get(0).getSorting_columns()).isNull();
  }

  @Test
  void aDamagedSourceIsNamedAndNotCopied() throws IOException {
    writeThreeGroups();
    files.deleted.add(30L);
    assertThatThrownBy(() -> files.bytesOf(files.plan(struct(A))))
        .hasMessageContaining("deletes row 30, and the file has 30 rows");
    files.deleted.clear();
    files.deleted.add(0L);
    byte[] bytes = Files.readAllBytes(files.sourcePath);
    bytes[60] ^= 1;
    Files.write(files.sourcePath, bytes);
    assertThatThrownBy(() -> files.bytesOf(files.plan(struct(A))))
        .hasMessageContaining(
            "source.parquet is not a readable Parquet file: in column a, a page fails its checksum");
    editFooter(
        files.sourcePath,
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .setCodec(CompressionCodec.BROTLI));
    assertThatThrownBy(() -> files.bytesOf(files.plan(struct(A))))
        .hasMessageContaining("cannot decompress BROTLI");
    editFooter(files.sourcePath, footer -> footer.getRow_groups().get(0).getColumns().clear());
    assertThatThrownBy(() -> files.plan(struct(A)))
        .hasMessageContaining("does not match its schema");
  }

  @Test
  void aNullKeyIsRefused() throws IOException {
    files.write(
        "optional group m (MAP) { repeated group map { optional int64 key; optional int64 value; } }",
        row -> row.addGroup("m").addGroup("map").append("value", 1L));
    assertThatThrownBy(() -> files.bytesOf(files.plan(struct(Field.of("m", new Type.MapOf(A, B))))))
        .hasMessageContaining("a null key");
  }

  @Test
  void anyFlippedByteBeforeTheFooterIsADifference() throws IOException {
    MessageType schema = message("optional int64 a; optional int32 b;");
    files.write(
        schema,
        List.of(new SimpleGroup(schema).append("a", 1L).append("b", 2)),
        settings -> settings.withBloomFilterEnabled("a", true).withBloomFilterNDV("a", 1));
    files.constants.add(new CopyLayout.Constant(Field.of("mark", Simple.STRING), "x"));
    PlannedCopy plan = files.plan(struct(A, B));
    byte[] bytes = files.bytesOf(plan);
    int footer = bytes.length - 8 - BytesUtils.readIntLittleEndian(bytes, bytes.length - 8);
    for (int i = 4; i < footer; i++) {
      bytes[i] ^= 16;
      Files.write(files.copyPath, bytes);
      assertThat(plan.differences(files.copy)).as("byte %d", i).isNotEmpty();
      bytes[i] ^= 16;
    }
    Files.write(files.copyPath, Arrays.copyOf(bytes, footer));
    assertThat(plan.differences(files.copy))
        .singleElement()
        .asString()
        .contains("not a readable Parquet file");
  }

  @Test
  void aCopyOfAnotherPlanIsADifference() throws IOException {
    writeThreeGroups();
    Type.Struct table = struct(A, B);
    assertThat(differencesOfCopyUnder(struct(A), table)).contains("lacks the column b");
    assertThat(differencesOfCopyUnder(struct(A, field(-1, "B", "b", Simple.LONG)), table))
        .contains("lacks the column b");
    assertThat(differencesOfCopyUnder(struct(A, field(7, "b", "b", Simple.LONG)), table))
        .contains("another field id or type for column b");
    assertThat(differencesOfCopyUnder(struct(A, Field.of("b", Simple.TIMESTAMP)), table))
        .contains("another field id or type for column b");
    assertThat(
            differencesOfCopyUnder(
                struct(field(-1, "a", "b", Simple.LONG), field(-1, "b", "a", Simple.LONG)), table))
        .contains("in column a", "in column b");
    assertThat(differencesOfCopyUnder(table, struct(A, field(-1, "b", "added", Simple.LONG))))
        .contains("column b that come from another column");

    files.partition.put(B, 1L);
    files.deleted.add(3L);
    files.make(files.plan(table));
    files.partition.put(B, 2L);
    assertThat(files.plan(table).differences(files.copy))
        .singleElement()
        .asString()
        .contains("in column b");
    files.partition.put(B, 1L);
    files.deleted.add(4L);
    assertThat(files.plan(table).differences(files.copy))
        .singleElement()
        .asString()
        .contains("has 29 rows, and its source has 28");
    files.deleted.remove(3L);
    assertThat(files.plan(table).differences(files.copy))
        .singleElement()
        .asString()
        .contains("in column a");
  }

  @Test
  void falseStatisticsInACopyAreADifference() throws IOException {
    writeThreeGroups();
    files.deleted.add(0L);
    PlannedCopy plan = files.plan(struct(A));
    for (int group : List.of(0, 1)) {
      files.make(plan);
      editFooter(
          files.copyPath,
          footer ->
              footer
                  .getRow_groups()
                  .get(group)
                  .getColumns()
                  .get(0)
                  .getMeta_data()
                  .getStatistics()
                  .setMax_value(new byte[8]));
      assertThat(plan.differences(files.copy)).hasSize(1);
    }
  }

  @Test
  void aCopyUnderAnEarlierSchemaIsSound() throws IOException {
    files.write(
        "optional int64 a; optional group s { repeated int64 b; }",
        row -> row.addGroup("s").append("b", 1L).append("b", 2L),
        row -> row.addGroup("s"),
        row -> row.append("a", 1L));
    Type.Struct before = struct(A, Field.of("s", struct(Field.of("b", new Type.ListOf(B)))));
    Type.Struct after = struct(Field.of("s", struct(Field.of("added", Simple.INT))));

    assertThat(differencesOfCopyUnder(before, after)).isEmpty();
    assertThat(files.plan(after).leftOut()).containsExactly(List.of("a"), List.of("s", "b"));
    assertThat(files.make(files.plan(after)))
        .containsExactly(Map.of("s", Map.of()), Map.of("s", Map.of()), Map.of());
  }

  private String differencesOfCopyUnder(Type.Struct then, Type.Struct now) throws IOException {
    files.make(files.plan(then));
    return String.join(" ", files.plan(now).differences(files.copy));
  }

  private void writeThreeGroups() throws IOException {
    MessageType schema = message("optional int64 a; optional int64 b;");
    files.write(
        schema,
        LongStream.range(0, 30)
            .mapToObj(i -> new SimpleGroup(schema).append("a", i).append("b", -i))
            .toList(),
        settings -> settings.withRowGroupRowCountLimit(10));
  }
}
