package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Delta tables in memory, under {@code s3://lake}, whose daemons' calls are seen and can be held.
 */
final class Bucket {
  static final Location ROOT = Location.parse("s3://lake");

  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final DeltaTables tables = new DeltaTables(storage, ROOT);
  private final Queue<String> calls = new ConcurrentLinkedQueue<>();
  private volatile BiConsumer<Call, String> beforeCall = (call, path) -> {};

  DeltaTables tables() {
    return tables;
  }

  Storage storage() {
    return storage;
  }

  /** Runs before each of a daemon's calls, with the path below the bucket. It may wait or throw. */
  void beforeCall(BiConsumer<Call, String> hook) {
    beforeCall = hook;
  }

  /** Makes calls for paths with this start wait until the latch opens, or they are interrupted. */
  CountDownLatch hold(String start, CountDownLatch reached) {
    return hold(path -> path.startsWith(start), reached);
  }

  /** Holds the writing of data files. */
  CountDownLatch holdCopies() {
    return hold(path -> path.endsWith(".parquet"), new CountDownLatch(0));
  }

  private CountDownLatch hold(Predicate<String> held, CountDownLatch reached) {
    var release = new CountDownLatch(1);
    beforeCall(
        (call, path) -> {
          if (call.mutates() && held.test(path)) {
            reached.countDown();
            try {
              release.await();
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
              throw TrifoldException.failed(ErrorCode.INTERRUPTED, "The call was stopped.", "");
            }
          }
        });
    return release;
  }

  /** Waits until a table has been polled many more times, and gives all calls made meanwhile. */
  List<String> callsDuringPollsOf(String table) {
    calls.clear();
    String question = "STAT " + table + "/_delta_log/0";
    Client.eventually(
        () ->
            assertThat(calls).filteredOn(call -> call.startsWith(question)).hasSizeGreaterThan(40));
    return List.copyOf(calls);
  }

  Storage forDaemon() {
    return new InterceptedStorage(
        storage,
        new InterceptedStorage.Interceptor() {
          @Override
          public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
            String path = locations.iterator().next().relativeTo(ROOT).orElse("");
            calls.add(call + " " + path);
            beforeCall.accept(call, path);
            return proceed.get();
          }
        });
  }
}
