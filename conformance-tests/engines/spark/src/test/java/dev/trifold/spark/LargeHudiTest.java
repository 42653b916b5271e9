package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Tables whose file listing fills several blocks of Hudi's metadata table. Every data file is a
 * hard link to one of a single row.
 */
@ExtendWith(Lake.Shared.class)
class LargeHudiTest {
  private static final int MAX_COMMITS_TO_A_COMPACTION = 200;

  private final SyncedTable table;
  private final Path root;
  private final Path original;
  private final Set<String> live = new HashSet<>();
  private long filesMade;

  LargeHudiTest(Lake lake) throws IOException {
    table = lake.table(HUDI);
    root = table.delta().path();
    Path folder = Path.of(root + "-row");
    table.delta().sql("SELECT 1L AS id").write().parquet(folder.toString());
    try (Stream<Path> files = Files.list(folder)) {
      original = files.filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow();
    }
  }

  @Test
  @GlueReaders
  void aTinyPartitionBehindLargeOnesKeepsItsFile() throws IOException {
    table.write("CREATE TABLE $t (id BIGINT, p INT) USING delta PARTITIONED BY (p)");
    commit(Map.of("p=1/", 5000, "p=2/", 3, "p=3/", 2500, "p=4/", 1500, "p=9/", 1));

    assertListedAcrossACompaction("p=2/");
  }

  @Test
  @GlueReaders
  void anUnpartitionedTableKeepsThousandsOfFiles() throws IOException {
    table.write("CREATE TABLE $t (id BIGINT) USING delta");
    commit(Map.of("", 4500));

    assertListedAcrossACompaction("");
  }

  @Test
  @GlueReaders
  void aLaterCommitOfTensOfThousandsOfFilesIsListedWhole() throws IOException {
    table.write("CREATE TABLE $t (id BIGINT, p INT) USING delta PARTITIONED BY (p)");
    commit(Map.of("p=5/", 2));
    table.sync().assertStatus(0);
    commit(Map.of("p=1/", 22_000, "p=5/", 4000, "p=9/", 1));

    assertListedAcrossACompaction("p=5/");
  }

  @Test
  @GlueReaders
  void aCompactionInInstalmentsChangesNothingThatReadersSee() throws IOException {
    table.write("CREATE TABLE $t (id BIGINT, p INT) USING delta PARTITIONED BY (p)");
    commit(Map.of("p=1/", 7000, "p=2/", 4500, "p=9/", 1));
    table.sync("--keep-snapshots=2").assertStatus(0);
    Set<String> before = compactions();
    int instalments = 0;
    for (int commits = 1; compactions().equals(before); commits++) {
      assertThat(commits).as("commits with no compaction").isLessThan(MAX_COMMITS_TO_A_COMPACTION);
      if (commits % 2 == 0) {
        commit(Map.of("p=9/", 1));
      } else {
        removeAFileOf("p=1/");
      }
      table.sync().assertStatus(0);
      assertListed("after commit " + commits);
      instalments += named("files", ".hfile").size() - compactions().size();
    }
    assertThat(instalments).as("syncs that left a slice half written").isGreaterThan(1);
    table.trifold("verify").assertStatus(0);
  }

  private void assertListedAcrossACompaction(String growingFolder) throws IOException {
    table.sync("--keep-snapshots=10").assertStatus(0);
    assertListed("before a compaction");

    Set<String> before = compactions();
    for (int commits = 0; before.containsAll(compactions()); commits += 6) {
      assertThat(commits).as("commits with no compaction").isLessThan(MAX_COMMITS_TO_A_COMPACTION);
      for (int i = 0; i < 6; i++) {
        commit(Map.of(growingFolder, 1));
      }
      table.sync().assertStatus(0);
    }
    assertListed("after a compaction");
    table.trifold("verify").assertStatus(0);
  }

  private void assertListed(String when) {
    List<String> listed =
        Stream.of(table.readers().read(HUDI).inputFiles())
            .map(file -> file.substring(file.indexOf(root + "/") + (root + "/").length()))
            .toList();
    Set<String> lost = new HashSet<>(live);
    listed.forEach(lost::remove);
    assertThat(lost).as("files that Hudi does not list %s", when).isEmpty();
    assertThat(listed.size()).as("files that Hudi lists %s", when).isEqualTo(live.size());

    // A filter looks one partition up by its key, which a full listing need not do.
    long inLastPartition = live.stream().filter(path -> path.startsWith("p=9/")).count();
    if (inLastPartition > 0) {
      assertThat(table.readers().read(HUDI).where("p = 9").count())
          .as("rows of the last partition %s", when)
          .isEqualTo(inLastPartition);
    }
  }

  /** Each compaction starts a slice, which a {@code deltacommit} publishes. */
  private Set<String> compactions() throws IOException {
    return named(".hoodie", ".deltacommit");
  }

  private Set<String> named(String metadataFolder, String suffix) throws IOException {
    try (Stream<Path> files =
        Files.list(root.resolve(".hoodie/metadata").resolve(metadataFolder))) {
      return files
          .map(Path::toString)
          .filter(name -> name.endsWith(suffix))
          .collect(Collectors.toSet());
    }
  }

  private void removeAFileOf(String folder) throws IOException {
    String path = live.stream().filter(each -> each.startsWith(folder)).findAny().orElseThrow();
    live.remove(path);
    Files.writeString(
        table.delta().commitFile(table.delta().version() + 1),
        "{\"remove\":{\"path\":\"%s\",\"dataChange\":true}}\n".formatted(path));
  }

  /** Adds so many files to each folder, in one Delta commit. */
  private void commit(Map<String, Integer> filesByFolder) throws IOException {
    List<String> actions = new ArrayList<>();
    long size = Files.size(original);
    for (Map.Entry<String, Integer> entry : new TreeMap<>(filesByFolder).entrySet()) {
      String folder = entry.getKey();
      Files.createDirectories(root.resolve(folder));
      String values = folder.replaceAll("p=(\\d+)/", "\"p\":\"$1\"");
      for (int i = 0; i < entry.getValue(); i++) {
        UUID name = new UUID(size, filesMade++);
        String path = folder + "part-00000-" + name + "-c000.snappy.parquet";
        Files.createLink(root.resolve(path), original);
        live.add(path);
        actions.add(
            """
            {"add":{"path":"%s","partitionValues":{%s},"size":%s,"modificationTime":0,\
            "dataChange":true,"stats":"{\\"numRecords\\":1}"}}\
            """
                .formatted(path, values, size));
      }
    }
    Files.write(table.delta().commitFile(table.delta().version() + 1), actions);
  }
}
