package dev.trifold.parquet.copy;

import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** A chunk of the source without its deleted rows. */
final class LiveRows implements ChunkValues {
  private final ChunkValues source;
  private final SchemaNode leaf;
  private final IntIterator deleted;
  private long nextDeleted;
  private long row = -1;
  private boolean rowIsKept = true;

  /** Takes the deleted rows as places in the row group. */
  LiveRows(ChunkValues source, SchemaNode leaf, RoaringBitmap deleted) {
    this.source = source;
    this.leaf = leaf;
    this.deleted = deleted.getIntIterator();
    findNextDeleted();
  }

  @Override
  public @Nullable PlainValues dictionary() {
    return source.dictionary();
  }

  @Override
  public @Nullable ValueBatch next() {
    for (ValueBatch read = source.next(); read != null; read = source.next()) {
      ValueBatch batch = withoutDeleted(read);
      if (batch.size() > 0) {
        return batch;
      }
    }
    return null;
  }

  private ValueBatch withoutDeleted(ValueBatch batch) {
    var dropped = new BitSet();
    if (leaf.repetition() == 0) {
      for (; nextDeleted <= row + batch.size(); findNextDeleted()) {
        dropped.set((int) (nextDeleted - row - 1));
      }
      row += batch.size();
    } else {
      int[] repetitions = batch.repetitions();
      for (int i = 0; i < repetitions.length; i++) {
        if (repetitions[i] == 0) {
          rowIsKept = ++row != nextDeleted;
          if (!rowIsKept) {
            findNextDeleted();
          }
        }
        if (!rowIsKept) {
          dropped.set(i);
        }
      }
    }
    return dropped.isEmpty() ? batch : batch.without(dropped, leaf.definition());
  }

  private void findNextDeleted() {
    nextDeleted = deleted.hasNext() ? deleted.next() : Long.MAX_VALUE;
  }
}
