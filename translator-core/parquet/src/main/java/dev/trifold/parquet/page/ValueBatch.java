package dev.trifold.parquet.page;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive entries of one column: a pair of levels for each, and a value for each that is not
 * null. Nobody changes its arrays.
 */
public final class ValueBatch {
  private final int[] repetitions;
  private final int[] definitions;
  private final PlainValues values;
  private final int @Nullable [] ids;

  /**
   * Makes a batch.
   *
   * @param values the entries' values, or with {@code ids} the chunk's dictionary
   * @param ids each value's place in the dictionary
   */
  public ValueBatch(
      int[] repetitions, int[] definitions, PlainValues values, int @Nullable [] ids) {
    this.repetitions = repetitions;
    this.definitions = definitions;
    this.values = values;
    this.ids = ids;
  }

  public int size() {
    return definitions.length;
  }

  public int[] repetitions() {
    return repetitions;
  }

  public int[] definitions() {
    return definitions;
  }

  public PlainValues values() {
    return values;
  }

  public int @Nullable [] ids() {
    return ids;
  }

  public int valueCount() {
    return ids == null ? values.count() : ids.length;
  }

  /** How many rows start here. */
  public int rows() {
    int rows = 0;
    for (int level : repetitions) {
      rows += level == 0 ? 1 : 0;
    }
    return rows;
  }

  /** All but some entries. Those at the greatest definition level have values. */
  public ValueBatch without(BitSet dropped, int maxDefinition) {
    BitSet droppedValues = valueCount() == size() ? dropped : valuesOf(dropped, maxDefinition);
    return new ValueBatch(
        without(repetitions, dropped),
        without(definitions, dropped),
        ids == null ? values.without(droppedValues) : values,
        ids == null ? null : without(ids, droppedValues));
  }

  private static int[] without(int[] numbers, BitSet dropped) {
    int[] kept = new int[numbers.length - dropped.cardinality()];
    for (int count = 0, to = 0; count < kept.length; ) {
      int from = dropped.nextClearBit(to);
      to = dropped.nextSetBit(from);
      int length = (to < 0 ? numbers.length : to) - from;
      System.arraycopy(numbers, from, kept, count, length);
      count += length;
    }
    return kept;
  }

  private BitSet valuesOf(BitSet entries, int maxDefinition) {
    var found = new BitSet();
    int value = 0;
    int counted = 0;
    for (int entry = entries.nextSetBit(0); entry >= 0; entry = entries.nextSetBit(entry + 1)) {
      for (; counted < entry; counted++) {
        value += definitions[counted] == maxDefinition ? 1 : 0;
      }
      if (definitions[entry] == maxDefinition) {
        found.set(value);
      }
    }
    return found;
  }
}
