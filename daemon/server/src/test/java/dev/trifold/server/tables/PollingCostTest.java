package dev.trifold.server.tables;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollingCostTest extends SchedulerFixture {
  private static final String ORDERS = "sales/orders";
  private static final String RETURNS = "sales/returns";
  private static final String NEXT_OF_ORDERS =
      "STAT sales/orders/_delta_log/00000000000000000001.json";
  private static final int HOURS_OF_A_MONTH = 730;

  private final TestTable orders = create(ORDERS);

  /** Prints the figures of docs/internals/performance.md. */
  @Test
  void aThousandIdleTablesCostLittleAtThePricesOfS3() {
    double polling = dollarsAMonth("", 1, ofHours(1));

    assertThat(calls)
        .allMatch(
            call ->
                call.matches("(LIST|STAT) .*|READ .*_delta_log/(0+[01].json|_last_checkpoint)"));
    // No audit falls into that hour. The next test shows that they cost less than the rest.
    assertThat(polling).isLessThan(100 - 5);
  }

  @Test
  void aSlowPollMakesThemNearlyFreeWithAuditsAndSearches() {
    assertThat(dollarsAMonth("defaults: {poll: 6h}", 10, ofHours(48))).isLessThan(5);

    assertThat(calls).anyMatch(call -> call.matches("READ .*/_iceberg/.*avro"));
  }

  /** Of 1,000 tables in 50 folders, from a lake that is so many times smaller. */
  private double dollarsAMonth(String setting, int smaller, Duration watched) {
    int folders = 50 / smaller;
    IntStream.range(1, 1000 / smaller).forEach(i -> create("db" + i % folders + "/t" + i));
    start(setting + "\nprefixes: [s3://lake]");
    pass(ofMinutes(10));
    calls.clear();

    pass(watched);

    assertThat(lake().tables()).hasSize(1000 / smaller);
    long listings = calls.stream().filter(call -> call.startsWith("LIST")).count();
    // The daemon asks a quiet store whether it still answers, however many tables it has.
    long probes = calls.stream().filter(call -> call.matches("STAT .*/_delta_log")).count();
    double dollars =
        (listings * smaller * 5.0 + ((calls.size() - listings - probes) * smaller + probes) * 0.4)
            / 1e6
            * HOURS_OF_A_MONTH
            / watched.toHours();
    System.out.printf(
        "%d folders, %s: %d LIST and %d HEAD or GET in %s, $%.2f a month%n",
        folders, setting, listings, calls.size() - listings, watched, dollars);
    return dollars;
  }

  @Test
  void aQuietTableSlowsDownAndACommitSpeedsItUp() {
    start("prefixes: [s3://lake]");
    assertThat(pollsOfOrdersIn(ofMinutes(4))).isBetween(42L, 54L);
    pass(ofMinutes(2));
    assertThat(pollsOfOrdersIn(ofMinutes(10))).isBetween(17L, 23L);

    orders.append(1);
    pass(ofSeconds(33));
    assertThat(firstTarget(ORDERS).version()).hasValue(1);

    orders.append(1);
    pass(ofSeconds(6));
    assertThat(firstTarget(ORDERS).version()).hasValue(2);
  }

  @Test
  void aPollThatTheUserSetNeverSlowsThoughItIsTheDefault() {
    start("defaults: {poll: 5s}\nprefixes: [s3://lake]");
    pass(ofMinutes(30));
    runner(ORDERS).notified(OptionalLong.of(0));

    assertThat(pollsOfOrdersIn(ofMinutes(10))).isBetween(115L, 125L);
  }

  @Test
  void eventsOfTheLakeSlowAQuietTableFurtherWhileTheyLast() {
    create(RETURNS);
    start("prefixes: [s3://lake]");
    pass(ofMinutes(6));

    runner(RETURNS).notified(OptionalLong.of(0));
    assertThat(runner(ORDERS).view().pollInterval()).isEqualTo(ofMinutes(2));
    assertThat(pollsOfOrdersIn(ofMinutes(9))).isBetween(3L, 6L);

    pass(ofMinutes(2));
    assertThat(runner(ORDERS).view().pollInterval()).isEqualTo(ofSeconds(30));
  }

  @Test
  void aTableWhoseCommitNoEventAnnouncedDoesNotRelyOnEvents() {
    create(RETURNS);
    start("prefixes: [s3://lake]");
    orders.append(1);
    pass(ofMinutes(6));

    runner(RETURNS).notified(OptionalLong.of(0));

    assertThat(runner(RETURNS).view().pollInterval()).isEqualTo(ofMinutes(2));
    assertThat(runner(ORDERS).view().pollInterval()).isEqualTo(ofSeconds(30));
  }

  @ParameterizedTest
  @CsvSource({"to: iceberg, 335", "max_lag: 1m, 33", "poll: 5s, 6"})
  void aRecreatedTableIsNoticed(String setting, int withinSeconds) {
    orders.append(1);
    start("tables: [{path: s3://lake/sales/orders, rebuild_recreated: false, " + setting + "}]");
    pass(ofMinutes(7));

    storage.deleteTree(orders.location().resolve("_delta_log"));
    create(ORDERS).append(1);
    pass(ofSeconds(withinSeconds));

    assertThat(firstTarget(ORDERS).error().orElseThrow().code()).isEqualTo("table_recreated");
  }

  @Test
  void commitsPastAMissingOneAreNoticedWithinFiveMinutes() {
    start("prefixes: [s3://lake]");
    pass(ofMinutes(20));
    IntStream.range(0, 4).forEach(i -> orders.append(1));
    storage.delete(List.of(orders.commitFile(1), orders.commitFile(2), orders.commitFile(3)));

    pass(ofMinutes(5));

    assertThat(runner(ORDERS).view().sourceVersion()).hasValue(4);
  }

  @ParameterizedTest
  @CsvSource({"'', 8, 30", "'', 98, 300", "discover_every: 30s, 98, 30"})
  void searchesOfManyFoldersAreSpacedOutUnlessTheUserSetTheirPause(
      String setting, int folders, int secondsApart) {
    IntStream.range(0, folders).forEach(i -> create("db" + i + "/t"));
    start(setting + "\nprefixes: [{path: s3://lake, schedule: '@monthly'}]");
    create("sales/new");

    pass(ofSeconds(secondsApart - 1));
    assertThat(lake().at(LAKE.resolve("sales/new"))).isEmpty();
    pass(ofSeconds(1));
    assertThat(lake().at(LAKE.resolve("sales/new"))).isPresent();
  }

  private long pollsOfOrdersIn(Duration time) {
    calls.clear();
    pass(time);
    return calls.stream()
        .filter(call -> call.equals(NEXT_OF_ORDERS) || call.equals("LIST sales/orders/_delta_log"))
        .count();
  }
}
