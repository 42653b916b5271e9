package dev.trifold.parquet.footer;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.StringBounds;
import dev.trifold.model.Type;
import dev.trifold.model.ValueOrder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.jspecify.annotations.Nullable;

/** Takes from a footer the statistics that every reader may skip a file by. */
final class FooterStats {
  /** Before 1.10 it left NaN out of its bounds, as other writers still do. */
  private static final Pattern PARQUET_JAVA_SINCE_1_10 =
      Pattern.compile("parquet-mr version (1\\.\\d\\d|[2-9])");

  private final ParquetFooter footer;
  private final String writer;
  private final boolean showsNaN;

  FooterStats(ParquetFooter footer) {
    this.footer = footer;
    this.writer = String.valueOf(footer.metadata().getCreated_by());
    this.showsNaN = PARQUET_JAVA_SINCE_1_10.matcher(writer).lookingAt();
  }

  /** Gives the footer's statistics of one column, and the log's for each that it lacks. */
  ColumnStats of(
      FooterHazards.Leaf leaf, StoredColumn stored, ChunkTotals totals, ColumnStats logged) {
    if (stored.chunks().size() != footer.metadata().getRow_groupsSize()) {
      return logged;
    }
    long rows = footer.metadata().getNum_rows();
    long counted = totals.nulls();
    Object least = totals.least();
    Object greatest = totals.greatest();
    Long nulls = counted >= 0 && counted <= rows ? Long.valueOf(counted) : logged.nulls();
    if (least == null
        || greatest == null
        || !totals.isWhollyBounded()
        || !isOrdered(leaf, stored)
        || ValueOrder.compare(least, greatest) > 0) {
      return counted == rows
          ? new ColumnStats(null, null, nulls)
          : new ColumnStats(logged.lower(), logged.upper(), nulls);
    }
    if (counted == rows) {
      return logged;
    }
    Object upper = upper(greatest);
    return new ColumnStats(lower(least), upper == null ? logged.upper() : upper, nulls);
  }

  /** Readers split a file at these, and take a row group with the split that holds its middle. */
  long[] rowGroupOffsets() {
    long[] offsets = new long[footer.metadata().getRow_groupsSize()];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = Long.MAX_VALUE;
      for (ColumnChunk chunk : footer.metadata().getRow_groups().get(i).getColumns()) {
        offsets[i] =
            Math.min(
                offsets[i],
                chunk.isSetMeta_data() ? ParquetFooter.firstPageOf(chunk.getMeta_data()) : -1);
      }
      if (offsets[i] <= (i == 0 ? 0 : offsets[i - 1]) || offsets[i] >= footer.fileBytes()) {
        return new long[0];
      }
    }
    return offsets;
  }

  /** Whether its bounds are in the order in which readers compare the column. */
  private boolean isOrdered(FooterHazards.Leaf leaf, StoredColumn stored) {
    Type type = leaf.field().type();
    List<ColumnOrder> orders = footer.metadata().getColumn_orders();
    int chunk = leaf.node().chunk();
    if ((orders == null || chunk >= orders.size())
        ? stored.isBytes()
        : !orders.get(chunk).isSetTYPE_ORDER()) {
      return false;
    }
    // Writers have compared the bytes of decimals wrongly: all if they vary in length, and Arrow
    // before 4.0.
    boolean misordered =
        type instanceof Type.Decimal
            && stored.isBytes()
            && (stored.element().getType() == org.apache.parquet.format.Type.BYTE_ARRAY
                || writer.startsWith("parquet-cpp version"));
    return !misordered && !leaf.field().collated() && leaf.isListed();
  }

  private static Object lower(Object least) {
    if (least instanceof String text) {
      return StringBounds.lower(text);
    }
    if (least instanceof ByteBuffer bytes) {
      return bytes.slice(0, Math.min(bytes.remaining(), StringBounds.DEFAULT_PREFIX));
    }
    // Either zero may stand for both.
    return least.equals(0.0) ? (Object) (-0.0) : least.equals(0.0f) ? (Object) (-0.0f) : least;
  }

  private @Nullable Object upper(Object greatest) {
    if (greatest instanceof String text) {
      return StringBounds.upper(text, StringBounds.DEFAULT_PREFIX);
    }
    if (greatest instanceof ByteBuffer bytes) {
      return bytes.remaining() <= StringBounds.DEFAULT_PREFIX ? bytes : null;
    }
    if (greatest instanceof Double || greatest instanceof Float) {
      // Spark takes NaN as the greatest value, so the bound must prove that there is none.
      return !showsNaN
          ? null
          : greatest.equals(-0.0)
              ? (Object) 0.0
              : greatest.equals(-0.0f) ? (Object) 0.0f : greatest;
    }
    return greatest;
  }
}
