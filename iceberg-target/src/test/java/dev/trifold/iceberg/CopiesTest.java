package dev.trifold.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.Copying;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Retaining;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Copied;
import dev.trifold.sync.Progress;
import dev.trifold.sync.Shard;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiesTest extends IcebergFixture {
  private static final Field NOTE = Field.of("note", Type.Simple.STRING);

  private final Location data = table.resolve("_iceberg/data");
  private final DataFile pune = source.file("pune", "c");

  CopiesTest() {
    clock = storeClock;
    source.findCopiesIn(memory);
    rewrite(Rewrite.NEEDED, 100);
    hasMilliseconds(oslo, pune);
  }

  @Test
  void copiesOnlyTheFilesThatNeedItAndRemembersTheChoice() {
    source.add(lima);
    assertThat(sync().copied()).isEqualTo(Copied.NONE);
    assertThat(copies()).isEmpty();

    settings = TargetSettings.REMEMBERED;
    source.add(oslo);
    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(listed()).containsExactlyInAnyOrder(lima.location(), copies().get(0));
    assertThat(iceberg().properties()).containsEntry("trifold.rewrite", "needed");
  }

  @Test
  void copiesNothingUnaskedAndNamesTheFlag() {
    settings = TargetSettings.REMEMBERED;
    source.add(lima);
    sync();
    source.add(oslo);
    assertThat(trySync(false).error().orElseThrow()).hasMessageContaining("--rewrite needed");
    assertThat(copies()).isEmpty();
    assertThat(iceberg().properties()).doesNotContainKey("trifold.rewrite");
  }

  @Test
  void followsAChangeOfTheChoiceAtOnce() {
    source.add(lima);
    sync();
    rewrite(Rewrite.ALL, 1);
    sync();
    assertThat(listed()).hasSize(1).isEqualTo(copies());

    rewrite(Rewrite.NEVER, 1);
    sync();
    assertThat(listed()).containsExactly(lima.location());
    assertThat(copies()).isEmpty();
  }

  @Test
  void sharesOneCopyThroughVectorsRestoresSnapshotsAndUpgrades() {
    source.add(oslo);
    sync();
    List<Location> first = copies();
    DataFile withVector = FakeSource.withDeleted(oslo, 3L, 9L);
    source.add(withVector);
    sync();
    assertThat(plan(iceberg().newScan())).singleElement().asString().endsWith("-2");
    source.remove(withVector);
    sync();
    assertThat(listed()).isEmpty();
    source.commit("RESTORE", List.of(oslo), List.of());
    sync();
    source.add().add().cleanLogBefore(5);
    sync();
    settings = Given.settings(OptionalInt.of(3), OptionalInt.empty());
    sync();
    assertThat(trySync(true).copied()).isEqualTo(Copied.NONE);

    assertThat(listed()).isEqualTo(first).isEqualTo(copies());
  }

  @Test
  void findsTheCopiesOfShardsAndOfARunThatDied() {
    DataFile[] files =
        IntStream.range(0, 30).mapToObj(i -> source.file("oslo", "f" + i)).toArray(DataFile[]::new);
    hasMilliseconds(files);
    source.add(files);
    long prepared = 0;
    for (int shard = 0; shard < 2; shard++) {
      prepared +=
          new TargetSync(source, source.files(), target(), List.of())
              .prepare(new Shard(shard, 3), Progress.NONE)
              .copied()
              .files();
    }
    assertThat(prepared).isBetween(1L, 29L).isEqualTo(copies().size());
    assertThat(target().open().current()).isEmpty();

    source
        .add(lima)
        .setFooter(
            lima,
            file -> {
              throw TrifoldException.notFound(file.location());
            });
    SyncResult died = trySync(false);
    assertThat(died.status()).isEqualTo(SyncResult.Status.REFUSED);
    assertThat(died.copied().files()).isEqualTo(30 - prepared);

    source.remove(lima, files[0]);
    assertThat(sync().copied()).isEqualTo(Copied.NONE);
    assertThat(copies()).hasSize(29).containsExactlyInAnyOrderElementsOf(listed());
  }

  @Test
  void aDryRunCountsAndReportsProgressButWritesNoCopy() {
    source.add(oslo, lima, pune);
    settings = settings.forDryRun();
    List<Long> done = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void advanced(long commitsDone, long commitsInAll, long files) {}

          @Override
          public void copied(long bytesDone, long bytesInAll) {
            assertThat(bytesInAll).isEqualTo(3 * oslo.bytes());
            done.add(bytesDone / oslo.bytes());
          }
        };
    SyncResult result =
        new TargetSync(source, source.files(), target(), List.of())
            .run(Given.options(false, OptionalLong.empty(), false, false, progress));

    assertThat(result.copied()).isEqualTo(new Copied(2, oslo.bytes() + pune.bytes()));
    assertThat(done).containsExactly(0L, 1L, 2L, 3L);
    assertThat(copies()).isEmpty();
  }

  @Test
  void aFullSyncMakesOnlyTheDamagedCopyAgain() {
    source.add(oslo, pune);
    sync();
    Location damaged = copies().get(0);
    byte[] content = memory.read(damaged);
    content[0]++;
    memory.write(damaged, content);

    assertThat(trySync(true).copied().files()).isEqualTo(1);
    assertThat(listed()).hasSize(2).doesNotContain(damaged);
  }

  @Test
  void aFullSyncMakesACopyAgainThatVanishesWhileItIsCompared() {
    source.add(oslo);
    sync();
    List<Location> first = copies();
    // The target still finds the copy's size, and the comparison no longer finds the copy.
    source.findCopiesIn(new MemoryStorage(storeClock));

    SyncResult result = trySync(true);
    assertThat(result.error()).isEmpty();
    assertThat(result.copied().files()).isEqualTo(1);
    assertThat(listed()).hasSize(1).isNotEqualTo(first);
  }

  @Test
  void judgesEachFileAgainOnlyWhenASchemaChangeMayMatter() {
    List<Field> withNote = List.of(FakeSource.ID, FakeSource.CITY, NOTE);
    source.define(withNote, List.of(FakeSource.CITY)).add(oslo);
    source.define(withNote.subList(0, 2), List.of(FakeSource.CITY)).add();
    sync();
    List<Location> withoutNote = listed();
    var opened = new AtomicInteger();
    source.setFooter(
        oslo,
        file -> {
          opened.incrementAndGet();
          return List.of(new Hazard(Hazard.Kind.MILLISECONDS, "id"));
        });

    source
        .define(
            List.of(FakeSource.ID, FakeSource.CITY, Field.of("fresh", Type.Simple.INT)),
            List.of(FakeSource.CITY))
        .add();
    sync();
    assertThat(opened).hasValue(0);

    source.define(withNote, List.of(FakeSource.CITY)).add();
    sync();
    assertThat(listed()).hasSize(1).isNotEqualTo(withoutNote);
    assertThat(new String(memory.read(listed().get(0)), UTF_8)).contains("column note");
  }

  @Test
  void deletesACopyOnceItsLastSnapshotAndTheGraceAreOver() {
    rewrite(Rewrite.NEEDED, 2);
    readerGrace = Duration.ofMinutes(15);
    source.add(oslo, lima);
    sync();
    source.remove(oslo);
    sync();
    source.add();
    Instant due = sync().dueAt().orElseThrow();
    assertThat(due).isEqualTo(clock.instant().plus(readerGrace));

    storeClock.advance(Duration.ofMinutes(14));
    calls.take();
    sync();
    assertThat(calls.takeChanges()).isEmpty();
    storeClock.advance(Duration.ofMinutes(1));
    assertThat(sync().dueAt()).isEmpty();
    assertThat(copies()).isEmpty();
  }

  @Test
  void deletesACopyAtTheSourcesRetentionThoughATagNamesItAndNothingIsCommitted() {
    rewrite(Rewrite.NEEDED, 1);
    source.add(oslo, pune);
    sync();
    target().admin().tags().orElseThrow().tag("audit", OptionalLong.empty(), Optional.empty());
    source.remove(oslo);
    storeClock.advance(Duration.ofSeconds(2));
    sync();
    source.waitFor(Duration.ofDays(3));
    storeClock.advance(Duration.ofDays(3));
    source.add();
    assertThat(sync().dueAt()).contains(FakeSource.START.plusSeconds(2).plus(Duration.ofDays(7)));
    assertThat(copies()).hasSize(2);

    storeClock.advance(Duration.ofDays(4));
    sync();
    assertThat(copies()).hasSize(1).isEqualTo(listed());
  }

  @Test
  void aSweepOfAnOldBaseSparesWhatLaterCommitsName() {
    rewrite(Rewrite.NEEDED, 1);
    source.add(oslo);
    sync();
    source.remove(oslo);
    sync();
    Target stalled = target().open();
    stalled.current();
    source.commit("RESTORE", List.of(oslo), List.of());
    sync();

    storeClock.advance(Duration.ofDays(30));
    ((Copying) stalled).expireCopies(() -> Duration.ZERO);
    assertThat(copies()).hasSize(1).isEqualTo(listed());
  }

  /**
   * In the first case the restore is the tenth commit, whose clean-up takes the snapshot that named
   * the copy. In the second, the copy looks past its retention.
   */
  @ParameterizedTest
  @CsvSource({"7, P7D", "0, PT0S"})
  void aSweepOfAnOldBaseSparesACopyThatWasTakenBack(int earlierCommits, Duration retention) {
    rewrite(Rewrite.NEEDED, 2);
    for (int i = 0; i < earlierCommits; i++) {
      source.add();
      sync();
    }
    source.add(oslo);
    sync();
    List<Location> first = copies();
    source.remove(oslo);
    sync();
    Target stalled = target().open();
    stalled.current();
    source.commit("RESTORE", List.of(oslo), List.of());
    sync();

    Throwable thrown = catchThrowable(() -> ((Copying) stalled).expireCopies(() -> retention));
    assertThat(copies()).isEqualTo(first).isEqualTo(listed());
    assertThat(((TrifoldException) thrown).kind()).isEqualTo(TrifoldException.Kind.CONFLICT);
  }

  @Test
  void keepsACopyThatACatalogsOlderEntryMayName() {
    rewrite(Rewrite.NEEDED, 1);
    source.add(oslo);
    sync();
    Target published = target().open();
    published.current();
    ((Retaining) published).retain(List.of("entry"));
    source.remove(oslo);
    sync();
    assertThat(copies()).hasSize(1);
  }

  @Test
  void restsAfterASweepOfManyCalls() {
    source.add(oslo, pune);
    sync();
    source.remove(oslo);
    IntStream.range(0, 60).forEach(i -> source.add());
    storeClock.advance(Duration.ofMinutes(2));
    sync();

    source.add();
    calls.take();
    assertThat(sync().dueAt().orElseThrow())
        .isBetween(clock.instant().plusSeconds(50), clock.instant().plusSeconds(100));
    assertThat(calls.take().toString()).doesNotContain("_iceberg/data");
  }

  private void rewrite(Rewrite files, int keep) {
    settings =
        Given.settings(OptionalInt.empty(), OptionalInt.of(keep)).rewriting(Optional.of(files));
  }

  private void hasMilliseconds(DataFile... files) {
    for (DataFile each : files) {
      source.setFooter(each, file -> List.of(new Hazard(Hazard.Kind.MILLISECONDS, "id")));
    }
  }

  private List<Location> copies() {
    return memory.list(data, "").stream().map(StoredFile::location).toList();
  }

  private List<Location> listed() {
    List<Location> files = new ArrayList<>();
    target().admin().readBack().files().drain(file -> files.add(file.location()));
    return files;
  }
}
