package dev.trifold.parquet.copy;

import static dev.trifold.parquet.copy.CopyFixture.message;
import static dev.trifold.parquet.copy.CopyFixture.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.CopyLayout.Option;
import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.FormsFile;
import dev.trifold.parquet.footer.Pairing;
import dev.trifold.parquet.footer.Pairings;
import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.footer.StoredColumn;
import dev.trifold.parquet.footer.StoredForms;
import dev.trifold.spi.PlannedCopy;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionTest {
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final String MICROS = "int64 c (TIMESTAMP(MICROS,true))";
  private static final String MILLIS = "int64 c (TIMESTAMP(MILLIS,true))";
  private static final Map<String, String> OLD_SPARK = Map.of("org.apache.spark.version", "2.4.8");

  private final CopyFixture files;
  private Map<String, String> properties = Map.of();

  ConversionTest(@TempDir Path folder) {
    files = new CopyFixture(folder);
  }

  @Test
  void timestampsBecomeMicroseconds() throws IOException {
    assertThat(copied(MILLIS, Simple.TIMESTAMP, -1L, 5L)).containsExactly(-1000L, 5000L);
    assertThat(copied("int64 c (TIMESTAMP(NANOS,false))", Simple.TIMESTAMP_NTZ, -1L, 1999L, 1000L))
        .containsExactly(-1L, 1L, 1L);
    assertThat(files.schemaOfCopy())
        .isEqualTo(message("optional int64 c (TIMESTAMP(MICROS,false));"));
    assertRefused(MILLIS, Simple.TIMESTAMP, Long.MAX_VALUE / 999, "does not fit");
  }

  @Test
  void int96StaysUnlessItIsNotWanted() throws IOException {
    Binary beforeEpoch = new NanoTime(2_440_587, 86_399_999_998_999L).toBinary();
    assertThat(copied("int96 c", Simple.TIMESTAMP, beforeEpoch)).containsExactly(beforeEpoch);
    assertThat(files.spliced).hasSize(1);
    files.deleted.add(0L);
    assertThat(copied("int96 c", Simple.TIMESTAMP, beforeEpoch, beforeEpoch))
        .containsExactly(beforeEpoch);
    files.deleted.clear();
    files.options.add(Option.WITHOUT_INT96);
    assertThat(copied("int96 c", Simple.TIMESTAMP, beforeEpoch)).containsExactly(-2L);
  }

  @Test
  void unsignedIntegersKeepTheirValue() throws IOException {
    assertThat(copied("int32 c (INTEGER(32,false))", Simple.LONG, -1, 1))
        .containsExactly(4_294_967_295L, 1L);
    assertThat(copied("int32 c (INTEGER(32,false))", Simple.DOUBLE, -1))
        .containsExactly(4_294_967_295.0);
    assertThat(copied("int64 c (INTEGER(64,false))", new Type.Decimal(20, 0), -1L))
        .containsExactly(decimal("18446744073709551615", 9));
    assertThat(copied("int64 c (INTEGER(64,false))", Simple.LONG, 3L)).containsExactly(3L);
    assertRefused("int32 c (INTEGER(32,false))", Simple.INT, -1, "does not fit");
    assertRefused("int64 c (INTEGER(64,false))", Simple.LONG, -1L, "does not fit");
  }

  @Test
  void everyWideningOfDeltaIsApplied() throws IOException {
    assertThat(copied("int32 c (INTEGER(8,true))", Simple.LONG, -128)).containsExactly(-128L);
    assertThat(copied("int32 c", Simple.DOUBLE, Integer.MIN_VALUE)).containsExactly(-2147483648.0);
    assertThat(copied("float c", Simple.DOUBLE, 1.1f, Float.NaN))
        .containsExactly((double) 1.1f, Double.NaN);
    assertThat(
            CopyFixture.footerOf(files.copyPath)
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .getStatistics()
                .isSetMax_value())
        .isFalse();
    assertThat(copied("int32 c (DATE)", Simple.TIMESTAMP_NTZ, -2))
        .containsExactly(-2 * MICROS_PER_DAY);
    assertThat(copied("int32 c", new Type.Decimal(12, 2), -7)).containsExactly(-700L);
    assertThat(copied("int64 c", new Type.Decimal(22, 2), Long.MIN_VALUE))
        .containsExactly(decimal(Long.MIN_VALUE + "00", 10));
    assertThat(copied("int32 c (DECIMAL(5,2))", new Type.Decimal(7, 3), -12345))
        .containsExactly(-123450);
    assertThat(copied("int32 c (DECIMAL(5,2))", new Type.Decimal(10, 2), -12345))
        .containsExactly(-12345L);
    assertThat(
            copied(
                "fixed_len_byte_array(9) c (DECIMAL(20,0))",
                new Type.Decimal(38, 1),
                decimal("-5", 9)))
        .containsExactly(decimal("-50", 16));
    assertThat(copied("binary c (DECIMAL(5,2))", new Type.Decimal(5, 2), decimal("-5", 1)))
        .containsExactly(-5);
  }

  @Test
  void aTypeThatOnlyNeedsAnotherAnnotationStaysBytes() throws IOException {
    copied("int32 c (DECIMAL(5,2))", new Type.Decimal(9, 2), 1);
    assertKeptAs("int32 c (DECIMAL(9,2))");
    copied("int32 c (INTEGER(16,true))", Simple.SHORT, 1);
    assertKeptAs("int32 c");
    copied("binary c", Simple.STRING, Binary.fromString("a"));
    assertKeptAs("binary c (STRING)");
    copied("int64 c (TIMESTAMP(MICROS,false))", Simple.TIMESTAMP_NTZ, 1L);
    files.make(
        files.plan(
            struct(Field.of("c", Simple.TIMESTAMP_NTZ)), struct(Field.of("c", Simple.TIMESTAMP))));
    assertKeptAs(MICROS);
  }

  @Test
  void aLayoutMayAskForATimestampAsALong() throws IOException {
    copied("int64 c (TIMESTAMP(MILLIS,false))", Simple.TIMESTAMP_NTZ, 2L);
    Field partition = Field.of("p", Simple.TIMESTAMP_NTZ);
    files.partition.put(partition, 5L);
    PlannedCopy plan =
        files.plan(
            struct(Field.of("c", Simple.TIMESTAMP_NTZ), partition),
            struct(Field.of("c", Simple.LONG), Field.of("p", Simple.LONG)));
    assertThat(files.make(plan)).containsExactly(Map.of("c", 2000L, "p", 5L), Map.of("p", 5L));
    assertThat(files.schemaOfCopy()).isEqualTo(message("optional int64 c; optional int64 p;"));
  }

  @Test
  void whatCannotBeConvertedIsRefused() {
    assertRefused("int64 c", Simple.INT, 1L << 40, "does not fit");
    assertRefused("int32 c (DECIMAL(5,2))", new Type.Decimal(5, 1), 101, "does not fit");
    assertRefused("int32 c", new Type.Decimal(3, 1), 100, "does not fit");
    assertRefused("double c", Simple.FLOAT, 1.0, "stores it as DOUBLE, which is no float");
    assertRefused("int32 c (DECIMAL(5,2))", Simple.LONG, 1, "which is no long");
    assertRefused("int32 c", Simple.STRING, 1, "which is no string");
    assertRefused("int32 c", Simple.TIMESTAMP_NTZ, 1, "which is no timestamp_ntz");
    assertRefused("int32 c", struct(Field.of("x", Simple.INT)), 1, "which is no struct");
  }

  @Test
  void anAnnotationThatHasNoMeaningForTheTypeIsRefused() {
    Binary sixteen = Binary.fromConstantByteArray(new byte[16]);
    assertRefused("fixed_len_byte_array(16) c (UUID)", Simple.STRING, sixteen, "is no string");
    assertRefused("int64 c (TIME(MICROS,true))", Simple.TIMESTAMP, 1L, "is no timestamp");
    assertRefused("int32 c (TIME(MILLIS,true))", Simple.DATE, 1, "is no date");
    assertRefused("int32 c (DATE)", Simple.DOUBLE, 1, "is no double");
    assertRefused(MICROS, new Type.Decimal(20, 0), 1L, "is no decimal");
    assertRefused("binary c (DECIMAL(38,0))", Simple.BINARY, sixteen, "is no binary");
  }

  @Test
  void aByteOrShortMustFitThoughTheCopyHoldsAnInt() throws IOException {
    assertThat(copied("int32 c (INTEGER(8,false))", Simple.SHORT, 217)).containsExactly(217);
    assertKeptAs("int32 c");
    assertRefused("int32 c (INTEGER(8,false))", Simple.BYTE, 128, "does not fit");
    assertRefused("int32 c (INTEGER(16,false))", Simple.SHORT, 32_768, "does not fit");
    assertRefused("int64 c", Simple.BYTE, -129L, "does not fit");
  }

  @Test
  void halfFloatsKeepTheirSpecialValues() throws IOException {
    Object[] stored =
        IntStream.of(0x8000, 0xfc00, 0x7e00, 0x03ff, 0x3555)
            .mapToObj(
                bits -> Binary.fromConstantByteArray(new byte[] {(byte) bits, (byte) (bits >> 8)}))
            .toArray();
    assertThat(copied("fixed_len_byte_array(2) c (FLOAT16)", Simple.FLOAT, stored))
        .containsExactly(-0.0f, Float.NEGATIVE_INFINITY, Float.NaN, 0x3ffp-24f, 0.333251953125f);
  }

  @Test
  void everyPairingIsCopiedIntoAListedForm() throws IOException {
    List<Pairing> pairings = Pairings.all();
    new FormsFile(pairings).writeTo(files.sourcePath, true);
    Field[] fields =
        IntStream.range(0, pairings.size())
            .mapToObj(i -> Field.of("c" + i, pairings.get(i).type()))
            .toArray(Field[]::new);
    files.make(files.plan(struct(fields)));

    FileMetaData footer = CopyFixture.footerOf(files.copyPath);
    List<SchemaNode> leaves = SchemaNode.rootOf(footer).children();
    assertThat(leaves).hasSameSizeAs(pairings);
    for (int i = 0; i < pairings.size(); i++) {
      Pairing pairing = pairings.get(i);
      StoredColumn copied = StoredColumn.of(footer, leaves.get(i));
      assertThat(StoredForms.hazardsOf(copied, pairing.type())).as("%s", pairing).isEmpty();
      assertThat(StoredForms.hasMisleadingBloomFilter(copied, pairing.type()))
          .as("%s", pairing)
          .isFalse();
    }
  }

  @Test
  void hybridDatesKeepTheirSpelling() throws IOException {
    properties = OLD_SPARK;
    for (String day :
        List.of("0001-01-01", "1000-03-01", "1582-10-04", "1582-10-15", "2020-02-29")) {
      int stored = (int) Math.floorDiv(hybridMicros(day + " 00:00:00", "UTC"), MICROS_PER_DAY);
      long expected = LocalDate.parse(day).toEpochDay();
      assertThat(copied("int32 c (DATE)", Simple.DATE, stored)).containsExactly((int) expected);
      assertThat(files.spliced).hasSize(stored == expected ? 1 : 0);
      assertThat(copied("int32 c (DATE)", Simple.TIMESTAMP_NTZ, stored))
          .containsExactly(expected * MICROS_PER_DAY);
    }
    assertThat(CopyFixture.footerOf(files.copyPath).getKey_value_metadata())
        .filteredOn(pair -> pair.getKey().startsWith("org.apache.spark"))
        .singleElement()
        .matches(
            pair -> pair.getKey().endsWith(".version") && pair.getValue().compareTo("3.1.0") >= 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Kolkata"})
  void hybridTimestampsKeepTheirSpellingInTheWritersZone(String zone) throws IOException {
    properties =
        Map.of(
            "org.apache.spark.version",
            "3.5.6",
            "org.apache.spark.legacyDateTime",
            "",
            "org.apache.spark.legacyINT96",
            "",
            "org.apache.spark.timeZone",
            zone);
    for (String time :
        List.of("1001-01-01 01:02:03", "1850-06-01 23:59:59", "2001-01-01 00:00:00")) {
      long stored = hybridMicros(time, zone) + 1000;
      long expected =
          LocalDateTime.parse(time.replace(' ', 'T')).atZone(ZoneId.of(zone)).toEpochSecond()
                  * 1_000_000
              + 1000;
      var int96 =
          new NanoTime(
              (int) Math.floorDiv(stored, MICROS_PER_DAY) + 2_440_588,
              Math.floorMod(stored, MICROS_PER_DAY) * 1000);
      assertThat(copied(MICROS, Simple.TIMESTAMP, stored)).containsExactly(expected);
      assertThat(copied(MILLIS, Simple.TIMESTAMP, stored / 1000)).containsExactly(expected);
      assertThat(copied("int96 c", Simple.TIMESTAMP, int96.toBinary())).containsExactly(expected);
      assertThat(copied(MICROS, Simple.TIMESTAMP_NTZ, stored)).containsExactly(stored);
    }
  }

  @Test
  void anAncientDateOfAnUnknownCalendarIsRefused() throws IOException {
    assertRefused("int32 c (DATE)", Simple.DATE, -200_000, "does not say in which calendar");
    files.stats = List.of(new ColumnStats(-200_000, null, null));
    assertThat(copied("int32 c (DATE)", Simple.DATE, -200_000)).containsExactly(-200_000);
  }

  @Test
  void boundsThatAConversionCouldBreakAreDropped() throws IOException {
    var claimed = new ColumnStats(-4_000_000_000_000_000L, 9_000L, 1L);
    var unbounded = new ColumnStats(null, null, 1L);
    files.stats = List.of(claimed);
    assertThat(statsAfter(MILLIS, Simple.TIMESTAMP, 1L)).isEqualTo(claimed);
    assertThat(statsAfter("int32 c", Simple.LONG, 1)).isEqualTo(new ColumnStats(1L, 1L, 1L));
    assertThat(statsAfter("int64 c (TIMESTAMP(NANOS,true))", Simple.TIMESTAMP, 1L))
        .isEqualTo(unbounded);
    assertThat(statsAfter("int32 c (INTEGER(32,false))", Simple.LONG, 1)).isEqualTo(unbounded);
    assertThat(statsAfter("int32 c (DATE)", Simple.TIMESTAMP_NTZ, 0)).isEqualTo(unbounded);
    properties = OLD_SPARK;
    assertThat(statsAfter(MICROS, Simple.TIMESTAMP, -3_000_000_000_000_000L)).isEqualTo(unbounded);
    files.deleted.add(1L);
    assertThat(statsAfter("int64 c", Simple.LONG, 1L).nulls()).isNull();
  }

  private ColumnStats statsAfter(String stored, Type type, Object value) throws IOException {
    copied(stored, type, value);
    DataFile corrected = files.plan(struct(Field.of("c", type))).inspection().corrected();
    assertThat(corrected.rows()).hasValue(2);
    return corrected.stats().get(0);
  }

  private void assertKeptAs(String column) throws IOException {
    assertThat(files.spliced).hasSize(1);
    assertThat(files.schemaOfCopy()).isEqualTo(message("optional " + column + ";"));
  }

  private void assertRefused(String stored, Type type, Object value, String cause) {
    assertThatThrownBy(() -> copied(stored, type, value))
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> {
              assertThat(e.kind()).isEqualTo(TrifoldException.Kind.UNSUPPORTED);
              assertThat(e.problem()).contains("Column c of", "source.parquet", cause);
              assertThat(e.remedy()).isNotEmpty();
            });
  }

  /** Copies a file of these values and a null, and gives the copy's values. */
  private List<Object> copied(String stored, Type type, Object... values) throws IOException {
    MessageType schema = message("optional " + stored + ";");
    List<Group> rows = new ArrayList<>();
    for (Object value : values) {
      var row = new SimpleGroup(schema);
      if (value instanceof Integer number) {
        row.add(0, number.intValue());
      } else if (value instanceof Long number) {
        row.add(0, number.longValue());
      } else if (value instanceof Float number) {
        row.add(0, number.floatValue());
      } else if (value instanceof Double number) {
        row.add(0, number.doubleValue());
      } else {
        row.add(0, (Binary) value);
      }
      rows.add(row);
    }
    rows.add(new SimpleGroup(schema));
    files.write(schema, rows, settings -> settings.withExtraMetaData(properties));
    return files.make(files.plan(struct(Field.of("c", type)))).stream()
        .<Object>flatMap(row -> ((Map<?, ?>) row).values().stream())
        .toList();
  }

  private static long hybridMicros(String time, String zone) {
    var format = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    format.setTimeZone(TimeZone.getTimeZone(zone));
    return format.parse(time, new ParsePosition(0)).getTime() * 1000;
  }

  private static Binary decimal(String unscaled, int width) {
    var number = new BigInteger(unscaled);
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[width - 1 - i] = number.shiftRight(8 * i).byteValue();
    }
    return Binary.fromConstantByteArray(bytes);
  }
}
