package dev.trifold.spark;

import dev.trifold.spark.Product.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random histories of Iceberg's and Hudi's writers. {@link RandomHistory} tells how to run more.
 */
@NeedsPython
@ExtendWith(Lake.Shared.class)
@Tag("long")
class SourceHistoryTest {
  private static final int STEPS = Integer.getInteger("random.steps", 9);

  private final Python deltaRs = new Python("deltars.python", "delta_rs_reader.py");
  private final List<String> story = new ArrayList<>();
  private Random random;
  private int nextId;

  @AfterEach
  void endPython() {
    deltaRs.close();
  }

  static Stream<Arguments> icebergs() {
    return with("2 copy-on-write never", "2 merge-on-read needed", "3 merge-on-read never");
  }

  static Stream<Arguments> hudis() {
    return with("6 cow", "9 cow", "9 mor");
  }

  static Stream<Arguments> pyIcebergs() {
    return with("plain", "partitioned");
  }

  @ParameterizedTest(name = "seed {0}, {1}")
  @MethodSource("icebergs")
  void fromSparksIcebergWriter(long seed, String kind, Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    String[] settings = kind.split(" ");
    boolean copies = settings[2].equals("needed");
    start(seed, kind);
    sql(
        table,
        ("CREATE TABLE $t (id BIGINT, p STRING, n INT, at TIMESTAMP, s STRUCT<x: STRING>) USING iceberg PARTITIONED BY (%s) "
                + "TBLPROPERTIES ('format-version' = '%s', 'write.delete.mode' = '%3$s', 'write.update.mode' = '%3$s')")
            .formatted(pick("p", "p, days(at)", "bucket(2, id)"), settings[0], settings[1]));
    follow(
        table,
        List.of("delta"),
        "--rewrite=" + settings[2],
        () -> insert(table),
        () -> {
          List<String> names = List.of(table.sql("SELECT * FROM $t").columns());
          switch (random.nextInt(copies ? 12 : 11)) {
            case 0, 1 -> sql(table, "DELETE FROM $t WHERE id % 4 = " + random.nextInt(4));
            case 2 -> sql(table, "UPDATE $t SET p = 'moved' WHERE id % 5 = " + random.nextInt(5));
            case 3 ->
                sql(
                    table,
                    "CALL lake.system.rewrite_data_files(table => '$n', options => map('rewrite-all', 'true'))");
            case 4 ->
                sql(
                    table,
                    "CALL lake.system.expire_snapshots(table => '$n', older_than => TIMESTAMP '2999-01-01 00:00:00')");
            case 5 -> {
              List<Row> snapshots =
                  table
                      .sql("SELECT snapshot_id FROM $t.snapshots ORDER BY committed_at")
                      .collectAsList();
              sql(
                  table,
                  "CALL lake.system.set_current_snapshot('$n', "
                      + snapshots.get(random.nextInt(snapshots.size())).getLong(0)
                      + ")");
            }
            case 6 -> sql(table, "ALTER TABLE $t ADD COLUMN c" + story.size() + " STRING");
            case 7 ->
                sql(table, "ALTER TABLE $t RENAME COLUMN " + names.get(2) + " TO n" + story.size());
            case 8 ->
                sql(table, "ALTER TABLE $t ADD PARTITION FIELD truncate(" + story.size() + ", id)");
            case 11 -> sql(table, "ALTER TABLE $t ALTER COLUMN " + names.get(2) + " TYPE BIGINT");
            default -> insert(table);
          }
        });
  }

