package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands over a prefix and over a config file. */
class LakeCommandsTest extends CommandFixture {
  private String root;

  @BeforeEach
  void writeALake() throws IOException {
    root = lake.toRealPath().toString();
    for (String name : List.of("sales/a", "sales/b")) {
      TestTable vectors = TestTable.create(storage, Location.parse(root).resolve(name));
      vectors.deleteRows(vectors.append(1).get(0), 1);
      vectors.setExtraColumns(name.equals("sales/a") ? "_file" : "_pos");
    }
  }

  @Test
  void checkGroupsTablesByCauseAndWritesNothing() throws IOException {
    List<Path> before = everyFile();

    Ran ran = run("check", root);

    assertThat(ran.status()).isEqualTo(3);
    assertThat(ran.out())
        .containsSubsequence(
            "hudi: refused (hudi_deletion_vectors), 2 tables",
            "What to do:",
            "sales/a",
            "sales/b",
            "iceberg: warning, 2 tables",
            "Spark",
            "iceberg takes 3 of 3 tables, 3 with warnings.",
            "hudi takes 1 of 3 tables.");
    assertThat(everyFile()).isEqualTo(before);
    assertThat(run("check", root, "--to", "iceberg", "--json").field("status"))
        .containsExactly("ok", "ok", "ok");
    assertThat(run("check", path).status()).isZero();
    assertThat(run("check", root + "/nowhere").status()).isEqualTo(1);
  }

  @Test
  void eachCommandTakesAPrefixAndEndsWithTotals() {
    assertThat(run("sync", root).out()).endsWith("Total: 3 tables; targets: 4 synced, 2 refused\n");
    table.append(1);
    assertThat(run("status", root, "--to", "iceberg").out())
        .endsWith("3 tables; targets: 2 current, 1 behind\n");
    assertThat(run("verify", root + "/sales", path).out())
        .endsWith("3 tables; targets: 4 ok, 2 absent\n");
    assertThat(run("verify", root, "--json").json()).hasSize(6);

    Ran declined = answer("n\n", "reset", root, "--to", "iceberg");
    assertThat(declined.err()).contains("iceberg metadata of 3 tables", "Nothing was removed");
    assertThat(run("reset", root, "--to", "iceberg,hudi", "--yes").out())
        .endsWith("3 tables; targets: 4 removed, 2 absent\n");
  }

  @Test
  void eachCommandTakesAConfigFile() throws IOException {
    String config =
        Files.writeString(
                lake.resolve("lake.yaml"),
                "registry: r.json\nprefixes: [{path: sales, to: iceberg}, gone]")
            .toString();

    assertThat(run("status", "--config", config, "--max-lag", "1h", "--json").field("code"))
        .containsExactly("no_tables", "lag_exceeded", "lag_exceeded");
    run("sync", "--config", config);
    assertThat(run("verify", "--config", config, "--json").field("status"))
        .containsExactly("failed", "ok", "ok");
    assertThat(run("check", "--config", config).out())
        .contains("iceberg takes 2 of 2")
        .doesNotContain("hudi takes", "hudi:");
    assertThat(run("reset", "--config", config, "--to", "iceberg", "--yes").out())
        .contains("2 removed");
    assertThat(run("verify", "--config", config, path).status()).isEqualTo(2);
  }

  private List<Path> everyFile() throws IOException {
    try (Stream<Path> files = Files.walk(lake)) {
      return files.sorted().toList();
    }
  }
}
