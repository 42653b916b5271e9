package dev.trifold.storage;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Records the calls that reach a storage, so that cost can be tested without a clock. */
public final class CallLog implements InterceptedStorage.Interceptor {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Storage storage;

  public CallLog(Storage real) {
    storage = new InterceptedStorage(real, this);
  }

  /** The storage to hand to the code under test. */
  public Storage storage() {
    return storage;
  }

  @Override
  public <T> T around(
      InterceptedStorage.Call call, Collection<Location> locations, Supplier<T> proceed) {
    calls.add(call + " " + locations.iterator().next().name());
    return proceed.get();
  }

  /** The calls since the last time this was asked, each as {@code READ v1.metadata.json}. */
  public List<String> take() {
    List<String> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }

  /** Like {@link #take}, but only the calls that change something. */
  public List<String> takeChanges() {
    return take().stream()
        .filter(call -> InterceptedStorage.Call.valueOf(call.split(" ")[0]).mutates())
        .toList();
  }
}