  @ParameterizedTest(name = "seed {0}, {1}")
  @MethodSource("hudis")
  void fromSparksHudiWriter(long seed, String kind, Lake lake) {
    SourceTable table = lake.source(Format.HUDI);
    String[] settings = kind.split(" ");
    start(seed, kind);
    Stream.of(
            "write.table.version = " + settings[0],
            "write.auto.upgrade = false",
            "metadata.enable = false",
            "clean.commits.retained = 1",
            "keep.min.commits = 3",
            "keep.max.commits = 4",
            "commits.archival.batch = 1",
            "compact.inline = " + settings[1].equals("mor"),
            "compact.inline.max.delta.commits = 1",
            "parquet.small.file.limit = 0",
            "embed.timeline.server = false")
        .forEach(setting -> table.sql("SET hoodie." + setting));
    sql(
        table,
        "CREATE TABLE $t (id BIGINT, n INT, at TIMESTAMP, s STRUCT<x: STRING>, p STRING) USING hudi PARTITIONED BY (p) LOCATION '$p' TBLPROPERTIES (primaryKey = 'id', type = '%s', 'hoodie.write.table.version' = '%s')"
            .formatted(settings[1], settings[0]));
    follow(
        table,
        List.of("delta", "iceberg"),
        "--rewrite=never",
        () -> insert(table),
        () -> {
          switch (random.nextInt(7)) {
            case 0 -> sql(table, "DELETE FROM $t WHERE id % 4 = " + random.nextInt(4));
            case 1, 2 -> sql(table, "UPDATE $t SET n = -1 WHERE id % 3 = " + random.nextInt(3));
            case 3 -> sql(table, "CALL run_clustering(table => '$n')");
            case 4 -> sql(table, "INSERT OVERWRITE $t " + newRows(table));
            default -> insert(table);
          }
        });
  }

  @ParameterizedTest(name = "seed {0}, {1}")
  @MethodSource("pyIcebergs")
  void fromPyIceberg(long seed, String kind, Lake lake) {
    SourceTable table = lake.source(Format.ICEBERG);
    start(seed, kind);
    try (var writer = new Python("pyiceberg.python", "pyiceberg_writer.py")) {
      Consumer<String> call =
          function -> {
            story.add(function);
            writer.call(
                function, Map.of("table", table.path().toString(), "seed", random.nextInt()));
          };
      call.accept("create_" + kind);
      follow(
          table,
          List.of("delta"),
          "--rewrite=needed",
          () -> call.accept("append"),
          () ->
              call.accept(
                  pick(
                      "append",
                      "append",
                      "delete",
                      "overwrite",
                      "add_column",
                      "rename_column",
                      "roll_back")));
    }
  }

  private void follow(
      SourceTable table, List<String> targets, String option, Runnable first, Runnable step) {
    try {
      first.run();
      for (int left = STEPS; left > 0; left--) {
        step.run();
        if (left == 1 || random.nextInt(5) < 2) {
          story.add("-- sync");
          Outcome outcome = table.run("sync", option).assertStatus(0);
          boolean byIds = outcome.toString().contains("goes by field ids");
          table.assertRight(targets, Optional.of(deltaRs).filter(any -> !byIds), random);
        }
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("After\n" + String.join(";\n", story) + "\n" + e.getMessage(), e);
    }
  }

  private void insert(SourceTable table) {
    sql(table, "INSERT INTO $t " + newRows(table));
  }

  private String newRows(SourceTable table) {
    var values = new HostileValues(random);
    List<String> columns =
        Stream.of(table.sql("SELECT * FROM $t").columns())
            .filter(name -> !name.startsWith("_hoodie_"))
            .map(
                name ->
                    switch (name.charAt(0)) {
                      case 'i' -> "id";
                      case 'p' -> "IF(id % 2 = 0, 'z', " + pick("'x y'", "'é'", "NULL") + ")";
                      case 'n' -> "IF(id % 5 = 0, NULL, CAST(id * 7 AS INT))";
                      case 'a' ->
                          "TIMESTAMP '"
                              + values.pick(
                                  List.of(
                                      "1969-12-31 23:59:59.999999", "2026-03-01 12:00:00.000001"))
                              + "'";
                      case 's' -> "named_struct('x', IF(id % 3 = 0, NULL, concat('é', id)))";
                      default -> "repeat('z', id * 3)";
                    })
            .toList();
    nextId += 5;
    return "SELECT "
        + String.join(", ", columns)
        + " FROM range("
        + (nextId - 5)
        + ", "
        + nextId
        + ")";
  }

  private void sql(SourceTable table, String statement) {
    story.add(statement);
    table.sql(statement);
  }

  private void start(long seed, String kind) {
    random = new Random(new Random(Objects.hash(seed, kind)).nextLong());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Stream<Arguments> with(String... kinds) {
    return RandomHistory.seeds()
        .flatMap(seed -> Stream.of(kinds).map(kind -> Arguments.of(seed, kind)));
  }
}
