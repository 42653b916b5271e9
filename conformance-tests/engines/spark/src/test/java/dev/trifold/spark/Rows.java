package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.collection.JavaConverters;

/** A query's result, in a form that is equal across formats exactly when the data is. */
record Rows(StructType schema, List<Row> collected) {
  static Rows of(Dataset<Row> query) {
    return new Rows(query.schema(), query.collectAsList());
  }

  /** Names and types at every depth. Neither target has integers narrower than 32 bits. */
  List<String> columns() {
    return Stream.of(schema.fields())
        .map(field -> field.name() + " " + field.dataType().catalogString())
        .map(column -> column.replaceAll("\\b(tiny|small)int\\b", "int"))
        .toList();
  }

  /** Each row as text, sorted, with its columns by name since Hudi puts partition columns last. */
  List<String> values() {
    return collected.stream().map(Rows::text).sorted().toList();
  }

  /** The rows that {@code other} lacks, counting duplicates. */
  List<String> without(Rows other) {
    List<String> rest = new ArrayList<>(values());
    other.values().forEach(rest::remove);
    return rest;
  }

  Dataset<Row> toDataset(SparkSession session) {
    return session.createDataFrame(collected, schema);
  }

  void assertSameAs(Rows expected, Format format, String when) {
    if (format == Format.ICEBERG) {
      assertThat(columns()).as("Iceberg's columns %s", when).isEqualTo(expected.columns());
    } else {
      assertThat(columns())
          .as("Hudi's columns %s", when)
          .containsExactlyInAnyOrderElementsOf(expected.columns());
    }
    assertThat(values())
        .as("rows of %s %s", format, when)
        .containsExactlyElementsOf(expected.values());
  }

  private static String text(Object value) {
    if (value instanceof Row row) {
      Map<String, String> fields = new TreeMap<>();
      for (int i = 0; i < row.size(); i++) {
        fields.put(row.schema().fieldNames()[i], text(row.get(i)));
      }
      return fields.toString();
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<String, String> entries = new TreeMap<>();
      JavaConverters.mapAsJavaMap(map).forEach((key, held) -> entries.put(text(key), text(held)));
      return entries.toString();
    }
    if (value instanceof scala.collection.Seq<?> list) {
      return JavaConverters.seqAsJavaList(list).stream().map(Rows::text).toList().toString();
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return value instanceof String string ? '"' + string + '"' : String.valueOf(value);
  }
}
