package dev.trifold.parquet.footer;

import dev.trifold.error.Text;
import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileLayout;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.ValueOrder;
import dev.trifold.storage.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Holds what is claimed about a data file against its footer, and adds what the footer knows. */
final class FooterInspection {
  /** Writers cut at 64 bytes or more, and a character takes at most four. */
  private static final int MIN_CUT_LENGTH = 15;

  private final Storage storage;
  private final TableState state;
  private final DataFile file;
  private final ParquetFooter footer;
  private final FooterHazards columns;
  private final List<Hazard> hazards;
  private final long rows;
  private final List<String> falseClaims = new ArrayList<>();

  /** Adds to the hazards that were found so far. */
  FooterInspection(
      Storage storage,
      TableState state,
      DataFile file,
      ParquetFooter footer,
      FooterHazards columns,
      List<Hazard> hazards) {
    this.storage = storage;
    this.state = state;
    this.file = file;
    this.footer = footer;
    this.columns = columns;
    this.hazards = hazards;
    this.rows = footer.metadata().getNum_rows();
  }

  Inspection run(Detail detail) {
    if (footer.fileBytes() != file.bytes()) {
      falseClaims.add("its size is " + footer.fileBytes() + " bytes, not " + file.bytes());
      hazards.add(new Hazard(Hazard.Kind.FALSE_SIZE, ""));
    }
    boolean otherRows = file.rows().orElse(rows) != rows;
    if (otherRows) {
      falseClaims.add("it has " + Text.count(rows, "row") + ", not " + file.rows().getAsLong());
    }
    DataFile corrected =
        file.with(footer.fileBytes(), OptionalLong.of(rows), otherRows ? List.of() : file.stats());
    if (detail == Detail.STATISTICS) {
      corrected = describe(corrected);
    }
    return new Inspection(corrected.having(hazards), falseClaims);
  }

  Inspection runForCopy(boolean dropsRows) {
    DataFile found = run(Detail.STATISTICS).corrected();
    List<ColumnStats> stats = new ArrayList<>(found.stats());
    for (int i = 0; i < stats.size(); i++) {
      stats.set(i, inCopy(columns.columnsWithStats().get(i), stats.get(i), dropsRows));
    }
    return new Inspection(found.with(found.bytes(), found.rows(), stats), falseClaims);
  }

  private DataFile describe(DataFile logged) {
    List<Column> leaves = columns.columnsWithStats();
    var known = new FooterStats(footer);
    var values = new ValueHazards(storage, file.location(), footer, hazards);
    var checked = new BitSet();
    var stats = new ColumnStats[leaves.size()];
    long[] bytes = new long[leaves.size()];
    int described = 0;
    for (int i = 0; i < stats.length; i++) {
      Column column = leaves.get(i);
      ColumnStats claimed = logged.stats().isEmpty() ? ColumnStats.UNKNOWN : logged.stats().get(i);
      stats[i] = claimed;
      bytes[i] = -1;
      if ((claimed.isUnknown() && !columns.described().get(i)) || state.isPartitionedBy(column)) {
        continue;
      }
      described = i + 1;
      FooterHazards.Leaf leaf = columns.leafOf(column.field());
      if (leaf == null) {
        stats[i] = unlessRefuted(column, claimed, null, null);
        continue;
      }
      StoredColumn stored = StoredColumn.of(footer.metadata(), leaf.node());
      var totals = new ChunkTotals(stored, column.type());
      claimed = unlessRefuted(column, claimed, leaf, totals);
      values.check(leaf, stored, totals, claimed);
      checked.set(leaf.node().chunk());
      stats[i] = known.of(leaf, stored, totals, claimed);
      bytes[i] = totals.storedBytes();
    }
    for (FooterHazards.Leaf leaf : columns.leaves()) {
      if (!checked.get(leaf.node().chunk())) {
        StoredColumn stored = StoredColumn.of(footer.metadata(), leaf.node());
        values.check(
            leaf, stored, new ChunkTotals(stored, leaf.field().type()), ColumnStats.UNKNOWN);
      }
    }
    columns.nullableArrays().forEach(values::check);
    for (FooterHazards.Absent absent : columns.absent()) {
      if (file.valueIfAbsent(absent.field()).isPresent()
          && !state.partitionBy().contains(absent.field())) {
        hazards.add(new Hazard(Hazard.Kind.IMPLIED_VALUE, absent.column()));
      }
    }
    for (int i = 0; i < state.partitionBy().size(); i++) {
      Field column = state.partitionBy().get(i);
      if (columns.leafOf(column) == null) {
        Hazard.ofAbsentPartition(column, file.partition().get(i), hazards);
      }
      checkHoldsOnly(column, file.partition().get(i));
    }
    if (!file.implied().isEmpty()) {
      for (Field column : state.schema().fields()) {
        file.partitionValueOf(column).ifPresent(value -> checkHoldsOnly(column, value));
      }
    }
    return logged
        .with(
            logged.bytes(),
            logged.rows(),
            ColumnStats.padded(Arrays.copyOf(stats, described), stats.length))
        .laidOut(new FileLayout(known.rowGroupOffsets(), Arrays.copyOf(bytes, described)));
  }

