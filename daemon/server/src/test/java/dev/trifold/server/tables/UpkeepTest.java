package dev.trifold.server.tables;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.verify.Verification;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the daemon withdraws and erases, and what it says, with no commit to prompt it. */
class UpkeepTest extends SchedulerFixture {
  private static final String ORDERS = "sales/orders";

  private final TestTable orders = create(ORDERS);

  @Test
  void aRefusedTargetIsWithdrawnAfterAnHour() {
    String file = orders.append(1).get(0);
    start(config("to: [iceberg, hudi]"));
    orders.deleteRows(file, 1);

    pass(ofMinutes(59));
    assertThat(target("hudi").withdrawn()).isFalse();
    pass(ofMinutes(2));

    assertThat(target("hudi").withdrawn()).isTrue();
    assertThat(target("hudi").error().orElseThrow().remedy())
        .contains("`to: [iceberg, hudi-mirror]` in the config (the mirror copies");
    orders.remove(file);
    pass(ofMinutes(1));
    assertThat(target("hudi").withdrawn()).isFalse();
  }

  @Test
  void aDroppedTargetIsShownAndWithdrawn() {
    start(config("to: [iceberg, hudi]"));
    start(config("to: iceberg"));
    orders.append(1);

    pass(ofMinutes(62));

    assertThat(target("hudi").withdrawn()).isTrue();
    assertThat(target("hudi").error().orElseThrow().remedy())
        .contains("trifold reset s3://lake/sales/orders --to hudi");
  }

  @ParameterizedTest
  @CsvSource({
    "rewrite: all,idle",
    "rewrite: all,paused",
    "rewrite: all,lagging",
    "to: hudi-mirror,idle",
    "to: hudi-mirror,paused",
    "to: hudi-mirror,lagging"
  })
  void aVacuumedFilesCopyGoesWithinMinutes(String setting, String state) {
    String file = orders.append(2).get(0);
    start(config(setting));
    long both = firstTarget(ORDERS).bytesOfCopies();
    registrar().pause(orders.location(), state.equals("lagging"));
    orders.remove(file);
    pass(ofMinutes(20));
    registrar().pause(orders.location(), !state.equals("idle"));
    pass(ofMinutes(20));
    assertThat(bytesOfCopies()).isEqualTo(both).isPositive();

    storage.delete(List.of(orders.location().resolve(file)));
    pass(ofMinutes(6));

    assertThat(bytesOfCopies()).isLessThan(both);
    assertThat(firstTarget(ORDERS).withdrawn()).isEqualTo(state.equals("lagging"));
    registrar().pause(orders.location(), false);
    pass(ofMinutes(1));
    assertThat(runner(ORDERS).job().verify(runner(ORDERS).wantedTargets().get(0), false).verdict())
        .isEqualTo(Verification.Verdict.OK);
  }

  @Test
  void aRestartKeepsAPausedTablesRefusal() {
    start(config("to: hudi"));
    orders.deleteRows(orders.append(1).get(0), 1);
    pass(ofMinutes(1));
    registrar().pause(orders.location(), true);

    start(config("to: hudi"));
    orders.append(1);
    pass(ofMinutes(1));

    assertThat(firstTarget(ORDERS).error().orElseThrow().code()).isEqualTo("hudi_deletion_vectors");
  }

  @Test
  void theWarningOnNullPartitionsOutlastsASyncAndARestart() {
    TestTable trips = TestTable.createPartitioned(storage, LAKE.resolve("sales/trips"));
    String file = trips.append(1).get(0);
    String path = "city=__HIVE_DEFAULT_PARTITION__/f.parquet";
    byte[] content = storage.read(trips.location().resolve(file));
    storage.write(trips.location().resolve(path), content);
    trips.commitLines(
        """
        {"add":{"path":"%s","partitionValues":{"city":null},"size":%d,"modificationTime":0,"dataChange":true}}"""
            .formatted(path, content.length));
    String config = "tables: [{path: s3://lake/sales/trips, to: hudi}]";
    start(config);
    trips.append(1);
    pass(ofMinutes(1));

    start(config);

    assertThat(firstTarget("sales/trips").warnings())
        .anyMatch(warning -> warning.contains("null partition"));
  }

  private long bytesOfCopies() {
    return runner(ORDERS)
        .job()
        .target(runner(ORDERS).wantedTargets().get(0))
        .admin()
        .bytesOfCopies();
  }

  private TargetView target(String name) {
    return runner(ORDERS).view().targets().stream()
        .filter(view -> view.target().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static String config(String setting) {
    return "tables: [{path: s3://lake/sales/orders, " + setting + "}]";
  }
}
