package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Trino finds a table through Hive's own metastore, as docs/reference/hive-metastore.md sets it up.
 */
@ExtendWith(Lake.Shared.class)
class HiveMetastoreIT {
  private static final String FOLDER = "by-hive/orders";
  private static final String LOCATION = "s3://lake/" + FOLDER;
  private static final String DELTA = "delta.`s3a://lake/" + FOLDER + "`";
  private static final String QUERY = "SELECT id, p FROM hms.analytics.orders_iceberg ORDER BY id";

  @Test
  void trinoFollowsATableWithDeletionVectorsUntilItIsUnpublished(Lake lake) throws Exception {
    try (Launcher servers = Modules.launcher()) {
      int port = Launcher.freePort();
      String uri = "thrift://127.0.0.1:" + port;
      String[] hive = {"--hive-uri=" + uri, "--hive-database=analytics"};
      Child metastore =
          servers.java(
              List.of(
                  "-cp",
                  Modules.classPath("conformance-tests/fixtures/metastore", "classes"),
                  "dev.trifold.conformance.metastore.MetastoreServer"),
              Integer.toString(port));
      lake.spark(
          """
          CREATE TABLE %s USING delta PARTITIONED BY (p)
          TBLPROPERTIES (delta.enableDeletionVectors = true)
          AS SELECT id, id %% 2 AS p FROM range(0, 4, 1, 1)""",
          DELTA);
      metastore.awaitLine(Pattern.compile("^listening at "));
      Trino trino = lake.trino();
      trino.rows(
          """
          CREATE CATALOG hms USING iceberg WITH (
            "iceberg.catalog.type" = 'hive_metastore', "hive.metastore.uri" = '%s',
            "iceberg.security" = 'READ_ONLY', "fs.s3.enabled" = 'true', "s3.endpoint" = '%s',
            "s3.region" = 'us-east-1', "s3.path-style-access" = 'true',
            "s3.aws-access-key" = 'test', "s3.aws-secret-key" = 'test')"""
              .formatted(uri, lake.s3Endpoint()));

      lake.trifold("sync", LOCATION, "--to=iceberg", hive[0], hive[1]);
      assertThat(trino.rows(QUERY)).containsExactly("0|0", "1|1", "2|0", "3|1");

      lake.spark("DELETE FROM %s WHERE id = 2", DELTA);
      lake.trifold("sync", LOCATION, hive[0], hive[1]);
      assertThat(trino.rows(QUERY)).containsExactly("0|0", "1|1", "3|1");

      Set<String> deltaObjects = lake.deltaObjects(FOLDER);
      lake.trifold("reset", LOCATION, "--to=iceberg", "--unpublish", "--yes", hive[0], hive[1]);
      assertThat(trino.rows("SHOW TABLES FROM hms.analytics")).isEmpty();
      assertThat(lake.deltaObjects(FOLDER)).isEqualTo(deltaObjects);
      trino.rows("DROP CATALOG hms");
    }
  }
}
