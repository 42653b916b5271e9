package dev.trifold.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Something about a data file that some readers get wrong. The source finds it in the footer; each
 * target knows whether its readers do.
 *
 * @param fieldIds for {@link Kind#WRITERS_FIELD_IDS}, the id of each of the file's fields, by its
 *     path; for {@link Kind#UNKNOWN_COLUMN}, that of the column and of each field in it, parents
 *     first; for {@link Kind#STORED_NAMES}, that of the field which is read from each path of the
 *     file
 */
public record Hazard(Kind kind, String column, Map<List<String>, OptionalInt> fieldIds) {
  public Hazard(Kind kind, String column) {
    this(kind, column, Map.of());
  }

  /** Adds the hazards of a partition value that the file itself does not hold. */
  public static void ofAbsentPartition(
      Type.Field column, @Nullable Object value, List<Hazard> into) {
    if (value == null) {
      return;
    }
    into.add(new Hazard(Kind.ABSENT_PARTITION, column.name()));
    if (value.equals(false)
        || (value instanceof BigDecimal decimal
            ? decimal.signum() == 0
            : value instanceof Number number && number.doubleValue() == 0)) {
      into.add(new Hazard(Kind.ABSENT_ZERO_PARTITION, column.name()));
    } else if (value instanceof Double number && !number.equals((double) number.floatValue())) {
      into.add(new Hazard(Kind.ABSENT_DOUBLE_PARTITION, column.name()));
    }
  }

  /** What the footer shows. */
  public enum Kind {
    /** Timestamps are stored in milliseconds. */
    MILLISECONDS,
    /** Timestamps are stored in nanoseconds, which Spark cannot read in any format. */
    NANOSECONDS,
    /** Ancient dates or timestamps are written in the hybrid Julian calendar. */
    LEGACY_CALENDAR,
    /** The table has field ids, and the file has others. */
    FOREIGN_FIELD_IDS,
    /**
     * The table and the file have field ids, but not for an array's elements or a map's entries.
     */
    MISSING_INNER_IDS,
    /** The file has floats, and the column was widened to double. */
    NARROWER_FLOAT,
    /** The table has no field ids, but the file has some. They may equal those of a target. */
    WRITERS_FIELD_IDS,
    /** Integers of 32 or 64 bits are stored unsigned. */
    UNSIGNED_INTEGER,
    /** The file has another kind of number or time than the column, or another decimal scale. */
    OTHER_TYPE,
    /** The column has a physical form that is not among those that all readers get right. */
    UNLISTED_FORM,
    /** Even the readers that share the source's Parquet reader get the column's form wrong. */
    MISREAD_FORM,
    /** A variant is shredded into typed columns. */
    SHREDDED_VARIANT,
    /** The file spells the column's name in another letter case. */
    NAME_CASE,
    /** The file has another name for the column, so that only its field id finds it. */
    FOUND_ONLY_BY_ID,
    /** An array is stored in a layout from before Parquet's three-level standard. */
    LEGACY_LIST,
    /** Values have an encoding of Parquet's version 2, or are annotated as narrower integers. */
    NEEDS_ROW_READER,
    /** The file has no field ids. */
    NO_FIELD_IDS,
    /** The file has a column that the schema lacks. */
    UNKNOWN_COLUMN,
    /** The file has a column with a field id that the schema lacks. */
    UNKNOWN_FIELD_ID,
    /** The file lacks a partition column, whose value is not null. */
    ABSENT_PARTITION,
    /** A partition value is null. */
    NULL_PARTITION,
    /** An absent partition value is zero, false, or the start of 1970. */
    ABSENT_ZERO_PARTITION,
    /** An absent partition value is a double that no float equals. */
    ABSENT_DOUBLE_PARTITION,
    /** An array of structs is null in some row, or may be. */
    NULL_ARRAY_OF_STRUCTS,
    /** An INT96 timestamp does not fit 64 bits of nanoseconds, or may not. */
    DISTANT_INT96,
    /** The file's Arrow schema has a view of strings or bytes. */
    ARROW_VIEW,
    /** The file has another size than the log says. */
    FALSE_SIZE,
    /** The file has ints and the column is a long, or it has a decimal in a narrower form. */
    NARROWER_NUMBER,
    /** The file has the 16 bytes of a UUID, and the column is its text. */
    STORED_UUID,
    /** The file lacks a column for which the source's readers give a value, and not null. */
    IMPLIED_VALUE,
    /**
     * The file has other values in a column than its partition, by which the source's readers go.
     */
    OTHER_THAN_PARTITION,
    /** The file has none of a struct's present fields, yet the source's readers give the struct. */
    HOLLOW_STRUCT,
    /** The table goes only by field ids, so the file may call its columns anything. */
    STORED_NAMES,
    /** The footer was not opened, so the file may have any hazard that only a footer shows. */
    UNREAD_FOOTER
  }
}
