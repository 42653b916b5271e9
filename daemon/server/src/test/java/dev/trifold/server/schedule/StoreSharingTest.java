package dev.trifold.server.schedule;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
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
  void aStoreThatFillsAPoolLeavesAnotherOneJobAtOnceAndTheWholeWidthOnceItStalls() {
    var pool = new PoolQueue(3, false, execution);
    for (StoreHealth store : List.of(hung, sound)) {
      IntStream.range(0, 10).forEach(job -> pool.add(store, () -> {}));
    }
    assertThat(execution.startedJobs()).isEqualTo(3 + 1);

    duringSilenceOf(StoreHealth.STALLED_AFTER, pool::dispatch);

    assertThat(execution.startedJobs()).isEqualTo(3 + 3);
  }

  @Test
  void aHeavyPoolKeepsToItsWidthHoweverManyStoresThereAre() {
    var pool = new PoolQueue(2, true, execution);

    IntStream.range(0, 40)
        .forEach(bucket -> pool.add(new StoreHealth("s3://" + bucket, clock), () -> {}));

    assertThat(execution.startedJobs()).isEqualTo(2);
  }

  @Test
  void theHeavyJobsOfAStalledStoreCountOnlyAgainstThatStore() {
    var pool = new PoolQueue(1, true, execution);
    List.of(hung, hung, sound).forEach(store -> pool.add(store, () -> {}));
    assertThat(execution.startedJobs()).isOne();

    duringSilenceOf(StoreHealth.STALLED_AFTER, pool::dispatch);

    assertThat(execution.startedJobs()).isEqualTo(2);
  }

  @Test
  void aLongSpliceIsNoHungStore() {
    var stores = new StoreWatch(clock);
    Storage storage = stores.watched(new MemoryStorage(clock));

    storage.splice(
        Location.parse("s3://lake/copy"),
        out -> {
          clock.advance(Duration.ofHours(1));
          assertThat(stores.problems()).isEmpty();
        },
        storage::read);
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
