package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import io.trino.plugin.hudi.HudiPlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Trino in this JVM. The catalog {@code trifold} is the daemon's, and {@code iceberg} is one of
 * Trino's own, for tables that are registered by hand.
 */
final class Trino implements AutoCloseable {
  private final QueryRunner runner;

  Trino(String s3Endpoint, int daemonPort) throws Exception {
    runner =
        DistributedQueryRunner.builder(
                TestingSession.testSessionBuilder()
                    .setCatalog("trifold")
                    .setSchema("lake")
                    .setTimeZoneKey(TimeZoneKey.UTC_KEY)
                    .build())
            .setWorkerCount(0)
            .build();
    runner.installPlugin(new IcebergPlugin());
    runner.installPlugin(new HudiPlugin());
    addCatalog(
        "trifold",
        s3Endpoint,
        Map.of(
            "iceberg.catalog.type",
            "rest",
            "iceberg.rest-catalog.uri",
            "http://127.0.0.1:" + daemonPort + "/iceberg"));
    addCatalog(
        "iceberg",
        s3Endpoint,
        Map.of(
            "iceberg.catalog.type", "TESTING_FILE_METASTORE",
            "hive.metastore.catalog.dir", "s3://lake/metastore",
            "iceberg.register-table-procedure.enabled", "true",
            "iceberg.expire-snapshots.min-retention", "0s",
            "iceberg.remove-orphan-files.min-retention", "0s"));
  }

  /** Each row as its values with bars between them. */
  List<String> rows(String sql) {
    return rowsIn("trifold", "lake", sql);
  }

  List<String> rowsIn(String catalog, String schema, String sql) {
    return runner
        .execute(
            Session.builder(runner.getDefaultSession())
                .setCatalog(catalog)
                .setSchema(schema)
                .build(),
            sql)
        .getMaterializedRows()
        .stream()
        .map(row -> row.getFields().stream().map(String::valueOf).collect(Collectors.joining("|")))
        .toList();
  }

  String value(String sql) {
    List<String> rows = rows(sql);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  @Override
  public void close() {
    runner.close();
  }

  private void addCatalog(String name, String s3Endpoint, Map<String, String> own) {
    Map<String, String> properties = new HashMap<>(own);
    // On a lone coordinator that cache holds small data files too, and would hide a deleted one.
    properties.put("iceberg.metadata-cache.enabled", "false");
    properties.put("fs.s3.enabled", "true");
    properties.put("s3.endpoint", s3Endpoint);
    properties.put("s3.region", "us-east-1");
    properties.put("s3.path-style-access", "true");
    properties.put("s3.aws-access-key", "test");
    properties.put("s3.aws-secret-key", "test");
    runner.createCatalog(name, "iceberg", properties);
  }
}
