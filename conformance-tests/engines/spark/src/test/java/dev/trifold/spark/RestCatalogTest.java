package dev.trifold.spark;

import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.RuntimeConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Lake.Shared.class)
class RestCatalogTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  @GlueReaders
  void sparkSeesNewDeltaCommitsThroughTheDaemonsCatalog(Lake lake, @TempDir Path home)
      throws Exception {
    SyncedTable table =
        lake.table().write("CREATE TABLE $t USING delta AS SELECT id FROM range(3)");
    Path path = table.delta().path();
    Path log = home.resolve("serve.log");
    RuntimeConfig settings = table.readers().iceberg().conf();
    settings.set("spark.sql.catalog.trifold", "org.apache.iceberg.spark.SparkCatalog");
    settings.set("spark.sql.catalog.trifold.type", "rest");
    settings.set("spark.sql.catalog.trifold.cache-enabled", "false");
    String namespace = "trifold." + path.getParent().getFileName();
    String name = namespace + "." + path.getFileName();
    Process daemon =
        lake.product()
            .process("serve", path.toString(), "--port", "0", "--poll", "1h")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      settings.set("spark.sql.catalog.trifold.uri", awaitAddress(log, daemon) + "/iceberg");
      awaitDeltasRows(table, name, daemon);
      assertThat(table.readers().icebergSql("SHOW TABLES IN " + namespace).collectAsList())
          .extracting(row -> row.getString(1))
          .containsExactly(path.getFileName().toString());

      table.write("ALTER TABLE $t ADD COLUMN note STRING", "INSERT INTO $t VALUES (3, 'new')");
      Rows.of(table.readers().icebergSql("TABLE " + name))
          .assertSameAs(table.delta().rows(), ICEBERG, "in the next query");

      // A current client learns from /v1/config that the catalog takes no writes, and sends none.
      assertThatThrownBy(
              () -> table.readers().icebergSql("ALTER TABLE " + name + " DROP COLUMN note"))
          .message()
          .containsAnyOf("read-only", "does not support endpoint: POST");
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("The daemon printed:\n" + Files.readString(log), e);
    } finally {
      daemon.destroyForcibly().waitFor();
    }
  }

  private static void awaitDeltasRows(SyncedTable table, String name, Process daemon) {
    Rows expected = table.delta().rows();
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(500))
        .atMost(PATIENCE)
        .failFast("the daemon ended", () -> !daemon.isAlive())
        .ignoreExceptions()
        .untilAsserted(
            () ->
                Rows.of(table.readers().icebergSql("TABLE " + name))
                    .assertSameAs(expected, ICEBERG, "in the REST catalog"));
  }

  private static String awaitAddress(Path log, Process daemon) {
    Pattern address = Pattern.compile("http://127\\.0\\.0\\.1:\\d+(?=\\D)");
    return await()
        .atMost(PATIENCE)
        .failFast("the daemon ended", () -> !daemon.isAlive())
        .until(() -> address.matcher(Files.readString(log)), Matcher::find)
        .group();
  }
}
