package dev.trifold.spark;

import dev.trifold.spark.RandomHistory.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Draws Spark statements that are valid for a table's present schema, whatever came before. */
final class RandomOperations implements RandomHistory.Writer {
  private static final List<String> TYPES =
      List.of("INT", "STRING", "FLOAT", "DECIMAL(9, 2)", "DATE", "BOOLEAN", "STRUCT<n: BIGINT>");

  /** The widenings that Iceberg can follow. */
  private static final Map<String, String> WIDER =
      Map.of("INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(9,2)", "DECIMAL(24,2)");

  /** Few names, so that a dropped one soon comes back. */
  private static final List<String> NAMES = List.of("a", "b", "c", "d");

  private final Random random;
  private final HostileValues values;
  private final DeltaWriter delta;
  private final boolean vectors;
  private final String mapping;
  private final List<String> firstColumns =
      new ArrayList<>(
          List.of(
              "a INT",
              "whole BIGINT",
              "wide DECIMAL(38, 0)",
              "fine DECIMAL(20, 18)",
              "ratio DOUBLE",
              "label STRING",
              "moment TIMESTAMP"));
  private final List<String> properties = new ArrayList<>();
  private List<String> partitionTypes = List.of("STRING", "STRING", "INT", "BOOLEAN");
  private final boolean partitioned;
  private boolean widens;
  private int nextId;

  RandomOperations(Random random, DeltaWriter delta, boolean vectors, String mapping) {
    this.random = random;
    this.values = new HostileValues(random);
    this.delta = delta;
    this.vectors = vectors;
    this.mapping = mapping;
    this.partitioned = random.nextInt(3) > 0;
    properties.add("delta.enableDeletionVectors = " + vectors);
    properties.add("delta.columnMapping.mode = '" + mapping + "'");
    properties.add("delta.checkpointInterval = 4");
    properties.add("delta.checkpoint.writeStatsAsJson = " + (random.nextInt(3) > 0));
  }

  /** Adds what needs Spark 4 and Delta 4: variant, plain or shredded, and widening. */
  RandomOperations withDelta4(boolean shredded) {
    firstColumns.addAll(
        List.of("b FLOAT", "c DECIMAL(9, 2)", "wall TIMESTAMP_NTZ", "document VARIANT"));
    properties.add("delta.enableTypeWidening = true");
    properties.add("delta.enableVariantShredding = " + shredded);
    widens = true;
    return this;
  }

  /** Keeps 0 and false out of the partition values. */
  RandomOperations partitionedByString() {
    partitionTypes = List.of("STRING");
    return this;
  }

  @Override
  public Step create() {
    return step(
        "CREATE TABLE $t (id BIGINT, p %s, %s) %s"
            .formatted(values.pick(partitionTypes), String.join(", ", firstColumns), layout()));
  }

  @Override
  public Step insert() {
    return step("INSERT INTO $t " + rows(0, 3 + random.nextInt(4)));
  }

  @Override
  public Step next() {
    return switch (random.nextInt(widens ? 16 : 13)) {
      case 0, 1 -> insert();
      case 2, 3 -> step("DELETE FROM $t WHERE " + someRows());
      case 4 -> update();
      case 5 -> merge();
      case 6 ->
          step(vectors && random.nextBoolean() ? "REORG TABLE $t APPLY (PURGE)" : "OPTIMIZE $t");
      case 7, 8 ->
          step("RESTORE TABLE $t TO VERSION AS OF " + (1 + random.nextLong(delta.version())));
      case 9 -> step("INSERT OVERWRITE $t " + rows(0, 6));
      case 10, 11 -> changeSchema();
      case 12 -> replace();
      default -> widen();
    };
  }

  /** It gives the table a new id, and under column mapping every column a new physical name. */
  private Step replace() {
    String definitions =
        columns().stream()
            .map(c -> c.name() + " " + c.dataType().sql())
            .collect(Collectors.joining(", "));
    return step("REPLACE TABLE $t (" + definitions + ") " + layout());
  }

  private String layout() {
    return "USING delta %s TBLPROPERTIES (%s)"
        .formatted(partitioned ? "PARTITIONED BY (p)" : "", String.join(", ", properties));
  }

  private Step update() {
    StructField column = values.pick(columns().stream().skip(1).toList());
    return step("UPDATE $t SET " + column.name() + " = " + value(column) + " WHERE " + someRows());
  }

  private Step merge() {
    return step(
        """
        MERGE INTO $t t USING (%s) s ON t.id = s.id
        WHEN MATCHED AND t.id %% 3 = 0 THEN DELETE
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """
            .formatted(rows(3, 2)));
  }

  /** Only a table with column mapping can rename or drop. */
  private Step changeSchema() {
    List<String> used = columns().stream().map(StructField::name).filter(NAMES::contains).toList();
    List<String> free = NAMES.stream().filter(name -> !used.contains(name)).toList();
    List<String> choices = new ArrayList<>();
    if (!free.isEmpty()) {
      String position = random.nextBoolean() ? " AFTER p" : "";
      choices.add("ADD COLUMN " + values.pick(free) + " " + values.pick(TYPES) + position);
    }
    if (!mapping.equals("none") && !used.isEmpty()) {
      choices.add("DROP COLUMN " + values.pick(used));
      if (!free.isEmpty()) {
        choices.add("RENAME COLUMN " + values.pick(used) + " TO " + values.pick(free));
      }
    }
    return alter(choices);
  }

  private Step widen() {
    return alter(
        columns().stream()
            .filter(column -> WIDER.containsKey(column.dataType().sql()))
            .map(c -> "ALTER COLUMN " + c.name() + " TYPE " + WIDER.get(c.dataType().sql()))
            .toList());
  }

  private Step alter(List<String> choices) {
    return choices.isEmpty() ? insert() : step("ALTER TABLE $t " + values.pick(choices));
  }

  private String someRows() {
    return random.nextInt(5) == 0 ? "p IS NULL" : "id % 4 = " + random.nextInt(4);
  }

  /** A query for some of the latest ids, and some that were never used. */
  private String rows(int known, int fresh) {
    int firstId = nextId - known;
    nextId += fresh;
    List<StructField> columns = columns();
    String names = columns.stream().map(StructField::name).collect(Collectors.joining(", "));
    return LongStream.range(firstId, nextId)
        .mapToObj(
            id ->
                columns.stream()
                    .map(column -> column.name().equals("id") ? id + "L" : value(column))
                    .collect(Collectors.joining(", ", "\n  (", ")")))
        .collect(Collectors.joining(",", "SELECT * FROM VALUES", " AS v(" + names + ")"));
  }

  /** A constant that is sometimes null. */
  private String value(StructField column) {
    DataType type = column.dataType();
    if (random.nextInt(5) == 0) {
      return "CAST(NULL AS " + type.sql() + ")";
    }
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> "'" + field.name() + "', " + value(field))
          .collect(Collectors.joining(", ", "named_struct(", ")"));
    }
    String text = column.name().equals("p") ? values.partitionValue(type) : values.value(type);
    String literal = "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    return type.typeName().equals("variant")
        ? "parse_json(" + literal + ")"
        : "CAST(" + literal + " AS " + type.sql() + ")";
  }

  private List<StructField> columns() {
    return List.of(delta.sql("TABLE $t").schema().fields());
  }

  private Step step(String statement) {
    return new Step(statement, () -> delta.sql(statement));
  }
}
