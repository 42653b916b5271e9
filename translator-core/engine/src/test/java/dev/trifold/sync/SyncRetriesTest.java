package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.FakeSource;
import dev.trifold.sync.SyncResult.Status;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SyncRetriesTest extends SyncFixture {
  @Test
  void rereadsTheTargetAfterAnErrorThatMayPass() {
    source.add(lima);
    target.fail("incremental 1", 1, UNAVAILABLE);

    assertHoldsTheHead(sync());

    assertThat(target.takeSteps())
        .containsExactly(
            "current", "incremental 1", "current", "incremental 1", "settle", "maintain");
  }

  @Test
  void soonGivesUpIfItDoesNotPassAndSaysSinceWhenItIsBehind() {
    source.add(lima).add(pune);
    target.fail("incremental 1", 3, UNAVAILABLE);

    SyncResult result = sync();

    assertThat(result.status()).isEqualTo(Status.FAILED);
    assertThat(result.error()).contains(UNAVAILABLE);
    assertThat(result.behindSince()).contains(FakeSource.START.plusSeconds(2));
    assertThat(result.sourceVersion()).hasValue(2);
    assertThat(target.takeSteps()).doesNotContain("settle", "maintain");
    assertHolds(result, 0);
  }

  @Test
  void neverRepeatsACommitWhoseReplyWasLost() {
    source.add(lima).add(pune);
    target.fail("reply 1", 1, UNAVAILABLE);

    assertHoldsTheHead(sync());

    assertThat(takeCommits()).containsExactly("incremental 1", "incremental 2");
  }

  @Test
  void doesNotRetryAnErrorThatLasts() {
    source.add(lima);
    target.fail("incremental 1", 1, DENIED);

    assertThat(sync().error()).contains(DENIED);
    assertThat(takeCommits()).containsExactly("incremental 1");
  }

  @Test
  void goesOnFromTheCommitOfASyncThatWasFaster() {
    source.add(lima);
    target.before(
        "incremental 1",
        () -> {
          sync();
          source.add(pune);
        });

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(result.commits()).isOne();
    assertThat(takeCommits()).containsExactly("incremental 1", "incremental 1", "incremental 2");
  }

  @Test
  void givesUpAfterFiveRetriesOfAConflictInWhichNobodyMovedTheTarget() {
    source.add(lima);
    target.fail("incremental 1", 20, CONFLICT);

    assertThat(sync().error()).contains(CONFLICT);
    assertThat(takeCommits()).hasSize(1 + 5);
  }

  @Test
  void outlastsAnyNumberOfConflictsWhileTheTargetMoves() {
    for (int version = 1; version <= 12; version++) {
      source.add();
      target.fail("incremental " + version, 2, CONFLICT);
    }

    assertHoldsTheHead(sync());
  }

  @Test
  void stopsWithoutACommitWhenItsThreadIsInterrupted() {
    source.add(lima);
    target.before("current", Thread.currentThread()::interrupt);

    SyncResult result = sync();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.error()).map(TrifoldException::code).contains("interrupted");
    assertHolds(result, 0);
  }

  @Test
  void reportsABugInATargetInsteadOfThrowingIt() {
    target.fail("current", 1, new IllegalStateException("a bug"));

    assertThat(sync().error()).map(TrifoldException::code).contains("internal_error");
  }

  @Test
  void timesAllItsAttemptsByTheClock() {
    source.add(lima);
    target.before("current", () -> clock.advance(Duration.ofSeconds(3)));
    target.fail("incremental 1", 1, CONFLICT);
    target.before("maintain", () -> clock.advance(Duration.ofSeconds(4)));

    assertThat(sync().took()).hasSeconds(7);
  }
}
