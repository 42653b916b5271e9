package dev.trifold.parquet.copy;

import static java.util.Objects.requireNonNull;

import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chunk whose dictionary has only the values that its rows use, so that none of a deleted row
 * stays.
 */
final class LiveDictionary implements ChunkValues {
  private final ChunkValues rows;
  private final PlainValues used;

  /** By an id of the source's dictionary, that of the same value here. */
  private final int[] newIds;

  private LiveDictionary(ChunkValues rows, BitSet unused) {
    PlainValues stored = requireNonNull(rows.dictionary());
    this.rows = rows;
    this.used = stored.without(unused);
    this.newIds = new int[stored.count()];
    for (int id = unused.nextClearBit(0), count = 0;
        id < newIds.length;
        id = unused.nextClearBit(id + 1)) {
      newIds[id] = count++;
    }
  }

  /**
   * Reads a chunk that has a dictionary twice, the first time only until it has met every value.
   */
  static ChunkValues of(Supplier<ChunkValues> open) {
    ChunkValues first = open.get();
    PlainValues stored = first.dictionary();
    if (stored == null) {
      return first;
    }
    var unused = new BitSet();
    unused.set(0, stored.count());
    while (!unused.isEmpty()) {
      ValueBatch batch = first.next();
      if (batch == null) {
        return new LiveDictionary(open.get(), unused);
      }
      for (int id : Objects.requireNonNullElse(batch.ids(), new int[0])) {
        unused.clear(id);
      }
    }
    return open.get();
  }

  @Override
  public @Nullable PlainValues dictionary() {
    return used.count() == 0 ? null : used;
  }

  @Override
  public @Nullable ValueBatch next() {
    ValueBatch batch = rows.next();
    int[] ids = batch == null ? null : batch.ids();
    if (batch == null || ids == null) {
      return batch;
    }
    int[] renumbered = new int[ids.length];
    Arrays.setAll(renumbered, i -> newIds[ids[i]]);
    return new ValueBatch(
        batch.repetitions(), batch.definitions(), used, used.count() == 0 ? null : renumbered);
  }
}
