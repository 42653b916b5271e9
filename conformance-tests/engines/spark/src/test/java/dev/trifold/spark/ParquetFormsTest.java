package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.HUDI_MIRROR;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each pairing of a column type and a form of Parquet is right as it is shared, or is refused and
 * right as a copy. The tables are those of {@code FormTables}, in the tests of the Parquet module.
 */
@ExtendWith(Lake.Shared.class)
@Tag("long")
class ParquetFormsTest {
  private static final List<String> FLAT = List.of("", "_required");
  private static final List<String> NESTED = List.of("_struct", "_array", "_map");
  private static final int NULL_ROW = 3;
  private static final int PAIRINGS_PER_QUERY = 40;

  @TempDir private static Path tables;

  private final Lake lake;

  /** A line of a table's {@code .tsv}. */
  private record Pairing(String column, String type, String description, List<String> values) {
    static Pairing parse(String line) {
      List<String> parts = List.of(line.split("\t"));
      return new Pairing(parts.get(0), parts.get(1), parts.get(2), parts.subList(3, parts.size()));
    }

    String literal(int row) {
      return row < values.size() ? "CAST('" + values.get(row) + "' AS " + type + ")" : "NULL";
    }

    String condition(int row, Dataset<Row> table) {
      boolean inMicros =
          type.equals("timestamp_ntz")
              && table.schema().apply(column).dataType().equals(DataTypes.LongType);
      String value = inMicros ? "unix_micros(timestamp(" + literal(row) + "))" : literal(row);
      String test = row < values.size() ? " = " + value : " IS NULL";
      return column + test + " AND " + column + "_struct.value" + test;
    }
  }

  ParquetFormsTest(Lake lake) {
    this.lake = lake;
  }

