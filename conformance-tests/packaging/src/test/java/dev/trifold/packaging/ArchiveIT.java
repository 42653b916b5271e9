package dev.trifold.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
    assertThat(Files.size(ARCHIVE)).isLessThan(170_000_000);
    assertThat(bash("ls lib"))
        .contains("delta-kernel", "iceberg-core", "hudi-common")
        .doesNotContain("spark", "scala");
    assertThat(bash("cat THIRD-PARTY*")).contains("picocli");
    assertThat(bash("source $(find . -name trifold.bash); complete -p trifold"))
        .contains("_complete_trifold");
  }

  @Test
  void itsSbomNamesExactlyItsJars() throws Exception {
    JsonNode components =
        new ObjectMapper().readTree(home.resolve("sbom.cdx.json").toFile()).get("components");
    List<String> named =
        components
            .valueStream()
            .map(part -> part.get("name").asText() + "-" + part.get("version").asText())
            .toList();

    assertThat(bash("ls lib").lines())
        .hasSameSizeAs(named)
        .allMatch(jar -> named.stream().anyMatch(jar::startsWith));
    assertThat(home.resolve("deploy/prometheus-alerts.yaml")).content().contains("TrifoldDown");
  }

  @Test
  void theReadmesCommandsWork() throws Exception {
    List<String> commands = commandsIn(home.resolve("README.md"));
    assertThat(commandsIn(ROOT.resolve("README.md"))).isEqualTo(commands);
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
    assertQueriesWork(home.resolve("README.md"));
  }

  @Test
  void itsReadmeNamesOnlyFilesThatItHas() throws IOException {
    List<String> named =
        Pattern.compile("\\]\\(([^)#]+)|(?<![\\w/])((?:\\./|bin/|docs/|examples/)[\\w./]+)")
            .matcher(Files.readString(home.resolve("README.md")))
            .results()
            .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)))
            .filter(path -> !path.endsWith("_iceberg"))
            .toList();

    assertThat(named)
        .contains("docs/README.md", "bin/trifold")
        .allSatisfy(path -> assertThat(home.resolve(path)).exists());
  }

  @ParameterizedTest
  @MethodSource("guides")
  void theCommandsOfAGuideWork(String name) throws Exception {
    Path guide = home.resolve("docs/guides/" + name);
    String port = Integer.toString(Launcher.freePort());
    bash("rm -rf demo trifold.yaml examples/bike_trips/{_iceberg,.hoodie}");
    for (String config : blocksIn(guide, "(?<=`trifold.yaml`:\n\n)```yaml")) {
      Files.writeString(home.resolve("trifold.yaml"), config);
    }
    List<Child> daemons = new ArrayList<>();
    for (String command : commandsIn(guide)) {
      if (command.startsWith("bin/trifold serve")) {
        Child daemon = shell("exec " + command + " --port " + port);
        daemons.add(daemon);
        awaitOk(daemon.awaitUrl() + "/ready");
      } else if (command.startsWith("curl")) {
        awaitOk(command.replaceFirst(".*(http://[^\" ]*).*", "$1").replace("8470", port));
      } else {
        bash(command);
      }
    }
    for (Child daemon : daemons) {
      daemon.process().destroy();
      daemon.awaitSuccess();
    }
    assertQueriesWork(guide);
  }

  static List<String> guides() throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> pages = Files.list(ROOT.resolve("docs/guides"))) {
      for (Path page : pages.sorted().toList()) {
        if (!commandsIn(page).isEmpty()) {
          names.add(page.getFileName().toString());
        }
      }
    }
    assertThat(names)
        .contains("first-sync.md", "erasure.md", "moving-a-table.md", "uninstalling.md");
    return names;
  }

  /** Those of the shell blocks that name no store and no cloud's tool. */
  private static List<String> commandsIn(Path page) throws IOException {
    return blocksIn(page, "```sh").stream()
        .filter(block -> !Pattern.compile("s3://|\\b(aws|kubectl|helm|bq) ").matcher(block).find())
        .flatMap(String::lines)
        .map(line -> line.replaceFirst("\\s+#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private static List<String> blocksIn(Path page, String fence) throws IOException {
    return Pattern.compile(fence + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Runs each query for PyIceberg, where there is one. It must print its last comment. */
  private static void assertQueriesWork(Path page) throws Exception {
    String python = System.getProperty("pyiceberg.python", "");
    for (String query : blocksIn(page, "```python")) {
      if (!python.isEmpty() && query.contains("pyiceberg")) {
        assertThat(launcher.start(List.of(python, "-c", query)).awaitSuccess().lines())
            .contains(query.substring(query.lastIndexOf("# ") + 2).strip());
      }
    }
  }

  private static void awaitOk(String url) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url)).build();
    HttpClient client = HttpClient.newHttpClient();
    for (int tries = 0;
        client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() != 200;
        tries++) {
      assertThat(tries).as(url).isLessThan(300);
      Thread.sleep(100);
    }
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
    awaitOk(table);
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
