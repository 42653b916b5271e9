package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.StoredFile;
import dev.trifold.verify.Verification;
import java.time.Clock;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Damages a target in several ways, and sees each reported. */
class VerifyCommandTest extends CommandFixture {
  @BeforeEach
  void sync() {
    assertThat(run("sync", path).status()).isZero();
  }

  @Test
  void aTargetThatIsRightButBehindOrHasAnUnfinishedCommitPasses() {
    table.remove(table.liveFiles().get(0));
    storage.write(iceberg("metadata/0000000002-00000000000000ff-list.avro"), new byte[3]);
    Ran ran = run("verify", path, "--footers");
    assertThat(ran.status()).isZero();
    assertThat(ran.out())
        .hasLineCount(2)
        .contains("(hudi): ok, equal to Delta version 1 in 3 files; Delta is at version 2");
  }

  @Test
  void reportsADataFileThatIsGoneOrChanged() {
    storage.delete(List.of(table.location().resolve(table.liveFiles().get(0))));
    storage.write(table.location().resolve(table.liveFiles().get(1)), new byte[7]);
    Ran ran = run("verify", path, "--json");
    assertThat(ran.status()).isEqualTo(1);
    assertThat(ran.field("status")).containsExactly("different", "different");
    assertThat(ran.json().get(1).get("differences").toString())
        .contains("does not exist", "stored size");
  }

  @Test
  void onlyFootersShowAFileThatIsNotParquet() {
    Location file = table.location().resolve(table.liveFiles().get(0));
    storage.write(file, new byte[storage.read(file).length]);
    assertThat(run("verify", path).status()).isZero();
    assertReported("not a readable Parquet file", "--footers");
  }

  @Test
  void reportsFilesAndPartitionsThatDiffer() {
    String first = table.liveFiles().get(0);
    edit(
        table.commitFile(1),
        text ->
            text.replace(first, "city=oslo/other.parquet")
                .replace("\"city\":\"lima\"", "\"city\":\"rome\""));
    assertReported("other.parquet is in the source's version, but is not listed");
    assertReported(first + " is listed, but is not in the source's version");
    assertReported("is [lima], and the source has [rome]");
  }

  @Test
  void theFooterDecidesWhereTheRowCountsDiffer() {
    table.append(1);
    edit(table.commitFile(2), text -> text.replace("numRecords\\\":10", "numRecords\\\":11"));
    run("sync", path, "--no-footers");
    edit(table.commitFile(2), text -> text.replace("numRecords\\\":11", "numRecords\\\":10"));
    assertReported("10 rows");

    run("sync", path);
    edit(table.commitFile(2), text -> text.replace("numRecords\\\":10", "numRecords\\\":11"));
    assertThat(run("verify", path).status()).isZero();
  }

  @Test
  void reportsBoundsAndNullCountsThatTheSourceRefutes() {
    syncFromALyingLog(table.commitFile(1));

    assertReported("is 7, and the source gives 9");
    assertReported("is 2, and the source gives 0");
  }

  @Test
  void onlyFootersShowALogThatIsWrongAboutAFile() {
    String last = table.append(2).get(1);
    edit(
        table.commitFile(2),
        text ->
            text.substring(0, text.indexOf(last))
                + text.substring(text.indexOf(last)).replace("\\\"id\\\":9", "\\\"id\\\":5"));
    assertThat(run("sync", path, "--no-footers").err()).doesNotContain("log is wrong");

    assertThat(run("verify", path).status()).isZero();
    assertReported("column id has a value above its maximum", "--footers");
    assertThat(run("sync", path).err()).contains("log is wrong about", last);
    assertThat(run("verify", path, "--footers").status()).isZero();
  }

  @Test
  void saysSoIfKernelGivesNoSecondOpinion() {
    table.requireFeature("timestampWithoutTimezone");
    run("sync", path);

    Ran ran = run("verify", path, "--json");

    assertThat(ran.status()).isZero();
    assertThat(ran.json())
        .allMatch(line -> line.get("warnings").toString().contains("Delta Kernel cannot read"));
  }

