package dev.trifold.parquet.copy;

import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a column's levels differ in the copy. Renamed and wrapped groups need no such change.
 *
 * @param requiredKeys the definition levels of the optional map keys above the column, which the
 *     standard wants required
 * @param struct if only the nullness of a struct above the column is kept, that struct
 */
record LevelChange(List<Integer> requiredKeys, @Nullable SchemaNode struct) {
  static final LevelChange NONE = new LevelChange(List.of(), null);

  boolean isNone() {
    return requiredKeys.isEmpty() && struct == null;
  }

  LevelChange requiring(SchemaNode key) {
    return new LevelChange(
        Stream.concat(requiredKeys.stream(), Stream.of(key.definition())).toList(), struct);
  }

  LevelChange keepingOnly(SchemaNode group) {
    return new LevelChange(requiredKeys, group);
  }

  /** The level in the copy of a level of the source. */
  int definition(int stored) {
    int kept = struct == null ? stored : Math.min(stored, struct.definition());
    int level = kept;
    for (int key : requiredKeys) {
      level -= key <= kept ? 1 : 0;
    }
    return level;
  }

  /**
   * Gives a batch with no entry if all were inside the struct's own arrays. Throws {@link
   * ArithmeticException} on a null key.
   */
  ValueBatch apply(ValueBatch batch) {
    if (isNone()) {
      return batch;
    }
    int[] repetitions = new int[batch.size()];
    int[] definitions = new int[batch.size()];
    int count = 0;
    for (int i = 0; i < batch.size(); i++) {
      if (requiredKeys.contains(batch.definitions()[i] + 1)) {
        throw new ArithmeticException("a null key");
      }
      if (struct == null || batch.repetitions()[i] <= struct.repetition()) {
        repetitions[count] = batch.repetitions()[i];
        definitions[count++] = definition(batch.definitions()[i]);
      }
    }
    return struct == null
        ? new ValueBatch(repetitions, definitions, batch.values(), batch.ids())
        : new ValueBatch(
            Arrays.copyOf(repetitions, count),
            Arrays.copyOf(definitions, count),
            new PlainValues(Integer.BYTES, 0),
            null);
  }
}
