package dev.trifold.iceberg.schema;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.Remedies;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Column;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.Rewrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What Iceberg's readers cannot be trusted with, whoever they are. The faults of single readers are
 * in {@code ReaderFault}.
 */
public final class IcebergReaderLimits {

  private static final Advice OR_COPY =
      Advice.of(
          " Or ",
          Fix.syncWith("rewrite", "needed"),
          ", which keeps corrected copies of such files.");

  private static final List<Type> WHOLE_NUMBERS =
      List.of(Simple.BYTE, Simple.SHORT, Simple.INT, Simple.LONG);

  private IcebergReaderLimits() {}

  public static void check(TableState state, int formatVersion, Rewrite rewrite) {
    Set<String> names = new HashSet<>();
    for (Column column : Column.allOf(state.schema())) {
      if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        throw ambiguousName(
            column.name(), "Write the table again with another name for one of them.");
      }
      if (column.type() == Simple.VARIANT && formatVersion < 3) {
        throw TrifoldException.unsupported(
            ErrorCode.VARIANT_NEEDS_V3,
            "Iceberg v2 cannot represent version "
                + state.version()
                + ", because column "
                + column.name()
                + " is a variant.",
            Advice.of(Fix.syncWith("iceberg_version", "3"), "."));
      }
      for (Type former : column.field().formerTypes()) {
        if (rewrite == Rewrite.NEVER && !readsAs(former, column.type())) {
          throw TrifoldException.unsupported(
              ErrorCode.TYPE_WIDENING,
              "Iceberg cannot represent version "
                  + state.version()
                  + ", because column "
                  + column.name()
                  + " was widened from "
                  + former.sql()
                  + " to "
                  + column.type().sql()
                  + ".",
              Advice.of(
                  "Run ALTER TABLE ... DROP FEATURE typeWidening, which rewrites the older files.",
                  OR_COPY));
        }
      }
    }
  }

  static TrifoldException ambiguousName(String name, String remedy) {
    return TrifoldException.unsupported(
        ErrorCode.AMBIGUOUS_COLUMN_NAME,
        "Iceberg cannot tell a column named " + name + " from the nested field with that path.",
        remedy);
  }

  /** Throws {@code UNSUPPORTED} for a file that may not be shared. */
  public static void check(DataFile file, FieldIds ids) {
    for (Hazard hazard : file.hazards()) {
      Optional<Refusal> refusal = refusalOf(hazard, ids);
      if (refusal.isPresent()) {
        String column =
            hazard.kind() == Hazard.Kind.WRITERS_FIELD_IDS
                ? ids.firstOtherId(hazard.fieldIds()).orElseThrow()
                : hazard.column();
        throw TrifoldException.unsupported(
            refusal.get().code(),
            "Iceberg's readers would misread column "
                + column
                + " in "
                + file.location().display()
                + ", because "
                + refusal.get().cause()
                + ".",
            Advice.of(refusal.get().remedy(), OR_COPY));
      }
    }
  }

  public static boolean forbidsSharing(Hazard hazard, FieldIds ids) {
    return refusalOf(hazard, ids).isPresent();
  }

  private record Refusal(ErrorCode code, String cause, String remedy) {}

  private static Optional<Refusal> refusalOf(Hazard hazard, FieldIds ids) {
    return Optional.ofNullable(
        switch (hazard.kind()) {
          case NANOSECONDS ->
              new Refusal(
                  ErrorCode.TIMESTAMP_UNIT,
                  "its timestamps are not in microseconds, but nanoseconds",
                  Remedies.rewriteInDeltaRs());
          case MILLISECONDS ->
              new Refusal(
                  ErrorCode.TIMESTAMP_UNIT,
                  "its timestamps are not in microseconds",
                  Remedies.rewrite("")
                      + " Trino writes milliseconds, so its later writes need the same.");
          case LEGACY_CALENDAR ->
              new Refusal(
                  ErrorCode.LEGACY_CALENDAR,
                  "it has ancient dates in the legacy calendar",
                  Remedies.rewriteInSpark(
                          "spark.sql.parquet.datetimeRebaseModeInRead and int96RebaseModeInRead set to LEGACY,"
                              + " and datetimeRebaseModeInWrite and int96RebaseModeInWrite to CORRECTED")
                      + " Only Spark converts that calendar.");
          case FOREIGN_FIELD_IDS -> foreignIds();
          case WRITERS_FIELD_IDS ->
              ids.firstOtherId(hazard.fieldIds()).isPresent() ? foreignIds() : null;
          case NAME_CASE ->
              new Refusal(
                  ErrorCode.COLUMN_NAME_CASE,
                  "the file spells its name in another letter case",
                  Remedies.rewriteInSpark(""));
          case LEGACY_LIST ->
              new Refusal(
                  ErrorCode.LEGACY_LIST,
                  "its array has Parquet's old two-level layout",
                  Remedies.rewrite("spark.sql.parquet.writeLegacyFormat=false"));
          case UNSIGNED_INTEGER ->
              new Refusal(
                  ErrorCode.UNSIGNED_INTEGER, "the file stores it unsigned", Remedies.rewrite(""));
          case OTHER_TYPE ->
              new Refusal(
                  ErrorCode.TYPE_WIDENING,
                  "the file stores it as another type",
                  Remedies.rewrite(""));
          case IMPLIED_VALUE ->
              new Refusal(
                  ErrorCode.IMPLIED_VALUE,
                  "the file lacks it, and its value is not null",
                  Remedies.rewriteInSpark(""));
          case UNLISTED_FORM, MISREAD_FORM, STORED_UUID ->
              new Refusal(
                  ErrorCode.PARQUET_FORM,
                  "the file stores it in a form of Parquet that is unusual for its type",
                  Remedies.rewriteInSpark(""));
          case UNKNOWN_COLUMN ->
              ids.canHide(hazard.fieldIds().keySet())
                  ? null
                  : new Refusal(
                      ErrorCode.AMBIGUOUS_COLUMN_NAME,
                      "the schema lacks it, and the name mapping cannot take its name",
                      Remedies.rewrite(""));
          case MISSING_INNER_IDS,
              NARROWER_FLOAT,
              SHREDDED_VARIANT,
              FOUND_ONLY_BY_ID,
              NEEDS_ROW_READER,
              NO_FIELD_IDS,
              UNKNOWN_FIELD_ID,
              ABSENT_PARTITION,
              NULL_PARTITION,
              ABSENT_ZERO_PARTITION,
              ABSENT_DOUBLE_PARTITION,
              NULL_ARRAY_OF_STRUCTS,
              DISTANT_INT96,
              ARROW_VIEW,
              FALSE_SIZE,
              NARROWER_NUMBER,
              OTHER_THAN_PARTITION,
              HOLLOW_STRUCT,
              STORED_NAMES,
              UNREAD_FOOTER ->
              null;
        });
  }

  private static Refusal foreignIds() {
    return new Refusal(
        ErrorCode.FOREIGN_FIELD_IDS,
        "the file has field ids that are not the table's",
        Remedies.rewriteInSpark(""));
  }

  public static List<Advice> warnings(TableState state, int formatVersion) {
    Set<String> padded = new LinkedHashSet<>();

    Set<String> collated = new LinkedHashSet<>();
    for (Column column : Column.allOf(state.schema())) {
      if (column.field().padded()) {
        padded.add(column.name());
      }
      if (column.field().collated()) {
        collated.add(column.name());
      }
    }
    List<Advice> warnings = new ArrayList<>();
    if (!padded.isEmpty()) {
      warnings.add(
          Advice.of(
              "Iceberg's readers show CHAR "
                  + Text.naming("column", padded)
                  + " as stored, while Spark's Delta reader pads with spaces. Use rpad to get the same."));
    }
    if (!collated.isEmpty()) {
      warnings.add(
          Advice.of(
              "Iceberg's readers compare "
                  + Text.naming("column", collated)
                  + " by bytes, not by collation. Name the collation in the query."));
    }
    if (formatVersion > 2) {
      warnings.add(
          Advice.of(
              "Athena and Iceberg 1.6 (AWS Glue 5.0) cannot read format version 3, nor ClickHouse its deletion vectors. For them, ",
              Fix.syncWith("iceberg_version", "2").rebuilding(),
              "."));
    }
    return warnings;
  }

  private static boolean readsAs(Type stored, Type wanted) {
    if (stored instanceof Type.Decimal narrow && wanted instanceof Type.Decimal wide) {
      return narrow.scale() == wide.scale() && narrow.precision() <= wide.precision();
    }
    return stored == wanted
        || (stored == Simple.FLOAT && wanted == Simple.DOUBLE)
        || (WHOLE_NUMBERS.contains(stored)
            && WHOLE_NUMBERS.indexOf(stored) < WHOLE_NUMBERS.indexOf(wanted));
  }
}
