package dev.trifold.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a copy of a data file must look like. A copy has the file's rows in their order, with the
 * values that the source's own readers give. It is standard Parquet: each column has exactly its
 * type, with byte and short as int and times in microseconds, and each array has three levels.
 * Columns that the schema lacks are left out, and the partition columns come last.
 *
 * @param schema the table's schema, field for field, with the {@code name} and {@code id} that each
 *     has in the copy. A {@code timestamp_ntz} may be given as {@code long}, of microseconds.
 * @param constants more columns, which come last of all
 */
public record CopyLayout(Type.Struct schema, List<Constant> constants, Set<Option> options) {
  /** A column with one value, or null, in every row. */
  public record Constant(Type.Field field, @Nullable Object value) {}

  /** What only some targets want. */
  public enum Option {
    /** The rows of the file's deletion vector are left out. */
    WITHOUT_DELETED_ROWS,
    /** INT96 timestamps become INT64, though that means decoding them. */
    WITHOUT_INT96,
    /** A map whose keys are not strings becomes an array of structs of key and value. */
    ONLY_STRING_MAPS
  }
}
