package dev.trifold.server.tables;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.server.schedule.SyncState;
import dev.trifold.server.schedule.WarmSyncs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryFaultsTest extends SchedulerFixture {
  private static final String CONFIG = "prefixes: [{path: s3://lake, to: iceberg, poll: 1s}]";

  private final TestTable good = create("db/good");
  private final TestTable bad = create("db/bad");

  @ParameterizedTest
  @CsvSource({
    "db/bad/_iceberg, heap, -Xmx",
    "db/bad/_iceberg, stack, -Xss",
    "LIST db/bad/_delta_log, heap, -Xmx",
    "LIST db/bad/_delta_log, stack, -Xss"
  })
  void aTableThatRunsOutOfMemoryFailsAloneAndBacksOff(String call, String full, String remedy) {
    start(CONFIG);
    failCalls(call, full.equals("heap") ? OutOfMemoryError::new : StackOverflowError::new);

    for (int minute = 0; minute < 10; minute++) {
      good.append(1);
      bad.append(1);
      pass(ofMinutes(1));
    }

    assertThat(firstTarget("db/good").version()).hasValue(10);
    assertThat(runner("db/bad").view().state()).isEqualTo(SyncState.FAILED);
    assertThat(errors)
        .filteredOn(error -> error.is(ErrorCode.OUT_OF_MEMORY))
        .hasSizeBetween(6, 7)
        .allMatch(error -> error.remedy().contains(remedy));

    allowCalls();
    pass(ofMinutes(30));
    assertThat(firstTarget("db/bad").version()).hasValue(10);
  }

  @ParameterizedTest
  @CsvSource({"0.95, FAILED", "0.3, CURRENT"})
  void aSyncThatReadsMuchIsStoppedIfTheHeapIsFullOfMoreThanGarbage(double live, SyncState state) {
    start(CONFIG);
    heapInUse = 0.95;
    heapLive = live;

    good.append(1);
    bad.commitLines("{\"commitInfo\":{\"note\":\"" + "x".repeat(3 << 20) + "\"}}");
    pass(ofSeconds(2));

    assertThat(firstTarget("db/good").version()).hasValue(1);
    assertThat(firstTarget("db/bad").state()).isEqualTo(state);
    assertThat(errors).allMatch(error -> error.is(ErrorCode.OUT_OF_MEMORY));
  }

  @Test
  void pollsRetriesAndSearchesGoOnAfterAFullHeapHasLostTheirAlarms() {
    start(CONFIG);
    bad.append(1);
    beforeCall =
        call -> {
          if (call.contains("db/bad/_iceberg")) {
            execution.heapFull(true);
            throw new OutOfMemoryError();
          }
        };
    pass(ofMinutes(2));

    allowCalls();
    execution.heapFull(false);
    good.append(1);
    create("db/new");
    pass(ofMinutes(35));

    assertThat(firstTarget("db/good").version()).hasValue(1);
    assertThat(firstTarget("db/bad").version()).hasValue(1);
    assertThat(firstTarget("db/new").version()).hasValue(0);
  }

  @Test
  void aPollWhoseNextAlarmIsLostIsTakenUpAgain() {
    start(CONFIG);
    beforeCall = call -> execution.heapFull(true);
    pass(ofSeconds(5));

    allowCalls();
    execution.heapFull(false);
    good.append(1);
    bad.append(1);
    pass(ofSeconds(10));

    assertThat(firstTarget("db/good").version()).hasValue(1);
    assertThat(firstTarget("db/bad").version()).hasValue(1);
  }

  @Test
  void onlyTheTargetsThatSyncedLastStayWarmAndTheOthersResumeFromStorage() {
    warm = WarmSyncs.forHeapOf(2L << 20);
    start(CONFIG);
    assertThat(warm.size()).isOne();
    metadataReadsOfACommitTo(bad);

    assertThat(metadataReadsOfACommitTo(good)).isPositive();
    assertThat(metadataReadsOfACommitTo(good)).isZero();
    assertThat(firstTarget("db/good").version()).hasValue(2);
  }

  private long metadataReadsOfACommitTo(TestTable table) {
    table.append(1);
    calls.clear();
    pass(ofSeconds(2));
    return calls.stream().filter(call -> call.matches("READ .*metadata\\.json")).count();
  }
}
