package dev.trifold.parquet.copy;

import static java.util.Objects.requireNonNull;

import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import dev.trifold.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A chunk of the source with its values and levels converted. It keeps the source's dictionary, so
 * that no value is hashed again.
 */
final class ChangedChunk implements ChunkValues {
  private final Location file;
  private final ChunkValues source;
  private final CopiedColumn.FromSource column;
  private final int width;

  private final @Nullable PlainValues dictionary;

  ChangedChunk(Location file, ChunkValues source, CopiedColumn.FromSource column) {
    this.file = file;
    this.source = source;
    this.column = column;
    this.width = PlainValues.widthOf(column.descriptor());

    PlainValues stored = column.levels().struct() == null ? source.dictionary() : null;
    try {
      this.dictionary = stored == null ? null : column.conversion().apply(stored, width);
    } catch (ArithmeticException | NumberFormatException e) {
      throw CopyRefusals.doesNotFit(file, column.name(), e);
    }
  }

  @Override
  public @Nullable PlainValues dictionary() {
    return dictionary;
  }

  @Override
  public @Nullable ValueBatch next() {
    try {
      for (ValueBatch read = source.next(); read != null; read = source.next()) {
        ValueBatch batch = column.levels().apply(read);
        if (batch.size() > 0) {
          PlainValues values =
              batch.ids() == null
                  ? column.conversion().apply(batch.values(), width)
                  : requireNonNull(dictionary);
          return new ValueBatch(batch.repetitions(), batch.definitions(), values, batch.ids());
        }
      }
      return null;
    } catch (ArithmeticException | NumberFormatException e) {
      throw CopyRefusals.doesNotFit(file, column.name(), e);
    }
  }
}
