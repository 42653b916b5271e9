package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.job.Jobs;
import dev.trifold.job.TargetChoice;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableTurnsTest {
  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final TableTurns turns = new TableTurns(1);

  @Test
  void aSecondLargeTableWaitsForTheFirstAndASmallOneDoesNot() throws InterruptedException {
    var second = new Thread(() -> turns.run(table("second", 3 << 20), TableTurnsTest::list));

    turns.run(
        table("first", 3 << 20),
        first -> {
          list(first);
          second.start();
          while (second.isAlive() && second.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
          turns.run(table("small", 100), TableTurnsTest::list);
          return assertThat(turns.describe(3)).isEqualTo("1 of 3 tables, 3 storage calls");
        });

    second.join();
    assertThat(turns.describe(3)).startsWith("3 of 3");
  }

  private TargetChoice table(String name, int logBytes) {
    Location table = Location.parse("s3://lake/" + name);
    storage.write(table.resolve("log"), new byte[logBytes]);
    return new TargetChoice(
        Jobs.of(
            table,
            TargetSettings.REMEMBERED,
            new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC())),
        Optional.empty(),
        List.of());
  }

  private static List<StoredFile> list(TargetChoice table) {
    return table.job().context().storage().list(table.job().table(), "");
  }
}
