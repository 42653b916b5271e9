package dev.trifold.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructField;

/** delta-rs as the writer of one table. */
final class DeltaRs implements AutoCloseable {
  private final Python python = new Python("deltars.python", "delta_rs_writer.py");
  private final DeltaWriter delta;

  /** The type is as Spark's {@code catalogString} has it. */
  record Field(String name, String type, boolean nullable) {}

  DeltaRs(DeltaWriter delta) {
    this.delta = delta;
  }

  /** Arguments that hold rows: for each field in turn, a value's text or null. */
  static Map<String, Object> data(List<Field> fields, List<List<String>> rows) {
    return new HashMap<>(Map.of("fields", fields, "rows", rows));
  }

  /** Runs a function of the script, and then takes the table's rows as the reference. */
  void run(String function, Map<String, ?> arguments) {
    String table = delta.path().toString();
    Map<String, Object> all = new HashMap<>(arguments);
    all.put("table", table);
    python.call(function, all);
    Path dump = Path.of(table + "-" + delta.version() + ".parquet");
    python.call(
        "dump", Map.of("table", table, "to", dump.toString(), "file_column", DeltaWriter.FILE));
    delta.takeAsReference(delta.session().read().parquet(dump.toString()));
  }

  List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    JsonNode nullable = python.call("nullability", Map.of("table", delta.path().toString()));
    for (StructField field : delta.rows().schema().fields()) {
      String type = field.dataType().catalogString();
      fields.add(new Field(field.name(), type, nullable.get(field.name()).asBoolean()));
    }
    return fields;
  }

  @Override
  public void close() {
    python.close();
  }
}
