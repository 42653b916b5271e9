package dev.trifold.model;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;

/** Items that are read as they are asked for. Whoever gets a cursor closes it. */
public interface Cursor<T> extends AutoCloseable {
  /** The next item, or empty at the end. */
  Optional<T> next();

  @Override
  default void close() {}

  /** Hands over all remaining items, and closes the cursor. */
  default void drain(Consumer<? super T> action) {
    try {
      for (Optional<T> item = next(); item.isPresent(); item = next()) {
        action.accept(item.get());
      }
    } finally {
      close();
    }
  }

  static <T> Cursor<T> over(Iterator<T> items) {
    return () -> items.hasNext() ? Optional.of(items.next()) : Optional.empty();
  }
}
