package dev.trifold.parquet.copy;

import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A chunk with one value, or null, in every row. All its batches but the last are one object. */
final class ConstantChunk implements ChunkValues {
  private static final int ROWS_PER_PAGE = 1 << 15;

  private final CopiedColumn.Repeated column;
  private final @Nullable PlainValues dictionary;
  private long rowsLeft;
  private @Nullable ValueBatch batch;

  ConstantChunk(CopiedColumn.Repeated column, long rows) {
    this.column = column;
    this.rowsLeft = rows;
    // Parquet has no dictionaries of booleans.
    this.dictionary =
        column.value() == null || column.value() instanceof Boolean ? null : column.values(1);
  }

  @Override
  public @Nullable PlainValues dictionary() {
    return dictionary;
  }

  @Override
  public @Nullable ValueBatch next() {
    int rows = (int) Math.min(rowsLeft, ROWS_PER_PAGE);
    if (rows == 0) {
      return null;
    }
    rowsLeft -= rows;
    if (batch == null || batch.size() != rows) {
      int[] zeros = new int[rows];
      int[] definitions = new int[rows];
      Arrays.fill(definitions, column.value() == null ? 0 : 1);
      batch =
          dictionary == null
              ? new ValueBatch(zeros, definitions, column.values(rows), null)
              : new ValueBatch(zeros, definitions, dictionary, zeros);
    }
    return batch;
  }
}
