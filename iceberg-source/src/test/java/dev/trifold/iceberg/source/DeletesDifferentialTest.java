package dev.trifold.iceberg.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The changes that the source reports must add up to the rows that Iceberg's own reader gives. */
class DeletesDifferentialTest {
  private static final List<String> CITIES = List.of("oslo", "lima");

  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final Location location = Location.parse("s3://lake/t");
  private final Map<Location, long[]> idsInFile = new HashMap<>();
  private final Map<String, long[]> rowsInVector = new HashMap<>();
  private Random random;
  private IcebergWriter writer;
  private Table table;

  @ParameterizedTest
  @CsvSource({"1,2", "2,2", "3,2", "4,3", "5,3", "6,3"})
  void followsARandomHistory(long seed, int formatVersion) throws IOException {
    random = new Random(seed);
    writer = IcebergWriter.create(storage, location, formatVersion);
    table = writer.table();
    Source source =
        new IcebergSourceProvider()
            .open(
                location,
                new SyncContext(
                    storage,
                    ParallelCalls.NONE,
                    Clock.systemUTC(),
                    seed % 2 == 0 ? SmallThresholds.ALL : Thresholds.DEFAULT));
    Map<Location, List<Long>> followed = new HashMap<>();
    var position = new AtomicReference<>(apply(snapshotOf(source), followed));

    for (int step = 0; step < 40; step++) {
      commitAnything(formatVersion);
      if (random.nextInt(3) == 0) {
        SourceLog log = source.open(Optional.of(position.get()));
        assertThat(log.match(position.get())).isEqualTo(SourceLog.Match.SAME);
        log.commitsAfter(position.get(), Detail.FILES)
            .orElseThrow()
            .drain(commit -> position.set(apply(commit, followed)));
        Map<Location, List<Long>> whole = new HashMap<>();
        apply(snapshotOf(source), whole);

        assertThat(followed).as("at step %d", step).isEqualTo(whole);
        assertThat(whole.values().stream().flatMap(List::stream))
            .containsExactlyInAnyOrderElementsOf(idsByTheLibrary());
      }
    }
  }

  private void commitAnything(int formatVersion) throws IOException {
    List<FileScanTask> live = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(live::add);
    }
    live.sort(Comparator.comparing(task -> task.file().location()));
    if (live.size() < 2) {
      table.newAppend().appendFile(newFile()).appendFile(newFile()).commit();
      return;
    }
    FileScanTask task = anyOf(live);
    switch (random.nextInt(10)) {
      case 0 -> table.newFastAppend().appendFile(newFile()).commit();
      case 1, 2 ->
          table
              .newRowDelta()
              .addRows(newFile())
              .addDeletes(writer.equalityDeletes(anyOf(CITIES), someIds()))
              .commit();
      case 3, 4 -> deleteARow(task, formatVersion);
      case 5 -> table.newOverwrite().deleteFile(task.file()).addFile(newFile()).commit();
      case 6 -> table.rewriteManifests().clusterBy(file -> 0).commit();
      case 7 ->
          table.manageSnapshots().setCurrentSnapshot(anyOf(table.history()).snapshotId()).commit();
      case 8 ->
          (table.spec().isPartitioned()
                  ? table.updateSpec().removeField("city")
                  : table.updateSpec().addField("city"))
              .commit();
      default -> table.newAppend().appendFile(newFile()).toBranch("audit").commit();
    }
  }

  private void deleteARow(FileScanTask task, int formatVersion) {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    LongStream rows = LongStream.of(random.nextLong(task.file().recordCount()));
    for (DeleteFile earlier : task.deletes()) {
      if (formatVersion >= 3 && earlier.content() == FileContent.POSITION_DELETES) {
        delta.removeDeletes(earlier);
        rows = LongStream.concat(rows, LongStream.of(rowsInVector.get(earlier.location())));
      }
    }
    long[] all = rows.toArray();
    DeleteFile deletes = writer.positionDeletes(task.file(), all);
    rowsInVector.put(deletes.location(), all);
    delta.addDeletes(deletes).commit();
  }

  private DataFile newFile() {
    long[] ids = someIds();
    DataFile file = writer.write(anyOf(CITIES), ids);
    idsInFile.put(Location.parse(file.location()), ids);
    return file;
  }

  private long[] someIds() {
    return random.longs(5, 0, 25).toArray();
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<Long> idsByTheLibrary() throws IOException {
    List<Long> ids = new ArrayList<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      rows.forEach(row -> ids.add((Long) row.getField("id")));
    }
    return ids;
  }

  private static Update snapshotOf(Source source) {
    SourceLog log = source.open(Optional.empty());
    return log.snapshot(log.head(), Detail.FILES);
  }

  private Position apply(Update update, Map<Location, List<Long>> live) {
    update.changes().drain(batch -> batch.forEach(change -> apply(change, live)));
    return update.state().position();
  }

  private void apply(FileChange change, Map<Location, List<Long>> live) {
    if (!(change instanceof FileChange.Added added)) {
      live.remove(((FileChange.Removed) change).location());
      return;
    }
    Set<Long> deleted = new HashSet<>();
    added
        .file()
        .deletionVector()
        .ifPresent(vector -> vector.positions().forEachRemaining((long row) -> deleted.add(row)));
    long[] ids = idsInFile.get(added.file().location());
    live.put(
        added.file().location(),
        IntStream.range(0, ids.length)
            .filter(row -> !deleted.contains((long) row))
            .mapToObj(row -> ids[row])
            .toList());
  }
}
