package dev.trifold.storage;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Overlaps independent storage calls, a bounded number at a time. A caller that waits for a call
 * that has not started runs it itself, so a busy or direct executor is never a deadlock.
 */
public final class ParallelCalls {
  /** Runs everything on the caller's thread, in order. */
  public static final ParallelCalls NONE = new ParallelCalls(Runnable::run, 1);

  private final Executor executor;
  private final int width;

  public ParallelCalls(Executor executor, int width) {
    this.executor = executor;
    this.width = width;
  }

  /** How many calls one job should have under way. */
  public int width() {
    return width;
  }

  /** Starts a call. The supplier waits for its result, and throws what it threw. */
  public <T> Supplier<T> start(Supplier<T> call) {
    var task = new FutureTask<T>(call::get);
    executor.execute(task);
    return () -> await(task);
  }

  /** Hands over work that may as well stay undone, as it does if no thread is free. */
  public void offer(Runnable work) {
    executor.execute(work);
  }

  /** Applies a call to each input, and gives the results in the inputs' order. */
  public <I, T> List<T> map(List<I> inputs, Function<I, T> call) {
    if (inputs.size() == 1) {
      return List.of(call.apply(inputs.get(0)));
    }
    List<T> results = new ArrayList<>(inputs.size());
    ahead(inputs, call).forEachRemaining(results::add);
    return results;
  }

  /** Like {@link #map}, for many quick calls: each thread takes an equal share in one go. */
  public <I, T> List<T> mapInSlices(List<I> inputs, Function<I, T> call) {
    int slices = Math.min(width, inputs.size());
    return map(
            IntStream.range(0, slices).boxed().toList(),
            slice ->
                inputs
                    .subList(slice * inputs.size() / slices, (slice + 1) * inputs.size() / slices)
                    .stream()
                    .map(call)
                    .toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Like {@link #map}, but holds only {@link #width} results at a time. */
  public <I, T> Iterator<T> ahead(List<I> inputs, Function<I, T> call) {
    Iterator<I> waiting = inputs.iterator();
    Deque<Supplier<T>> started = new ArrayDeque<>();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return waiting.hasNext() || !started.isEmpty();
      }

      @Override
      public T next() {
        while (waiting.hasNext() && started.size() < width) {
          I input = waiting.next();
          started.add(start(() -> call.apply(input)));
        }
        return started.remove().get();
      }
    };
  }

  /** Runs the task unless another thread has begun it, and gives its result. */
  public static <T> T await(FutureTask<T> task) {
    task.run();
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.INTERRUPTED,
          "The sync was stopped.",
          "Sync again.",
          e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e);
    }
  }
}
