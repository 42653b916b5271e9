package dev.trifold.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.testing.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalSyncIT {
  @Test
  void loadsNoCloudsClasses(@TempDir Path folder) throws Exception {
    var table = TestTable.create(new LocalStorage(), Location.of(folder.resolve("table")));
    table.append(2);
    try (Launcher launcher = new Launcher(folder)) {
      launcher
          .with(
              Map.of("JAVA_OPTS", "-Xlog:class+load:file=classes.txt:none", "TRIFOLD_NO_CDS", "1"))
          .trifold("sync", "table", "--to", "iceberg,hudi")
          .awaitSuccess();
    }

    assertThat(Files.readAllLines(folder.resolve("classes.txt")))
        .anyMatch(line -> line.startsWith("dev.trifold.store.azure.AzureProvider "))
        .filteredOn(
            Pattern.compile(
                    "^(com\\.(azure|microsoft)|reactor|com\\.google\\.(api|auth)|software\\.amazon"
                        + "|org\\.apache\\.hadoop\\.(conf|hdfs|ipc|security))\\.")
                .asPredicate())
        .isEmpty();
    assertThat(Files.readAllLines(folder.resolve("classes.txt")))
        .as("Caffeine asks for a system logger, for which Java opens every jar")
        .noneMatch(line -> line.startsWith("com.github.benmanes.caffeine."));
  }

  @Test
  void writesLargeManifestsWithoutATemporaryFolder(@TempDir Path folder) throws Exception {
    TestTable.create(new LocalStorage(), Location.of(folder.resolve("table"))).append(1000);
    try (Launcher launcher = new Launcher(folder)) {
      launcher
          .with(Map.of("JAVA_OPTS", "-Djava.io.tmpdir=missing "))
          .trifold("sync", "table", "--to", "iceberg")
          .awaitSuccess();
      assertThat(launcher.with(Map.of("JAVA_OPTS", "")).trifold("verify", "table").awaitSuccess())
          .contains("in 1000 files");
    }
  }
}
