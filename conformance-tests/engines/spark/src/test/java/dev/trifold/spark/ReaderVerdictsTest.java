package dev.trifold.spark;

import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.spark.Product.Outcome;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code check} says of PyIceberg and Polars is what they do, and copies cure it. */
@NeedsPython
@ExtendWith(Lake.Shared.class)
class ReaderVerdictsTest {
  private static final String MAPPED = "TBLPROPERTIES (delta.columnMapping.mode = 'name')";

  /** What follows {@code CREATE TABLE}. */
  enum Shape {
    PLAIN("AS SELECT id, current_timestamp() at FROM range(3)"),
    PARTITIONED("PARTITIONED BY (p) AS SELECT id, id + 1 p FROM range(3)"),
    ZERO_PARTITION("PARTITIONED BY (p) AS SELECT id, id p FROM range(3)"),
    EXACT_DOUBLE_PARTITION("PARTITIONED BY (p) AS SELECT id, 0.5D p FROM range(3)"),
    DOUBLE_PARTITION("PARTITIONED BY (p) AS SELECT id, 0.1D p FROM range(3)"),
    DISTANT_TIME("AS SELECT 1 id, TIMESTAMP '9999-12-31 23:59:59' at"),
    EMPTY_ARRAY(
        "AS SELECT id, slice(array(named_struct('x', 1)), 1, CAST(id AS int)) list FROM range(2)"),
    NULL_ARRAY("AS SELECT id, IF(id = 0, NULL, array(named_struct('x', 1))) list FROM range(2)"),
    MAPPED_SCALARS(MAPPED + " AS SELECT id, 'a' s FROM range(3)"),
    MAPPED_DISTANT_TIME(MAPPED + " AS SELECT 1 id, TIMESTAMP '9999-12-31 23:59:59' at"),
    MAPPED_ARRAY(MAPPED + " AS SELECT id, array(id) list FROM range(3)"),
    MAPPED_STRUCT_ARRAY(MAPPED + " AS SELECT id, array(named_struct('x', id)) list FROM range(3)"),
    MAPPED_NESTED_ARRAY(MAPPED + " AS SELECT id, array(array(id)) list FROM range(3)"),
    MAPPED_MAP(MAPPED + " AS SELECT id, map(id, 'a') pairs FROM range(3)");

    private final String definition;

    Shape(String definition) {
      this.definition = definition;
    }
  }

  @ParameterizedTest
  @EnumSource
  void theVerdictsHold(Shape shape, Lake lake) {
    SyncedTable table =
        lake.table(ICEBERG).write("CREATE TABLE $t USING delta " + shape.definition);
    JsonNode verdicts =
        table.trifold("check", "--json", "--to", "iceberg").about(ICEBERG).path("readers");
    Outcome sync = table.sync().assertStatus(0);
    try (var python = new PyIceberg(table.delta())) {
      String pyIceberg = verdictOn(table, python::rows);
      assertThat(verdicts.at("/pyiceberg/verdict").asText()).isEqualTo(pyIceberg);
      String polars = verdictOn(table, python::rowsInPolars);
      // A verdict names the worse of two faults, though Polars throws before it can misread.
      assertThat(verdicts.at("/polars/verdict").asText() + " " + polars)
          .isEqualTo(shape == Shape.DISTANT_TIME ? "wrong_rows throws" : polars + " " + polars);
      assertThat(sync.out().contains("PyIceberg")).isEqualTo(pyIceberg.equals("wrong_rows"));
      table
          .sync("--readers=pyiceberg")
          .assertStatus(pyIceberg.equals("wrong_rows") ? SyncedTable.REFUSED : 0);

      Outcome copied = table.sync("--readers=pyiceberg,polars", "--rewrite=needed");

      if (shape == Shape.NULL_ARRAY) {
        assertThat(copied.about(ICEBERG).path("code").asText()).isEqualTo("reader_misreads");
      } else if (shape == Shape.MAPPED_MAP) {
        // Polars has no map type, so its rows differ in form.
        assertThat(python.rowsInPolars().collected()).hasSize(3);
      } else {
        copied.assertStatus(0);
        assertThat(List.of(verdictOn(table, python::rows), verdictOn(table, python::rowsInPolars)))
            .containsOnly("ok");
      }
    }
  }

  private static String verdictOn(SyncedTable table, Supplier<Rows> read) {
    try {
      return read.get().values().equals(table.delta().rows().values()) ? "ok" : "wrong_rows";
    } catch (IllegalStateException raised) {
      return "throws";
    }
  }
}
