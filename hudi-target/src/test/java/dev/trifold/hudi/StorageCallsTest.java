package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.trifold.spi.Target;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageCallsTest {
  private final Versions table = new Versions();
  private final List<String> calls = Collections.synchronizedList(new ArrayList<>());
  private final Storage counted =
      new InterceptedStorage(
          table.storage,
          new InterceptedStorage.Interceptor() {
            @Override
            public <T> T around(Call call, Collection<Location> files, Supplier<T> proceed) {
              String name = files.iterator().next().name();
              calls.add(
                  call + " " + name.replaceAll("^(\\d+\\.|trifold-|\\.files.*?\\.)|[-.]\\d.*", ""));
              return proceed.get();
            }
          });

  @Test
  void aColdSyncWithNothingToDoWritesNothing() {
    table.then("1a").sync(table.target());

    table.sync(Versions.target(counted, 100));

    assertThat(calls)
        .containsExactly(
            "LIST .hoodie",
            "LIST .hoodie",
            "LIST files",
            "READ hoodie.properties",
            "READ step",
            "LIST .hoodie");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 60_000})
  void aWarmCommitMakesTheSameCallsAtAnySize(int size) {
    List<String> files = new ArrayList<>(IntStream.range(0, size).mapToObj(i -> "1f" + i).toList());
    Target target = Versions.target(counted, 100);
    table.then(files.toArray(String[]::new)).sync(target);
    table.sync(target);

    files.add("2new");
    assertThat(callsToFollow(files, target))
        .containsExactly(
            "LIST .hoodie",
            "LIST .hoodie",
            "LIST files",
            "CREATE step",
            "WRITE log",
            "LIST .hoodie",
            "CREATE replacecommit",
            "LIST .hoodie");

    files.set(0, "1other");
    assertThat(callsToFollow(files, target))
        .containsExactly(
            "LIST .hoodie",
            "LIST .hoodie",
            "LIST files",
            "CREATE intent",
            "CREATE step",
            "WRITE log",
            "LIST .hoodie",
            "CREATE replacecommit",
            "DELETE intent",
            "LIST .hoodie");
    assertThat(table.checkedVersion()).isEqualTo(2);
  }

  /**
   * With the reads of the Delta commit and of a footer after the first, these are seven round
   * trips.
   */
  @Test
  void aWarmCommitThatAddsAndRemovesWaitsFiveTimes() {
    Queue<CyclicBarrier> partners = new ConcurrentLinkedQueue<>();
    Storage meeting =
        new InterceptedStorage(
            counted,
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(Call call, Collection<Location> files, Supplier<T> proceed) {
                CyclicBarrier together = partners.poll();
                if (together != null) {
                  assertThatCode(() -> together.await(1, TimeUnit.MINUTES))
                      .doesNotThrowAnyException();
                }
                return proceed.get();
              }
            });
    Target target = table.target(meeting, new ParallelCalls(task -> new Thread(task).start(), 16));
    table.churn(1).sync(target);
    table.sync(target);
    for (int atOnce : List.of(3, 2, 2, 1, 2)) {
      partners.addAll(Collections.nCopies(atOnce, new CyclicBarrier(atOnce)));
    }
    calls.clear();
    table.churn(1).sync(target);
    assertThat(calls).hasSize(10);
  }

  @Test
  void aBacklogHasOneClaimAndOneLogAndWritesOnlyTheKeptCommits() {
    table.holdingBack().churn(1).sync(table.target());
    table.churn(300).sync(Versions.target(counted, 30));
    assertThat(
            calls.subList(0, calls.lastIndexOf("CREATE replacecommit") + 1).stream()
                .collect(Collectors.groupingBy(call -> call, Collectors.counting())))
        .containsEntry("READ step", 1L)
        .containsEntry("CREATE step", 1L)
        .containsEntry("WRITE log", 1L)
        .containsEntry("CREATE replacecommit", 30L)
        .containsEntry("CREATE intent", 30L)
        .containsEntry("LIST .hoodie", 2L + 2);
    assertThat(table.checkedVersion()).isEqualTo(300);
  }

  @Test
  void aWriteThatIsRefusedAfterItsUploadWritesNothing() {
    table.churn(1).sync(table.target());
    List<StoredFile> before = table.stored();
    table.churn(1).write(table.target(), 1, Target.Mode.INCREMENTAL, (write, position) -> true);
    assertThat(table.stored()).isEqualTo(before);
  }

  private List<String> callsToFollow(List<String> files, Target target) {
    calls.clear();
    table.then(files.toArray(String[]::new)).sync(target);
    return calls;
  }
}
