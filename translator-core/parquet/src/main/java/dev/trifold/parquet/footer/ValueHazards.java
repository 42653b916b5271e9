package dev.trifold.parquet.footer;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Finds the hazards that depend on a data file's values, and not on its schema alone. */
final class ValueHazards {
  /**
   * Every sync pays for a column that is read, so for a hazard that only some readers mind, a
   * larger one is assumed to have it.
   */
  private static final long SMALL_COLUMN_BYTES = 64 << 10;

  /** The microseconds since 1970 that 64 bits of nanoseconds hold. */
  private static final long MAX_NANOS_IN_MICROS = Long.MAX_VALUE / 1000;

  private final Storage storage;
  private final Location file;
  private final ParquetFooter footer;
  private final List<Hazard> found;

  ValueHazards(Storage storage, Location file, ParquetFooter footer, List<Hazard> found) {
    this.storage = storage;
    this.file = file;
    this.footer = footer;
    this.found = found;
  }

  /** Takes the statistics that the log gives, and that the footer has not refuted. */
  void check(FooterHazards.Leaf leaf, StoredColumn stored, ChunkTotals totals, ColumnStats logged) {
    if (stored.hasNewerEncoding()) {
      found.add(new Hazard(Hazard.Kind.NEEDS_ROW_READER, leaf.column()));
    }
    Type type = leaf.field().type();
    if (StoredForms.hasMisleadingBloomFilter(stored, type)) {
      found.add(new Hazard(Hazard.Kind.UNLISTED_FORM, leaf.column()));
    }
    if (type != Type.Simple.DATE
        && type != Type.Simple.TIMESTAMP
        && type != Type.Simple.TIMESTAMP_NTZ) {
      return;
    }
    var scan = new ColumnScan(storage, file, footer, leaf.node());
    var calendar = new LegacyCalendar(stored, leaf.field(), footer, totals);
    boolean unsettled = calendar.isUnsettled(logged.lower());
    boolean bounded = logged.lower() != null && logged.upper() != null;
    boolean needsRange = stored.isInt96() && !bounded && !totals.isAllNull();
    Optional<LongSummaryStatistics> range =
        (unsettled || needsRange) && scan.isWithin(unsettled ? Long.MAX_VALUE : SMALL_COLUMN_BYTES)
            ? Optional.of(scan.range())
            : Optional.empty();
    if (unsettled
        ? range.map(values -> calendar.moves(values.getMin())).orElse(true)
        : calendar.isIn(logged.lower())) {
      found.add(new Hazard(Hazard.Kind.LEGACY_CALENDAR, leaf.column()));
    }
    boolean distant =
        needsRange
            ? range.map(values -> isDistant(values.getMin(), values.getMax())).orElse(true)
            : logged.lower() instanceof Long least
                && logged.upper() instanceof Long greatest
                && isDistant(least, greatest);
    if (stored.isInt96() && distant) {
      found.add(new Hazard(Hazard.Kind.DISTANT_INT96, leaf.column()));
    }
  }

  /**
   * A null array is a null in each of its leaves, as an empty one is, so only levels tell them
   * apart.
   */
  void check(FooterHazards.NullableArray array) {
    List<SchemaNode> leaves = array.node().leaves().toList();
    if (leaves.stream()
        .anyMatch(
            leaf ->
                new ChunkTotals(StoredColumn.of(footer.metadata(), leaf), Type.Simple.BINARY)
                        .nulls()
                    == 0)) {
      return;
    }
    boolean mayBeNull =
        leaves.stream()
            .map(leaf -> new ColumnScan(storage, file, footer, leaf))
            .filter(scan -> scan.isWithin(SMALL_COLUMN_BYTES))
            .findFirst()
            .map(scan -> scan.hasDefinition(array.node().definition() - 1))
            .orElse(true);
    if (mayBeNull) {
      found.add(new Hazard(Hazard.Kind.NULL_ARRAY_OF_STRUCTS, array.column()));
    }
  }

  private static boolean isDistant(long least, long greatest) {
    return least < -MAX_NANOS_IN_MICROS || greatest > MAX_NANOS_IN_MICROS;
  }
}
