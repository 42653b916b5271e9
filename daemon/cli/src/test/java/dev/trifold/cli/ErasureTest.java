package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.delta.TestTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Once Delta no longer holds a value, no file of ours does. The value is a bound and a partition
 * too.
 */
class ErasureTest extends CommandFixture {
  private static final String SECRET = "erase-me";
  private static final String FILE = "city=" + SECRET + "/f.parquet";
  private static final String ICEBERG = "--to iceberg";
  private static final String COPIES = "--to iceberg --rewrite all";
  private static final String MIRROR = "--to hudi-mirror";

  @BeforeEach
  void addTheSecret() {
    table.setExtraColumns("email");
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { optional binary email (STRING); }");
    byte[] content =
        TestTable.parquet(schema, List.of(new SimpleGroup(schema).append("email", SECRET)));
    storage.write(table.location().resolve(FILE), content);
    String stats =
        "{\"numRecords\":1,\"minValues\":{\"email\":\"%s\"},\"maxValues\":{\"email\":\"%<s\"}}"
            .formatted(SECRET);
    table.commitLines(
        """
        {"add":{"path":"%s","partitionValues":{"city":"%s"},"size":%d,"modificationTime":0,"dataChange":true,"stats":%s}}"""
            .formatted(FILE, SECRET, content.length, TextNode.valueOf(stats)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ICEBERG,
        COPIES,
        MIRROR,
        COPIES + " --keep-snapshots 1",
        MIRROR + " --keep-snapshots 1"
      })
  void aVacuumWithNoCommitIsErasedAtTheNextSync(String how) throws IOException {
    sync(how);
    delete();
    sync(how);
    assertThat(filesWithTheSecret()).isNotEmpty();

    vacuum();
    sync(how);

    assertErased();
    assertThat(sync(how).field("status")).containsExactly("current");
    table.append(1);
    sync(how);
    assertErased();
  }

  @ParameterizedTest
  @ValueSource(strings = {ICEBERG, COPIES, MIRROR, ICEBERG + " --full --keep-snapshots 1"})
  void soIsOneThatACleanedLogHides(String how) throws IOException {
    sync(how);
    delete();
    vacuum();
    table.append(1);
    table.checkpoint();
    table.cleanLogBefore(table.version());

    sync(how);

    assertErased();
  }

  @ParameterizedTest
  @ValueSource(strings = {ICEBERG, COPIES, MIRROR})
  void theVersionsFromTheDeleteOnStay(String how) throws IOException {
    sync(how);
    delete();
    long deleted = table.version();
    table.append(1);
    sync(how);

    vacuum();
    sync(how);

    assertErased();
    assertThat(run("history", path, "--json").json())
        .filteredOn(
            line -> line.hasNonNull("iceberg_snapshot") || line.hasNonNull("hudi_mirror_instant"))
        .extracting(line -> line.get("version").asLong())
        .containsExactlyInAnyOrder(deleted, deleted + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {ICEBERG, COPIES})
  void onlyATagThatNamesTheFileIsDropped(String how) throws IOException {
    sync(how + " --from-version 1");
    run("tag", path, "before", "--version", "1");
    run("tag", path, "holding");
    delete();
    sync(how);

    vacuum();

    assertThat(sync(how).out())
        .contains("are dropped", "holding")
        .doesNotContain("before,", "before.");
    assertErased();
    assertThat(sync(how).out()).doesNotContain("lost files");
    assertThat(run("tag", path, "before").status()).as("the tag is still there").isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {ICEBERG, COPIES})
  void aRefusedTargetIsWithdrawnAndErasedAndComesBack(String how) throws IOException {
    sync(how);
    table.setExtraColumns("email");
    table.commitLines(
        withColumns("{\"name\":\"v\",\"type\":\"variant\",\"nullable\":true,\"metadata\":{}}"));
    delete();
    assertThat(run(words("sync " + how)).status()).isEqualTo(3);

    vacuum();

    assertThat(run(words("sync " + how)).err()).contains("The target is withdrawn");
    assertThat(filesWithTheSecret()).isEmpty();
    table.setExtraColumns("email");
    sync(how);
    assertErased();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--to iceberg,hudi,hudi-mirror", COPIES})
  void purgeNeedsNoVacuumAndNamesWhatTheSourceStillHolds(String how) throws IOException {
    sync(how);
    run("tag", path, "holding");
    delete();
    sync(how);

    Ran purged = run("purge", path);

    assertThat(purged.status()).as("%s", purged).isZero();
    assertThat(purged.out()).contains("(iceberg): purged", "VACUUM has yet to delete 1 file", FILE);
    assertErased();
  }

  @Test
  void purgeNamesTheFilesWhoseRowsAVectorHides() {
    String file = table.liveFiles().get(0);
    table.deleteRows(file, 1);

    assertThat(run("purge", path, "--json").json().get(0).get("files_with_deleted_rows").toString())
        .contains(file);
  }

  @Test
  void aKilledCopyGoesWithItsSource() throws IOException {
    sync(COPIES);
    Files.writeString(Path.of(path, "_iceberg/data/.trifold-draft-1f"), SECRET);
    delete();
    vacuum();

    sync(COPIES);

    assertErased();
  }

  private String withColumns(String field) {
    String line =
        new String(storage.read(table.commitFile(table.version())), StandardCharsets.UTF_8)
            .lines()
            .filter(each -> each.contains("\"metaData\""))
            .findAny()
            .orElseThrow();
    return line.replace("\\\"fields\\\":[", "\\\"fields\\\":[" + field.replace("\"", "\\\"") + ",");
  }

  private void delete() {
    table.commitLines("{\"remove\":{\"path\":\"" + FILE + "\",\"dataChange\":true}}");
  }

  private void vacuum() {
    storage.delete(List.of(table.location().resolve(FILE)));
  }

  private Ran sync(String how) {
    Ran ran = run(words("sync --json " + how));
    assertThat(ran.status()).as("%s", ran).isZero();
    assertThat(ran.out()).doesNotContain("put off");
    return ran;
  }

  private String[] words(String command) {
    return Stream.concat(Stream.of(command.split(" ")), Stream.of(path)).toArray(String[]::new);
  }

  private List<String> filesWithTheSecret() throws IOException {
    return StoredBytes.filesWith(SECRET, Path.of(path));
  }

  private void assertErased() throws IOException {
    assertThat(filesWithTheSecret()).isEmpty();
    Ran verified = run("verify", path);
    assertThat(verified.status()).as("%s", verified).isZero();
    assertThat(verified.out()).contains("equal to Delta version " + table.version());
  }
}
