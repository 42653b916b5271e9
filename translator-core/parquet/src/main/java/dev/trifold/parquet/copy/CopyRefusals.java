package dev.trifold.parquet.copy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Remedies;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * The errors for a data file that cannot be copied rightly. Values stay out of them, since they go
 * to logs.
 */
final class CopyRefusals {
  private CopyRefusals() {}

  static TrifoldException otherType(Location file, String column, Type type, SchemaElement stored) {
    String form =
        stored.isSetType()
            ? stored.getType()
                + (stored.isSetConverted_type() ? " (" + stored.getConverted_type() + ")" : "")
            : "a group";
    boolean repeated = stored.getRepetition_type() == FieldRepetitionType.REPEATED;
    return refusal(
        ErrorCode.TYPE_WIDENING,
        file,
        column,
        "the file stores it as "
            + form
            + (repeated ? ", repeated" : "")
            + ", which is no "
            + type.sql(),
        "Replace the file with one that has the table's types, or remove it from the source table.");
  }

  static TrifoldException doesNotFit(Location file, String column, RuntimeException cause) {
    return refusal(
        ErrorCode.TYPE_WIDENING,
        file,
        column,
        "a value does not fit the column's type (" + cause.getMessage() + ")",
        "Give the column a wider type, or replace the file with one whose values fit.");
  }

  static TrifoldException unknownCalendar(Location file, String column) {
    return refusal(
        ErrorCode.LEGACY_CALENDAR,
        file,
        column,
        "it has ancient dates, and the file does not say in which calendar",
        Remedies.rewriteInSpark(
            "spark.sql.parquet.datetimeRebaseModeInRead and int96RebaseModeInRead set to LEGACY if Hive or Impala wrote the file, and else to CORRECTED"));
  }

  static TrifoldException nestedDefault(Location file, String column) {
    return refusal(
        ErrorCode.IMPLIED_VALUE,
        file,
        column,
        "the file lacks it, and Trifold fills in defaults only at the top level",
        Remedies.rewriteInSpark(""));
  }

  static TrifoldException hollowStruct(Location file, String column) {
    return refusal(
        ErrorCode.IMPLIED_VALUE,
        file,
        column,
        "the file has none of its present fields, and Trifold fills in only one of a primitive type",
        Remedies.rewriteInSpark(""));
  }

  static TrifoldException unknownCodec(Location file, String column, CompressionCodec codec) {
    return refusal(
        ErrorCode.UNSUPPORTED_FILE_FORMAT,
        file,
        column,
        "its values must change, and Trifold cannot decompress " + codec,
        Remedies.rewrite(""));
  }

  static TrifoldException notSelfContained(Location file) {
    return TrifoldException.unsupported(
        ErrorCode.UNSUPPORTED_FILE_FORMAT,
        file.display()
            + " cannot be copied, because its columns are encrypted or lie in other files.",
        Remedies.rewrite(""));
  }

  private static TrifoldException refusal(
      ErrorCode code, Location file, String column, String cause, String remedy) {
    return TrifoldException.unsupported(
        code,
        "Column " + column + " of " + file.display() + " cannot be copied, because " + cause + ".",
        remedy);
  }
}
