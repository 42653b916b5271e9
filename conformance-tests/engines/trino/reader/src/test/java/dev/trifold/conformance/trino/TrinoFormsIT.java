package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Launcher;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Trino gets each pairing of a column type and a form of Parquet right, as it is shared or as a
 * copy. The tables are those of {@code FormTables}, in the tests of the Parquet module.
 */
@ExtendWith(Lake.Shared.class)
class TrinoFormsIT {
  private static final Path TABLES = Modules.FOLDER.resolve("forms");
  private static final int NULL_ROW = 3;
  private static final int PAIRINGS_PER_QUERY = 20;
  private static final Map<String, String> TYPES =
      Map.of(
          "byte", "integer",
          "short", "integer",
          "long", "bigint",
          "float", "real",
          "string", "varchar",
          "binary", "varbinary",
          "timestamp", "timestamp(6) with time zone",
          "timestamp_ntz", "timestamp(6)");

  private static Lake lake;

  /** A line of a table's {@code .tsv}. */
  private record Pairing(String column, String type, String description, List<String> values) {
    static Pairing parse(String line) {
      List<String> parts = List.of(line.split("\t"));
      return new Pairing(parts.get(0), parts.get(1), parts.get(2), parts.subList(3, parts.size()));
    }

    String literal(int row) {
      String value = row < values.size() ? "'" + values.get(row) + "'" : "NULL";
      return "CAST(" + value + " AS " + TYPES.getOrDefault(type, type) + ")";
    }

    /** The value in each place where the file has it. */
    String stored() {
      return shown(
          Stream.of("", "_required", "_struct.value", "_array[1]", "_map['k']")
              .map(place -> column + place));
    }

    String expected(int row) {
      return shown(Stream.of(row, row % NULL_ROW, row, row, row).map(this::literal));
    }

    String condition(int row) {
      String test = row < values.size() ? " = " + literal(row) : " IS NULL";
      return column + test + " AND " + column + "_struct.value" + test;
    }

    private String shown(Stream<String> values) {
      return values
          .map(value -> type.equals("binary") ? "to_hex(" + value + ")" : value)
          .collect(Collectors.joining(", "));
    }
  }

  @BeforeAll
  static void writeTheTables(Lake shared) throws Exception {
    lake = shared;
    try (Launcher writer = Modules.launcher()) {
      writer
          .java(
              List.of(
                  "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                  "-cp",
                  Launcher.root().resolve("translator-core/parquet/target/test-classes")
                      + File.pathSeparator
                      + Modules.classPath("daemon/cli"),
                  "dev.trifold.parquet.footer.FormTables"),
              TABLES.toString())
          .awaitSuccess();
    }
    lake.trino()
        .rows(
            """
            CREATE CATALOG forms USING iceberg WITH (
              "iceberg.catalog.type" = 'TESTING_FILE_METASTORE', "hive.metastore.catalog.dir" = 'file://%s',
              "iceberg.register-table-procedure.enabled" = 'true',
              "fs.local.enabled" = 'true', "local.location" = '/')"""
                .formatted(TABLES.resolve("metastore")));
    lake.trino().rows("CREATE SCHEMA forms.lake");
  }

  @AfterAll
  static void dropTheCatalog() {
    lake.trino().rows("DROP CATALOG forms");
  }

  @ParameterizedTest
  @CsvSource({"listed, never", "listed_unvectorized, never", "unlisted, needed"})
  void readsEachFormOrItsCopy(String name, String rewrite) throws Exception {
    Path table = TABLES.resolve(name);
    lake.trifold("sync", table.toString(), "--to=iceberg", "--rewrite=" + rewrite);
    lake.trino()
        .rows(
            "CALL forms.system.register_table('lake', '%s', 'file://%s/_iceberg')"
                .formatted(name, table));

    List<Pairing> all =
        Files.readAllLines(Path.of(table + ".tsv")).stream().map(Pairing::parse).toList();
    for (int first = 0; first < all.size(); first += PAIRINGS_PER_QUERY) {
      assertRight(
          "forms.lake." + name,
          all.subList(first, Math.min(all.size(), first + PAIRINGS_PER_QUERY)));
    }
  }

  private static void assertRight(String table, List<Pairing> pairings) {
    Trino trino = lake.trino();
    List<String> expected =
        IntStream.rangeClosed(0, NULL_ROW)
            .mapToObj(
                row ->
                    trino.value(
                        "VALUES (" + join(pairings, each -> each.expected(row), ", ") + ")"))
            .toList();
    assertThat(
            trino.rows(
                "SELECT "
                    + join(pairings, Pairing::stored, ", ")
                    + " FROM "
                    + table
                    + " ORDER BY id"))
        .as("%s", pairings)
        .isEqualTo(Stream.concat(expected.stream(), expected.stream()).toList());

    // On all columns at once, so that any of them can lose the row.
    for (int row : List.of(0, 1, 2, NULL_ROW)) {
      String condition = join(pairings, each -> each.condition(row), " AND ");
      assertThat(trino.rows("SELECT id FROM " + table + " WHERE " + condition))
          .as("%s", pairings)
          .contains(Integer.toString(row), Integer.toString(row + 4));
    }
  }

  private static String join(
      List<Pairing> pairings, Function<Pairing, String> text, String between) {
    return pairings.stream().map(text).collect(Collectors.joining(between));
  }
}
