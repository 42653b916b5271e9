package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.trifold.iceberg.manifest.PathIndex;
import dev.trifold.model.DataFile;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the storage calls of a cold sync, which must not grow with the table. */
class CostTest extends IcebergFixture {
  private final List<DataFile> files =
      IntStream.range(0, 20_000).mapToObj(i -> source.file("c" + i % 40, "f" + i)).toList();

  @BeforeEach
  void syncALargeTable() {
    source.commit("WRITE", files, List.of());
    sync();
    calls.take();
  }

  @Test
  void aSyncWithNothingToDoReadsTheMetadataAndAsksForTheOldestFile() {
    sync();
    assertThat(kindsOfCalls())
        .containsExactly(
            "LIST metadata", "READ json", "READ trifold-oldest-v1", "STAT list", "READ hint");
  }

  @Test
  void anAppendReadsNoManifest() {
    source.add(oslo);
    sync();
    assertThat(kindsOfCalls())
        .containsExactly(
            "LIST metadata",
            "READ json",
            "READ trifold-oldest-v1",
            "STAT list",
            "READ list",
            "READ index",
            "WRITE manifest",
            "WRITE list",
            "CREATE json",
            "LIST metadata",
            "REPLACE hint");
  }

  /**
   * The Delta commit is read beside the listing of its log, so with its footers these are five
   * round trips.
   */
  @Test
  void aWarmCommitOverlapsAllButItsCommit() {
    var warm = new AtomicBoolean();
    Map<String, CyclicBarrier> together =
        Map.of(
            "open",
            new CyclicBarrier(3),
            "footers",
            new CyclicBarrier(2),
            "upload",
            new CyclicBarrier(2),
            "settle",
            new CyclicBarrier(2));
    var committed = new AtomicBoolean();
    Consumer<String> meet =
        name -> {
          if (warm.get()) {
            assertThatCode(() -> together.get(name).await(1, TimeUnit.MINUTES))
                .doesNotThrowAnyException();
          }
        };
    Storage storage =
        new InterceptedStorage(
            calls.storage(),
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(
                  InterceptedStorage.Call call, Collection<Location> files, Supplier<T> proceed) {
                switch (call) {
                  case CREATE -> committed.set(warm.get());
                  case WRITE -> meet.accept("upload");
                  default -> meet.accept(committed.get() ? "settle" : "open");
                }
                return proceed.get();
              }
            });
    var ioExecutor = new ParallelCalls(task -> new Thread(task).start(), 16);
    var sync =
        new TargetSync(
            source,
            source.files(),
            TargetRef.in(
                table,
                new IcebergProvider(),
                settings,
                new SyncContext(storage, ioExecutor, clock)),
            List.of());
    source.add(lima);
    sync.run(SyncOptions.DEFAULT);
    source.onOpen(() -> meet.accept("open"));
    DataFile pune = source.file("pune", "c");
    source.add(oslo, pune);
    for (DataFile added : List.of(oslo, pune)) {
      source.setFooter(
          added,
          file -> {
            meet.accept("footers");
            return List.of();
          });
    }
    calls.take();

    warm.set(true);
    assertThat(sync.run(SyncOptions.DEFAULT).commits()).isEqualTo(1);
    assertThat(kindsOfCalls())
        .containsExactlyInAnyOrder(
            "STAT list",
            "LIST metadata",
            "WRITE manifest",
            "WRITE list",
            "CREATE json",
            "LIST metadata",
            "REPLACE hint");
  }

  @Test
  void aLargeCommitReadsOnlyTheManifestsThatItChanges() {
    List<DataFile> added =
        IntStream.range(0, 5000).mapToObj(i -> source.file("oslo", "new" + i)).toList();
    source.commit(
        "MERGE", added, files.stream().filter(file -> file.partition().contains("c7")).toList());
    SyncResult result = sync();
    assertThat(List.of(result.filesAdded(), result.filesRemoved())).containsExactly(5000L, 500L);
    assertThat(kindsOfCalls()).containsOnlyOnce("READ manifest");
  }

  @Test
  void aRemovalRewritesOnlyTheManifestThatHoldsTheFileAndListsItApart() {
    source.remove(files.get(12_345));
    sync();
    assertThat(kindsOfCalls())
        .filteredOn(call -> call.endsWith("manifest"))
        .containsExactly("READ manifest", "WRITE manifest", "WRITE manifest");
  }

  @Test
  void aDeletionVectorRewritesNoDataManifest() {
    source.add(FakeSource.withDeleted(files.get(7), 1L));
    assertThat(sync().filesRemoved()).isZero();
    assertThat(kindsOfCalls())
        .filteredOn(call -> call.startsWith("WRITE"))
        .containsExactly("WRITE deletes", "WRITE manifest", "WRITE list");
  }

  @Test
  void aBacklogReadsTheMetadataOnceAndKeepsManifestsFew() {
    IntStream.range(0, 300).forEach(i -> source.add(source.file("oslo", "new" + i)));
    sync();
    List<String> kinds = kindsOfCalls();
    assertThat(kinds).containsOnlyOnce("READ json", "READ index");
    assertThat(kinds).filteredOn("CREATE json"::equals).hasSize(1);
    assertThat(kinds).filteredOn("REPLACE hint"::equals).hasSize(1);
    assertThat(kinds)
        .filteredOn("WRITE list"::equals)
        .as("those of the 100 kept snapshots, and of the one before them")
        .hasSize(101);
    assertThat(kinds)
        .filteredOn("READ manifest"::equals)
        .as("only those from before the backlog")
        .hasSizeLessThan(30);
    var io = iceberg().io();
    assertThat(iceberg().snapshots())
        .hasSize(100)
        .allSatisfy(
            snapshot -> {
              assertThat(snapshot.operation()).isEqualTo("append");
              assertThat(snapshot.allManifests(io)).isNotEmpty();
            });
    assertThat(((BaseTable) iceberg()).operations().current().previousFiles()).hasSize(1);
    assertThat(iceberg().currentSnapshot().allManifests(iceberg().io())).hasSizeLessThan(40 + 21);
  }

  @Test
  void aLostIndexCostsOneFullReadAndIsRebuilt() {
    memory.delete(
        memory.list(metadata, "").stream()
            .map(StoredFile::location)
            .filter(file -> file.name().endsWith(PathIndex.SUFFIX))
            .toList());
    source.remove(files.get(1));
    assertThat(sync().filesRemoved()).isEqualTo(1);
    calls.take();
    source.remove(files.get(2));
    assertThat(sync().filesRemoved()).isEqualTo(1);
    assertThat(kindsOfCalls()).containsOnlyOnce("READ manifest");
  }

  @Test
  void eachManifestCoversFewPartitions() {
    for (ManifestFile manifest : iceberg().currentSnapshot().allManifests(iceberg().io())) {
      assertThat(manifest.partitions().get(0).lowerBound())
          .isEqualTo(manifest.partitions().get(0).upperBound());
    }
  }

  private List<String> kindsOfCalls() {
    return calls.take().stream()
        .map(
            call ->
                call.replaceAll(" .*metadata.json", " json")
                    .replaceAll(" .*list.avro", " list")
                    .replaceAll(" .*avro", " manifest")
                    .replaceAll(" .*bin", " index")
                    .replaceAll(" .*parquet", " deletes")
                    .replace("version-hint.text", "hint"))
        .toList();
  }
}
