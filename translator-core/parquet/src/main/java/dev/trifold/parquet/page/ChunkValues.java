package dev.trifold.parquet.page;

import org.jspecify.annotations.Nullable;

/** The content of one column chunk, to be read once. */
public interface ChunkValues {
  /** Null if the chunk has none. */
  @Nullable PlainValues dictionary();

  /** The next entries, at least one, or null at the end. */
  @Nullable ValueBatch next();
}
