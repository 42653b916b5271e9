package dev.trifold.server.schedule;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoreSharingTest {
  private final FakeClock clock = new FakeClock();
  private final ManualExecution execution = new ManualExecution(clock);
  private final StoreHealth hung = new StoreHealth("s3://hung", clock);
  private final StoreHealth sound = new StoreHealth("s3://sound", clock);

  @Test
  void aStoreThatFillsALaneLeavesAnotherOneJobAtOnceAndTheWholeWidthOnceItStalls() {
    var lane = new LaneQueue(3, execution);
    for (StoreHealth store : List.of(hung, sound)) {
      IntStream.range(0, 10).forEach(job -> lane.add(store, () -> {}));
    }
    assertThat(execution.startedJobs()).isEqualTo(3 + 1);

    duringSilenceOf(StoreHealth.STALLED_AFTER, lane::dispatch);

    assertThat(execution.startedJobs()).isEqualTo(3 + 3);
    execution.pass(Duration.ZERO);
    assertThat(lane.waiting()).isZero();
  }

  @Test
  void theBulkPermitsOfAStalledStoreCountOnlyAgainstThatStore() {
    var permits = new BulkPermits(1);
    assertThat(permits.tryAcquire(hung)).isTrue();
    assertThat(permits.tryAcquire(sound)).isFalse();

    duringSilenceOf(
        StoreHealth.STALLED_AFTER,
        () -> {
          assertThat(permits.tryAcquire(hung)).isFalse();
          assertThat(permits.tryAcquire(sound)).isTrue();
        });
  }

  @Test
  void aLongCallIsNoHangWhileOtherCallsAreAnswered() {
    duringSilenceOf(
        ofMinutes(1),
        () -> {
          assertThat(hung.problem()).isPresent();
          hung.call(() -> true);
          assertThat(hung.problem()).isEmpty();
        });
  }

  @Test
  void aTimeOutDoesNotEndTheSilenceButAPromptErrorDoes() {
    assertThatThrownBy(() -> duringSilenceOf(ofMinutes(1), this::fail))
        .isInstanceOf(TrifoldException.class);
    assertThat(hung.problem()).isPresent();

    assertThatThrownBy(() -> duringSilenceOf(ofSeconds(1), this::fail))
        .isInstanceOf(TrifoldException.class);
    assertThat(hung.problem()).isEmpty();
  }

  @Test
  void aQuietStoreIsProbedByOneCallAtATime() {
    hung.addProbe(() -> {});
    hung.check(execution);
    assertThat(execution.startedJobs()).isZero();

    clock.advance(StoreHealth.PROBE_AFTER);
    hung.check(execution);
    hung.check(execution);

    assertThat(execution.startedJobs()).isOne();
  }

  private void fail() {
    throw TrifoldException.failed(ErrorCode.S3_UNAVAILABLE, "No answer.", "");
  }

  private void duringSilenceOf(Duration length, Runnable step) {
    hung.call(
        () -> {
          clock.advance(length);
          step.run();
          return true;
        });
  }
}
