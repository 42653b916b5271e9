package dev.trifold.model;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is safe to claim about one column of one file. Null means unknown. The bounds hold for every
 * live value, but need not be attained.
 */
public record ColumnStats(@Nullable Object lower, @Nullable Object upper, @Nullable Long nulls) {
  public static final ColumnStats UNKNOWN = new ColumnStats(null, null, null);

  public boolean isUnknown() {
    return lower == null && upper == null && nulls == null;
  }

  /** A list that ends in unknowns, which take no memory. */
  public static List<ColumnStats> padded(ColumnStats[] first, int size) {
    return new AbstractList<>() {
      @Override
      public ColumnStats get(int index) {
        return Objects.checkIndex(index, size) < first.length ? first[index] : UNKNOWN;
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
