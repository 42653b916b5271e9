package dev.trifold.server.tables;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.trifold.delta.TestTable;
import dev.trifold.server.schedule.TableRunner;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReloadTest extends SchedulerFixture {
  private static final String SALES = "defaults: {to: iceberg}\nprefixes:\n- s3://lake/sales\n";

  private final TestTable orders = create("sales/orders");

  @BeforeEach
  void startOnSales() {
    create("sales/returns");
    create("hr/staff");
    start(SALES);
  }

  @Test
  void aChangedFileAddsAndChangesTablesAndLeavesTheOthersRunning() {
    TableRunner untouched = runner("sales/orders");

    writeConfig(SALES + "- s3://lake/hr\ntables: [{path: s3://lake/sales/returns, poll: 1m}]");
    pass(ofSeconds(3));

    assertThat(runner("sales/orders")).isSameAs(untouched);
    assertThat(runs("sales/orders")).containsExactly("poll synced");
    assertThat(runner("sales/returns").spec().poll()).isEqualTo(ofMinutes(1));
    assertThat(runs("sales/returns")).containsExactly("poll synced", "poll current");
    assertThat(firstTarget("hr/staff").version()).hasValue(0);
  }

  @Test
  void aTableThatTheNewConfigExcludesStopsWithoutANotice() {
    TableRunner untouched = runner("sales/returns");
    writeConfig(SALES.replace("s3://lake/sales", "{path: s3://lake/sales, exclude: orders}"));

    assertThat(reloader().reload().tables()).isEqualTo(new RunningTables.TableChanges(0, 0, 1));
    orders.append(1);
    calls.clear();
    pass(ofMinutes(2));

    assertThat(lake().tables()).containsExactly(untouched);
    assertThat(calls).noneMatch(call -> call.contains("orders"));
    assertThat(discovery().vanishedTables()).isEmpty();
  }

  @Test
  void theTablesOfAWidenedPrefixAreServedWithoutWaitingForItsSearch() {
    writeConfig(SALES.replace("s3://lake/sales", "s3://lake"));

    reloader().reload();

    assertThat(lake().names().find("sales", "orders")).isPresent();
    assertThat(discovery().hasSearched()).isTrue();
  }

  @Test
  void aBadFileIsReportedAndTheOldOneStaysUntilItIsMended() {
    writeConfig(SALES + "defalts: {}");
    orders.append(1);
    pass(ofSeconds(10));

    assertThat(reloader().problem().orElseThrow().text())
        .contains("not reloaded", "trifold.yaml:4", "defaults");
    assertThat(firstTarget("sales/orders").version()).hasValue(1);

    writeConfig(SALES);
    pass(ofSeconds(3));
    assertThat(reloader().problem()).isEmpty();
  }

  @Test
  void aFileThatLacksATemplateInUseIsRefused() {
    writeConfig(SALES + "templates: {slow: {poll: 1m}}");
    reloader().reload();
    registrar()
        .change(orders.location(), JsonNodeFactory.instance.objectNode().put("template", "slow"));

    writeConfig(SALES);

    assertThatThrownBy(reloader()::reload).hasMessageContaining("Put the template back");
    assertThat(runner("sales/orders").spec().poll()).isEqualTo(ofMinutes(1));
  }

  @Test
  void aKeyThatNeedsARestartIsReportedWhileTheRestTakesEffect() {
    writeConfig(SALES + "- s3://lake/hr\nworkers: 4\nhttp: {port: 9999}");

    assertThat(reloader().reload().restartKeys()).containsExactly("http.port", "workers");
    pass(Duration.ZERO);

    assertThat(reloader().problem().orElseThrow().message())
        .contains("http.port, workers needs a restart");
    assertThat(lake().tables()).hasSize(3);
    assertThat(reloader().reload().restartKeys()).as("still not in force").hasSize(2);
  }

  @Test
  void aFileThatKeepsChangingIsLeftAlone() {
    for (int second = 1; second <= 5; second++) {
      writeConfig("prefixes: [s3://lake/hr] #" + "x".repeat(second));
      pass(ofSeconds(1));
    }

    assertThat(reloader().reloadedAt()).isEmpty();
  }
}
