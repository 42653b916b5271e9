package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.delta.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target that cannot follow its table fails its readers, for whom {@code verify} stands. */
class WithdrawalTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi", "hudi-mirror"})
  void aRefusedTargetIsWithdrawnPastTheLimitAndComesBack(String target) throws IOException {
    run("sync", path, "--to", target);
    table.requireFeature("fromTheFuture");
    assertThat(run("sync", path, "--json").field("withdrawn")).containsExactly("false");
    age(table.version());
    assertThat(run("sync", path, "--json", "--max-lag", "off").field("withdrawn"))
        .containsExactly("false");

    Ran refused = run("sync", path);

    assertThat(refused.status()).isEqualTo(3);
    assertThat(refused.err()).contains("fromTheFuture", "The target is withdrawn");
    assertWithdrawnFor("unknown_feature", target);
    run("sync", path, "--max-lag", "OFF");
    assertThat(run("verify", path, "--to", target).status()).isZero();
    run("sync", path);
    assertWithdrawnFor("unknown_feature", target);

    table.commitLines("{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":2}}");
    assertThat(run("sync", path, "--json").field("status")).containsExactly("synced");
    assertThat(run("verify", path, "--to", target).out()).contains("equal to Delta version 3");
  }

  @Test
  void aTargetThatTheConfigDroppedIsShownAndWithdrawn() throws IOException {
    run("sync", path);
    String config =
        Files.writeString(
                lake.resolve("t.yaml"), "registry: r.json\ntables: [{path: trips, to: iceberg}]")
            .toString();
    assertThat(run("status", "--config", config).err())
        .contains("(hudi): warning: The target no longer follows");
    table.append(1);
    age(table.version());

    assertThat(run("sync", "--config", config, "--json").field("code"))
        .containsExactly("null", "target_dropped");

    assertWithdrawnFor("target_dropped", "hudi");
    assertThat(run("status", "--config", config).status()).isEqualTo(1);
    run("reset", path, "--to", "hudi", "--yes");
    assertThat(run("status", "--config", config).status()).isZero();
  }

  @Test
  void aTableThatWasMadeAgainIsRebuiltUnlessThatDropsATag() {
    run("sync", path);
    run("tag", path, "audited");
    storage.deleteTree(table.location().resolve("_delta_log"));
    TestTable.createPartitioned(storage, table.location()).append(1);

    Ran ran = run("sync", path);

    assertThat(ran.out()).contains("(hudi): synced");
    assertThat(ran.err()).contains("trifold sync " + path + " --full", "audited");
    assertWithdrawnFor("table_recreated", "iceberg");
    assertThat(run("sync", path, "--full").status()).isZero();
    assertThat(run("verify", path).status()).isZero();
  }

  @Test
  void aMovedTableWithATagIsWithdrawn() throws IOException {
    run("sync", path, "--to", "iceberg");
    run("tag", path, "audited");
    path = Files.move(Path.of(path), Path.of(path + "-moved")).toString();
    assertThat(run("status", path, "--max-lag", "1h").status()).isEqualTo(1);

    assertThat(run("sync", path).status()).isEqualTo(3);

    assertWithdrawnFor("would_drop_tags", "iceberg");
    assertThat(run("sync", path, "--full").status()).isZero();
    assertThat(run("verify", path).status()).isZero();
  }

  @Test
  void uninstallRemovesEveryTargetAndListsWhatItSkips() throws IOException {
    run("sync", path, "--to", "iceberg,hudi,hudi-mirror");
    Path theirs =
        Path.of(
            TestTable.create(storage, table.location().parent().resolve("theirs"))
                .location()
                .path());
    Files.writeString(
        Files.createDirectory(theirs.resolve(".hoodie")).resolve("hoodie.properties"), "a=b");
    Files.writeString(
        lake.resolve("r.json"),
        """
        {"version": 1, "tables": [{"path": %s, "membership": "registered", "paused": true, "settings": {}}]}"""
            .formatted(TextNode.valueOf(path)));
    String config =
        Files.writeString(lake.resolve("t.yaml"), "registry: r.json\nprefixes: [.]").toString();
    assertThat(run("uninstall", "--config", config).status()).isEqualTo(2);

    Ran ran = run("uninstall", "--config", config, "--yes");

    assertThat(ran.status()).as("%s", ran).isZero();
    assertThat(ran.out()).contains("trips (hudi-mirror): removed", "theirs (hudi): skipped");
    assertThat(Path.of(path)).isDirectoryNotContaining("regex:.*/(_iceberg|_hudi|\\.hoodie)");
    assertThat(theirs.resolve(".hoodie/hoodie.properties")).exists();
  }

  private void age(long version) throws IOException {
    for (long each = 0; each <= version; each++) {
      Files.setLastModifiedTime(
          Path.of(table.commitFile(each).path()),
          FileTime.from(Instant.now().minus(Duration.ofHours(2)).plusSeconds(each)));
    }
  }

  private void assertWithdrawnFor(String code, String target) {
    assertThat(run("verify", path, "--to", target).err()).contains("withdrawn for " + code);
    assertThat(run("status", path, "--to", target).status()).isEqualTo(1);
  }
}
