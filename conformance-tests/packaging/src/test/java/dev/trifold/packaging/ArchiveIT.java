package dev.trifold.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive outside the checkout, and uses it as the README says. */
@DisabledIfSystemProperty(
    named = "quick",
    matches = ".*",
    disabledReason = "-Dquick builds no archive")
@Timeout(600)
class ArchiveIT {
  private static final Path ROOT = Launcher.root();
  private static final String NAME = "trifold-" + System.getProperty("trifold.version");
  private static final Path ARCHIVE = ROOT.resolve("daemon/target/" + NAME + ".tar.gz");

  @TempDir static Path scratch;
  private static Path home;
  private static Launcher launcher;

  @BeforeAll
  static void unpack() throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("a folder"));
    home = folder.resolve(NAME);
    launcher = new Launcher(scratch.resolve("logs"));
    launcher.in(folder).start(List.of("tar", "-xzf", ARCHIVE.toString())).awaitSuccess();
    launcher.in(home);
    bash("bin/trifold --version");
  }

  @AfterAll
  static void endProcesses() {
    launcher.close();
  }

  @Test
  void isSmallAndHasItsNoticesAndCompletion() throws Exception {
    assertThat(Files.size(ARCHIVE)).isLessThan(150_000_000);
    assertThat(bash("ls lib"))
        .contains("delta-kernel", "iceberg-core", "hudi-common")
        .doesNotContain("spark", "scala");
    assertThat(bash("cat THIRD-PARTY*")).contains("picocli");
    assertThat(bash("source $(find . -name trifold.bash); complete -p trifold"))
        .contains("_complete_trifold");
  }

  @Test
  void theReadmesCommandsWork() throws Exception {
    List<String> commands =
        Files.readAllLines(ROOT.resolve("README.md")).stream()
            .filter(line -> line.startsWith("bin/trifold ") && line.contains("examples"))
            .map(line -> line.replaceFirst("\\s+#.*", ""))
            .toList();
    assertThat(commands).first().isEqualTo("bin/trifold sync examples/bike_trips");
    for (String command : commands) {
      if (command.startsWith("bin/trifold serve")) {
        assertServes(command);
      } else {
        assertThat(bash(command))
            .as(command)
            .isNotBlank()
            .doesNotContainPattern("warning: (?!ClickHouse)");
      }
    }
    assertThat(home.resolve("examples/bike_trips/_iceberg/metadata/version-hint.text")).exists();
    assertThat(home.resolve("examples/bike_trips/.hoodie/hoodie.properties")).exists();
  }

  @Test
  void worksThroughALinkFromAnotherFolderInAnAsciiLocale() throws Exception {
    copyExample("tablé 50%");
    assertThat(
            bash(
                "ln -s \"$PWD/bin/trifold\" ../../link && cd ../.. && export LC_ALL=C LANG=C && ./link sync 'tablé 50%/' && ./link verify 'tablé 50%'"))
        .contains("tablé 50% (iceberg): synced", "tablé 50% (hudi): ok");
  }

  @Test
  void honoursJavaOptsAndLoadsNoLibraryThatALocalSyncDoesNotNeed() throws Exception {
    copyExample("lean");
    copyExample("checkpointed");
    // Java 17 archives no class from a path with a space in it.
    bash("mkdir ../../plain && cp -R . ../../plain && rm ../../lean/_delta_log/*checkpoint*");
    String sync =
        "cd ../.. && JAVA_OPTS='-XX:+UseParallelGC -Xlog:class+load' plain/bin/trifold sync ";
    String unneeded =
        ".* (software\\.amazon|org\\.apache\\.(kafka|%s)|org\\.eclipse\\.jetty|ch\\.qos|io\\.micrometer)\\..*";

    assertThat(bash(sync + "lean").lines())
        .anyMatch(line -> line.endsWith(".IcebergWrite source: shared objects file"))
        .noneMatch(line -> line.matches(unneeded.formatted("hadoop")));
    // Parquet's reader names a few of Hadoop's types, but must not configure Hadoop.
    assertThat(bash(sync + "checkpointed").lines())
        .anyMatch(line -> line.endsWith(".ParquetFileReader source: shared objects file"))
        .noneMatch(line -> line.matches(unneeded.formatted("hadoop\\.conf")));
  }

  private static void assertServes(String command) throws Exception {
    Child daemon = shell("exec " + command + " --port 0");
    String table = daemon.awaitUrl() + "/iceberg/v1/namespaces/examples/tables/bike_trips";
    assertThat(daemon.process().info().command().orElseThrow())
        .as("the launcher execs the JVM")
        .endsWith("java");
    var load = HttpRequest.newBuilder(URI.create(table)).build();
    HttpClient client = HttpClient.newHttpClient();
    while (client.send(load, HttpResponse.BodyHandlers.discarding()).statusCode() != 200) {
      Thread.sleep(100);
    }
    daemon.process().destroy();
    daemon.awaitSuccess();
  }

  private static void copyExample(String name) throws Exception {
    bash(
        "cp -R examples/bike_trips '../../"
            + name
            + "' && cd '../../"
            + name
            + "' && rm -rf _iceberg .hoodie");
  }

  private static String bash(String script) throws Exception {
    return shell(script).awaitSuccess();
  }

  private static Child shell(String script) throws IOException {
    return launcher.start(List.of("bash", "-c", script));
  }
}
