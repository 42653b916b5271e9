package dev.trifold.delta.value;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.ValueOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one file's statistics say of each leaf column, before it is held against the rest. */
final class ClaimedStats {
  enum Section {
    MINIMUMS,
    MAXIMUMS,
    NULL_COUNTS
  }

  long rows = -1;
  boolean tight;
  private final @Nullable Object[] lower;
  private final @Nullable Object[] upper;
  private final @Nullable Object[] nulls;

  ClaimedStats(int leafCount, boolean hasDeletionVector) {
    tight = !hasDeletionVector;
    lower = new Object[leafCount];
    upper = new Object[leafCount];
    nulls = new Object[leafCount];
  }

  /** A section's values, by leaf, to be filled in. */
  @Nullable Object[] of(Section section) {
    return section == Section.MINIMUMS ? lower : section == Section.MAXIMUMS ? upper : nulls;
  }

  /** What can be trusted of each column. */
  List<ColumnStats> columns() {
    int size = lower.length;
    // Writers describe the first few columns, so a wide table's files need not each hold all.
    int described = size;
    while (described > 0
        && lower[described - 1] == null
        && upper[described - 1] == null
        && nulls[described - 1] == null) {
      described--;
    }
    var first = new ColumnStats[described];
    for (int i = 0; i < described; i++) {
      Long nullCount =
          nulls[i] instanceof Long count
                  && count >= 0
                  && count <= rows
                  && (tight || count == 0 || count == rows)
              ? count
              : null;
      first[i] = consistent(lower[i], upper[i], nullCount, rows);
    }
    return ColumnStats.padded(first, size);
  }

  /** Statistics that contradict each other say nothing, since either side may be the wrong one. */
  private static ColumnStats consistent(
      @Nullable Object lower, @Nullable Object upper, @Nullable Long nulls, long rows) {
    boolean unknown =
        (lower == null && upper == null)
            ? nulls == null
            : (nulls != null && nulls == rows)
                || (lower != null && upper != null && ValueOrder.compare(lower, upper) > 0);
    return unknown ? ColumnStats.UNKNOWN : new ColumnStats(lower, upper, nulls);
  }
}
