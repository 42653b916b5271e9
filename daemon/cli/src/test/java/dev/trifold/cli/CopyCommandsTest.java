package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.api.SyncReport;
import dev.trifold.api.TargetFormat;
import dev.trifold.api.Trifold;
import dev.trifold.job.CopyEstimate;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.AutoComplete;

/** The commands' side of copies. The fixture's files lack field ids and their partition column. */
class CopyCommandsTest extends CommandFixture {
  @Test
  void rewriteIsTakenInAnySpellingIsRememberedAndSaysWhatItCopied() {
    Ran dry = run("sync", path, "--to", "iceberg", "--rewrite", "all", "--dry-run");
    assertThat(dry.out()).contains("3 files (", ") to copy");
    assertThat(lake.resolve("trips/_iceberg")).doesNotExist();

    Ran first = run("sync", path, "--to", "iceberg", "--rewrite", " ALL ", "--json");
    assertThat(first.field("files_copied")).containsExactly("3");
    assertThat(first.field("bytes_copied"))
        .containsExactly(
            "" + copiesIn("trips/_iceberg/data").stream().mapToLong(StoredFile::bytes).sum());

    table.append(1);
    assertThat(run("sync", path).out()).contains("1 file (", ") copied");
    assertThat(run("sync", path, "--rewrite", "some"))
        .isEqualTo(
            new Ran(
                2,
                "",
                "trifold: 'some' is not valid for --rewrite. Choose from all, needed, never.\n"));
  }

  @Test
  void theMirrorIsNoDefaultButPlainCommandsCoverOneThatIsThere() {
    for (String command : List.of("sync", "status", "verify", "check")) {
      assertThat(run(command, path, "--json").field("target")).containsExactly("iceberg", "hudi");
    }
    assertThat(run("history", path).out()).doesNotContain("mirror");

    assertThat(run("sync", path, "--to", "Hudi-Mirror").out())
        .contains("spark.read.format(\"hudi\").load(\"" + path + "/_hudi\")");
    table.append(1);
    for (String command : List.of("sync", "status", "verify")) {
      Ran ran = run(command, lake.toString(), "--json");
      assertThat(ran.status()).as(ran.out()).isZero();
      assertThat(ran.field("target")).containsExactly("iceberg", "hudi", "hudi-mirror");
      assertThat(ran.field("version")).containsOnly("2");
    }
    assertThat(run("check", path, "--json").field("target")).containsExactly("iceberg", "hudi");
    assertThat(run("history", path, "--json").field("hudi_mirror_instant").get(2))
        .matches("\\d{17}");

    assertThat(run("reset", path, "--to", "hudi-mirror", "--yes").status()).isZero();
    assertThat(lake.resolve("trips/_hudi")).doesNotExist();
  }

  @Test
  void aTableWithOnlyAMirrorGetsNoOtherTarget() {
    run("sync", path, "--to", "hudi-mirror");
    assertThat(run("sync", path, "--json").field("target")).containsExactly("hudi-mirror");
  }

  @Test
  void aFolderThatOnlyHasTheMirrorsNameAsksForNoCopies() {
    storage.write(
        table.location().resolve("_hudi/.hoodie/hoodie.properties"),
        "hoodie.table.name=theirs\n".getBytes(UTF_8));
    assertThat(run("sync", path, "--json").field("target")).containsExactly("iceberg", "hudi");
  }

  @ParameterizedTest
  @CsvSource({"iceberg,hudi-mirror", "hudi-mirror,iceberg"})
  void twoTargetsNeverShareAnOutput(String first, String second) {
    String output = lake.resolve("out").toString();
    Ran both = run("sync", path, "--to", first + "," + second, "--output", output);
    assertThat(both.status()).isEqualTo(2);
    assertThat(both.err()).contains("would share the output", "{target}");

    assertThat(run("sync", path, "--to", first, "--output", output).status()).isZero();
    List<StoredFile> before = filesIn(Location.parse(output));
    assertThat(run("sync", path, "--to", second, "--output", output).err())
        .contains("holds this table's " + first + " target");
    run("reset", path, "--to", second, "--output", output, "--yes");
    assertThat(filesIn(Location.parse(output))).isEqualTo(before);
    assertThat(run("history", path, "--output", output).status()).isZero();

    run("reset", path, "--to", first, "--output", output, "--yes");
    assertThat(run("sync", path, "--to", second, "--output", output).status()).isZero();
  }

