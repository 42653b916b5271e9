package dev.trifold.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.delta.action.TableActions;
import dev.trifold.delta.kernel.KernelAudit;
import dev.trifold.delta.log.CommitClock;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Update;
import dev.trifold.parquet.ParquetFiles;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SourceLog.Match;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaSourceTest {
  private final Location location = Location.parse("s3://lake/trips");
  private final Storage memory =
      new MemoryStorage(Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC));
  private final CallLog calls = new CallLog(memory);
  private final TestTable table = TestTable.createPartitioned(memory, location);
  private final Source source =
      new DeltaProvider()
          .open(location, new SyncContext(calls.storage(), ParallelCalls.NONE, Clock.systemUTC()));

  @ParameterizedTest
  @ValueSource(longs = {11, 12, 13, 14})
  void replaysRandomHistoriesAsTheyWereWrittenAndAsDeltaKernelDoes(long seed) {
    var random = new Random(seed);
    var small =
        new DeltaProvider()
            .open(
                location,
                new SyncContext(
                    memory, ParallelCalls.NONE, Clock.systemUTC(), SmallThresholds.ALL));
    List<String> gone = new ArrayList<>();
    Map<Location, Optional<String>> followed = new HashMap<>();
    for (int step = 0; step < 40; step++) {
      Position before = head().state().position();
      List<String> live = table.liveFiles();
      String some = live.isEmpty() ? null : live.get(random.nextInt(live.size()));
      switch (some == null ? 0 : random.nextInt(5)) {
        case 0 -> table.append(1 + random.nextInt(3));
        case 1 -> table.deleteRows(some, random.nextInt(TestTable.ROWS_PER_FILE));
        case 2 -> {
          table.remove(some);
          gone.add(some);
        }
        case 3 -> table.removeWithOtherVector(some);
        default -> table.restore(gone.isEmpty() ? new String[0] : new String[] {gone.remove(0)});
      }
      // Kernel knows only the standard names in a map, so its turn follows such a checkpoint.
      if (step % 10 == 5 || (step % 10 < 5 && random.nextBoolean())) {
        table.checkpointInParquet(random, step % 10 == 5);
      }
      for (FileChange change : changesOf(after(before).get(0))) {
        if (change instanceof FileChange.Added added) {
          followed.put(
              added.file().location(), added.file().deletionVector().map(DeletionVector::id));
        } else if (change instanceof FileChange.Removed removed) {
          followed.remove(removed.location(), removed.vectorId());
        }
      }
      assertThat(followed.keySet())
          .containsExactlyInAnyOrderElementsOf(
              table.liveFiles().stream().map(location::resolve).toList());
      assertIsAsWritten(small.open(Optional.empty()).snapshot(table.version(), Detail.STATISTICS));
      if (step % 10 == 9) {
        assertThat(KernelAudit.of(location, memory, head(), Optional.empty(), step < 20 ? 1000 : 3))
            .isEqualTo(new Source.Audit(List.of(), Optional.empty()));
      }
    }
  }

  private void assertIsAsWritten(Update snapshot) {
    List<DataFile> files =
        changesOf(snapshot).stream().map(change -> ((FileChange.Added) change).file()).toList();
    assertThat(files)
        .extracting(DataFile::location)
        .containsExactlyInAnyOrderElementsOf(
            table.liveFiles().stream().map(location::resolve).toList());
    for (DataFile file : files) {
      assertThat(file.partition())
          .containsExactly(file.location().parent().name().substring("city=".length()));
      assertThat(file.stats()).first().isEqualTo(new ColumnStats(0L, 9L, 0L));
    }
  }

  @Test
  void theAuditNoticesAnotherFilePartitionVectorOrSchema() {
    table.deleteRows(table.append(1).get(0), 1);
    DataFile file = ((FileChange.Added) changesOf(head()).get(0)).file();
    var elsewhere =
        new DataFile(
            file.location(), 1, file.rows(), List.of("rome"), List.of(), file.deletionVector());

    assertThat(audit(head().state(), file)).isEmpty();
    assertThat(audit(head().state())).last().asString().contains("finds 1 live files");
    assertThat(audit(head().state(), elsewhere)).singleElement().asString().contains("city=oslo");
    assertThat(audit(head().state(), FakeSource.withDeleted(file, 1L)))
        .singleElement()
        .asString()
        .contains("vector of 1 row");
    TableState state = head().state();
    var narrow =
        new Type.Struct(List.of(Field.of("id", Type.Simple.INT), state.partitionBy().get(0)));
    assertThat(
            audit(
                new TableState(
                    state.position(),
                    narrow,
                    state.partitionBy(),
                    List.of(),
                    Optional.empty(),
                    Duration.ZERO,
                    Set.of(),
                    false),
                file))
        .singleElement()
        .asString()
        .contains("id (long", "id (int");
  }

  @Test
  void anAuditThatKernelCannotMakeIsNoAgreement() {
    table.requireFeature("timestampWithoutTimezone");
    assertThat(source.audit(1).unavailable())
        .get()
        .asString()
        .contains("Delta Kernel cannot read", "timestampWithoutTimezone");
  }

  private List<String> audit(TableState state, DataFile... files) {
    List<FileChange> changes = Stream.of(files).<FileChange>map(FileChange.Added::new).toList();
    Source.Audit audit =
        KernelAudit.of(
            location,
            memory,
            new Update(
                state,
                state.version() - 1,
                "",
                Update.Effect.CHANGES,
                Cursor.over(List.of(changes).iterator()),
                List.of(),
                Optional.empty()),
            Optional.empty());
    assertThat(audit.unavailable()).isEmpty();
    return audit.differences();
  }

  @Test
  void ofTwoAddsOfOnePathOnlyTheNewerIsLive() {
    String path = table.append(1).get(0);
    table.deleteRows(path, 1);
    memory.write(
        table.commitFile(2),
        new String(memory.read(table.commitFile(2)), UTF_8)
            .replaceAll("(?m)^\\{\"remove.*\n", "")
            .getBytes(UTF_8));

    assertThat(changesOf(head()))
        .singleElement()
        .matches(change -> ((FileChange.Added) change).file().deletionVector().isPresent());
  }

  @Test
  void aCommitDatedInTheFutureDragsNoOtherWithIt() {
    Instant start = Instant.parse("2026-01-01T00:00:00Z");
    var times = new TreeMap<Long, StoredFile>();
    for (long seconds : List.of(0L, 86_400L * 365, 20L, 86_400L * 365)) {
      times.put(
          (long) times.size(), new StoredFile(location, 1, start.plusSeconds(seconds), "", false));
    }
    var clock = new CommitClock(times, start.plusSeconds(60));

    List<Instant> dated = new ArrayList<>(List.of(Instant.MIN));
    times
        .keySet()
        .forEach(
            version ->
                dated.add(clock.timeOf(version, Optional.empty(), dated.get(dated.size() - 1))));

    assertThat(dated)
        .endsWith(start, start.plusMillis(19_999), start.plusSeconds(20), start.plusSeconds(60));
    assertThat(clock.timeOf(2, Optional.of(start.plusSeconds(86_400)), start))
        .isEqualTo(start.plusSeconds(20));
  }

  @Test
  void warnsOfAFeatureThatOnlyWritersNeed() {
    table.commitLines(
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[\"audited\"]}}");
    assertThat(head().warnings()).singleElement().asString().contains("audited");

    table.commitLines(
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[\"redirectWriterOnly-preview\"]}}");
    assertThatThrownBy(this::head).hasMessageContaining("another location");
  }

  @Test
  void ignoresAPropertyWhoseFeatureIsOff() {
    table.setProperty("delta.columnMapping.mode", "name");
    assertThat(head().state().schema().fields()).allMatch(field -> field.id().isEmpty());

    table.requireFeature("columnMapping");
    assertCode(this::head, "log_damaged");
  }

  @Test
  void anIdlePollIsOneListingThatNoticesARecreatedTable() {
    Source.Head seen = source.poll(Optional.empty());
    calls.take();
    assertThat(source.poll(Optional.of(seen))).isEqualTo(seen);
    assertThat(calls.take()).containsExactly("LIST _delta_log");

    memory.deleteTree(location);
    TestTable.create(memory, location);
    assertThat(source.poll(Optional.of(seen))).isNotEqualTo(seen);
  }

  @Test
  void resumesFromAPositionByReadingEachNewCommitOnce() {
    table.append(2);
    Position synced = head().state().position();
    table.setExtraColumns("note");
    table.append(1);
    calls.take();

    SourceLog log =
        new DeltaProvider()
            .open(location, new SyncContext(calls.storage(), ParallelCalls.NONE, Clock.systemUTC()))
            .open(Optional.of(synced));
    assertThat(log.match(synced)).isEqualTo(Match.SAME);
    List<Update> updates = new ArrayList<>();
    log.commitsAfter(synced, Detail.STATISTICS).orElseThrow().drain(updates::add);
    assertThat(pathsIn(updates.get(1))).hasSize(1);
    assertThat(updates.get(1).state().schema().fields())
        .extracting(Field::name)
        .containsExactly("id", "city", "note");
    assertThat(calls.take())
        .containsExactly(
            "LIST _delta_log",
            "READ " + table.commitFile(2).name(),
            "READ " + table.commitFile(3).name());
  }

  @Test
  void givesCommitsWithEqualFileTimesIncreasingTimes() {
    Position first = head().state().position();
    table.append(1);
    table.commitLines("{\"txn\":{\"appId\":\"no commitInfo\",\"version\":1}}");
    assertThat(after(first))
        .extracting(update -> update.state().position().time())
        .containsExactly(first.time().plusMillis(1), first.time().plusMillis(2));
    assertThat(head().state().position().time()).isEqualTo(first.time().plusMillis(2));
  }

  @Test
  void aChangedDeletionVectorIsOneChange() {
    String path = table.append(1).get(0);
    table.deleteRows(path, 1);
    Position synced = head().state().position();
    table.deleteRows(path, 7);
    List<FileChange> changes = changesOf(after(synced).get(0));
    assertThat(changes).hasSize(1);
    assertThat(
            ((FileChange.Added) changes.get(0)).file().deletionVector().orElseThrow().positions())
        .toIterable()
        .containsExactly(1L, 7L);
  }

  @Test
  void anyDamagedByteOfADeletionVectorIsNoticed() {
    Location file = table.deleteRows(table.append(1).get(0), 1, 2, 3);
    DeletionVector vector =
        ((FileChange.Added) changesOf(head()).get(0)).file().deletionVector().orElseThrow();
    byte[] whole = memory.read(file);
    for (int i = 1; i < whole.length; i++) {
      byte[] damaged = whole.clone();
      damaged[i] ^= 4;
      memory.write(file, damaged);
      assertCode(vector::positions, "deletion_vector_damaged");
    }
  }

  @Test
  void passesOverADamagedCheckpointAndAStaleHint() {
    table.append(2);
    table.checkpoint();
    table.cleanLogBefore(1);
    table.append(1);
    memory.write(table.checkpoint(), "{\"add\":{\"pa".getBytes(UTF_8));
    memory.write(
        location.resolve("_delta_log/00000000000000000002.checkpoint.parquet"), new byte[40]);
    assertThat(pathsIn(head())).hasSize(3);
    for (String hint : List.of("{\"version\":99}", "{\"version\":0}", "{\"vers", "")) {
      memory.write(location.resolve("_delta_log/_last_checkpoint"), hint.getBytes(UTF_8));
      assertThat(pathsIn(head())).as(hint).hasSize(3);
    }
  }

  @Test
  void aCompactionFileStandsInForCommitsThatAreGone() {
    table.append(1);
    table.append(2);
    table.append(1);
    String both =
        new String(memory.read(table.commitFile(1)), UTF_8)
            + new String(memory.read(table.commitFile(2)), UTF_8);
    memory.write(
        location.resolve("_delta_log/%020d.%020d.compacted.json".formatted(1, 2)),
        both.getBytes(UTF_8));
    memory.delete(List.of(table.commitFile(1), table.commitFile(2)));
    assertThat(pathsIn(head())).containsExactlyInAnyOrderElementsOf(table.liveFiles());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"add\":{\"path\":\"a.parquet\",\"si",
        "not json",
        "[1]",
        "{\"add\":{\"size\":1}}",
        "{\"add\":{\"path\":\"a\",\"size\":1}}\n{\"remove\":{\"path\":\"a\"}}"
      })
  void aDamagedCommitIsAnErrorWhetherReplayedOrInASnapshot(String content) {
    Position synced = head().state().position();
    memory.write(table.commitFile(1), content.getBytes(UTF_8));
    assertCode(() -> after(synced).forEach(DeltaSourceTest::changesOf), "log_damaged");
    assertCode(
        () -> changesOf(source.open(Optional.empty()).snapshot(1, Detail.FILES)), "log_damaged");
  }

  @Test
  void namesAMissingCommit() {
    table.append(1);
    table.append(1);
    memory.delete(List.of(table.commitFile(1)));
    assertThatThrownBy(this::head).hasMessageContaining("commit 1 is missing");
  }

  @Test
  void tellsACopiedLogFromARewrittenCommitAndARecreatedTable() {
    table.append(1);
    Position synced = head().state().position();
    byte[] commit = memory.read(table.commitFile(1));
    memory.write(table.commitFile(1), commit);
    assertThat(source.open(Optional.of(synced)).match(synced)).isEqualTo(Match.SAME);

    memory.write(
        table.commitFile(1), (new String(commit, UTF_8) + "{\"txn\":{}}\n").getBytes(UTF_8));
    assertThat(source.open(Optional.of(synced)).match(synced)).isEqualTo(Match.REWRITTEN);

    memory.deleteTree(location);
    TestTable other = TestTable.createPartitioned(memory, location);
    assertThat(source.open(Optional.of(synced)).match(synced)).isEqualTo(Match.OTHER_TABLE);
    other.append(1);
    other.append(1);
    assertThat(source.open(Optional.of(synced)).match(synced)).isEqualTo(Match.OTHER_TABLE);
    other.checkpoint();
    other.cleanLogBefore(2);
    assertThat(source.open(Optional.of(synced)).match(synced)).isEqualTo(Match.OTHER_TABLE);
  }

  @Test
  void aCleanedLogVouchesForNothingAndCannotBeReplayed() {
    Position synced = head().state().position();
    table.append(1);
    table.append(1);
    table.checkpoint();
    table.cleanLogBefore(2);
    SourceLog log = source.open(Optional.of(synced));
    assertThat(log.match(synced)).isEqualTo(Match.UNSURE);
    assertThat(log.commitsAfter(synced, Detail.FILES)).isEmpty();
    assertCode(() -> log.snapshot(1, Detail.FILES), "version_unavailable");
  }

  @ParameterizedTest
  @CsvSource({
    "timeMachine, unknown_feature",
    "catalogManaged, catalog_managed",
    "geospatial, unknown_feature"
  })
  void refusesFeaturesThatItDoesNotTranslate(String feature, String code) {
    table.requireFeature(feature);
    assertCode(this::head, code);
    assertThatThrownBy(this::head).hasMessageContaining(feature);
  }

  @Test
  void leavesARowCountThatTheLogLacksToTheFooter() {
    String path = table.append(1).get(0);
    long size = memory.read(location.resolve(path)).length;
    table.commitLines(
        "{\"add\": {\"path\":\"s3a://lake/trips/./"
            + path
            + "\",\"size\":"
            + size
            + ",\"partitionValues\":{\"CITY\":\"\"},\"stats\":null}}");
    DataFile file = ((FileChange.Added) changesOf(head()).get(0)).file();
    assertThat(file.location()).isEqualTo(location.resolve(path));
    assertThat(file.rows()).isEmpty();
    assertThat(
            new ParquetFiles(
                    new SyncContext(calls.storage(), ParallelCalls.NONE, Clock.systemUTC()),
                    SharedFooters.NONE)
                .inspect(head().state(), file, Detail.STATISTICS)
                .corrected()
                .rows())
        .hasValue(TestTable.ROWS_PER_FILE);
    assertThat(file.partition()).containsOnlyNulls();
    calls.take();
    assertThat(changesOf(source.open(Optional.empty()).snapshot(2, Detail.FILES))).hasSize(1);
    assertThat(calls.take()).noneMatch(call -> call.endsWith(".parquet"));
  }

  @Test
  void findsAMetadataActionAtTheEndOfACommitTooLargeToLoad() {
    Position synced = head().state().position();
    String metadata =
        new String(memory.read(table.commitFile(0)), UTF_8)
            .lines()
            .filter(line -> line.contains("metaData"))
            .findFirst()
            .orElseThrow();
    Stream<String> adds =
        IntStream.range(0, 9000)
            .mapToObj(
                i ->
                    "{\"add\":{\"path\":\""
                        + "x".repeat(300)
                        + i
                        + "\",\"size\":1,\"dataChange\":true}}");
    table.commitLines(
        Stream.concat(adds, Stream.of(metadata.replace("\\\"id\\\"", "\\\"key\\\"")))
            .toArray(String[]::new));
    Update update =
        source
            .open(Optional.of(synced))
            .commitsAfter(synced, Detail.FILES)
            .orElseThrow()
            .next()
            .orElseThrow();
    assertThat(update.state().schema().fields().get(0).name()).isEqualTo("key");
    assertThat(changesOf(update)).hasSize(9000);
  }

  @Test
  void saysWhyAPlaceIsNoTable() {
    memory.write(Location.parse("s3://lake/other/file"), new byte[1]);
    Map.of(
            "nowhere",
            "table_missing",
            "other",
            "not_a_delta_table",
            "other/file",
            "not_a_delta_table")
        .forEach(
            (name, code) ->
                assertCode(
                    () ->
                        new DeltaProvider()
                            .open(
                                Location.parse("s3://lake/" + name),
                                new SyncContext(memory, ParallelCalls.NONE, Clock.systemUTC()))
                            .open(Optional.empty()),
                    code));
  }

  private Update head() {
    SourceLog log = source.open(Optional.empty());
    return log.snapshot(log.head(), Detail.STATISTICS);
  }

  private List<Update> after(Position position) {
    List<Update> updates = new ArrayList<>();
    source
        .open(Optional.of(position))
        .commitsAfter(position, Detail.FILES)
        .orElseThrow()
        .drain(updates::add);
    return updates;
  }

  private List<String> pathsIn(Update update) {
    return changesOf(update).stream()
        .map(
            change ->
                ((FileChange.Added) change).file().location().relativeTo(location).orElseThrow())
        .toList();
  }

  private static List<FileChange> changesOf(Update update) {
    List<FileChange> changes = new ArrayList<>();
    update.changes().drain(changes::addAll);
    return changes;
  }

  private static void assertCode(Runnable action, String code) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            TrifoldException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  @Test
  void keepsNoMoreOfALargeActionThanItNeeds() throws IOException {
    byte[] line =
        "{\"commitInfo\":{\"operationMetrics\":{\"a\":{\"n\":1}},\"operation\":\"WRITE\"},\"metaData\":{\"configuration\":{\"notes\":\"x\",\"delta.a\":\"1\"}}}"
            .getBytes(UTF_8);

    assertThat(TableActions.readLine(line, 0, line.length).toString())
        .isEqualTo(
            "{\"commitInfo\":{\"operation\":\"WRITE\"},\"metaData\":{\"configuration\":{\"delta.a\":\"1\"}}}");
  }
}