  /** A footer's bounds of zero and NaN do not tell a float's value. */
  private void checkHoldsOnly(Field column, @Nullable Object value) {
    FooterHazards.Leaf leaf = columns.leafOf(column);
    if (leaf == null || value instanceof Float || value instanceof Double) {
      return;
    }
    var totals = new ChunkTotals(StoredColumn.of(footer.metadata(), leaf.node()), column.type());
    var only = new ColumnStats(value, value, value == null ? rows : 0);
    if (refute(only, column.type(), leaf, totals) != null) {
      hazards.add(new Hazard(Hazard.Kind.OTHER_THAN_PARTITION, column.name()));
    }
  }

  private ColumnStats unlessRefuted(
      Column column,
      ColumnStats claimed,
      FooterHazards.@Nullable Leaf leaf,
      @Nullable ChunkTotals stored) {
    String refuted = refute(claimed, column.type(), leaf, stored);
    // With deleted rows, statistics may truly describe only the rest, but no footer can confirm it.
    if (refuted != null && file.deletionVector().isEmpty()) {
      falseClaims.add("column " + column.name() + " " + refuted);
    }
    return refuted == null ? claimed : ColumnStats.UNKNOWN;
  }

  private @Nullable StoredColumn storageOf(Field field) {
    FooterHazards.Leaf leaf = columns.leafOf(field);
    return leaf == null ? null : StoredColumn.of(footer.metadata(), leaf.node());
  }

  private ColumnStats inCopy(Column leaf, ColumnStats claimed, boolean dropsRows) {
    StoredColumn stored = storageOf(leaf.field());
    if (stored != null
        && (state.isPartitionedBy(leaf)
            || (file.partitionValueOf(leaf.field()).isPresent()
                && hazards.contains(new Hazard(Hazard.Kind.OTHER_THAN_PARTITION, leaf.name()))))) {
      return ColumnStats.UNKNOWN;
    }
    Long nulls = dropsRows && !Long.valueOf(0).equals(claimed.nulls()) ? null : claimed.nulls();
    boolean converted =
        stored != null
            && (stored.isUnsigned()
                || stored.hasNanos()
                || !stored.holds(leaf.type())
                || stored.isNarrowerFloat(leaf.type())
                || new LegacyCalendar(stored, leaf.field(), footer).mayBeIn(claimed.lower()));
    return converted
        ? new ColumnStats(null, null, nulls)
        : new ColumnStats(claimed.lower(), claimed.upper(), nulls);
  }

  /** What the footer has against a column's statistics, or null. */
  private @Nullable String refute(
      ColumnStats claimed,
      Type type,
      FooterHazards.@Nullable Leaf leaf,
      @Nullable ChunkTotals stored) {
    Long nulls = claimed.nulls();
    long storedNulls = stored == null ? rows : stored.nulls();
    if (nulls != null && type != Type.Simple.VARIANT && storedNulls >= 0 && storedNulls != nulls) {
      return "has " + Text.count(storedNulls, "null") + ", not " + nulls;
    }
    if (stored == null || leaf == null || !leaf.isComparable()) {
      return null;
    }
    Object lower = claimed.lower();
    Object upper = claimed.upper();
    // Values are left out of the message, since it goes to logs.
    if (lower != null && lies(stored.least(), lower, false)) {
      return "has a value below its minimum";
    }
    if (upper != null && lies(stored.greatest(), upper, true)) {
      return "has a value above its maximum";
    }
    // Spark takes bounds from the rows. Others sum up the row groups, and skip those with none.
    return (lower != null || upper != null)
            && stored.isPartlyBounded()
            && footer.property("org.apache.spark.version") == null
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
