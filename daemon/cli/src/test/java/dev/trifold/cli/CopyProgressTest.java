package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.job.ByteSizes;
import dev.trifold.job.CopyPace;
import dev.trifold.storage.Location;
import dev.trifold.sync.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyProgressTest {
  private static final long GB = 1_000_000_000;

  private final StringWriter screen = new StringWriter();
  private final AtomicLong now = new AtomicLong();

  @Test
  void withNoTerminalALongRunPrintsALineNowAndThen() {
    Progress progress = progress(false);
    for (int second = 0; second <= 45; second++) {
      report(progress, second, second * GB);
    }
    assertThat(screen.toString().lines())
        .containsExactly(
            "s3://lake/trips (iceberg): at 10.0 GB of 100.0 GB, about 1m 30s left",
            "s3://lake/trips (iceberg): at 40.0 GB of 100.0 GB, about 1m left");
  }

  @Test
  void aTerminalsBarFillsByBytes() {
    Progress progress = progress(true);
    report(progress, 0, 0);
    report(progress, 5, 50 * GB);
    assertThat(screen.toString())
        .endsWith("trips (iceberg) [==========          ] 50.0 GB of 100.0 GB, about 5s left");
  }

  @Test
  void theTimeLeftForgetsTheQuickStartOfAResumedRun() {
    var pace = new CopyPace();
    assertThat(pace.at(Duration.ZERO, 0, 1000).timeLeft()).isEmpty();
    pace.at(Duration.ofSeconds(1), 900, 1000);
    pace.at(Duration.ofMinutes(1), 910, 1000);
    assertThat(pace.at(Duration.ofMinutes(2), 920, 1000).timeLeft())
        .contains(Duration.ofMinutes(8));
  }

  @ParameterizedTest
  @CsvSource({
    "1,1 byte",
    "999,999 bytes",
    "1000,1.0 kB",
    "999999,1.0 MB",
    "9223372036854775807,9.2 EB"
  })
  void sizesAreShort(long bytes, String shown) {
    assertThat(ByteSizes.format(bytes)).isEqualTo(shown);
  }

  private Progress progress(boolean terminal) {
    return new ProgressBar(new PrintWriter(screen), terminal, now::get)
        .of(Location.parse("s3://lake/trips"), "iceberg");
  }

  private void report(Progress progress, int second, long bytesDone) {
    now.set(Duration.ofSeconds(second).toNanos());
    progress.copied(bytesDone, 100 * GB);
  }
}
