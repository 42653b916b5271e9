package dev.trifold.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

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

  /** Each item changed, when its turn comes. */
  default <R> Cursor<R> map(Function<? super T, R> change) {
    return flatMap(item -> List.of(change.apply(item)));
  }

  /** Any number of items in place of each. */
  default <R> Cursor<R> flatMap(Function<? super T, List<R>> expand) {
    Cursor<T> outer = this;
    return new Cursor<>() {
      private Iterator<R> ready = Collections.emptyIterator();

      @Override
      public Optional<R> next() {
        while (!ready.hasNext()) {
          Optional<T> item = outer.next();
          if (item.isEmpty()) {
            return Optional.empty();
          }
          ready = expand.apply(item.get()).iterator();
        }
        return Optional.of(ready.next());
      }

      @Override
      public void close() {
        outer.close();
      }
    };
  }

  /** The items in lists that end once their weights reach a limit. */
  default Cursor<List<T>> batches(long limit, ToLongFunction<? super T> weight) {
    Cursor<T> outer = this;
    return new Cursor<>() {
      @Override
      public Optional<List<T>> next() {
        List<T> batch = new ArrayList<>();
        for (long sum = 0; sum < limit; ) {
          Optional<T> item = outer.next();
          if (item.isEmpty()) {
            break;
          }
          batch.add(item.get());
          sum += weight.applyAsLong(item.get());
        }
        return batch.isEmpty() ? Optional.empty() : Optional.of(batch);
      }

      @Override
      public void close() {
        outer.close();
      }
    };
  }

  /** The items of each part in turn. A part is opened when the one before it has ended. */
  static <T> Cursor<T> chain(List<Supplier<Cursor<T>>> parts) {
    Iterator<Supplier<Cursor<T>>> later = parts.iterator();
    return new Cursor<>() {
      private Cursor<T> part = Optional::empty;

      @Override
      public Optional<T> next() {
        Optional<T> item = part.next();
        while (item.isEmpty() && later.hasNext()) {
          part.close();
          part = Optional::empty;
          part = later.next().get();
          item = part.next();
        }
        return item;
      }

      @Override
      public void close() {
        part.close();
      }
    };
  }

  /** Runs each step through a guard, which may put a library's errors in our words. */
  default Cursor<T> guardedBy(Function<Supplier<Optional<T>>, Optional<T>> guard) {
    Cursor<T> outer = this;
    return new Cursor<>() {
      @Override
      public Optional<T> next() {
        return guard.apply(outer::next);
      }

      @Override
      public void close() {
        outer.close();
      }
    };
  }

  static <T> Cursor<T> over(Iterator<T> items) {
    return () -> items.hasNext() ? Optional.of(items.next()) : Optional.empty();
  }
}
