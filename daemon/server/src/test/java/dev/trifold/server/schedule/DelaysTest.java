package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelaysTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(longs = {10, 5_000, 3_600_000})
  void jitterKeepsTheIntervalOnAverage(long millis) {
    Duration interval = Duration.ofMillis(millis);

    var shares =
        Stream.generate(() -> Delays.around(interval, random))
            .limit(10_000)
            .mapToDouble(delay -> (double) delay.toNanos() / interval.toNanos())
            .summaryStatistics();

    assertThat(shares.getAverage()).isBetween(0.99, 1.01);
    assertThat(shares.getMin()).isBetween(0.9, 0.91);
    assertThat(shares.getMax()).isBetween(1.09, 1.1);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 2", "6, 32", "7, 60", "500000, 60"})
  void backoffDoublesUpToAMinute(int failures, int seconds) {
    assertThat(Delays.backoff(Duration.ofSeconds(1), failures, random).toMillis())
        .isBetween(900L * seconds, 1100L * seconds);
  }
}
