package dev.trifold.model;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Something in a data file's footer that some readers get wrong. The source finds it; each target
 * knows whether its readers do.
 *
 * @param fieldIds for {@link Kind#WRITERS_FIELD_IDS}, the id of each of the file's fields, by its
 *     path
 */
public record Hazard(
    Kind kind, Location file, String column, Map<List<String>, OptionalInt> fieldIds) {
  public Hazard(Kind kind, Location file, String column) {
    this(kind, file, column, Map.of());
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
    /** Values have an encoding of Parquet's version 2, neither plain nor a dictionary. */
    NEWER_ENCODING
  }
}
