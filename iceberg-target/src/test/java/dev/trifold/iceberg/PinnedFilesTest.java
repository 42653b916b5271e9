package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a catalog names stays readable, whichever process cleans up. */
class PinnedFilesTest extends IcebergFixture {
  /** Names the last file that it was given, even while it says that it fails. */
  private static final class Pointer implements Publisher {
    final String address;
    Location named;
    boolean down;
    boolean losesReplies;

    Pointer(String address) {
      this.address = address;
    }

    @Override
    public String address() {
      return address;
    }

    @Override
    public String entryName(Location table, String target) {
      return table.name();
    }

    @Override
    public void publish(Publication publication) {
      named = down ? named : publication.synced().metadata();
      if (down || losesReplies) {
        throw TrifoldException.failed(ErrorCode.ACCESS_DENIED, "No.", "");
      }
    }

    @Override
    public void inspect(Publication publication) {}

    @Override
    public Optional<String> unpublish(TargetPlace place, String target) {
      return Optional.empty();
    }
  }

  private final Pointer first = new Pointer("first");
  private final Pointer second = new Pointer("second");
  private int updates;

  @BeforeEach
  void keepFewSnapshots() {
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(3));
    source.add(oslo);
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 17})
  void syncsWithoutTheCatalogKeepWhatItNamesAndLittleElse(int published) {
    commit(published, first);
    Map<Long, List<String>> before = snapshotsOf(first.named);

    commit(40 - published);
    int bounded = stored().size();
    commit(20);

    assertThat(snapshotsOf(first.named)).isEqualTo(before);
    assertThat(stored()).hasSizeLessThanOrEqualTo(bounded);
    assertThat(stored()).map(StoredFile::name).doesNotContain("v25.metadata.json");
  }

  @Test
  void theFilesGoOnceEveryCatalogHasMovedOn() {
    commit(5, first, second);
    Location old = first.named;
    Map<Long, List<String>> before = snapshotsOf(old);

    commit(25, first);
    assertThat(snapshotsOf(old)).isEqualTo(before);
    commit(10, first, second);

    assertThat(memory.stat(old)).isEmpty();
    assertThat(pins()).hasSize(2);
    assertThat(stored()).noneMatch(file -> file.name().startsWith("0000000005-"));
  }

  @Test
  void aTagThatHasLapsedSinceAndARebuildTakeNothingAway() {
    commit(1);
    target()
        .admin()
        .tags()
        .orElseThrow()
        .tag("audit", OptionalLong.empty(), Optional.of(Duration.ofSeconds(1)));
    commit(9, first);
    Map<Long, List<String>> before = snapshotsOf(first.named);
    assertThat(before).hasSize(4);

    clock = Clock.offset(clock, Duration.ofDays(1));
    commit(1);
    assertThat(trySync(true).error()).isEmpty();
    commit(25);

    assertThat(iceberg().refs()).doesNotContainKey("audit");
    assertThat(snapshotsOf(first.named)).isEqualTo(before);
  }

  @Test
  void aPublicationWhoseReplyWasLostIsKeptThroughALongOutageThatLeavesFewPins() {
    commit(9, first);
    first.losesReplies = true;
    commit(1, first);
    Map<Long, List<String>> before = snapshotsOf(first.named);
    first.down = true;

    commit(50, first);
    commit(20);

    assertThat(snapshotsOf(first.named)).isEqualTo(before);
    assertThat(pins()).hasSize(4);
  }

  @Test
  void aSyncThatIsOvertakenBeforeItsPinPublishesTheNewestCommitInstead() {
    var paused = new AtomicBoolean();
    var slow =
        new InterceptedStorage(
            memory,
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(
                  InterceptedStorage.Call call, Collection<Location> files, Supplier<T> proceed) {
                if (files.stream().anyMatch(file -> file.name().startsWith("published-"))
                    && !paused.getAndSet(true)) {
                  commit(20);
                }
                return proceed.get();
              }
            });
    var context = new SyncContext(slow, ParallelCalls.NONE, clock);

    new TargetSync(
            source,
            source.files(),
            TargetRef.in(table, new IcebergProvider(), settings, context),
            List.of(first))
        .run(SyncOptions.DEFAULT);

    assertThat(paused).isTrue();
    assertThat(first.named).isEqualTo(newestFile());
  }

  @Test
  void mostCommitsWriteNoPin() {
    commit(1, first);
    List<StoredFile> pins = pins();

    commit(8, first);

    assertThat(pins()).hasSize(1).isEqualTo(pins);
  }

  @Test
  void aPinOfALaterLayoutPutsOffTheCleanUp() {
    commit(1);
    memory.write(metadata.resolve("published-v2-whatever"), new byte[0]);
    commit(18);

    update();

    assertThat(sync().warnings()).singleElement().asString().contains("A newer Trifold");
    assertThat(memory.stat(metadata.resolve("v1.metadata.json"))).isPresent();
  }

  /** Each commit brings a manifest and a delete file, and outdates earlier ones. */
  private void update() {
    source.commit(
        "UPDATE",
        List.of(FakeSource.withDeleted(source.file("lima", "f" + updates), 1L)),
        List.of(FakeSource.withDeleted(source.file("lima", "f" + (updates - 2)), 1L)));
    updates++;
  }

  private void commit(int times, Publisher... catalogs) {
    for (int i = 0; i < times; i++) {
      update();
      SyncResult result =
          new TargetSync(source, source.files(), target(), List.of(catalogs))
              .run(SyncOptions.DEFAULT);
      assertThat(result.error()).isEmpty();
    }
  }

  /** What Iceberg plans for each snapshot of a metadata file. All their files must be stored. */
  private Map<Long, List<String>> snapshotsOf(Location file) {
    var io = new InMemoryFileIO();
    List<StoredFile> files = stored();
    files.forEach(each -> io.addFile(each.location().toString(), memory.read(each.location())));
    assertThat(memory.stat(file)).isPresent();
    var loaded = new BaseTable(new StaticTableOperations(file.toString(), io), "trips");
    Map<Long, List<String>> plans = new TreeMap<>();
    loaded
        .snapshots()
        .forEach(
            snapshot -> {
              var scan = loaded.newScan().useSnapshot(snapshot.snapshotId());
              plans.put(snapshot.snapshotId(), plan(scan));
              assertStored(snapshot.manifestListLocation());
              snapshot.allManifests(io).forEach(manifest -> assertStored(manifest.path()));
              scan.planFiles()
                  .forEach(task -> task.deletes().forEach(each -> assertStored(each.location())));
            });
    return plans;
  }

  private void assertStored(String file) {
    assertThat(memory.stat(Location.parse(file))).as(file).isPresent();
  }

  private List<StoredFile> stored() {
    return Stream.of(metadata, table.resolve("_iceberg/deletes"))
        .flatMap(folder -> memory.list(folder, "").stream())
        .toList();
  }

  private List<StoredFile> pins() {
    return stored().stream().filter(file -> file.name().startsWith("published-")).toList();
  }
}
