package dev.trifold.hudi;

import static dev.trifold.hudi.Versions.DAY;
import static dev.trifold.hudi.Versions.SCHEMA;
import static dev.trifold.hudi.Versions.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.inplace.HeadReader;
import dev.trifold.hudi.inplace.Step;
import dev.trifold.hudi.inplace.TimelineHead;
import dev.trifold.hudi.readback.HudiReadBack;
import dev.trifold.model.FileChange;
import dev.trifold.spi.CatalogEntry.Partition;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin.Kept;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HudiHistoryTest {
  private final Versions table = new Versions();

  @Test
  void instantsAreTheSourcesCommitTimes() {
    table.then("1a").sync(table.target());
    table.then("1a", "2b").sync(table.target());

    assertThat(table.admin().history())
        .containsExactly(new Kept(0, "20240101000000000"), new Kept(1, "20240101000100000"));
  }

  @Test
  void commitsOfTheSameTimeGetInstantsOfTheirOwn() {
    var instant = new Versions(Duration.ZERO);
    instant.churn(1).sync(instant.target());
    instant.churn(2).sync(instant.target());

    assertThat(instant.admin().history())
        .extracting(Kept::id)
        .containsExactly("20240101000000000", "20240101000000001", "20240101000000002");
  }

  @Test
  void timeTravelIsRightWithinTheKeptTimelineAndAnErrorBeforeIt() {
    for (int i = 0; i < 25; i++) {
      table.churn(1).sync(Versions.target(table.storage, 4));

      List<Kept> history = table.admin().history();
      assertThat(history).hasSizeBetween(Math.min(i + 1, 4), 9);
      history.forEach(kept -> assertThat(versionAsOf(kept.id())).isEqualTo(kept.version()));
      String before =
          Instants.next(table.position(history.get(0).version()).time().minusMillis(1), "");
      assertThatThrownBy(() -> versionAsOf(before)).hasMessageContaining("Cleaner cleaned up");
    }
  }

  @Test
  void aRestoredFileComesBackAndLaterHistoryStays() {
    table.then("1a").sync(table.target());
    table.then("1b").then("1b", "2c").then("1a", "2c").sync(table.target());

    assertThat(table.checkedVersion()).isEqualTo(3);
    List<Kept> history = table.admin().history();
    assertThat(history).extracting(Kept::version).containsExactly(2L, 3L);
    assertThat(versionAsOf(history.get(0).id())).isEqualTo(2);
  }

  @Test
  void aFileThatALargeCommitRemovedIsRestoredByAnotherProcess() {
    String[] many = IntStream.range(0, 200).mapToObj(i -> "1f" + i).toArray(String[]::new);
    table.then(many).sync(table.target());
    table.then("2x").sync(table.target());
    table.then("2x", "1f7").sync(table.target());

    assertThat(table.checkedVersion()).isEqualTo(2);
  }

  @Test
  void aSnapshotThatSkipsVersionsClosesTheHistoryBeforeIt() {
    table.then("1a", "1b").sync(table.target());
    table.then("1a").then("1a", "2c");

    Write.Committed committed = table.commit(table.target(), 2, Mode.SNAPSHOT);

    assertThat(List.of(committed.filesAdded(), committed.filesRemoved())).containsExactly(1L, 1L);
    assertThat(table.checkedVersion()).isEqualTo(2);
    assertThatThrownBy(() -> versionAsOf("20240101000100000")).hasMessageContaining("Cleaner");
  }

  @Test
  void aFileThatIsAddedAgainKeepsItsNewestSizeThroughCompactions() {
    Target target = Versions.target(table.storage, 1);
    Location file = Versions.locationOf("1a");
    for (int version = 0; version < 30; version++) {
      List<FileChange> changes =
          version < 8 ? List.of(Versions.added(file, 100 - version, List.of(1))) : List.of();
      Mode mode = version == 0 ? Mode.SNAPSHOT : Mode.INCREMENTAL;
      Versions.commit(target, table.state(version, SCHEMA, List.of(DAY)), mode, changes);
      target.maintain();

      List<Long> sizes = new ArrayList<>();
      table.admin().readBack().files().drain(listed -> sizes.add(listed.bytes()));
      assertThat(sizes).containsExactly(100L - Math.min(version, 7));
    }
  }

  @Test
  void metadataStopsGrowingUnderLongBacklogsOfOneMillisecond() {
    var burst = new Versions(Duration.ZERO);
    burst.churn(1).sync(burst.target());
    burst.churn(500).sync(burst.target());
    List<StoredFile> early = burst.stored();

    burst.churn(1500).sync(burst.target());

    assertThat(burst.checkedVersion()).isEqualTo(2000);
    assertThat(burst.stored()).hasSameSizeAs(early).hasSizeLessThan(450);
    assertThat(bytesOf(burst.stored())).isLessThan(bytesOf(early) * 11 / 10);
  }

  private static long bytesOf(List<StoredFile> files) {
    return files.stream().mapToLong(StoredFile::bytes).sum();
  }

  @Test
  void theNumberToKeepIsRememberedEvenWithNothingToCommit() {
    table.churn(1).sync(table.target());
    table.churn(9).sync(table.target());
    table.sync(Versions.target(table.storage, 2));
    assertThat(table.admin().history()).hasSize(2);

    table.churn(20).sync(table.target());
    assertThat(table.admin().history()).hasSize(2);
  }

  @Test
  void aCompactionLeavesAllThatAReaderInFlightHasListed() {
    Target target = Versions.target(table.storage, 2);
    table.churn(1).sync(target);
    for (int round = 0; round < 3; round++) {
      table.churn(4).sync(target);
      Step listed = new HeadReader(table.store()).read(TimelineHead.NONE).step().orElseThrow();
      table.churn(1).sync(target);

      assertThat(new HeadReader(table.store()).read(TimelineHead.NONE).step().orElseThrow().kind())
          .isEqualTo(Step.Kind.COMPACTION);
      assertThat(table.stored())
          .extracting(StoredFile::name)
          .containsAll(listed.slice().logs().stream().map(FileChecksum::name).toList())
          .containsAll(listed.from(listed.floor()).stream().map(c -> c.file().name()).toList());
    }
  }

  @Test
  void listsOnlyPartitionsThatHaveFiles() {
    Target target = table.target();
    table.then("1a", "2b").sync(target);
    assertThat(Versions.partitionsOf(target))
        .extracting(Partition::folder)
        .containsExactly("day=1", "day=2");

    table.then("1c", "2b", "3d").sync(target);
    assertThat(Versions.partitionsOf(target)).hasSize(3);

    table.then("3d").sync(target);
    assertThat(Versions.partitionsOf(target)).containsExactly(new Partition("day=3", List.of("3")));
  }

  @Test
  void aCopiedTableGoesOnInItsNewPlace() {
    table.then("1a").sync(table.target());
    Location copy = Location.parse("s3://other/my copy 100%");
    for (StoredFile file : table.stored()) {
      Location at = file.location();
      table.storage.write(copy.resolve(at.relativeTo(TABLE).orElseThrow()), table.storage.read(at));
    }
    var target = Versions.ref(copy, table.storage, TargetSettings.REMEMBERED);

    assertThat(target.open().current())
        .contains(new TargetCommit(table.position(0), copy, copy, false));
    assertThat(target.admin().readBack().files().next().orElseThrow().location())
        .isEqualTo(copy.resolve("day=1/1a.parquet"));
  }

  private long versionAsOf(String instant) {
    return table.checkedVersion(HudiReadBack.read(table.store(), Optional.of(instant)));
  }
}
