package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.DeniedWrite;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A backlog writes no list for a snapshot that expires at once, and one for every other. */
class BacklogTest extends IcebergFixture {
  @BeforeEach
  void fallBehindByTwelveCommits() {
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(4));
    source.add(oslo);
    sync();
    for (int i = 0; i < 6; i++) {
      source.add(source.file("lima", "a" + i), source.file("lima", "b" + i));
      source.remove(source.file("lima", "a" + i));
    }
  }

  @Test
  void theKeptSnapshotsAreWholeWhicheverWriteFails() {
    Map<Location, byte[]> before = new HashMap<>();
    memory
        .list(metadata, "")
        .forEach(file -> before.put(file.location(), memory.read(file.location())));
    var denied = new DeniedWrite(memory);
    var context = new SyncContext(denied.storage(), ParallelCalls.NONE, clock);
    for (int failed = 0; !denied.isPending(); failed++) {
      memory.deleteTree(table);
      before.forEach(memory::write);
      denied.comesAfter(failed);

      new TargetSync(
              source,
              source.files(),
              TargetRef.in(table, new IcebergProvider(), settings, context),
              List.of())
          .run(SyncOptions.DEFAULT);

      assertThat(checkedVersions()).as("with write %d failed", failed).isNotEmpty();
      sync();
      assertThat(checkedVersions()).containsExactly(9L, 10L, 11L, 12L);
    }
  }

  @Test
  void theSnapshotsBeforeADamagedCommitAreWhole() {
    source.damage(9);
    sync();
    assertThat(checkedVersions()).containsExactly(6L, 7L, 8L, 12L);
  }

  /** Compares every snapshot's files with its Delta version's. */
  private List<Long> checkedVersions() {
    Table loaded = iceberg();
    List<Long> versions = new ArrayList<>();
    for (Snapshot snapshot : loaded.snapshots()) {
      long version = Long.parseLong(snapshot.summary().get("trifold.delta-version"));
      assertThat(plan(loaded.newScan().useSnapshot(snapshot.snapshotId())))
          .containsExactlyInAnyOrderElementsOf(
              source.liveAt(version).stream()
                  .map(file -> file.location().name().replace(".parquet", ""))
                  .toList());
      versions.add(version);
    }
    return versions;
  }
}
