package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.sync.Copied;
import dev.trifold.sync.SyncResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class BoundedHistoryTest {
  private final RunHistory history = new RunHistory();

  @Test
  void onlyTheNewestRunsAndSamplesAreKept() {
    for (int i = 1; i <= 1000; i++) {
      history.sample(Duration.ofSeconds(i));
      history.add(
          new RunRecord(
              Instant.EPOCH,
              "hudi",
              Trigger.POLL,
              SyncResult.Status.SYNCED,
              OptionalLong.of(i),
              1,
              1,
              0,
              new Copied(i, 10L * i),
              Duration.ZERO,
              Optional.empty(),
              Optional.empty()));
    }

    assertThat(history.runs()).hasSize(RunHistory.RUNS);
    assertThat(history.runs().get(0).version()).hasValue(1000);
    assertThat(history.runs().get(0).copied()).isEqualTo(new Copied(1000, 10_000));
    assertThat(history.lags())
        .hasSize(RunHistory.SAMPLES)
        .isSorted()
        .endsWith(Duration.ofSeconds(1000));
  }

  @Test
  void aLagThatEndsBetweenTwoSamplesStillShows() {
    history.sawLag(Duration.ofSeconds(3));
    history.sample(Duration.ZERO);
    history.sample(Duration.ZERO);

    assertThat(history.lags()).containsExactly(Duration.ofSeconds(3), Duration.ZERO);
  }
}
