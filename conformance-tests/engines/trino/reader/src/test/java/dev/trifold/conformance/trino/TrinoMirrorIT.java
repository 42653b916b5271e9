package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Trino's Hudi connector reads the mirror on S3, through the entry that a sync keeps in Hive. */
@ExtendWith(Lake.Shared.class)
class TrinoMirrorIT {
  private static final String FOLDER = "mirrored/orders";
  private static final String LOCATION = "s3://lake/" + FOLDER;
  private static final String DELTA = "delta.`s3a://lake/" + FOLDER + "`";
  private static final String TABLE = "mirror.analytics.orders_hudi_mirror";

  @Test
  void trinoFollowsUpdatesDeletesAndCleanUp(Lake lake) throws Exception {
    try (Launcher servers = Modules.launcher()) {
      int port = Launcher.freePort();
      String uri = "thrift://127.0.0.1:" + port;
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
          TBLPROPERTIES (delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name')
          AS SELECT id, 'new' `the state`, IF(id < 3, 7, NULL) p, map(id, 1.5) prices,
            TIMESTAMP '2024-01-02 03:04:05.678' at, TIMESTAMP_NTZ '1970-01-01 00:00:01.000002' local
          FROM range(0, 5, 1, 1)""",
          DELTA);
      metastore.awaitLine(Pattern.compile("^listening at "));
      Trino trino = lake.trino();
      trino.rows(
          """
          CREATE CATALOG mirror USING hudi WITH (
            "hive.metastore.uri" = '%s', "fs.s3.enabled" = 'true', "s3.endpoint" = '%s',
            "s3.region" = 'us-east-1', "s3.path-style-access" = 'true',
            "s3.aws-access-key" = 'test', "s3.aws-secret-key" = 'test')"""
              .formatted(uri, lake.s3Endpoint()));

      sync(lake, uri);
      assertThat(
              trino.value(
                  "SELECT prices[1].key, prices[1].value, \"at\", \"local\" FROM "
                      + TABLE
                      + " WHERE id = 4"))
          .isEqualTo("4|1.5|2024-01-02T03:04:05.678|1000002");

      lake.spark("UPDATE %s SET `the state` = 'paid' WHERE id = 1", DELTA);
      lake.spark("DELETE FROM %s WHERE id = 3", DELTA);
      Set<String> deltaObjects = lake.deltaObjects(FOLDER);
      sync(lake, uri);
      String query = "SELECT id, the_x20state, p FROM " + TABLE + " ORDER BY id";
      List<String> rows = List.of("0|new|7", "1|paid|7", "2|new|7", "4|new|null");
      assertThat(trino.rows(query)).isEqualTo(rows);
      assertThat(trino.rows("SELECT id FROM " + TABLE + " WHERE p IS NULL")).containsExactly("4");

      long withHistory = copies(lake);
      sync(lake, uri, "--keep-snapshots=1", "--reader-grace=0s");
      assertThat(copies(lake)).isLessThan(withHistory);
      assertThat(trino.rows(query)).isEqualTo(rows);
      assertThat(lake.deltaObjects(FOLDER)).isEqualTo(deltaObjects);

      lake.spark("DELETE FROM %s WHERE p IS NULL", DELTA);
      lake.spark("UPDATE %s SET p = 8 WHERE id = 0", DELTA);
      sync(lake, uri, "--full");
      lake.spark("UPDATE %s SET p = -9 WHERE id = 1", DELTA);
      sync(lake, uri);
      assertThat(trino.rows(query)).containsExactly("0|new|8", "1|paid|-9", "2|new|7");
      // A query that opened another partition's file would now throw.
      lake.objects(FOLDER + "/_hudi/p=7")
          .filter(object -> object.key().endsWith(".parquet"))
          .forEach(object -> lake.overwrite(object.key()));
      assertThat(trino.rows("SELECT id FROM " + TABLE + " WHERE p = 8")).containsExactly("0");
      assertThatThrownBy(() -> trino.rows(query)).hasMessageContaining("p=7");
      trino.rows("DROP CATALOG mirror");
    }
  }

  private static void sync(Lake lake, String metastore, String... options) throws Exception {
    Stream<String> command =
        Stream.of(
            "sync",
            LOCATION,
            "--to=hudi-mirror",
            "--hive-uri=" + metastore,
            "--hive-database=analytics");
    lake.trifold(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
  }

  private static long copies(Lake lake) {
    return lake.objects(FOLDER + "/_hudi")
        .filter(object -> object.key().endsWith(".parquet"))
        .count();
  }
}
