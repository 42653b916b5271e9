package dev.trifold.server.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the daemon finds and mends with no new commit to prompt it. */
class SelfRepairTest extends SchedulerFixture {
  private static final String ORDERS = "sales/orders";

  private final TestTable orders = create(ORDERS);

  @ParameterizedTest
  @ValueSource(strings = {"to: iceberg", "to: hudi", "to: hudi-mirror", "rewrite: needed"})
  void aDataFileThatComesAfterItsCommitIsWaitedFor(String setting) {
    start(config(setting));
    Location file = orders.location().resolve(orders.append(1).get(0));
    byte[] content = storage.read(file);
    storage.delete(List.of(file));
    pass(ofMinutes(10));
    assertThat(firstTarget(ORDERS).error().orElseThrow().code()).isEqualTo("file_missing");

    storage.write(file, content);
    pass(Duration.ofSeconds(70));

    assertThat(firstTarget(ORDERS).version()).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi", "hudi-mirror"})
  void aRecentCommitThatIsCompletedLateIsNoticedWithinFiveMinutes(String target) {
    assertIsNoticedLate(target, 3, ofMinutes(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi", "hudi-mirror"})
  void anAuditFindsWhatNoPositionVouchesForWithinADay(String target) {
    assertIsNoticedLate(target, Thresholds.DEFAULT.recentCommits() + 5, ofHours(24));
    assertThat(runs(ORDERS)).anyMatch(run -> run.contains("audit"));
  }

  @ParameterizedTest
  @CsvSource({"iceberg,_iceberg", "hudi,.hoodie", "hudi-mirror,_hudi"})
  void filesThatWereDeletedByAgeAreWrittenAgain(String target, String folder) {
    orders.append(2);
    start(config("to: " + target));
    pass(ofMinutes(20));
    orders.append(1);
    pass(ofMinutes(20));
    Instant limit = clock.instant().minus(ofMinutes(30));
    deleteOlder(orders.location().resolve(folder), limit);
    assertThat(verdict(target)).isNotEqualTo(Verification.Verdict.OK);

    pass(ofMinutes(6));

    assertThat(verdict(target)).isEqualTo(Verification.Verdict.OK);
  }

  @Test
  void anAuditOfASmallTableTakesFewRequestsAndWritesNothing() {
    orders.append(3);
    start(config("to: iceberg, poll: 1000h, audit: 1h"));
    pass(ofMinutes(1));
    calls.clear();

    pass(ofHours(10));

    assertThat(runs(ORDERS)).filteredOn(run -> run.contains("audit")).hasSizeBetween(9, 10);
    calls.removeIf("STAT sales/orders/_delta_log"::equals); // The store's probe.
    assertThat(calls)
        .hasSizeLessThan(10 * 20)
        .allMatch(call -> call.matches("(LIST|STAT|READ) .*"));
  }

  private void assertIsNoticedLate(String target, int laterCommits, Duration within) {
    orders.append(2);
    byte[] whole = storage.read(orders.commitFile(1));
    String text = new String(whole, UTF_8).stripTrailing();
    storage.write(orders.commitFile(1), text.substring(0, text.lastIndexOf('\n')).getBytes(UTF_8));
    IntStream.range(0, laterCommits).forEach(i -> orders.append(1));
    start(config("to: " + target));
    pass(ofMinutes(20));

    storage.write(orders.commitFile(1), whole);
    assertThat(verdict(target)).isEqualTo(Verification.Verdict.DIFFERENT);
    pass(within);

    assertThat(verdict(target)).isEqualTo(Verification.Verdict.OK);
  }

  private void deleteOlder(Location folder, Instant limit) {
    for (StoredFile entry : storage.list(folder, "")) {
      if (entry.isFolder()) {
        deleteOlder(entry.location(), limit);
      } else if (entry.modified().isBefore(limit)) {
        storage.delete(List.of(entry.location()));
      }
    }
  }

  private Verification.Verdict verdict(String target) {
    return runner(ORDERS).job().verify(Jobs.PLUGINS.target(target), false).verdict();
  }

  private static String config(String setting) {
    return "tables: [{path: s3://lake/sales/orders, " + setting + "}]";
  }
}
