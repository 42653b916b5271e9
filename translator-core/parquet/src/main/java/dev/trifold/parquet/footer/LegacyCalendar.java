package dev.trifold.parquet.footer;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds dates and timestamps that were written in the hybrid Julian calendar, where it differs. */
public final class LegacyCalendar {
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** 1582-10-15: from this day on, Spark's two calendars agree. */
  public static final long FIRST_AGREED_DAY = -141_427;

  /** 1900-01-01T00:00Z: from then on, they agree on the offsets of time zones too. */
  public static final long FIRST_AGREED_MICROS = -2_208_988_800L * MICROS_PER_SECOND;

  private static final String SPARK = "org.apache.spark.";

  private final StoredColumn column;
  private final ParquetFooter footer;
  private final Type type;
  private final ChunkTotals totals;
  private final boolean proleptic;

  /** Takes the table's column, which may have been widened from a date. */
  public LegacyCalendar(StoredColumn column, Type.Field field, ParquetFooter footer) {
    this(column, field, footer, new ChunkTotals(column, field.type()));
  }

  LegacyCalendar(StoredColumn column, Type.Field field, ParquetFooter footer, ChunkTotals totals) {
    this.proleptic = field.reading().proleptic();
    this.column = column;
    this.totals = totals;
    this.footer = footer;
    boolean days = column.element().getType() == org.apache.parquet.format.Type.INT32;
    this.type = field.type() == Simple.TIMESTAMP_NTZ && days ? Simple.DATE : field.type();
  }

  /** Whether Spark would rebase the column, and the footer does not rule out values that move. */
  public boolean needsRebase() {
    return !proleptic && hasCalendar() && isSparksHybrid() && !isAllModern();
  }

  /**
   * Whether the column is known to have ancient values, which are or may be in that calendar.
   *
   * @param loggedLeast the log's lower bound, which is the only one that INT96 has
   */
  boolean isIn(@Nullable Object loggedLeast) {
    if (!hasCalendar() || isAllModern()) {
      return false;
    }
    long logged = logged(loggedLeast).orElse(Long.MAX_VALUE);
    long stored = storedLeast().orElse(Long.MAX_VALUE);
    if (Math.min(logged, stored) >= firstAgreed()) {
      return false;
    }
    if (isSparksHybrid()) {
      return true;
    }
    if (proleptic) {
      // Spark's own Parquet reader throws on the ancient values of any other writer.
      return footer.property(SPARK + "version") == null;
    }
    // Of the other writers, only Hive and its kin are hybrid. They cannot be told from Delta
    // Kernel, unless the log spells the very value that is stored.

    long margin = type == Simple.DATE ? 0 : 61 * MICROS_PER_SECOND;
    boolean logAgrees =
        logged < firstAgreed() && stored < firstAgreed() && Math.abs(stored - logged) <= margin;
    return mayBeHives() && !logAgrees;
  }

  /**
   * Whether the calendar may be the legacy one, and no bound says if a value is old enough to
   * differ.
   */
  boolean isUnsettled(@Nullable Object loggedLeast) {
    return hasCalendar()
        && logged(loggedLeast).isEmpty()
        && !isAllModern()
        && storedLeast().orElse(Long.MAX_VALUE) >= firstAgreed()
        && (isSparksHybrid() || mayBeHives());
  }

  /** Whether the calendars differ on a value, as the column stores it. */
  boolean moves(long stored) {
    return stored < firstAgreed() / (column.hasOtherUnitThanMicros() ? 1000 : 1);
  }

  private boolean mayBeHives() {
    String writer = String.valueOf(footer.metadata().getCreated_by());
    return footer.property(SPARK + "version") == null
        && (writer.startsWith("parquet-mr version") || writer.startsWith("impala"));
  }

  /** Like {@link #isIn}, but also true where neither the footer nor the log has a bound. */
  boolean mayBeIn(@Nullable Object loggedLeast) {
    return isIn(loggedLeast) || (needsRebase() && logged(loggedLeast).isEmpty());
  }

  /** The zone that Spark rebases in. With none recorded, that of a session in UTC. */
  public String zone() {
    return Objects.requireNonNullElse(footer.property(SPARK + "timeZone"), "UTC");
  }

  /** Spark rebases what it marked as legacy, and all that it wrote before it had that mark. */
  public boolean isSparksHybrid() {
    if (footer.property(SPARK + (column.isInt96() ? "legacyINT96" : "legacyDateTime")) != null) {
      return true;
    }
    String version = footer.property(SPARK + "version");
    return version != null
        ? version.compareTo(column.isInt96() ? "3.1.0" : "3.0.0") < 0
        : footer.property(SPARK + "sql.parquet.row.metadata") != null;
  }

  /** Whether the footer proves that both calendars agree on every value. */
  private boolean isAllModern() {
    return totals.isAllNull()
        || (!totals.isPartlyBounded() && storedLeast().orElse(Long.MIN_VALUE) >= firstAgreed());
  }

  private boolean hasCalendar() {
    return (type == Simple.DATE || type == Simple.TIMESTAMP)
        && column.holds(type)
        && !column.hasNanos();
  }

  private long firstAgreed() {
    return type == Simple.DATE ? FIRST_AGREED_DAY : FIRST_AGREED_MICROS;
  }

  private OptionalLong logged(@Nullable Object least) {
    if (type == Simple.DATE && least instanceof Long micros) {
      return OptionalLong.of(Math.floorDiv(micros, 86_400 * MICROS_PER_SECOND));
    }
    return least instanceof Number number
        ? OptionalLong.of(number.longValue())
        : OptionalLong.empty();
  }

  private OptionalLong storedLeast() {
    if (!(totals.least() instanceof Number least)) {
      return OptionalLong.empty();
    }
    long scale = column.hasOtherUnitThanMicros() ? 1000 : 1;
    return OptionalLong.of(
        Math.max(Long.MIN_VALUE / scale, Math.min(Long.MAX_VALUE / scale, least.longValue()))
            * scale);
  }
}