  @Test
  void aPlaceholderGivesEachTargetItsOwnOutput() {
    String output = lake.resolve("out/{Target}/{table}").toString();
    assertThat(run("sync", path, "--output", output, "--json").field("target"))
        .containsExactly("iceberg");
    run("sync", path, "--to", "hudi-mirror", "--output", output);

    assertThat(run("sync", path, "--output", output, "--json").field("status"))
        .containsExactly("current", "current");
    assertThat(copiesIn("out/hudi-mirror/trips")).hasSize(3);
    assertThat(lake.resolve("trips/_hudi")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "hudi-mirror"})
  void shardsMakeEachCopyOnceAndTheSyncFindsThem(String target) {
    table.append(9);
    String output = lake.resolve("out").toString();
    long copied = 0;
    for (String shard : List.of("0/3", " 1 / 3", "2/3", "0/3")) {
      Ran ran =
          run(
              "prepare",
              path,
              "--to",
              target,
              "--rewrite",
              "all",
              "--output",
              output,
              "--shard",
              shard,
              "--json");
      assertThat(ran.field("status")).as(ran.out()).containsExactly("prepared");
      copied += ran.json().get(0).get("files_copied").asLong();
    }
    assertThat(copied).isEqualTo(12);
    assertThat(run("status", path, "--to", target, "--output", output).out()).contains("absent");

    Ran sync = run("sync", path, "--to", target, "--rewrite", "all", "--output", output, "--json");
    assertThat(sync.field("files_added")).containsExactly("12");
    assertThat(sync.field("files_copied")).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"4/4", "0/0", "-1/4", "1", "/4", "a/b", "0/99999999999"})
  void aBadShardIsAUsageError(String shard) {
    Ran ran = run("prepare", path, "--rewrite", "all", "--shard=" + shard);
    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.err()).contains(shard, "0/4 to 3/4");
  }

  @Test
  void preparingWithSettingsThatCopyNothingNamesTheFlagsAndWritesNothing() {
    List<StoredFile> before = filesIn(table.location());
    Ran ran = run("prepare", path);
    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.err()).contains("--rewrite needed", "--to hudi-mirror");
    assertThat(filesIn(table.location())).isEqualTo(before);
  }

  @Test
  void checkCountsWhatEachRequestWouldCopyAndWritesNothing() {
    table.deleteRows(table.liveFiles().get(0), 1);
    List<StoredFile> before = filesIn(table.location());
    Ran ran = run("check", path, "--json");

    assertThat(ran.status()).isEqualTo(3);
    JsonNode copies = ran.json().get(0).get("copies");
    assertThat(copies.findValuesAsText("status")).containsExactly("ok", "ok", "ok");
    assertThat(copies.findValuesAsText("files")).containsExactly("0", "3", "3");
    assertThat(copies.at("/rewrite_all/bytes").asLong())
        .isEqualTo(copiesIn("trips").stream().mapToLong(StoredFile::bytes).sum());
    assertThat(run("check", path).out())
        .contains("--rewrite needed 0 files; --rewrite all 3 files (", "take 1 of 1 table.");
    assertThat(filesIn(table.location())).isEqualTo(before);
  }

  @Test
  void aRefusedRequestHasNoPartInTheExitStatusOfCheck() {
    storage.write(table.location().resolve(table.liveFiles().get(0)), new byte[100]);
    Ran ran = run("check", path, "--json", "--no-footers", "--to", "iceberg");
    assertThat(ran.json().get(0).at("/copies/hudi_mirror/status").asText()).isEqualTo("refused");
    assertThat(ran.status()).isZero();
  }

  @Test
  void checkGivesABoundForALargeTableUnlessAskedToOpenEveryFooter() {
    table.append(CopyEstimate.MAX_FILES_COUNTED - 2);
    assertThat(run("check", path, "--to", "iceberg").out())
        .contains("--rewrite needed at most 501 files", "Add --footers");
    assertThat(run("check", path, "--to", "iceberg", "--footers").out())
        .contains("--rewrite needed 0 files")
        .doesNotContain("at most");
  }

  @Test
  void everyEngineGetsAStatementForTheMirror() {
    run("sync", path, "--to", "hudi-mirror");
    assertThat(run("ddl", path, "--to", "hudi-mirror", "--engine", "spark").out())
        .contains("`trips_hudi_mirror` USING hudi LOCATION", "/trips/_hudi'")
        .doesNotContain("hoodie.metadata.enable");
    for (String engine : List.of("trino", "athena")) {
      assertThat(run("ddl", path, "--to", "hudi-mirror", "--engine", engine).out())
          .contains("`city` string", "HoodieParquetInputFormat", "/trips/_hudi/'", "'FALSE'")
          .contains("PARTITIONED BY", "ADD IF NOT EXISTS");
    }
  }

  @Test
  void aMirrorForAnEntryThatIsMadeByHandCanDoWithoutPartitions() {
    run("sync", path, "--to", "hudi-mirror", "--mirror-partitions", "off");
    assertThat(run("ddl", path, "--to", "hudi-mirror", "--engine", "trino").out())
        .contains("`city` string")
        .doesNotContain("PARTITION");
  }

  @Test
  void theShellCompletesTheNewWords() {
    assertThat(AutoComplete.bash("trifold", Main.commandLine()))
        .contains("prepare", "--shard", "\"hudi-mirror\"", "\"needed\"");
  }

  @Test
  void theJavaApiNamesTheMirror() {
    try (Trifold trifold = Trifold.create()) {
      SyncReport report = trifold.sync(path, TargetFormat.HUDI_MIRROR).get(0);
      assertThat(report.target()).isEqualTo(TargetFormat.HUDI_MIRROR);
      assertThat(report.filesCopied()).isEqualTo(3);
    }
  }

  private List<StoredFile> copiesIn(String folder) {
    return filesIn(Location.parse(lake.resolve(folder).toString())).stream()
        .filter(
            file -> file.name().endsWith(".parquet") && !file.name().startsWith("the-partitions"))
        .toList();
  }
}
