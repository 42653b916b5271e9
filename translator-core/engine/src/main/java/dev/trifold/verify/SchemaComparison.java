package dev.trifold.verify;

import dev.trifold.model.Column;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.spi.ReadBack;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Compares the columns that a target's readers see with those of the source. */
final class SchemaComparison {
  private SchemaComparison() {}

  static void run(TableState state, ReadBack back, Consumer<String> differ) {
    Map<String, String> extra = new LinkedHashMap<>(back.columns());
    Map<String, String> expected = ReadBack.columnsOf(state.schema());
    expected.forEach(
        (name, type) -> {
          String found = extra.remove(name);
          if (!type.equals(found)) {
            differ.accept(
                "Column "
                    + name
                    + " is "
                    + (found == null ? "missing" : found)
                    + ", and the source has "
                    + type
                    + ".");
          }
        });
    extra
        .keySet()
        .forEach(name -> differ.accept("Column " + name + " is not in the source's schema."));
    for (Column column : Column.allOf(state.schema())) {
      if (back.required().contains(column.name()) && column.field().nullable()) {
        differ.accept(
            "Column " + column.name() + " is required, and the source allows null in it.");
      }
    }
    List<String> partitionBy = state.partitionBy().stream().map(Type.Field::name).toList();
    if (!partitionBy.equals(back.partitionBy())) {
      differ.accept(
          "The partition columns are "
              + back.partitionBy()
              + ", and the source has "
              + partitionBy
              + ".");
    }
  }
}
