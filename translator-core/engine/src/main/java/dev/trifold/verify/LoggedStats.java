package dev.trifold.verify;

import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.spi.ReadBack;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one version of the source lets a target claim about the columns of a file. */
final class LoggedStats {
  private final TableState state;
  private final List<Column> leaves;
  private final List<String> names;

  /** For each leaf, its place among the partition columns, or -1. */
  private final int[] partitionIndex;

  LoggedStats(TableState state) {
    this.state = state;
    this.leaves = Column.leavesOf(state.schema());
    this.names = leaves.stream().map(Column::name).toList();
    this.partitionIndex =
        leaves.stream()
            .mapToInt(
                leaf -> leaf.path().size() == 1 ? state.partitionBy().indexOf(leaf.field()) : -1)
            .toArray();
  }

  TableState state() {
    return state;
  }

  /** The names of {@link Column#leavesOf}. */
  List<String> columns() {
    return names;
  }

  Type typeOf(int leaf) {
    return leaves.get(leaf).type();
  }

  ColumnStats of(DataFile file, int leaf) {
    if (partitionIndex[leaf] < 0) {
      return file.stats().isEmpty() ? ColumnStats.UNKNOWN : file.stats().get(leaf);
    }
    Object value = file.partition().get(partitionIndex[leaf]);
    boolean isNaN = value instanceof Number number && Double.isNaN(number.doubleValue());
    Object bound = isNaN ? null : value;
    return file.rows().isEmpty()
        ? ColumnStats.UNKNOWN
        : new ColumnStats(bound, bound, value == null ? file.rows().getAsLong() : 0);
  }

  /** The file as a target lists it that claims all of this and no more. It has no deletes. */
  ReadBack.Listed asListed(DataFile file, long storedBytes) {
    Map<String, ColumnStats> stats = new HashMap<>();
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      ColumnStats known = of(file, leaf);
      if (!known.isUnknown()) {
        stats.put(names.get(leaf), known);
      }
    }
    return new ReadBack.Listed(
        file.location(),
        storedBytes,
        file.rows(),
        file.partition(),
        stats,
        0,
        () -> LongStream.empty().iterator());
  }

  /** Equal for two listings that say the same, deletes apart. */
  static Fingerprint digestOf(ReadBack.Listed file) {
    long digest = Fingerprint.of(file.location()).low();
    digest = Fingerprint.mix(Fingerprint.mix(digest + file.bytes()) + file.rows().orElse(-1));
    long columns = 0;
    for (var column : file.stats().entrySet()) {
      ColumnStats stats = column.getValue();
      columns +=
          digestOf(
              stats.nulls(),
              digestOf(stats.upper(), digestOf(stats.lower(), digestOf(column.getKey(), 0))));
    }
    return new Fingerprint(digest + Fingerprint.ofValues(file.partition()).low(), columns);
  }

  private static long digestOf(@Nullable Object value, long soFar) {
    long bits;
    if (value instanceof Long || value instanceof Integer) {
      bits = ((Number) value).longValue();
    } else if (value instanceof Double number) {
      bits = Double.doubleToLongBits(number);
    } else if (value instanceof String text) {
      bits = Fingerprint.of(text).low();
    } else {
      bits = Fingerprint.ofValues(Collections.singletonList(value)).low();
    }
    return Fingerprint.mix(Fingerprint.mix(soFar) + bits + 1);
  }
}
