package dev.trifold.server.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.storage.Location;
import dev.trifold.sync.Copied;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyingTest extends SchedulerFixture {
  /** Enough for a sync to leave its lane. */
  private static final int MANY = 130;

  private static final String CONFIG =
      """
      workers: 2
      defaults: {to: iceberg, rewrite: all, poll: 1s}
      prefixes: [s3://lake]
      """;

  private long filesCopied;

  @Override
  public void copied(String target, Copied copied) {
    filesCopied += copied.files();
  }

  @Test
  void tablesThatAreCopyingDelayNeitherANewTableNorASmallCopy() {
    TestTable small = create("small");
    create("big1").append(MANY);
    create("big2").append(MANY);
    List<String> whileCopying = new ArrayList<>();
    atLateCopies(
        Map.of(
            "big1",
            () -> pass(Duration.ZERO),
            "big2",
            () -> {
              small.append(1);
              create("new").append(1);
              pass(Duration.ofSeconds(40));
              for (String name : List.of("big1", "big2", "small", "new")) {
                TargetView view = firstTarget(name);
                whileCopying.add(view.version().orElse(-1) + " " + view.copying().isPresent());
              }
            }));
    start(CONFIG);

    assertThat(whileCopying).containsExactly("-1 true", "-1 true", "1 false", "1 false");
    assertThat(runs("big1")).containsExactly("poll synced");
    assertThat(runner("big1").history().runs().get(0).copied().files()).isEqualTo(MANY);
    assertThat(filesCopied).isEqualTo(2 * MANY + 2);
    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi-mirror"})
  void aPauseStopsTheCopyingAndResumingFindsWhatWasCopied(String target) {
    create("big").append(MANY);
    atLateCopies(Map.of("big", () -> pause("big", true)));
    start(CONFIG.replace("iceberg", target));
    pass(Duration.ofSeconds(5));
    assertThat(copiesOf("big")).isLessThan(MANY);
    assertThat(firstTarget("big").version()).isEmpty();

    pause("big", false);
    pass(Duration.ofSeconds(5));
    assertThat(firstTarget("big").version()).hasValue(1);
    assertThat(filesCopied).isEqualTo(MANY);
    assertThat(errors).isEmpty();
  }

  @Test
  void aRewriteThatIsSetOnReloadTakesEffect() {
    create("orders").append(2);
    start(CONFIG.replace("rewrite: all", "rewrite: ' Never'"));
    assertThat(copiesOf("orders")).isZero();
    writeConfig(CONFIG);
    pass(Duration.ofSeconds(5));
    assertThat(copiesOf("orders")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "iceberg,continuous,0", "iceberg,@monthly,2", "iceberg,@monthly,9",
    "hudi-mirror,continuous,2", "hudi-mirror,@monthly,2", "hudi-mirror,@monthly,9"
  })
  void theCopyOfARemovedFileGoesOnAnIdleTable(String target, String schedule, int minutesDown) {
    String config =
        withARemovedFile(target).replace("poll: 1m", "poll: 1m, schedule: '" + schedule + "'");
    if (minutesDown > 0) {
      clock.advance(Duration.ofMinutes(minutesDown));
      start(config);
    }
    pass(Duration.ofMinutes(Math.max(1, 6 - minutesDown)));

    assertThat(copiesOf("orders")).isOne();
    pass(Duration.ofMinutes(1));
    assertThat(runs("orders")).filteredOn("expiry current"::equals).hasSizeLessThan(3);
  }

  @Test
  void theCopyOfARemovedFileGoesOnAPausedTable() {
    withARemovedFile("iceberg");
    pause("orders", true);
    pass(Duration.ofMinutes(7));

    assertThat(copiesOf("orders")).isOne();
  }

  /** Starts a daemon on a table that keeps removed files for 5 minutes, and gives its config. */
  private String withARemovedFile(String target) {
    TestTable orders = create("orders");
    orders.setProperty("delta.deletedFileRetentionDuration", "interval 5 minutes");
    orders.append(2);
    String config = CONFIG.replace("iceberg", target).replace("1s", "1m");
    start(config);
    orders.remove(orders.liveFiles().get(0));
    runner("orders").pollNow();
    pass(Duration.ZERO);
    assertThat(copiesOf("orders")).isEqualTo(2);
    return config;
  }

  /** Runs each table's step once, within a copy that it makes after it has changed lanes. */
  private void atLateCopies(Map<String, Runnable> steps) {
    Map<String, Integer> written = new HashMap<>();
    beforeCall =
        call -> {
          String table = call.replaceFirst("^WRITE (\\w+)/.*\\.parquet$", "$1");
          if (steps.containsKey(table) && written.merge(table, 1, Integer::sum) == MANY - 15) {
            steps.get(table).run();
          }
        };
  }

  private void pause(String table, boolean paused) {
    registrar().pause(LAKE.resolve(table), paused);
  }

  private long copiesOf(String table) {
    return Stream.of("_iceberg/data", "_hudi")
        .mapToLong(folder -> parquetFilesIn(LAKE.resolve(table).resolve(folder)))
        .sum();
  }

  private long parquetFilesIn(Location place) {
    return storage.list(place, "").stream()
        .mapToLong(
            entry ->
                entry.isFolder()
                    ? parquetFilesIn(entry.location())
                    : entry.name().endsWith(".parquet") ? 1 : 0)
        .sum();
  }
}
