package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.config.inventory.Registration;
import dev.trifold.config.inventory.Registry;
import dev.trifold.server.DeltaTables;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncConfigTest {
  @TempDir Path folder;

  @BeforeEach
  void createLake() throws IOException {
    var tables = new DeltaTables(new LocalStorage(), Location.of(folder.toRealPath()));
    List.of("lake/a", "lake/b", "lake/b_tmp", "lake/paused").forEach(tables::create);
    Files.writeString(
        folder.resolve("trifold.yaml"),
        """
        registry: registry.json
        prefixes: [{path: lake, exclude: '*_tmp', schedule: '@daily'}, mistyped]
        tables: [{path: lake/b, to: hudi}]
        """);
    new Registry(new LocalStorage(), Location.of(folder.resolve("registry.json")))
        .update(
            Location.of(folder.toRealPath().resolve("lake/paused")),
            old -> Registration.of(Registration.Membership.CONFIGURED).withPaused(true));
  }

  @Test
  void syncsWhatTheDaemonWouldOnceAndReportsAnEmptyPrefix() {
    assertThat(pass(false))
        .containsExactly(
            "mistyped search failed", "a iceberg synced", "a hudi synced", "b hudi synced");
    assertThat(pass(false)).endsWith("a iceberg current", "a hudi current", "b hudi current");
  }

  @Test
  void aDryRunWritesNothing() {
    assertThat(pass(true)).contains("a iceberg synced", "a hudi synced");

    assertThat(folder.resolve("lake/a/_iceberg")).doesNotExist();
    assertThat(folder.resolve("lake/a/.hoodie")).doesNotExist();
  }

  private List<String> pass(boolean dryRun) {
    String file = folder.resolve("trifold.yaml").toString();
    return CommandFixture.run("sync", "--config", file, "--json", "--dry-run=" + dryRun)
        .json()
        .stream()
        .map(
            line ->
                Location.parse(line.get("table").asText()).name()
                    + " "
                    + line.get("target").asText()
                    + " "
                    + line.get("status").asText())
        .toList();
  }
}
