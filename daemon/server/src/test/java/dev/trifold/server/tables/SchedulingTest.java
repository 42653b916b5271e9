package dev.trifold.server.tables;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulingTest extends SchedulerFixture {
  private static final String ORDERS = "sales/orders";

  private final TestTable orders = create(ORDERS);

  @Test
  void anIdleTableIsAskedByNameAtItsIntervalAndItsTargetOnceAMinute() {
    startWith("poll: 5s");
    calls.clear();

    pass(ofMinutes(10));

    for (int version = 0; version <= 1; version++) {
      String question = "STAT sales/orders/_delta_log/%020d.json".formatted(version);
      assertThat(Collections.frequency(calls, question)).isBetween(109, 134);
      calls.removeIf(question::equals);
    }
    String listing = "LIST sales/orders/_delta_log";
    assertThat(Collections.frequency(calls, listing)).isBetween(2, 3);
    calls.removeIf(listing::equals);
    assertThat(calls)
        .hasSizeBetween(9, 10)
        .allMatch(call -> call.startsWith("STAT sales/orders/_iceberg/"));
  }

  @Test
  void aTableShowsWhenAPollLastGotThrough() {
    Instant start = clock.instant();
    startWith("poll: 5s");
    assertThat(runner(ORDERS).view().checkedAt()).contains(start);

    denyCalls("_delta_log");
    pass(ofMinutes(5));
    assertThat(runner(ORDERS).view().checkedAt()).contains(start);

    allowCalls();
    pass(ofMinutes(2));
    assertThat(runner(ORDERS).view().checkedAt().orElseThrow())
        .isAfter(clock.instant().minusSeconds(6));
  }

  @ParameterizedTest
  @CsvSource({"iceberg, _iceberg", "hudi, .hoodie"})
  void aDeletedTargetIsBuiltAgainWithNoNewCommit(String target, String targetFolder) {
    orders.append(2);
    start("tables: [{path: s3://lake/sales/orders, to: " + target + "}]");

    storage.deleteTree(orders.location().resolve(targetFolder));
    pass(ofSeconds(70));

    assertThat(runs(ORDERS)).containsExactly("poll synced", "poll synced");
    TableRunner runner = runner(ORDERS);
    assertThat(runner.job().open(runner.wantedTargets().get(0)).status().state())
        .isEqualTo(TargetStatus.State.CURRENT);
  }

  @Test
  void aPausedTableShowsThatItsTargetIsGoneAndBuildsItOnResuming() {
    startWith("poll: 5s");
    registrar().pause(orders.location(), true);

    storage.deleteTree(orders.location().resolve("_iceberg"));
    pass(ofSeconds(70));
    assertThat(firstTarget(ORDERS).version()).isEmpty();

    registrar().pause(orders.location(), false);
    pass(Duration.ZERO);
    assertThat(firstTarget(ORDERS).version()).hasValue(0);
  }

  @Test
  void aPausedTableShowsItsLagWithinOnePoll() {
    startWith("poll: 2s");
    registrar().pause(orders.location(), true);
    pass(ofSeconds(10));

    orders.append(1);
    pass(ofSeconds(3));

    assertThat(firstTarget(ORDERS).lagVersions()).isOne();
    assertThat(runs(ORDERS)).hasSize(1);
  }

  @Test
  void aNotificationShowsThePausedTablesLagAndSyncsNothing() {
    startWith("poll: 1h");
    registrar().pause(orders.location(), true);
    pass(ofSeconds(1));

    orders.append(1);
    runner(ORDERS).notified(OptionalLong.of(1));
    pass(Duration.ZERO);

    assertThat(firstTarget(ORDERS).lagVersions()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRequestToSyncOutlastsFailedPollsWhoeverPollsTheTable(boolean owned) {
    startWith("poll: 1h");
    lake().own(table -> owned);
    denyCalls("_delta_log");

    runner(ORDERS).syncNow(true);
    pass(ofMinutes(3));
    allowCalls();
    pass(ofHours(3));

    assertThat(runs(ORDERS)).containsExactly("poll synced", "full synced");
  }

  @Test
  void aScheduledSyncOutlastsFailedPolls() {
    startWith("schedule: '@hourly'");
    pass(ofMinutes(59));
    denyCalls("_delta_log");
    pass(ofMinutes(10));
    assertThat(runs(ORDERS)).isEmpty();

    allowCalls();
    pass(ofMinutes(2));

    assertThat(runs(ORDERS)).containsExactly("schedule synced");
  }

  @Test
  void aFailedSyncIsRetriedLessAndLessOftenDownToOnceAMinute() {
    denyCalls("_iceberg");
    startWith("poll: 1s");

    pass(ofSeconds(20));
    assertThat(errors).hasSize(5);
    pass(ofMinutes(10));
    assertThat(errors).hasSizeBetween(14, 17);
  }

  @Test
  void pollingAllFindsACommitThatNoMessageNamed() {
    startWith("poll: 1h");
    orders.append(1);

    lake().pollAll();
    pass(Duration.ZERO);

    assertThat(firstTarget(ORDERS).version()).hasValue(1);
  }

  @Test
  void aStartSyncsAnOutdatedTargetThoughDeltaHasNotMoved() {
    startWith("iceberg_version: 2");
    startWith("iceberg_version: 2");
    assertThat(runs(ORDERS)).containsExactly("poll current");

    startWith("iceberg_version: 3");

    assertThat(runs(ORDERS)).containsExactly("poll synced");
  }

  @Test
  void aVanishedTableLeavesANoticeUntilItIsBack() {
    create("sales/returns");
    start("prefixes: [s3://lake]");

    storage.deleteTree(orders.location());
    pass(ofMinutes(2));
    assertThat(discovery().vanishedTables())
        .singleElement()
        .satisfies(
            notice -> {
              assertThat(notice.code()).isEqualTo("table_vanished");
              assertThat(notice.message()).contains("s3://lake/sales/orders");
            });

    create(ORDERS);
    pass(ofMinutes(1));
    assertThat(discovery().vanishedTables()).isEmpty();
  }

  @Test
  void theNoticesOfAVanishedLakeAreFewAndEndAfterADay() {
    IntStream.range(0, 24).forEach(i -> create("sales/t" + i));
    start("discover_every: 10m\nprefixes: [{path: s3://lake, schedule: '@monthly'}]");

    storage.deleteTree(LAKE.resolve("sales"));
    pass(ofMinutes(11));
    assertThat(discovery().vanishedTables())
        .hasSize(VanishedTables.MAX_LISTED + 1)
        .last()
        .satisfies(notice -> assertThat(notice.message()).startsWith("5 more tables"));

    pass(VanishedTables.SHOWN_FOR.plusHours(1));
    assertThat(discovery().vanishedTables()).isEmpty();
  }

  @Test
  void aRefusalNamesAConfigKeyAndStaysOutOfTheLagHistory() {
    orders.deleteRows(orders.append(1).get(0), 3);
    start("tables: [{path: s3://lake/sales/orders, to: hudi}]");

    pass(ofMinutes(1));

    assertThat(firstTarget(ORDERS).error().orElseThrow().remedy())
        .contains("`to: [iceberg]`")
        .doesNotContain("--");
    assertThat(firstTarget(ORDERS).lag()).isPositive();
    assertThat(runner(ORDERS).history().lags()).containsOnly(Duration.ZERO);
  }

  private void startWith(String setting) {
    start("tables: [{path: s3://lake/sales/orders, to: iceberg, " + setting + "}]");
  }

  @Test
  void aFullSyncThatFailsIsRetriedAsAFullOne() {
    create("sales/orders").append(2);
    start("{defaults: {to: iceberg}, prefixes: ['" + LAKE + "']}");
    denyCalls("CREATE");
    runner("sales/orders").syncNow(true);
    pass(Duration.ZERO);

    allowCalls();
    pass(Duration.ofSeconds(30));

    assertThat(runs("sales/orders")).containsExactly("poll synced", "full failed", "retry synced");
  }
}
