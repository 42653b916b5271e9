package dev.trifold.verify;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Type;
import dev.trifold.model.ValueOrder;
import dev.trifold.spi.ReadBack;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a target claims about one file's columns against the log. A target may claim less than
 * the log, and may know what a checkpoint has since left out.
 */
final class StatsComparison {
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** A float's precision, which is the coarsest that a source widens numbers by. */
  private static final double RELATIVE_MARGIN = 1e-6;

  private final DataFile file;
  private final List<String> differences = new ArrayList<>();
  private final List<ColumnStats> claimed = new ArrayList<>();
  private final List<ColumnStats> unproven = new ArrayList<>();
  private boolean hasUnproven;

  StatsComparison(LoggedStats logged, DataFile file, ReadBack.Listed listed, Set<String> required) {
    this.file = file;
    for (int leaf = 0; leaf < logged.columns().size(); leaf++) {
      String column = logged.columns().get(leaf);
      ColumnStats claim = listed.stats().getOrDefault(column, ColumnStats.UNKNOWN);
      ColumnStats known = logged.of(file, leaf);
      Object lower = bound(column, logged.typeOf(leaf), claim.lower(), known.lower(), false);
      Object upper = bound(column, logged.typeOf(leaf), claim.upper(), known.upper(), true);
      Long nulls =
          required.contains(column)
              ? neverNull(column, known.nulls())
              : nulls(column, claim.nulls(), known.nulls());
      claimed.add(claim);
      unproven.add(new ColumnStats(lower, upper, nulls));
      hasUnproven |= lower != null || upper != null || nulls != null;
    }
  }

  List<String> differences() {
    return differences;
  }

  /** All of the target's claims, by leaf. */
  List<ColumnStats> claimed() {
    return claimed;
  }

  /** The claims that the log neither proves nor refutes, and that the footer must decide. */
  List<ColumnStats> unproven() {
    return unproven;
  }

  boolean hasUnproven() {
    return hasUnproven;
  }

  /** Returns the claim if it is unproven. */
  private @Nullable Object bound(
      String column, Type type, @Nullable Object claim, @Nullable Object known, boolean upper) {
    if (claim == null
        || known == null
        || claim.getClass() != known.getClass()
        || (upper
            ? ValueOrder.compare(claim, known) >= 0
            : ValueOrder.compare(claim, known) <= 0)) {
      return null;
    }
    if (isWithinMargin(type, claim, known)) {
      return claim;
    }
    differ("The " + (upper ? "upper" : "lower") + " bound of " + column, claim, known);
    return null;
  }

  private @Nullable Long nulls(String column, @Nullable Long claim, @Nullable Long known) {
    boolean hasVector = file.deletionVector().isPresent();
    // Beside deletes, readers go by a count only if it is of no rows or of all.
    if (claim == null || (hasVector && claim != 0 && claim != file.rows().orElse(-1))) {
      return null;
    }
    if (known != null && !known.equals(claim)) {
      differ("The null count of " + column, claim, known);
    }
    return known == null && hasVector && !file.stats().isEmpty() ? claim : null;
  }

  private @Nullable Long neverNull(String column, @Nullable Long known) {
    if (known != null && known > 0) {
      differences.add(
          "Column "
              + column
              + " is required, and "
              + file.location().display()
              + " has nulls in it.");
    }
    return known == null ? Long.valueOf(0) : null;
  }

  private void differ(String what, Object claim, Object known) {
    differences.add(
        what
            + " in "
            + file.location().display()
            + " is "
            + claim
            + ", and the source gives "
            + known
            + ".");
  }

  /**
   * A source widens inexact bounds, and by how much depends on the form in which its log holds
   * them. So a sound target may be a little narrower than the log now seems.
   */
  private static boolean isWithinMargin(Type type, Object claim, Object known) {
    if (type == Type.Simple.TIMESTAMP || type == Type.Simple.TIMESTAMP_NTZ) {
      return Math.abs((Long) claim - (Long) known) < MICROS_PER_SECOND;
    }
    if (type == Type.Simple.DOUBLE || type instanceof Type.Decimal) {
      double wanted = ((Number) known).doubleValue();
      return Math.abs(((Number) claim).doubleValue() - wanted)
          <= RELATIVE_MARGIN * Math.abs(wanted);
    }
    return false;
  }
}