  @BeforeAll
  static void writeTheTables() throws IOException, InterruptedException {
    Path root = Path.of(System.getProperty("trifold.root"));
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                "-cp",
                root.resolve("translator-core/parquet/target/test-classes")
                    + File.pathSeparator
                    + root.resolve("daemon/cli/target/lib/*"),
                "dev.trifold.parquet.footer.FormTables",
                tables.toString())
            .redirectErrorStream(true)
            .redirectOutput(tables.resolve("log").toFile())
            .start();
    assertThat(writer.waitFor()).as(Files.readString(tables.resolve("log"))).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi"})
  void eachOtherFormIsRefusedByItself(String target) throws IOException {
    try (Stream<Path> files = Files.list(tables.resolve(target))) {
      List<Path> refused = files.filter(Files::isDirectory).toList();
      assertThat(refused).isNotEmpty();
      for (Path table : refused) {
        Product.Outcome outcome =
            lake.product().run(List.of("sync", table.toString(), "--to", target));
        assertThat(outcome.status())
            .as(Files.readString(Path.of(table + ".tsv")))
            .isEqualTo(SyncedTable.REFUSED);
        assertThat(outcome.out() + outcome.err()).contains("column c0 ");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"listed, never", "listed_unvectorized, never", "unlisted, needed"})
  @GlueReaders
  void icebergReadsEachFormOrItsCopy(String name, String rewrite) throws IOException {
    SyncedTable table = synced(name, ICEBERG, "--rewrite=" + rewrite);
    assertRight(name, table.readers().read(ICEBERG));
    table.assertVerifies();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hudi_plain", "hudi_unvectorized"})
  @GlueReaders
  void hudiReadsEachFormThatItDoesNotRefuse(String name) throws IOException {
    Readers readers = synced(name, HUDI).readers();
    if (name.equals("hudi_unvectorized") && System.getProperty("readers.hudi").startsWith("0.")) {
      readers.setForHudi("spark.sql.parquet.enableVectorizedReader", "false");
    }
    assertRight(name, readers.read(HUDI));
  }

  /** Hudi 0.15 throws on every such column, which a sync warns of. */
  @Test
  void hudiReadsEachFormOfATimestampWithNoZone() throws IOException {
    assertRight("hudi_ntz", synced("hudi_ntz", HUDI).readers().read(HUDI));
  }

  @Test
  @GlueReaders
  void theMirrorCorrectsEachForm() throws IOException {
    assertRight("mirror", synced("mirror", HUDI_MIRROR).readers().read(HUDI_MIRROR));
  }

  private SyncedTable synced(String name, Format format, String... options) throws IOException {
    SyncedTable table = lake.table(format);
    FileUtils.copyDirectory(tables.resolve(name).toFile(), table.delta().path().toFile());
    table.sync(options).assertStatus(0);
    return table;
  }

  private static void assertRight(String name, Dataset<Row> table) throws IOException {
    List<Pairing> all =
        Files.readAllLines(tables.resolve(name + ".tsv")).stream().map(Pairing::parse).toList();
    for (int first = 0; first < all.size(); first += PAIRINGS_PER_QUERY) {
      List<Pairing> some = all.subList(first, Math.min(all.size(), first + PAIRINGS_PER_QUERY));
      List<Row> expected = new ArrayList<>();
      for (int row = 0; row <= NULL_ROW; row++) {
        expected.add(literals(some, row, table));
      }
      // Iceberg vectorizes a scan only if it has no nested column.
      assertRows(table, some, FLAT, expected, IntStream.range(0, 8).boxed().toList());
      assertRows(table, some, NESTED, expected, IntStream.range(0, 8).boxed().toList());
      for (int row = 0; row <= NULL_ROW; row++) {
        assertRows(
            table.where(condition(some, row, table)),
            some,
            List.of(""),
            expected,
            List.of(row, row + 4));
      }
    }
  }

  private static Row literals(List<Pairing> pairings, int row, Dataset<Row> table) {
    String list = pairings.stream().map(each -> each.literal(row)).collect(Collectors.joining(","));
    return table.sparkSession().sql("SELECT * FROM VALUES (" + list + ")").collectAsList().get(0);
  }

  /** On all columns at once, so that any of them can lose the row. */
  private static String condition(List<Pairing> pairings, int row, Dataset<Row> table) {
    return pairings.stream()
        .map(each -> each.condition(row, table))
        .collect(Collectors.joining(" AND ", "id % 4 = " + row + " AND ", ""));
  }

  private static void assertRows(
      Dataset<Row> query,
      List<Pairing> pairings,
      List<String> places,
      List<Row> expected,
      List<Integer> ids) {
    String[] columns =
        pairings.stream()
            .flatMap(each -> places.stream().map(place -> each.column() + place))
            .toArray(String[]::new);
    List<Row> rows = query.select("id", columns).collectAsList();
    assertThat(rows.stream().map(row -> row.getInt(0)))
        .as("rows of %s", pairings)
        .containsExactlyInAnyOrderElementsOf(ids);
    for (Row row : rows) {
      for (int i = 0; i < columns.length; i++) {
        int value = row.getInt(0) % 4;
        boolean required = columns[i].endsWith("_required");
        assertThat(text(row.get(i + 1)))
            .as("%s in row %d: %s", columns[i], row.getInt(0), pairings.get(i / places.size()))
            .isEqualTo(
                text(expected.get(required ? value % NULL_ROW : value).get(i / places.size())));
      }
    }
  }

  /** Of the one value in a struct, array or map too. */
  private static String text(Object value) {
    if (value instanceof Row struct) {
      return text(struct.get(0));
    }
    if (value instanceof scala.collection.Seq<?> array) {
      return text(array.head());
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return text(map.values().head());
    }
    // The mirror shows these as microseconds: in an array, and in Hudi 0.15 anywhere.
    if (value instanceof LocalDateTime time) {
      return text(ChronoUnit.MICROS.between(Instant.EPOCH, time.toInstant(ZoneOffset.UTC)));
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }
}
