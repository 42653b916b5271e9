package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunningSyncTest {
  @Test
  void aLongCopyIsLoggedNowAndThen() {
    var clock = new FakeClock();
    List<String> logged = new ArrayList<>();
    var sync = new RunningSync(clock, () -> false, progress -> logged.add(progress.describe()));

    for (int second = 0; second < 70; second++) {
      sync.copied(second, 100);
      clock.advance(Duration.ofSeconds(1));
    }

    assertThat(logged)
        .containsExactly(
            "30 bytes of 100 bytes, about 1m 10s left", "60 bytes of 100 bytes, about 40s left");
  }
}
