package dev.trifold.server.schedule;

import dev.trifold.job.Clients;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** The health of each store that the daemon has called. */
public final class StoreWatch {
  private final Clock clock;
  private final Map<String, StoreHealth> stores = new ConcurrentSkipListMap<>();

  private final Map<String, LastNotification> pulses = new ConcurrentHashMap<>();

  public StoreWatch(Clock clock) {
    this.clock = clock;
  }

  public StoreHealth of(Location location) {
    return named(Clients.storeOf(location));
  }

  /** For what is no store, but can hang like one, such as a catalog's database. */
  public StoreHealth named(String name) {
    return stores.computeIfAbsent(name, key -> new StoreHealth(key, clock));
  }

  /** A storage whose calls tell of their stores' health. */
  public Storage watched(Storage storage) {
    return new InterceptedStorage(
        storage,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            return of(locations.iterator().next()).call(proceed);
          }

          /** A copy may rightly take minutes. Its reads, the polls and the probes show a hang. */
          @Override
          public <T> T aroundSplice(Location file, Supplier<T> proceed) {
            return proceed.get();
          }
        });
  }

  /** One for each store that does not answer. */
  public List<ErrorRecord> problems() {
    return stores.values().stream().flatMap(store -> store.problem().stream()).toList();
  }

  LastNotification eventsOf(Location location) {
    return pulses.computeIfAbsent(Clients.storeOf(location), key -> new LastNotification());
  }

  void check(Execution execution) {
    stores.values().forEach(store -> store.check(execution));
  }
}
