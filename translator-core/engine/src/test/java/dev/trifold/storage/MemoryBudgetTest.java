package dev.trifold.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MEGABYTE = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(10 * MEGABYTE);

  @Test
  void workThatDoesNotFitWaitsForItsTurnWhileSmallWorkGoesOn() throws InterruptedException {
    var ran = new AtomicBoolean();
    var second = new Thread(() -> budget.holding(6 * MEGABYTE, () -> ran.getAndSet(true)));

    budget.holding(
        6 * MEGABYTE,
        () -> {
          second.start();
          while (second.isAlive() && second.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
          assertThat(budget.holding(MEGABYTE / 2, () -> "small")).isEqualTo("small");
          return assertThat(ran).isFalse();
        });

    second.join();
    assertThat(ran).isTrue();
  }

  @Test
  void workLargerThanTheWholeStillRuns() {
    assertThat(budget.holding(500 * MEGABYTE, () -> "alone")).isEqualTo("alone");
  }
}
