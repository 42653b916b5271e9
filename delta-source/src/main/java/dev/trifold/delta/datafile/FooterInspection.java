package dev.trifold.delta.datafile;

import dev.trifold.error.Text;
import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.ValueOrder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Holds what is claimed about a data file against its footer. */
public final class FooterInspection {
  /** Writers cut at 64 bytes or more, and a character takes at most four. */
  private static final int MIN_CUT_LENGTH = 15;

  private final TableState state;
  private final FooterHazards columns;
  private final DataFile file;
  private final ParquetFooter footer;
  private final long rows;

  private FooterInspection(
      TableState state, DataFile file, ParquetFooter footer, boolean mappedById) {
    this.state = state;
    this.columns =
        new FooterHazards(state.schema(), file.location(), footer.metadata(), mappedById);
    this.file = file;
    this.footer = footer;
    this.rows = footer.metadata().getNum_rows();
  }

  public static Inspection of(
      TableState state, DataFile file, ParquetFooter footer, boolean mappedById) {
    return new FooterInspection(state, file, footer, mappedById).inspect(false);
  }

  /**
   * Like {@link #of}, with only the statistics that hold for a copy too. A legacy calendar that
   * nothing rules out counts as a hazard, since a copy cures it.
   *
   * @param dropsRows whether the copy lacks some of the file's rows
   */
  public static Inspection forCopy(
      TableState state,
      DataFile file,
      ParquetFooter footer,
      boolean mappedById,
      boolean dropsRows) {
    var inspection = new FooterInspection(state, file, footer, mappedById);
    Inspection found = inspection.inspect(true);
    List<ColumnStats> stats = new ArrayList<>(found.corrected().stats());
    List<Column> leaves = stats.isEmpty() ? List.of() : Column.leavesOf(state.schema());
    for (int i = 0; i < leaves.size(); i++) {
      stats.set(i, inspection.inCopy(leaves.get(i), stats.get(i), dropsRows));
    }
    return new Inspection(
        file.with(footer.fileBytes(), OptionalLong.of(inspection.rows), stats),
        found.falseClaims(),
        found.hazards());
  }

  private ColumnStats inCopy(Column leaf, ColumnStats claimed, boolean dropsRows) {
    StoredColumn stored = columns.storageOf(leaf.field());
    if (stored != null && state.isPartitionedBy(leaf)) {
      return ColumnStats.UNKNOWN;
    }
    Long nulls = dropsRows && !Long.valueOf(0).equals(claimed.nulls()) ? null : claimed.nulls();
    boolean converted =
        stored != null
            && (stored.isUnsigned()
                || stored.hasNanos()
                || !stored.holds(leaf.type())
                || stored.isNarrowerFloat(leaf.type())
                || new LegacyCalendar(stored, leaf.type(), footer).mayBeIn(claimed.lower()));
    return converted
        ? new ColumnStats(null, null, nulls)
        : new ColumnStats(claimed.lower(), claimed.upper(), nulls);
  }

  private Inspection inspect(boolean forCopy) {
    List<String> falseClaims = new ArrayList<>();
    if (footer.fileBytes() != file.bytes()) {
      falseClaims.add("its size is " + footer.fileBytes() + " bytes, not " + file.bytes());
    }
    boolean otherRows = file.rows().orElse(rows) != rows;
    if (otherRows) {
      falseClaims.add("it has " + Text.count(rows, "row") + ", not " + file.rows().getAsLong());
    }

    List<ColumnStats> stats = new ArrayList<>(otherRows ? List.of() : file.stats());
    var claimsByLeaf = new IdentityHashMap<Field, ColumnStats>();
    List<Column> leaves = stats.isEmpty() ? List.of() : Column.leavesOf(state.schema());
    for (int i = 0; i < leaves.size(); i++) {
      Column leaf = leaves.get(i);
      claimsByLeaf.put(leaf.field(), stats.get(i));
      // With deleted rows, statistics may describe only the rest, which no footer shows.
      if (file.deletionVector().isEmpty() && !state.isPartitionedBy(leaf)) {
        String refuted = refute(stats.get(i), leaf.type(), columns.storageOf(leaf.field()));
        if (refuted != null) {
          falseClaims.add("column " + leaf.name() + " " + refuted);
          stats.set(i, ColumnStats.UNKNOWN);
        }
      }
    }
    List<Hazard> hazards = new ArrayList<>(columns.found());
    for (Column column : Column.allOf(state.schema())) {
      StoredColumn stored = columns.storageOf(column.field());
      Object least = claimsByLeaf.getOrDefault(column.field(), ColumnStats.UNKNOWN).lower();
      if (stored == null) {
        continue;
      }
      var calendar = new LegacyCalendar(stored, column.type(), footer);
      if (forCopy ? calendar.mayBeIn(least) : calendar.isIn(least)) {
        hazards.add(new Hazard(Hazard.Kind.LEGACY_CALENDAR, file.location(), column.name()));
      }
    }
    OptionalLong trueRows = file.rows().isPresent() ? OptionalLong.of(rows) : file.rows();
    return new Inspection(file.with(footer.fileBytes(), trueRows, stats), falseClaims, hazards);
  }

  /** What the footer has against a column's statistics, or null. */
  private @Nullable String refute(ColumnStats claimed, Type type, @Nullable StoredColumn stored) {
    Long nulls = claimed.nulls();
    OptionalLong storedNulls = stored == null ? OptionalLong.of(rows) : stored.nulls();
    if (nulls != null && type != Type.Simple.VARIANT && storedNulls.orElse(nulls) != nulls) {
      return "has " + Text.count(storedNulls.getAsLong(), "null") + ", not " + nulls;
    }
    if (stored == null
        || !stored.holds(type)
        || stored.isUnsigned()
        || stored.hasOtherUnitThanMicros()) {
      return null;
    }
    Object lower = claimed.lower();
    Object upper = claimed.upper();
    // Values are left out of the message, since it goes to logs.
    if (lower != null && lies(stored.extreme(type, false), lower, false)) {
      return "has a value below its minimum";
    }
    if (upper != null && lies(stored.extreme(type, true), upper, true)) {
      return "has a value above its maximum";
    }
    // Spark takes bounds from the rows. Others sum up the row groups, and skip those with none.
    boolean summedUp = footer.property("org.apache.spark.version") == null;
    return (lower != null || upper != null) && summedUp && stored.isPartlyBounded()
        ? "has row groups that its minimum and maximum may leave out"
        : null;
  }

  /** Whether a footer's bound proves a value beyond the claimed one. */
  private static boolean lies(@Nullable Object stored, Object claimed, boolean above) {
    if (stored == null || stored.getClass() != claimed.getClass()) {
      return false;
    }
    int order = ValueOrder.compare(stored, claimed);
    if (above ? order <= 0 : order >= 0) {
      return false;
    }
    if (stored instanceof String text && text.length() >= MIN_CUT_LENGTH) {
      // A footer's long text may be cut too, with its last character raised or broken.
      return !((String) claimed).startsWith(text.substring(0, text.length() - 2));
    }
    return true;
  }
}
