package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest extends CommandFixture {
  @Test
  void syncSaysWhatItDidAndHowToOpenIt() {
    Ran ran = run("sync", path);
    assertThat(ran.status()).isZero();
    assertThat(ran.err())
        .hasLineCount(1)
        .contains("warning: ClickHouse before 26.8 gets wrong rows");
    assertThat(ran.out())
        .containsPattern(
            "\\(iceberg\\): synced to version 1, 3 files added, 0 removed, in \\d+\\.\\d\\d s")
        .contains(
            "load(\"" + path + "/_iceberg\")",
            "(hudi): synced to version 1",
            "but Trino gets wrong rows");
  }

  @Test
  void jsonHasThePromisedFields() {
    JsonNode line = run("sync", path, "--json", "--to", "ICEBERG").json().get(0);
    assertThat(line.toString())
        .startsWith(
            "{\"table\":\""
                + path
                + "\",\"target\":\"iceberg\",\"status\":\"synced\",\"version\":1,\"source_version\":1,\"metadata\":\""
                + path
                + "/_iceberg/metadata/v1.metadata.json\",\"code\":null,\"message\":null,\"warnings\":[");
  }

  @Test
  void laterSyncsKeepToTheTargetsThatTheTableHas() {
    run("sync", path, "--to", "hudi");
    assertThat(run("sync", path, "--json").field("target")).containsExactly("hudi");
    assertThat(run("status", path, "--json").field("status")).containsExactly("absent", "current");
    assertThat(run("sync", path, "--json", "--to", "iceberg, hudi").field("status"))
        .containsExactly("synced", "current");
  }

  @Test
  void aFirstSyncThatMadeOnlyOneTargetIsFinishedByTheNext() {
    Location obstacle = table.location().resolve(".hoodie");
    storage.write(obstacle, new byte[1]);
    assertThat(run("sync", path, "--json").field("status")).containsExactly("synced", "failed");
    storage.delete(List.of(obstacle));
    assertThat(run("sync", path, "--json").field("status")).containsExactly("current", "synced");
    run("reset", path, "--to", "hudi", "--yes");
    assertThat(run("sync", path, "--json").field("target")).containsExactly("iceberg");
  }

  @Test
  void aRefusalStopsOnlyItsOwnTargetAndAFailureOutranksIt() {
    run("sync", path);
    table.deleteRows(table.liveFiles().get(0), 1);
    Ran refused = run("sync", path);
    assertThat(refused.status()).isEqualTo(3);
    assertThat(refused.out()).contains("(iceberg): synced to version 2");
    assertThat(refused.err().lines().filter(line -> !line.contains("warning:")))
        .singleElement()
        .asString()
        .contains("(hudi): refused:", "deletion vector", "stays at version 1");
    assertThat(run("sync", path, path + "-missing").status()).isEqualTo(1);
  }

  @Test
  void aPlaceThatIsNoTableGetsOneLineAndNothingIsWritten() throws IOException {
    storage.write(table.commitFile(2), "{\"add\":".getBytes(UTF_8));
    Files.createDirectories(lake.resolve("plain\nfolder/x"));
    List<StoredFile> before = filesIn(Location.of(lake));
    Map.of(
            path,
            "damaged",
            lake + "/missing",
            "does not exist",
            lake + "/plain\nfolder",
            "not a Delta table")
        .forEach(
            (place, cause) -> {
              Ran ran = run("sync", place);
              assertThat(ran.status()).isEqualTo(1);
              assertThat(ran.out() + ran.err()).hasLineCount(1).contains(cause);
            });
    assertThat(filesIn(Location.of(lake))).isEqualTo(before);
    assertThat(run("sync", path, "--verbose").err()).contains("\tat dev.trifold.");
  }

  @Test
  void someoneElsesHudiTableIsLeftAloneAndDoesNotStopIceberg() {
    storage.write(
        table.location().resolve(".hoodie/hoodie.properties"),
        "hoodie.table.name=theirs\n".getBytes(UTF_8));
    List<StoredFile> before = filesIn(table.location().resolve(".hoodie"));
    assertThat(run("sync", path, "--json", "--full").field("status"))
        .containsExactly("synced", "failed");
    assertThat(run("reset", path, "--to", "hudi", "--yes").status()).isEqualTo(1);
    assertThat(filesIn(table.location().resolve(".hoodie"))).isEqualTo(before);
  }

  @Test
  void aDryRunReportsTheRealOutcomeAndWritesNothing() {
    run("sync", path, "--to", "iceberg");
    table.replace("OPTIMIZE", 1, table.liveFiles());
    List<StoredFile> before = filesIn(table.location());
    assertThat(run("sync", path, "--dry-run", "--to", "iceberg,hudi").out())
        .contains(
            "(iceberg): would sync to version 2, 1 file added, 3 removed",
            "(hudi): would sync to version 2");
    assertThat(filesIn(table.location())).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "sync",
        "sinc t",
        "sync t --to paimon",
        "sync t --iceberg-version 4",
        "sync t --keep-snapshots 0",
        "sync t --config c.yaml",
        "status t --max-lag soon",
        "reset t",
        "tag t",
        "history t --limit 0"
      })
  void wrongUsageExitsWithTwo(String words) {
    Ran ran = run(words.isEmpty() ? new String[0] : words.split(" "));
    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.err()).isNotEmpty().doesNotContain("Exception");
  }

  @Test
  void helpAndVersionWork() {
    assertThat(run("--version").out()).matches("trifold \\d+\\.\\d+\\.\\d+\\S*\\s+");
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      assertThat(run("--help").out()).contains(command);
      assertThat(run(command, "--help").out()).contains("Usage: trifold " + command);
    }
  }

  @Test
  void statusFailsPastTheLagAndWarnsBeforeVacuumCanBreakATarget() throws IOException {
    assertThat(run("status", path, "--max-lag", "1h").status()).isEqualTo(1);
    run("sync", path, "--to", "iceberg");
    table.append(1);
    assertThat(run("status", path, "--max-lag", "1h").status()).isZero();

    Files.setLastModifiedTime(
        Path.of(table.commitFile(2).path()),
        FileTime.from(Instant.now().minus(Duration.ofDays(6))));
    assertThat(run("status", path).status()).isZero();
    Ran late = run("status", path, "--max-lag", "10 minutes");
    assertThat(late.status()).isEqualTo(1);
    assertThat(late.out()).contains("behind at version 1 of 2, for 6d", "(hudi): absent");
    assertThat(late.err()).contains("VACUUM");
  }

  @Test
  void resetAsksFirstAndRemovesOnlyOurMetadata() {
    List<StoredFile> before = filesIn(table.location());
    run("sync", path);
    assertThat(answer("n\n", "reset", path, "--to", "iceberg,hudi").status()).isEqualTo(1);
    assertThat(run("reset", path, "--to", "iceberg,hudi").err()).contains("--yes");
    assertThat(run("status", path, "--json").field("status")).containsOnly("current");
    assertThat(answer("Y\n", "reset", path, "--to", "iceberg,hudi").status()).isZero();
    assertThat(filesIn(table.location())).isEqualTo(before);
  }

  @Test
  void historyShowsGapsAndTagsNeedASyncedVersion() {
    table.append(1);
    run("sync", path, "--from-version", "1");
    Ran history = run("history", path, "--json");
    assertThat(history.field("operation")).containsExactly("CREATE TABLE", "WRITE", "WRITE");
    assertThat(history.field("iceberg_snapshot"))
        .map("null"::equals)
        .containsExactly(true, false, false);
    assertThat(history.field("hudi_instant").get(2)).matches("\\d{17}");
    assertThat(run("history", path).out()).contains("A dash is a gap");

    assertThat(run("tag", path, "audit", "--version", "1", "--retain", "30d").out())
        .contains(history.field("iceberg_snapshot").get(1), "VACUUM");
    assertThat(run("tag", path, "audit").err()).contains("already has a tag");
    assertThat(run("tag", path, "other", "--version", "0").err())
        .contains("no snapshot of source version 0");
  }

  @Test
  void theProgressBarShowsOnlyForLongWorkAndClearsItself() {
    var screen = new StringWriter();
    var now = new AtomicLong();
    var bar = new ProgressBar(new PrintWriter(screen), true, now::get);
    Progress progress = bar.of(table.location(), Format.HUDI.label());
    progress.advanced(1, 4, 10);
    assertThat(screen.toString()).isEmpty();
    now.set(Duration.ofSeconds(1).toNanos());
    progress.advanced(2, 4, 20);
    bar.around(() -> screen.write("done"));
    assertThat(screen.toString())
        .contains("trips (hudi) [==========          ] 2/4 commits")
        .endsWith("\r\u001B[Kdone");
  }
}
