package dev.trifold.parquet.footer;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Decimal;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.Pairing.Spelling;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/** Every form of Parquet's that has a meaning for a column type, whether readers get it or not. */
public final class Pairings {
  private final List<Pairing> all = new ArrayList<>();

  private Pairings() {}

  public static List<Pairing> all() {
    var pairings = new Pairings();
    pairings.wholeNumbers();
    pairings.fractions();
    pairings.decimals();
    pairings.times();
    pairings.bytes();
    pairings.add(List.of(Simple.BOOLEAN), "boolean");
    // Arrow stores a column of nulls like this, whatever the table's type.
    pairings.all.stream()
        .map(Pairing::type)
        .distinct()
        .toList()
        .forEach(type -> pairings.add(List.of(type), "int32 (UNKNOWN)"));
    return List.copyOf(pairings.all);
  }

  private void wholeNumbers() {
    add(
        List.of(Simple.BYTE, Simple.SHORT, Simple.INT, Simple.LONG),
        "int32",
        "int32 (INTEGER(8,true))",
        "int32 (INTEGER(16,true))",
        "int32 (INTEGER(32,true))",
        "int32 (INTEGER(8,false))",
        "int32 (INTEGER(16,false))",
        "int32 (INTEGER(32,false))",
        "int64");
    add(
        List.of(Simple.INT, Simple.LONG),
        "int64 (INTEGER(64,true))",
        "int64 (INTEGER(64,false))",
        "int32 (DATE)",
        "int32 (TIME(MILLIS,true))",
        "int32 (DECIMAL(9,0))",
        "int64 (DECIMAL(18,0))");
    add(
        List.of(Simple.LONG),
        "int64 (TIME(MICROS,true))",
        "int64 (TIME(NANOS,false))",
        "int64 (TIMESTAMP(MILLIS,true))",
        "int64 (TIMESTAMP(MICROS,true))",
        "int64 (TIMESTAMP(NANOS,true))");
  }

  private void fractions() {
    add(List.of(Simple.FLOAT, Simple.DOUBLE), "float", "fixed_len_byte_array(2) (FLOAT16)");
    add(
        List.of(Simple.DOUBLE),
        "double",
        "int32",
        "int32 (INTEGER(16,true))",
        "int32 (INTEGER(32,false))");
  }

  private void decimals() {
    add(
        List.of(new Decimal(9, 2), new Decimal(18, 2), new Decimal(20, 2), new Decimal(38, 2)),
        "int32 (DECIMAL(9,2))",
        "int64 (DECIMAL(18,2))",
        "fixed_len_byte_array(9) (DECIMAL(20,2))");
    add(
        List.of(new Decimal(9, 2), new Decimal(18, 2), new Decimal(38, 2)),
        "int32 (DECIMAL(5,2))",
        "int64 (DECIMAL(9,2))",
        "fixed_len_byte_array(4) (DECIMAL(9,2))",
        "fixed_len_byte_array(16) (DECIMAL(9,2))",
        "binary (DECIMAL(9,2))",
        "int32 (DECIMAL(9,1))",
        "int32 (DECIMAL(9,3))",
        "int32",
        "int64");
    add(
        List.of(new Decimal(18, 2), new Decimal(38, 2)),
        "int64 (DECIMAL(12,2))",
        "fixed_len_byte_array(8) (DECIMAL(18,2))",
        "fixed_len_byte_array(16) (DECIMAL(18,2))",
        "binary (DECIMAL(18,2))");
    add(
        List.of(new Decimal(20, 2), new Decimal(38, 2)),
        "fixed_len_byte_array(16) (DECIMAL(20,2))",
        "fixed_len_byte_array(16) (DECIMAL(38,2))",
        "fixed_len_byte_array(32) (DECIMAL(38,2))",
        "binary (DECIMAL(38,2))");
    add(List.of(new Decimal(5, 2)), "int32 (DECIMAL(9,2))");
    add(List.of(new Decimal(1, 0)), "int32 (DECIMAL(1,0))", "int64 (DECIMAL(1,0))");
    add(List.of(new Decimal(10, 0)), "int32", "int64");
    add(List.of(new Decimal(20, 0)), "int64", "int64 (INTEGER(64,false))");
  }

  private void times() {
    add(List.of(Simple.DATE), "int32 (DATE)", "int32", "int32 (INTEGER(32,true))");
    add(
        List.of(Simple.TIMESTAMP, Simple.TIMESTAMP_NTZ),
        "int96",
        "int64",
        "int64 (INTEGER(64,true))",
        "int64 (TIMESTAMP(MILLIS,true))",
        "int64 (TIMESTAMP(MILLIS,false))",
        "int64 (TIMESTAMP(MICROS,true))",
        "int64 (TIMESTAMP(MICROS,false))",
        "int64 (TIMESTAMP(NANOS,true))",
        "int64 (TIMESTAMP(NANOS,false))");
    add(List.of(Simple.TIMESTAMP_NTZ), "int32 (DATE)");
  }

  private void bytes() {
    add(
        List.of(Simple.STRING, Simple.BINARY),
        "binary",
        "binary (STRING)",
        "binary (ENUM)",
        "binary (JSON)",
        "binary (BSON)",
        "fixed_len_byte_array(2)",
        "fixed_len_byte_array(16)");
    add(List.of(Simple.BINARY), "fixed_len_byte_array(16) (UUID)");
  }

  /** In each spelling that says the same. The older field has no word for a time with no zone. */
  private void add(List<Type> types, String... forms) {
    for (Type type : types) {
      for (String form : forms) {
        var pairing = new Pairing(type, form, Spelling.BOTH);
        all.add(pairing);
        SchemaElement element = pairing.element();
        if (element.isSetConverted_type() && element.isSetLogicalType()) {
          all.add(new Pairing(type, form, Spelling.LOGICAL_ONLY));
          if (!form.matches(".*S,false.*")) {
            all.add(new Pairing(type, form, Spelling.CONVERTED_ONLY));
          }
        }
      }
    }
  }
}
