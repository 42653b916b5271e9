package dev.trifold.delta.writer;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Column;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Delta cannot express, and the files that its readers would misread or throw on. */
final class DeltaReaderLimits {
  private static final Advice OR_COPY =
      Advice.of(
          " Or ",
          Fix.syncWith("rewrite", "needed"),
          ", which keeps corrected copies of such files.");
  private static final String REWRITE =
      "Write the source's files again, as a compaction of all of them does.";

  /** Readers disagree on the text of the other types' values. */
  private static final Set<Type> PARTITION_TYPES =
      Set.of(
          Simple.STRING,
          Simple.BYTE,
          Simple.SHORT,
          Simple.INT,
          Simple.LONG,
          Simple.DATE,
          Simple.BOOLEAN);

  /** Spark takes a column of such a name for one by which it applies deletion vectors. */
  private static final Set<String> SPARKS_COLUMNS =
      Set.of("__delta_internal_is_row_deleted", "__delta_internal_row_index");

  private static final Set<String> SPARKS_COLUMNS_WITH_VECTORS =
      Set.of("_metadata", "_tmp_metadata_row_index");

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private record Cause(ErrorCode code, String clause) {}

  private final Set<String> ofBytes = new HashSet<>();
  private final Set<String> partitionColumns = new HashSet<>();

  DeltaReaderLimits(TableState state, boolean partitioned) {
    if (partitioned) {
      state.partitionBy().forEach(column -> partitionColumns.add(column.name()));
    }
    for (Column column : Column.allOf(state.schema())) {
      if (column.type() == Simple.BINARY) {
        ofBytes.add(column.name());
      }
    }
  }

  static void check(TableState state) {
    Set<List<String>> names = new HashSet<>();
    for (Column column : Column.allOf(state.schema())) {
      if (!names.add(
          column.path().stream().map(field -> field.name().toLowerCase(Locale.ROOT)).toList())) {
        throw TrifoldException.unsupported(
            ErrorCode.AMBIGUOUS_COLUMN_NAME,
            "Delta cannot tell column "
                + column.name()
                + " from the one that differs only in letter case.",
            "Rename one of them.");
      }
      if (column.type() == Simple.VARIANT) {
        throw TrifoldException.unsupported(
            ErrorCode.UNSUPPORTED_TYPE,
            "The Delta target does not take the variant column " + column.name() + ".",
            "Store it as JSON text.");
      }
    }
  }

  static void checkReservedNames(TableState state, boolean hasVectors) {
    for (Type.Field column : state.schema().fields()) {
      if (SPARKS_COLUMNS.contains(column.name())
          || (hasVectors && SPARKS_COLUMNS_WITH_VECTORS.contains(column.name()))) {
        throw TrifoldException.unsupported(
            ErrorCode.AMBIGUOUS_COLUMN_NAME,
            "Spark would take column "
                + column.name()
                + " for its own, by which it leaves out deleted rows.",
            "Rename it.");
      }
    }
  }

  /** Delta needs one column that is not a partition column. */
  static boolean canPartition(TableState state) {
    return !state.partitionBy().isEmpty()
        && state.partitionBy().size() < state.schema().fields().size()
        && state.partitionBy().stream()
            .allMatch(
                field ->
                    field.type() instanceof Type.Decimal || PARTITION_TYPES.contains(field.type()));
  }

  /** Delta takes an empty string for null, and some readers Hive's name for it too. */
  static boolean canPartition(TableState state, DataFile file) {
    for (int i = 0; i < file.partition().size(); i++) {
      Object value = file.partition().get(i);
      if ("".equals(value)
          || "__HIVE_DEFAULT_PARTITION__".equals(value)
          || (state.partitionBy().get(i).type() == Simple.DATE
              && value instanceof Integer day
              && !hasFourDigitYear(day))) {
        return false;
      }
    }
    return true;
  }

  static boolean hasFourDigitYear(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }

