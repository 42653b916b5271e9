package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.ParallelCalls;
import java.time.Clock;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HistoryByTimeTest extends CommandFixture {
  @Test
  void keepsTheVersionsOfATimeBeyondTheCountAndRemembersThat() {
    run("sync", path, "--to", "iceberg", "--keep-snapshots", "2", "--keep-for", "7d");
    String since = historySince();
    commitAndSync(5);
    assertThat(kept()).isEqualTo(6);
    assertThat(historySince()).isEqualTo(since);
    assertThat(run("status", path).out()).contains("time travel reaches back to");

    run("sync", path, "--keep-for", "off");
    commitAndSync(1);

    assertThat(kept()).isEqualTo(2);
    assertThat(Instant.parse(historySince())).isAfter(Instant.parse(since));
  }

  @Test
  void olderVersionsGoByTheCountAlone() {
    run("sync", path, "--to", "iceberg", "--keep-snapshots", "2", "--keep-for", "1ms");

    commitAndSync(5);

    assertThat(kept()).isEqualTo(2);
  }

  private void commitAndSync(int commits) {
    for (int i = 0; i < commits; i++) {
      table.append(1);
      assertThat(run("sync", path).status()).isZero();
    }
  }

  private String historySince() {
    return run("status", path, "--to", "iceberg", "--json").field("history_since").get(0);
  }

  private int kept() {
    return TargetRef.in(
            table.location(),
            Format.ICEBERG.provider(),
            TargetSettings.REMEMBERED,
            new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC()))
        .admin()
        .history()
        .size();
  }
}
