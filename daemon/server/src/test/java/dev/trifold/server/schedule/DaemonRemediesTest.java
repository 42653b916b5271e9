package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaemonRemediesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Run trifold sync --full to rebuild it. | Ask for a full sync (POST /api/v1/tables/{id}/sync?full=true) to rebuild it.
      Add --full to start it again. | Ask for a full sync (POST /api/v1/tables/{id}/sync?full=true) to start it again.
      Move it away, or sync with --to hudi. | Move it away, or set `to: hudi` in the config.
      Sync with --to iceberg --iceberg-version 3. | Set `to: iceberg` and `iceberg_version: 3` in the config.
      For them, sync with --iceberg-version 2 --full. | For them, set `iceberg_version: 2` in the config, and ask for a full sync (POST /api/v1/tables/{id}/sync?full=true).
      Or sync with --to hudi-mirror. | Or set `to: hudi-mirror` in the config.
      Sync with --rewrite needed. | Set `rewrite: needed` in the config.
      Sync with --rewrite all, or with --to hudi-mirror. | Set `rewrite: all` in the config, or with `to: hudi-mirror`.
      Choose another name with --glue-hudi-mirror-name. | Choose another name with the config key glue.hudi_mirror_name.
      Set --region, or AWS_REGION. | Set the config key s3.region, or AWS_REGION.
      Choose another name with --glue-hudi-name. | Choose another name with the config key glue.hudi_name.
      Run trifold reset --to hudi, then sync again. | Run trifold reset --to hudi, then sync again.
      Move s3://lake/a--region away. | Move s3://lake/a--region away.
      """)
  void adviceNamesOnlyWhatADaemonsOperatorCanDo(String forACommand, String forTheDaemon) {
    assertThat(DaemonRemedies.reword(forACommand)).isEqualTo(forTheDaemon);
  }
}
