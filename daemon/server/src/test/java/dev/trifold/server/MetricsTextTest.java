package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetricsTextTest extends DaemonFixture {
  @Test
  void aTablesPathStaysTextInItsSeries() {
    tables.create("sales/a\"b\\c\nd");
    Client daemon = start(EAGER);

    Client.eventually(
        () ->
            assertThat(daemon.metrics().lines())
                .containsOnlyOnce(
                    "# TYPE trifold_lag_versions gauge",
                    "trifold_tables{state=\"current\"} 1.0",
                    "trifold_lag_versions{table=\"s3://lake/sales/a\\\"b\\\\c\\nd\",target=\"hudi\"} 0.0"));
  }
}