  /** Why a file may not be shared, whatever it calls its columns. */
  Optional<TrifoldException> refusalOf(DataFile file) {
    for (Hazard hazard : file.hazards()) {
      Cause cause = causeOf(hazard);
      if (cause != null) {
        return Optional.of(
            TrifoldException.unsupported(
                cause.code(),
                "Delta's readers would misread or throw on column "
                    + hazard.column()
                    + " in "
                    + file.location().display()
                    + ", because "
                    + cause.clause()
                    + ".",
                Advice.of(
                    switch (hazard.kind()) {
                      case STORED_UUID -> "Store it as a string.";
                      case NANOSECONDS -> "Store it in microseconds.";
                      case LEGACY_CALENDAR -> "Keep to dates from 1583 on, and times from 1900 on.";
                      default -> REWRITE;
                    },
                    OR_COPY)));
      }
    }
    return Optional.empty();
  }

  boolean forbidsSharing(DataFile file) {
    return file.hazards().stream().anyMatch(hazard -> causeOf(hazard) != null);
  }

  static TrifoldException mixedNames(TableState state, List<String> columns) {
    return TrifoldException.unsupported(
        ErrorCode.MIXED_NAMES,
        "Delta cannot represent version "
            + state.version()
            + " for all its readers, because the data files do not hold "
            + Text.naming("column", columns)
            + " under one name of its own.",
        Advice.of(REWRITE, OR_COPY));
  }

  private @Nullable Cause causeOf(Hazard hazard) {
    return switch (hazard.kind()) {
      case NARROWER_NUMBER, NARROWER_FLOAT, OTHER_TYPE ->
          new Cause(ErrorCode.TYPE_WIDENING, "the file stores it as a narrower type");
      case STORED_UUID ->
          new Cause(
              ErrorCode.UUID_COLUMN, "the file has a UUID's bytes, and Delta has only its text");
      case IMPLIED_VALUE -> implied();
      case OTHER_THAN_PARTITION ->
          partitionColumns.contains(hazard.column())
              ? null
              : new Cause(
                  ErrorCode.IMPLIED_VALUE, "the file has other values in it than its partition");
      case HOLLOW_STRUCT ->
          new Cause(
              ErrorCode.IMPLIED_VALUE,
              "the file has none of its present fields, so Spark takes it for null");
      case ABSENT_PARTITION -> partitionColumns.contains(hazard.column()) ? null : implied();
      case NANOSECONDS -> new Cause(ErrorCode.TIMESTAMP_UNIT, "its timestamps are in nanoseconds");
      case LEGACY_CALENDAR ->
          new Cause(
              ErrorCode.LEGACY_CALENDAR, "it has ancient dates, on whose calendar they disagree");
      case NAME_CASE ->
          new Cause(ErrorCode.COLUMN_NAME_CASE, "the file spells its name in another letter case");
      case FOREIGN_FIELD_IDS, FOUND_ONLY_BY_ID ->
          new Cause(ErrorCode.FOREIGN_FIELD_IDS, "its name and its field id do not go together");
      case UNSIGNED_INTEGER -> new Cause(ErrorCode.UNSIGNED_INTEGER, "the file stores it unsigned");
      case MISREAD_FORM -> unusualForm();
      case UNLISTED_FORM -> ofBytes.contains(hazard.column()) ? null : unusualForm();
      case MILLISECONDS,
          MISSING_INNER_IDS,
          WRITERS_FIELD_IDS,
          SHREDDED_VARIANT,
          LEGACY_LIST,
          NEEDS_ROW_READER,
          NO_FIELD_IDS,
          UNKNOWN_COLUMN,
          UNKNOWN_FIELD_ID,
          NULL_PARTITION,
          ABSENT_ZERO_PARTITION,
          ABSENT_DOUBLE_PARTITION,
          NULL_ARRAY_OF_STRUCTS,
          DISTANT_INT96,
          ARROW_VIEW,
          FALSE_SIZE,
          STORED_NAMES,
          UNREAD_FOOTER ->
          null;
    };
  }

  private static Cause implied() {
    return new Cause(ErrorCode.IMPLIED_VALUE, "the file lacks it, and its value is not null");
  }

  private static Cause unusualForm() {
    return new Cause(
        ErrorCode.PARQUET_FORM,
        "the file stores it in a form of Parquet that is unusual for its type");
  }
}
