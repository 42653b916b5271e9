package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.Test;

/** What readers can count on while syncs go on. */
class ReadersInFlightTest extends IcebergFixture {
  @Test
  void whatAReaderLoadedStaysForTheGraceAndThenGoes() {
    readerGrace = Duration.ofSeconds(60);
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(3));
    source.add(oslo);
    Deque<Set<String>> loaded = new ArrayDeque<>();
    int mostFiles = 0;
    for (int second = 0; second < 200; second += 2) {
      source.commit(
          "UPDATE",
          List.of(FakeSource.withDeleted(source.file("lima", "f" + second), 1L)),
          List.of(FakeSource.withDeleted(source.file("lima", "f" + (second - 6)), 1L)));
      sync();
      loaded.add(filesOfEverySnapshot());
      if (loaded.size() > 31) {
        loaded.remove();
      }
      assertThat(stored()).as("at second %d", second).containsAll(loaded.element());
      mostFiles = second < 140 ? Math.max(mostFiles, stored().size()) : mostFiles;
      storeClock.advance(Duration.ofSeconds(2));
    }
    assertThat(stored()).hasSizeLessThanOrEqualTo(mostFiles + 5);
  }

  @Test
  void aBacklogIsCleanedUpAsItGoes() {
    source.add(oslo);
    sync();
    IntStream.range(0, 3500).forEach(i -> source.add());
    var most = new AtomicInteger();
    Progress watch =
        (done, all, files) -> most.accumulateAndGet(memory.list(metadata, "").size(), Math::max);

    new TargetSync(source, source.files(), target(), List.of())
        .run(Given.options(false, OptionalLong.empty(), false, false, watch));

    assertThat(most.get()).as("the kept lists, and the next hundred").isBetween(200, 215);
    assertThat(newestFile().name()).as("one for each 1,000 commits").isEqualTo("v5.metadata.json");
  }

  @Test
  void readersTravelByDeltasVersionNumber() {
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(2));
    source.add(oslo);
    sync();
    source.add(lima);
    sync();
    target().admin().tags().orElseThrow().tag("v1", OptionalLong.empty(), Optional.empty());
    source.remove(oslo).remove(lima).add(oslo);
    sync();

    assertThat(iceberg().refs()).containsOnlyKeys("main", "v1", "v3", "v4");
    assertThat(plan(iceberg().newScan().useRef("v1"))).containsExactly("a", "b");
    assertThat(plan(iceberg().newScan().useRef("v3"))).isEmpty();
    assertThat(target().admin().newestMetadata().map(StoredFile::location)).contains(newestFile());
  }

  @Test
  void aTagThatASyncRacesDoesNotTripOverItself() {
    source.add(oslo);
    sync();
    source.add(lima);
    var raced = new AtomicBoolean();
    var racing =
        new InterceptedStorage(
            memory,
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(
                  InterceptedStorage.Call call, Collection<Location> files, Supplier<T> proceed) {
                T result = proceed.get();
                if (call == InterceptedStorage.Call.CREATE && !raced.getAndSet(true)) {
                  sync();
                }
                return result;
              }
            });
    TargetRef tagging =
        TargetRef.in(
            table,
            new IcebergProvider(),
            settings,
            new SyncContext(racing, ParallelCalls.NONE, clock));

    assertThat(
            tagging
                .admin()
                .tags()
                .orElseThrow()
                .tag("audit", OptionalLong.empty(), Optional.empty())
                .version())
        .isZero();
    assertThat(plan(iceberg().newScan().useRef("audit"))).containsExactly("a");
  }

  @Test
  void theSchemasOfAVeryWideTableDoNotPileUp() {
    List<Field> columns =
        new ArrayList<>(
            IntStream.range(0, 30_000).mapToObj(i -> Field.of("c" + i, Type.Simple.LONG)).toList());
    for (int version = 0; version < 5; version++) {
      columns.add(Field.of("more" + version, Type.Simple.LONG));
      source.define(List.copyOf(columns), List.of()).add();
      sync();
    }
    assertThat(target().admin().history())
        .extracting(TargetAdmin.Kept::version)
        .containsExactly(2L, 3L, 4L);
  }

  private Set<String> filesOfEverySnapshot() {
    Set<String> files = new HashSet<>();
    var loaded = iceberg();
    for (Snapshot snapshot : loaded.snapshots()) {
      files.add(snapshot.manifestListLocation());
      snapshot.allManifests(loaded.io()).forEach(manifest -> files.add(manifest.path()));
      snapshot.addedDeleteFiles(loaded.io()).forEach(deletes -> files.add(deletes.location()));
    }
    return files;
  }

  private Set<String> stored() {
    return Stream.of(metadata, table.resolve("_iceberg/deletes"))
        .flatMap(folder -> memory.list(folder, "").stream())
        .map(file -> file.location().toString())
        .collect(Collectors.toSet());
  }
}
