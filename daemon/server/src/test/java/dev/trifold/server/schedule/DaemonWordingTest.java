package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.aws.AwsKeys;
import dev.trifold.config.TableSpec;
import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DaemonWordingTest {
  private final TableSpec table =
      new TableSpec(
          Location.parse("s3://lake/my orders"),
          List.of(Format.ICEBERG.provider(), Format.HUDI.provider()),
          Settings.NONE);
  private final DaemonWording wording = new DaemonWording(Optional.of(table), "hudi");

  @Test
  void eachInterfaceWordsAStepForItself() {
    assertWords(
        Advice.of(Fix.rebuild(), " now."),
        "Run trifold sync --full now.",
        "Ask for a full sync (POST /api/v1/tables/" + table.id() + "/sync?full=true) now.");
    assertWords(
        Advice.of("Move it, or ", Fix.syncTo("hudi-mirror")),
        "Move it, or sync with --to hudi-mirror",
        "Move it, or set `to: [iceberg, hudi-mirror]` in the config (the mirror copies the table's data)");
    assertWords(
        Advice.of("Wait. ", Fix.syncWith("rewrite", "needed").with("readers", "spark,duckdb")),
        "Wait. Sync with --rewrite needed --readers spark,duckdb",
        "Wait. Set `rewrite: needed` and `readers: [spark,duckdb]` in the config");
    assertWords(
        Advice.of(Fix.syncWith("footers", "false")),
        "Sync with --no-footers",
        "Set `footers: false` in the config");
    assertWords(
        Advice.of(Fix.reset("hudi")),
        "Run trifold reset --to hudi",
        "Run trifold reset 's3://lake/my orders' --to hudi");
    assertWords(
        Advice.of("Set ", AwsKeys.REGION.step()), "Set --region", "Set the config key s3.region");
  }

  @Test
  void aUsersTextIsNeverTakenForAStep() {
    String text = "Move s3://lake/sync with --to hudi away.";

    assertWords(Advice.of(text), text, text);
  }

  private void assertWords(Advice advice, String forACommand, String forTheDaemon) {
    assertThat(advice).hasToString(forACommand);
    assertThat(wording.of(advice)).isEqualTo(forTheDaemon);
  }
}