  @Test
  void findsTheSameDifferencesAcrossLoweredThresholds() {
    table.append(40).subList(0, 15).forEach(file -> table.deleteRows(file, 3));
    run("sync", path, "--to", "iceberg");
    var small =
        new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC(), SmallThresholds.ALL);
    assertThat(
            Jobs.of(table.location(), TargetSettings.REMEMBERED, small)
                .verify(Format.ICEBERG.provider(), true)
                .verdict())
        .isEqualTo(Verification.Verdict.OK);

    syncFromALyingLog(table.commitFile(2));

    assertThat(
            Jobs.of(table.location(), TargetSettings.REMEMBERED, small)
                .verify(Format.ICEBERG.provider(), false)
                .differenceCount())
        .isGreaterThanOrEqualTo(2 * 25);
  }

  @Test
  void reportsAnotherSchema() {
    edit(
        iceberg("metadata/v1.metadata.json"),
        text -> text.replace("\"type\":\"long\"", "\"type\":\"string\""));
    assertReported("Column id is string, and the source has long");
  }

  @Test
  void reportsDeletesThatDifferOrAreGone() {
    table.deleteRows(table.liveFiles().get(0), 1);
    table.deleteRows(table.liveFiles().get(1), 2);
    run("sync", path, "--to", "iceberg");
    assertThat(run("verify", path).status()).isZero();
    List<StoredFile> deletes = storage.list(iceberg("deletes"), "");
    storage.write(deletes.get(0).location(), storage.read(deletes.get(1).location()));
    assertReported("is deleted in the source, but not here");
    storage.delete(List.of(deletes.get(1).location()));
    assertReported(deletes.get(1).name() + " is missing");
  }

  @Test
  void reportsLostMetadataWhichASyncRepairs() {
    storage.delete(
        filesIn(table.location()).stream()
            .map(StoredFile::location)
            .filter(file -> file.name().contains("-m0") || file.name().contains(".log."))
            .toList());
    assertThat(run("verify", path, "--json").field("status"))
        .containsExactly("different", "different");
    assertThat(run("sync", path).status()).isZero();
    assertThat(run("verify", path).status()).isZero();
  }

  @Test
  void reportsACopiedTableUntilASyncRebuildsItsPaths() {
    Location copy = table.location().parent().resolve("copy");
    filesIn(table.location()).stream()
        .filter(file -> !file.isFolder())
        .forEach(
            file ->
                storage.write(
                    copy.resolve(file.location().relativeTo(table.location()).orElseThrow()),
                    storage.read(file.location())));
    assertThat(run("verify", copy.path(), "--to", "iceberg").status()).isEqualTo(1);
    assertThat(run("sync", copy.path()).err()).contains("moved or copied");
    storage.deleteTree(table.location());
    assertThat(run("verify", copy.path()).status()).isZero();
  }

  private void assertReported(String difference, String... flags) {
    Ran ran =
        run(
            Stream.concat(Stream.of("verify", path, "--to", "iceberg"), Stream.of(flags))
                .toArray(String[]::new));
    assertThat(ran.status()).isEqualTo(1);
    assertThat(ran.out()).contains(difference);
  }

  /** Leaves the target with false statistics, and the log as it was. */
  private void syncFromALyingLog(Location commit) {
    byte[] sound = storage.read(commit);
    edit(
        commit,
        text ->
            text.replace("\\\"id\\\":9", "\\\"id\\\":7")
                .replace("Count\\\":{\\\"id\\\":0", "Count\\\":{\\\"id\\\":2"));
    assertThat(run("sync", path, "--to", "iceberg", "--full", "--no-footers").status()).isZero();
    storage.write(commit, sound);
  }

  private Location iceberg(String name) {
    return table.location().resolve("_iceberg/" + name);
  }

  private void edit(Location file, UnaryOperator<String> change) {
    storage.write(file, change.apply(new String(storage.read(file), UTF_8)).getBytes(UTF_8));
  }
}
