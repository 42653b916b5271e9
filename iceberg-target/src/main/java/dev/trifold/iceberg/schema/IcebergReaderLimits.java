package dev.trifold.iceberg.schema;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Remedies;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Column;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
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
 * What Iceberg's readers get wrong, which is refused, and what they throw on, which is a warning.
 */
public final class IcebergReaderLimits {
  /** The names that Spark's Iceberg reader takes for its own metadata columns. */
  public static final Set<String> METADATA_COLUMNS =
      Set.of(
          "_file",
          "_pos",
          "_deleted",
          "_spec_id",
          "_partition",
          "_row_id",
          "_last_updated_sequence_number");

  private static final String OR_COPY =
      " Or sync with --rewrite needed, which keeps corrected copies of such files.";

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
            "Sync with --iceberg-version 3.");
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
              "Run ALTER TABLE ... DROP FEATURE typeWidening, which rewrites the older files."
                  + OR_COPY);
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

  public static void check(Hazard hazard, FieldIds ids) {
    switch (hazard.kind()) {
      case NANOSECONDS ->
          throw misread(
              ErrorCode.TIMESTAMP_UNIT,
              hazard,
              "its timestamps are not in microseconds, but nanoseconds",
              Remedies.rewriteInDeltaRs());
      case MILLISECONDS ->
          throw misread(
              ErrorCode.TIMESTAMP_UNIT,
              hazard,
              "its timestamps are not in microseconds",
              Remedies.rewrite("")
                  + " Trino writes milliseconds, so its later writes need the same.");
      case LEGACY_CALENDAR ->
          throw misread(
              ErrorCode.LEGACY_CALENDAR,
              hazard,
              "it has ancient dates in the legacy calendar",
              Remedies.rewriteInSpark(
                      "spark.sql.parquet.datetimeRebaseModeInRead and int96RebaseModeInRead set to LEGACY,"
                          + " and datetimeRebaseModeInWrite and int96RebaseModeInWrite to CORRECTED")
                  + " Only Spark converts that calendar.");
      case FOREIGN_FIELD_IDS -> throw foreignIds(hazard);
      case WRITERS_FIELD_IDS -> {
        Optional<String> column = ids.firstOtherId(hazard.fieldIds());
        if (column.isPresent()) {
          throw foreignIds(new Hazard(hazard.kind(), hazard.file(), column.get()));
        }
      }
      case NAME_CASE ->
          throw misread(
              ErrorCode.COLUMN_NAME_CASE,
              hazard,
              "the file spells its name in another letter case",
              Remedies.rewriteInSpark(""));
      case LEGACY_LIST ->
          throw misread(
              ErrorCode.LEGACY_LIST,
              hazard,
              "its array has Parquet's old two-level layout",
              Remedies.rewrite("spark.sql.parquet.writeLegacyFormat=false"));
      case UNSIGNED_INTEGER ->
          throw misread(
              ErrorCode.UNSIGNED_INTEGER,
              hazard,
              "the file stores it unsigned",
              Remedies.rewrite(""));
      case OTHER_TYPE ->
          throw misread(
              ErrorCode.TYPE_WIDENING,
              hazard,
              "the file stores it as another type",
              Remedies.rewrite(""));
      case UNLISTED_FORM, MISREAD_FORM ->
          throw misread(
              ErrorCode.PARQUET_FORM,
              hazard,
              "the file stores it in a form of Parquet that is unusual for its type",
              Remedies.rewriteInSpark(""));
      case MISSING_INNER_IDS,
          NARROWER_FLOAT,
          SHREDDED_VARIANT,
          FOUND_ONLY_BY_ID,
          NEWER_ENCODING -> {}
    }
  }

  /** Whether Spark or Trino would misread or throw on a file, and get a copy of it right. */
  public static boolean needsCopy(Hazard hazard, FieldIds ids) {
    return switch (hazard.kind()) {
      case NANOSECONDS,
          MILLISECONDS,
          LEGACY_CALENDAR,
          FOREIGN_FIELD_IDS,
          NAME_CASE,
          LEGACY_LIST,
          UNSIGNED_INTEGER,
          OTHER_TYPE,
 UNLISTED_FORM,
 MISREAD_FORM,
 MISSING_INNER_IDS,
          NARROWER_FLOAT ->
          true;
      case WRITERS_FIELD_IDS -> ids.firstOtherId(hazard.fieldIds()).isPresent();
      case SHREDDED_VARIANT, FOUND_ONLY_BY_ID, NEWER_ENCODING -> false;
    };
  }

  public static Optional<String> warning(Hazard hazard) {
    return hazard.kind() != Hazard.Kind.SHREDDED_VARIANT
        ? Optional.empty()
        : Optional.of(
            "Trino throws on column "
                + hazard.column()
                + ", because a file holds that variant shredded. Read it with Spark 4,"
                + " or set delta.enableVariantShredding to false and run INSERT OVERWRITE t SELECT * FROM t.");
  }

  private static TrifoldException foreignIds(Hazard hazard) {
    return misread(
        ErrorCode.FOREIGN_FIELD_IDS,
        hazard,
        "the file has field ids that are not the table's",
        Remedies.rewriteInSpark(""));
  }

  private static TrifoldException misread(
      ErrorCode code, Hazard hazard, String cause, String remedy) {
    return TrifoldException.unsupported(
        code,
        "Iceberg's readers would misread column "
            + hazard.column()
            + " in "
            + hazard.file().display()
            + ", because "
            + cause
            + ".",
        remedy + OR_COPY);
  }

  public static List<String> warnings(TableState state, int formatVersion, Rewrite rewrite) {
    Set<String> withoutIds = new LinkedHashSet<>();
    Set<String> padded = new LinkedHashSet<>();
    Set<String> reserved = new LinkedHashSet<>();
    Set<String> wereFloat = new LinkedHashSet<>();
    Set<String> collated = new LinkedHashSet<>();
    for (Column column : Column.allOf(state.schema())) {
      Field top = column.path().get(0);
      if (top.id().isPresent()
          && column.field().id().isEmpty()
          && !(column.type() instanceof Type.Struct)) {
        withoutIds.add(top.name());
      }
      if (METADATA_COLUMNS.contains(top.name())) {
        reserved.add(top.name());
      }
      if (column.field().formerTypes().contains(Simple.FLOAT)) {
        wereFloat.add(column.name());
      }
      if (column.field().padded()) {
        padded.add(column.name());
      }
      if (column.field().collated()) {
        collated.add(column.name());
      }
    }
    List<String> warnings = new ArrayList<>();
    if (!withoutIds.isEmpty() && rewrite == Rewrite.NEVER) {
      warnings.add(
          "Spark's Iceberg reader throws on "
              + columns(withoutIds)
              + ", because under column mapping Delta's files have no ids for array elements and map entries."
              + " Use Trino, select the other columns, or rewrite the table with delta.enableIcebergCompatV2=true."
              + OR_COPY);
    }
    if (!reserved.isEmpty()) {
      warnings.add(
          "Spark's Iceberg reader throws on "
              + columns(reserved)
              + ", because it has a metadata column of that name. Select the other columns, use Trino, or write the table again with another name.");
    }
    if (!wereFloat.isEmpty() && rewrite == Rewrite.NEVER) {
      warnings.add(
          "Trino throws on a filter over "
              + columns(wereFloat)
              + ", which was widened from float. Set parquet.ignore-statistics=true in its catalog."
              + OR_COPY);
    }
    if (!padded.isEmpty()) {
      warnings.add(
          "Iceberg's readers show CHAR "
              + columns(padded)
              + " as stored, while Spark's Delta reader pads with spaces. Use rpad to get the same.");
    }
    if (!collated.isEmpty()) {
      warnings.add(
          "Iceberg's readers compare "
              + columns(collated)
              + " by bytes, not by collation. Name the collation in the query.");
    }
    if (formatVersion > 2) {
      warnings.add(
          "Athena and Iceberg 1.6 (AWS Glue 5.0) cannot read format version 3. For them, sync with --iceberg-version 2 --full.");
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

  private static String columns(Set<String> names) {
    return (names.size() == 1 ? "column " : "columns ") + String.join(", ", names);
  }
}
