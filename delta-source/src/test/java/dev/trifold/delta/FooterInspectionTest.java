package dev.trifold.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.Hazard;
import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Inspection;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.FooterInspector;
import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FooterInspectionTest {
  private static final Map<String, String> LEGACY = Map.of("org.apache.spark.legacyDateTime", "");

  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final Location file = Location.parse("s3://lake/t/file.parquet");

  @Test
  void findsWhatOnlyAFooterShows() {
    Type longs = new Type.ListOf(Field.of("element", Simple.LONG));
    assertThat(hazards(Simple.TIMESTAMP, "optional int64 c (TIMESTAMP(MICROS,true));")).isEmpty();
    assertThat(hazards(Simple.TIMESTAMP, "optional int64 c (TIMESTAMP(MILLIS,true));"))
        .containsExactly(Kind.MILLISECONDS);
    assertThat(
            hazards(
                new Type.ListOf(Field.of("element", Simple.TIMESTAMP_NTZ)),
                "optional group c (LIST) { repeated group list { optional int64 element (TIMESTAMP(NANOS,false)); } }"))
        .containsExactly(Kind.NANOSECONDS);
    assertThat(hazards(Simple.LONG, "optional int64 C;")).containsExactly(Kind.NAME_CASE);
    assertThat(hazards(Simple.LONG, "optional int64 c = 5;"))
        .containsExactly(Kind.WRITERS_FIELD_IDS);
    assertThat(hazards(Simple.LONG, "optional int32 c (INTEGER(32,false));"))
        .containsExactly(Kind.UNSIGNED_INTEGER, Kind.NARROWER_NUMBER);
    assertThat(hazards(Simple.LONG, "optional group c { optional int64 x; }"))
        .containsExactly(Kind.OTHER_TYPE);
    assertThat(hazards(Simple.LONG, "repeated int64 c;")).containsExactly(Kind.OTHER_TYPE);
    assertThat(hazards(Simple.DOUBLE, "optional int32 c;")).containsExactly(Kind.OTHER_TYPE);
    assertThat(hazards(new Type.Decimal(12, 4), "optional int32 c (DECIMAL(9,2));"))
        .containsExactly(Kind.OTHER_TYPE, Kind.NARROWER_NUMBER);
    assertThat(hazards(longs, "optional group c (LIST) { repeated int64 array; }"))
        .containsExactly(Kind.LEGACY_LIST);
  }

  @Test
  void theLegacyCalendarMattersOnlyForAncientDates() {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { optional int32 c (DATE); }");
    assertThat(
            hazards(
                Simple.DATE,
                TestTable.parquet(
                    schema, List.of(new SimpleGroup(schema).append("c", -200_000)), LEGACY)))
        .containsExactly(Kind.LEGACY_CALENDAR);
    assertThat(
            hazards(
                Simple.DATE,
                TestTable.parquet(schema, List.of(new SimpleGroup(schema).append("c", 0)), LEGACY)))
        .isEmpty();
  }

  @Test
  void anAncientDateWithNoSparkVersionPassesOnlyIfItsCalendarIsShown() {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { optional int32 c (DATE); }");
    List<Group> rows = List.of(new SimpleGroup(schema).append("c", -200_000));
    byte[] unknownWriter = TestTable.parquet(schema, rows);
    byte[] oldSpark =
        TestTable.parquet(schema, rows, Map.of("org.apache.spark.sql.parquet.row.metadata", "{}"));
    var spelledAlike = new ColumnStats(-200_000, null, null);

    assertThat(hazards(Simple.DATE, unknownWriter)).containsExactly(Kind.LEGACY_CALENDAR);
    assertThat(inspect(Simple.DATE, unknownWriter, 0, 1, spelledAlike).hazards()).isEmpty();
    assertThat(inspect(Simple.DATE, oldSpark, 0, 1, spelledAlike).hazards()).hasSize(1);
    assertThat(
            hazards(
                Simple.DATE,
                TestTable.parquet(schema, rows, Map.of("org.apache.spark.version", "3.5.6"))))
        .isEmpty();
  }

  @Test
  void aFooterCorrectsWhatTheLogGetsWrong() {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 c; }");
    byte[] parquet =
        TestTable.parquet(
            schema, List.of(new SimpleGroup(schema).append("c", 5L), new SimpleGroup(schema)));
    var truth = new ColumnStats(4L, 5L, 1L);

    assertThat(inspect(Simple.LONG, parquet, 0, 2, truth).falseClaims()).isEmpty();
    for (int error : List.of(-parquet.length, -1, 1, 1 << 20)) {
      Inspection footer = inspect(Simple.LONG, parquet, error, 2, truth);
      assertThat(footer.falseClaims()).hasSize(1);
      assertThat(footer.corrected().bytes()).isEqualTo(parquet.length);
    }
    assertThat(inspect(Simple.LONG, parquet, 0, 3, truth).corrected().rows()).hasValue(2);
    for (ColumnStats lie :
        List.of(
            new ColumnStats(6L, 9L, 1L),
            new ColumnStats(0L, 4L, 1L),
            new ColumnStats(5L, 5L, 0L))) {
      assertThat(inspect(Simple.LONG, parquet, 0, 2, lie).corrected().stats())
          .containsExactly(new ColumnStats(5L, 5L, 1L));
    }
  }

  @Test
  void boundsComeFromTheFooterWhereItCanBeTrusted() {
    assertThat(statsOf("int64 c", Simple.LONG, row -> row.append("c", 7L)))
        .isEqualTo(new ColumnStats(7L, 7L, 1L));
    assertThat(statsOf("double c", Simple.DOUBLE, row -> row.append("c", 0.0)))
        .isEqualTo(new ColumnStats(-0.0, 0.0, 1L));
    assertThat(statsOf("double c", Simple.DOUBLE, row -> row.append("c", Double.NaN)).upper())
        .isNull();
    assertThat(statsOf("binary c (STRING)", Simple.STRING, row -> row.append("c", "a".repeat(500))))
        .isEqualTo(new ColumnStats("a".repeat(64), "a".repeat(29) + "b", 1L));
    for (String form : List.of("int64 c (INTEGER(64,false))", "int64 c (TIMESTAMP(MILLIS,true))")) {
      assertThat(
              statsOf(
                  form,
                  form.contains("TIME") ? Simple.TIMESTAMP : Simple.LONG,
                  row -> row.append("c", -1L)))
          .isEqualTo(new ColumnStats(null, null, 1L));
    }
  }

  @Test
  void anotherWritersMaximumMayHideNaNAndTextNeedsAStatedOrder() throws IOException {
    MessageType numbers = MessageTypeParser.parseMessageType("message m { optional double c; }");
    byte[] arrows =
        withFooter(
            TestTable.parquet(numbers, List.of(new SimpleGroup(numbers).append("c", 2.0))),
            footer -> footer.setCreated_by("parquet-rs version 57.0.0"));
    assertThat(inspect(Simple.DOUBLE, arrows, 0, 1, ColumnStats.UNKNOWN).corrected().stats())
        .containsExactly(new ColumnStats(2.0, null, 0L));

    MessageType texts =
        MessageTypeParser.parseMessageType("message m { optional binary c (STRING); }");
    byte[] unordered =
        withFooter(
            TestTable.parquet(texts, List.of(new SimpleGroup(texts).append("c", "m"))),
            FileMetaData::unsetColumn_orders);
    var logged = new ColumnStats("a", "z", 0L);
    assertThat(inspect(Simple.STRING, unordered, 0, 1, logged).corrected().stats())
        .containsExactly(logged);
  }

  /** Of a file with one such row and a null, about which the log says nothing. */
  private ColumnStats statsOf(String column, Type type, UnaryOperator<Group> fill) {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { optional " + column + "; }");
    byte[] parquet =
        TestTable.parquet(
            schema, List.of(fill.apply(new SimpleGroup(schema)), new SimpleGroup(schema)));
    return inspect(type, parquet, 0, 2, ColumnStats.UNKNOWN).corrected().stats().get(0);
  }

  private static byte[] withFooter(byte[] parquet, Consumer<FileMetaData> edit) throws IOException {
    int start = parquet.length - 8 - BytesUtils.readIntLittleEndian(parquet, parquet.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(parquet, start, parquet.length - start));
    edit.accept(footer);
    var out = new ByteArrayOutputStream();
    out.write(parquet, 0, start);
    Util.writeFileMetaData(footer, out);
    BytesUtils.writeIntLittleEndian(out, out.size() - start);
    out.write(parquet, 0, 4);
    return out.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({
    "2460000, true, ''",
    "2000000, true, LEGACY_CALENDAR DISTANT_INT96",
    "2400000, true, LEGACY_CALENDAR",
    "2400000, false, ''",
    "5373484, false, DISTANT_INT96"
  })
  void readsAnInt96ColumnThatNoBoundSettles(int julianDay, boolean legacy, String expected) {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int96 c; }");
    List<Group> rows =
        Stream.of(2_460_001, julianDay, 2_460_002)
            .map(day -> new SimpleGroup(schema).append("c", new NanoTime(day, 0)))
            .toList();
    Map<String, String> writer = new HashMap<>(Map.of("org.apache.spark.version", "3.5.6"));
    if (legacy) {
      writer.put("org.apache.spark.legacyINT96", "");
    }

    assertThat(
            hazards(Simple.TIMESTAMP, TestTable.parquet(schema, rows, writer)).stream()
                .map(Kind::name)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void tellsANullArrayOfStructsFromAnEmptyOne() {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { optional group c (LIST) { repeated group list { optional group element { optional int64 x; } } } }");
    Type type =
        new Type.ListOf(Field.of("element", new Type.Struct(List.of(Field.of("x", Simple.LONG)))));
    var empty = new SimpleGroup(schema);
    empty.addGroup("c");

    assertThat(hazards(type, TestTable.parquet(schema, List.of(empty)))).isEmpty();
    assertThat(hazards(type, TestTable.parquet(schema, List.of(empty, new SimpleGroup(schema)))))
        .containsExactly(Kind.NULL_ARRAY_OF_STRUCTS);
  }

  @Test
  void namesEveryPathOfAColumnThatTheSchemaLacks() {
    byte[] parquet =
        TestTable.parquet(
            MessageTypeParser.parseMessageType(
                "message m { optional group gone (MAP) { repeated group key_value { required binary key (STRING);"
                    + " optional group value (LIST) { repeated group list { optional int32 item; } } } } optional int64 c; }"),
            List.of());

    assertThat(inspect(Simple.LONG, parquet, 0, 0, ColumnStats.UNKNOWN).hazards())
        .singleElement()
        .satisfies(
            hazard ->
                assertThat(hazard.fieldIds().keySet())
                    .map(path -> String.join(".", path))
                    .containsExactly("gone", "gone.key", "gone.value", "gone.value.element"));
  }

  @Test
  void countsRowsByTheRowGroupsWhateverTheFooterSaysOfAll() throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 c; }");
    byte[] sound =
        TestTable.parquet(schema, List.of(new SimpleGroup(schema), new SimpleGroup(schema)));
    storage.write(file, sound);
    int length = ByteBuffer.wrap(sound).order(ByteOrder.LITTLE_ENDIAN).getInt(sound.length - 8);
    var lying = new ByteArrayOutputStream();
    lying.write(sound, 0, sound.length - 8 - length);
    Util.writeFileMetaData(
        StoredFooter.read(storage, file, sound.length).metadata().setNum_rows(0), lying);
    lying.write(sound, sound.length - 8, 8);

    assertThat(
            inspect(Simple.LONG, lying.toByteArray(), 0, 0, ColumnStats.UNKNOWN).corrected().rows())
        .hasValue(2);
  }

  @Test
  void aBloomFilterOfAnotherWidthUnlistsAForm() {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int32 c; }");
    List<Group> rows = List.of(new SimpleGroup(schema).append("c", 7));
    byte[] filtered =
        TestTable.parquet(
            schema,
            rows,
            settings -> settings.withBloomFilterEnabled(true).withDictionaryEncoding(false));

    assertThat(hazards(Simple.LONG, filtered))
        .containsExactly(Kind.NARROWER_NUMBER, Kind.UNLISTED_FORM);
    assertThat(hazards(Simple.INT, filtered)).isEmpty();
    assertThat(hazards(Simple.LONG, TestTable.parquet(schema, rows)))
        .containsExactly(Kind.NARROWER_NUMBER);
  }

  @Test
  void aFileThatIsNotParquetIsNamed() {
    assertThatThrownBy(() -> hazards(Simple.LONG, new byte[100]))
        .hasMessageContaining("file.parquet is not a readable Parquet file");
  }

  private List<Kind> hazards(Type type, String column) {
    return hazards(
        type,
        TestTable.parquet(
            MessageTypeParser.parseMessageType("message m { " + column + " }"), List.of()));
  }

  private List<Kind> hazards(Type type, byte[] parquet) {
    return inspect(type, parquet, 0, 0, ColumnStats.UNKNOWN).hazards().stream()
        .map(Hazard::kind)
        .toList();
  }

  private Inspection inspect(
      Type type, byte[] parquet, int sizeError, long rows, ColumnStats stats) {
    storage.write(file, parquet);
    var described =
        new DataFile(
            file,
            parquet.length + sizeError,
            OptionalLong.of(rows),
            List.of(),
            type.children().isEmpty() ? List.of(stats) : List.of(),
            Optional.empty());
    var state =
        new TableState(
            new Position("t", 0, Instant.EPOCH, ""),
            new Type.Struct(List.of(Field.of("c", type))),
            List.of(),
            List.of(),
            Optional.empty(),
            Duration.ZERO,
            Set.of(),
            false);
    Inspection found =
        new FooterInspector(storage)
            .inspect(
                state,
                described,
                StoredFooter.read(storage, file, described.bytes()),
                false,
                Detail.STATISTICS);
    // Nearly every file here has this one.
    return new Inspection(
        found
            .corrected()
            .having(
                found.hazards().stream()
                    .filter(hazard -> hazard.kind() != Kind.NO_FIELD_IDS)
                    .toList()),
        found.falseClaims());
  }
}
