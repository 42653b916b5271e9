package dev.trifold.spark;

import dev.trifold.spark.DeltaRs.Field;
import dev.trifold.spark.RandomHistory.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Draws calls of delta-rs that are valid for a table's present schema. */
final class DeltaRsOperations implements RandomHistory.Writer {
  private static final List<String> TYPES =
      List.of("int", "string", "float", "decimal(18,2)", "date", "boolean");

  private final Random random;
  private final HostileValues values;
  private final DeltaRs writer;
  private final DeltaWriter delta;
  private final String partitionType;
  private boolean rewrites = true;
  private int nextId;
  private int addedColumns;

  /** The column {@code p} has the given type, and {@code none} makes an unpartitioned table. */
  DeltaRsOperations(Random random, DeltaRs writer, DeltaWriter delta, String partitionType) {
    this.random = random;
    this.values = new HostileValues(random);
    this.writer = writer;
    this.delta = delta;
    this.partitionType = partitionType;
  }

  /** Leaves out the operations that write existing rows anew. */
  DeltaRsOperations withoutRewrites() {
    rewrites = false;
    return this;
  }

  @Override
  public Step create() {
    boolean partitioned = !partitionType.equals("none");
    List<Field> fields =
        List.of(
            new Field("id", "bigint", false),
            new Field("p", partitioned ? partitionType : "int", true),
            new Field("whole", "bigint", true),
            new Field("wide", "decimal(38,0)", true),
            new Field("fine", "decimal(20,18)", true),
            new Field("ratio", "double", true),
            new Field("label", "string", true),
            new Field("moment", "timestamp", true));
    Map<String, Object> arguments = rows(fields, 0, 3);
    arguments.put("partition_by", partitioned ? List.of("p") : List.of());
    arguments.put("stats_as_struct", random.nextBoolean());
    return step("create", arguments);
  }

  @Override
  public Step insert() {
    return step("append", rows(writer.fields(), 0, 2 + random.nextInt(3)));
  }

  @Override
  public Step next() {
    // delta-rs itself throws on reading a file that lacks a NOT NULL column.
    boolean readable = writer.fields().stream().skip(1).allMatch(Field::nullable);
    return switch (random.nextInt(rewrites && readable ? 13 : 7)) {
      case 0 -> insert();
      case 1, 2 -> addColumn(random.nextInt(4) > 0);
      case 3, 4 -> step("checkpoint", Map.of());
      case 5 -> restore();
      case 6 -> step("overwrite", rows(writer.fields(), 0, 5));
      case 7, 8 -> step("delete", Map.of("where", someRows()));
      case 9 -> step("update", Map.of("where", someRows(), "to", Map.of("whole", "id")));
      case 10, 11 -> step("merge", rows(writer.fields(), 3, 2));
      default -> step("optimize", Map.of());
    };
  }

  @Override
  public Step last() {
    return addColumn(false);
  }

  /** A schema merge lets the new column be NOT NULL, though the older files lack it. */
  private Step addColumn(boolean nullable) {
    List<Field> fields = new ArrayList<>(writer.fields());
    fields.add(new Field("added_" + ++addedColumns, values.pick(TYPES), nullable));
    return step("append", rows(fields, 0, 2));
  }

  private Step restore() {
    return step("restore", Map.of("version", random.nextLong(delta.version())));
  }

  private String someRows() {
    return random.nextInt(5) == 0 ? "p IS NULL" : "id % 4 = " + random.nextInt(4);
  }

  /** Some of the latest ids, and some that were never used. */
  private Map<String, Object> rows(List<Field> fields, int known, int fresh) {
    List<List<String>> rows = new ArrayList<>();
    for (int id = nextId - known; id < nextId + fresh; id++) {
      List<String> row = new ArrayList<>();
      for (Field field : fields) {
        row.add(field.name().equals("id") ? String.valueOf(id) : value(field));
      }
      rows.add(row);
    }
    nextId += fresh;
    return DeltaRs.data(fields, rows);
  }

  private @Nullable String value(Field field) {
    if (field.nullable() && random.nextInt(5) == 0) {
      return null;
    }
    DataType type = DataType.fromDDL(field.type());
    return field.name().equals("p") ? values.partitionValue(type) : values.value(type);
  }

  private Step step(String function, Map<String, ?> arguments) {
    return new Step(function + new TreeMap<>(arguments), () -> writer.run(function, arguments));
  }
}
