package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code trifold serve} as a process of its own, on local disk. */
class ServeProcessIT {
  private static final int TABLES = 1_000;

  @TempDir Path folder;
  @TempDir Path logs;
  private Child child;

  @AfterEach
  void endProcess() {
    Optional.ofNullable(child).ifPresent(Child::kill);
  }

  @Test
  void aThousandTablesStayCurrentInASmallHeapBesideADamagedOne() throws Exception {
    Path lake = Files.createDirectories(folder.resolve("lake")).toRealPath();
    var tables = new DeltaTables(new LocalStorage(), Location.of(lake));
    IntStream.range(0, TABLES).parallel().forEach(i -> tables.create("db" + i % 10 + "/t" + i));
    Files.writeString(
        lake.resolve("db0/t0/_delta_log/00000000000000000001.json"), "{\"add\":{\"pa\n");

    Client daemon = serve("lake", "--poll", "2s");
    awaitAllButOneCurrent(daemon);
    List<String> changed = IntStream.range(1, 51).mapToObj(i -> "db" + i % 10 + "/t" + i).toList();
    changed.forEach(tables::append);

    changed.forEach(table -> daemon.awaitVersion(table.replace('/', '.'), 1));
    awaitAllButOneCurrent(daemon);
    assertThat(daemon.table("db0.t0").at("/targets/0/error/code").asText())
        .isEqualTo("log_damaged");
    assertThat(child.printed().lines().toList())
        .filteredOn(line -> line.contains(" WARN "))
        .hasSize(2);
  }

  @Test
  void logsJsonLeavesNoLitterAndExitsCleanlyOnSigterm() throws Exception {
    Path real = Files.createDirectories(folder.resolve("elsewhere")).toRealPath();
    new DeltaTables(new LocalStorage(), Location.of(real)).create("a\nb");
    Path lake = Files.createDirectories(folder.resolve("lake"));
    Files.createSymbolicLink(lake.resolve("link"), real);
    Files.createSymbolicLink(lake.resolve("loop"), lake);

    Client daemon = serve("lake", "--to", "Iceberg", "--log-format", "JSON");
    daemon.awaitVersion("elsewhere.a%0Ab", 0);
    assertThat(daemon.paths()).containsExactly(real + "/a\nb");
    child.process().destroy();

    assertThat(child.awaitExit()).isZero();
    List<String> tablesLogged = new ArrayList<>();
    for (String line : child.printed().lines().toList()) {
      tablesLogged.add(new ObjectMapper().readTree(line).path("table").asText());
    }
    assertThat(tablesLogged).contains(real + "/a\nb");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder(".trifold", "elsewhere", "lake");
    assertThat(folder.resolve(".trifold").toFile().list()).containsExactly("names.json");
  }

  @Test
  void sighupReloadsTheConfigAndEndsNothing() throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "kill -HUP $$").start().waitFor() != 0,
        "Under nohup, child processes ignore SIGHUP.");
    new DeltaTables(new LocalStorage(), Location.of(folder.toRealPath())).create("lake/t");
    Files.writeString(folder.resolve("trifold.yaml"), "prefixes: [{path: lake, to: iceberg}]");
    Client daemon = serve("--config", "trifold.yaml");
    daemon.awaitVersion("lake.t", 0);
    assertThat(daemon.get("/api/v1/status").get("reloaded").isNull()).isTrue();

    assertThat(
            new ProcessBuilder("sh", "-c", "kill -HUP " + child.process().pid()).start().waitFor())
        .isZero();

    Client.eventually(
        () -> assertThat(daemon.get("/api/v1/status").get("reloaded").isTextual()).isTrue());
  }

  private static void awaitAllButOneCurrent(Client daemon) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              JsonNode states = daemon.get("/api/v1/status").get("tables");
              assertThat(states.get("current").asInt()).as("%s", states).isEqualTo(TABLES - 1);
              assertThat(states.get("failed").asInt()).isOne();
            });
  }

  private Client serve(String... arguments) throws Exception {
    String[] command =
        Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(arguments))
            .toArray(String[]::new);
    child =
        new Launcher(logs)
            .in(folder)
            .trifoldFromClasses(List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError"), command);
    return new Client(child.awaitUrl());
  }
}
