package dev.trifold.parquet.footer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Decimal;
import dev.trifold.model.Type.Simple;
import dev.trifold.parquet.footer.Pairing.Spelling;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;

/** Real readers prove that the list is not too long. This shows that it is not too short. */
class StoredFormsTest {
  @Test
  void theFormsOfOrdinaryWritersAreListed() {
    // Spark, and with writeLegacyFormat.
    assertListed(Simple.BYTE, "int32 (INTEGER(8,true))");
    assertListed(Simple.SHORT, "int32 (INTEGER(16,true))");
    assertListed(Simple.TIMESTAMP, "int96", "int64 (TIMESTAMP(MICROS,true))");
    assertListed(
        new Decimal(9, 2), "int32 (DECIMAL(9,2))", "fixed_len_byte_array(4) (DECIMAL(9,2))");
    assertListed(new Decimal(20, 2), "fixed_len_byte_array(9) (DECIMAL(20,2))");
    // Delta Kernel.
    assertListed(Simple.BYTE, "int32");
    // delta-rs: its oldest timestamps, INT96 that it converted, and a decimal of one digit.
    assertListed(Simple.TIMESTAMP, "int64 (TIMESTAMP(MICROS,false))");
    assertListed(Simple.TIMESTAMP_NTZ, "int96", "int64 (TIMESTAMP(MICROS,false))");
    assertListed(new Decimal(1, 0), "int64 (DECIMAL(1,0))");
    // DuckDB.
    assertListed(Simple.INT, "int32 (INTEGER(32,true))");
    assertListed(Simple.LONG, "int64 (INTEGER(64,true))");
    assertListed(new Decimal(20, 2), "fixed_len_byte_array(16) (DECIMAL(20,2))");
    // Before a widening.
    assertListed(Simple.LONG, "int32");
    assertListed(new Decimal(38, 2), "int32 (DECIMAL(5,2))");
  }

  @Test
  void anAnnotationIsJudgedAlikeInEitherSpelling() {
    for (Pairing pairing : Pairings.all()) {
      assertThat(pairing.hazards())
          .as("%s", pairing)
          .isEqualTo(new Pairing(pairing.type(), pairing.form(), Spelling.BOTH).hazards());
    }
  }

  @Test
  void anAnnotationThatIsUnknownOrContradictsItselfIsRefusedByEveryTarget() {
    assertRefused(Simple.BINARY, element("binary").setLogicalType(new LogicalType()));
    assertRefused(Simple.STRING, element("binary (STRING)").setConverted_type(ConvertedType.BSON));
    assertRefused(
        Simple.TIMESTAMP,
        element("int64 (TIMESTAMP(MICROS,true))")
            .setConverted_type(ConvertedType.TIMESTAMP_MILLIS));
    assertRefused(new Decimal(9, 2), element("int32 (DECIMAL(9,2))").setScale(3));
    assertRefused(Simple.STRING, element("int32"));
    assertRefused(Simple.BOOLEAN, element("int32"));
  }

  private static void assertListed(Type type, String... forms) {
    for (String form : forms) {
      assertThat(new Pairing(type, form, Spelling.BOTH).hazards()).as(form).isEmpty();
    }
  }

  private static void assertRefused(Type type, SchemaElement element) {
    assertThat(StoredForms.hazardsOf(new StoredColumn(element, List.of()), type))
        .containsExactly(Kind.UNLISTED_FORM, Kind.MISREAD_FORM);
  }

  private static SchemaElement element(String form) {
    return new Pairing(Simple.BINARY, form, Spelling.BOTH).element();
  }
}
