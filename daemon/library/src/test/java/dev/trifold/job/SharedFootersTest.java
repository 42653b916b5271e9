package dev.trifold.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncOptions;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class SharedFootersTest {
  /** More files than the syncs may be apart, and than their footers' memory holds. */
  @Test
  void theTargetsOfOneSyncFetchEachFooterOnceBetweenThem() {
    Storage memory = new MemoryStorage(Clock.systemUTC());
    TestTable table = TestTable.create(memory, Location.parse("s3://lake/orders"));
    List<String> files = table.append(60_000);
    var calls = new CallLog(memory);
    ExecutorService threads = Executors.newCachedThreadPool();
    var job =
        Jobs.of(
            table.location(),
            TargetSettings.REMEMBERED,
            new SyncContext(calls.storage(), new ParallelCalls(threads, 8), Clock.systemUTC()));

    try {
      assertThat(job.sync(List.of(), target -> SyncOptions.DEFAULT))
          .hasSize(2)
          .allMatch(result -> result.filesAdded() == files.size());
    } finally {
      threads.shutdown();
    }

    assertThat(
            calls.take().stream()
                .filter(call -> call.startsWith("READ") && call.contains("part-"))
                .count())
        .isEqualTo(files.size());
  }
}
