package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Lake.Shared.class)
class ExampleTest {
  @Test
  @GlueReaders
  void bikeTripsSyncsToBothTargetsWithNoWarningForSparkOrTrino(Lake lake) throws IOException {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    Path example = Path.of(System.getProperty("trifold.root"), "examples", "bike_trips");
    // Whoever tried the README has synced the example in place.
    FileUtils.copyDirectory(
        example.toFile(),
        table.delta().path().toFile(),
        file -> !Set.of("_iceberg", ".hoodie").contains(file.getName()));

    assertThat(table.syncAndCompare().json())
        .hasSize(2)
        .allSatisfy(
            result ->
                assertThat(result.path("warnings"))
                    .allMatch(warning -> warning.asText().startsWith("ClickHouse")));
    assertThat(table.delta().rows().collected()).hasSize(174);
    table.assertVerifies();
  }
}
