package dev.trifold.model;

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
}
