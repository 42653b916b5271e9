package dev.trifold.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.SmallThresholds;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SourceLog.Match;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A log that changes while it is read or after it was, and the writers' own counts that show it.
 */
class ChangingLogTest {
  private final Location location = Location.parse("s3://lake/trips");
  private final Storage storage = new MemoryStorage(Clock.systemUTC());
  private final TestTable table = TestTable.create(storage, location);
  private Thresholds thresholds = Thresholds.DEFAULT;

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 99})
  void aPositionVouchesForEachOfItsRecentCommits(int changed) {
    Position start = headPosition();
    IntStream.range(0, 100).forEach(i -> table.append(2));
    Position synced = replay(start);
    byte[] whole = storage.read(table.commitFile(changed));

    storage.write(table.commitFile(changed), whole);
    assertThat(open(synced).match(synced)).isEqualTo(Match.SAME);

    whole[whole.length - 9] ^= 1;
    storage.write(table.commitFile(changed), whole);
    assertThat(open(synced).match(synced)).isEqualTo(Match.REWRITTEN);
  }

  @Test
  void aCommitThatWasStoredAnewAndNeverDigestedLeavesDoubt() {
    table.append(1);
    table.append(1);
    Position synced = headPosition();

    storage.write(table.commitFile(1), storage.read(table.commitFile(1)));

    assertThat(open(synced).match(synced)).isEqualTo(Match.UNSURE);
  }

  @Test
  void aPollSeesAChangeToAnEarlierCommit() {
    table.append(1);
    table.append(1);
    Source.Head before = source().poll(Optional.empty());
    assertThat(source().poll(Optional.of(before))).isEqualTo(before);

    cutLastLine(table.commitFile(1));

    assertThat(source().poll(Optional.of(before))).isNotEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"commit,false", "commit,true", "checkpoint,true", "parquet,false"})
  void aFileThatIsNotTheListedOneIsAConflict(String kind, boolean streamed) {
    thresholds = streamed ? SmallThresholds.ALL : Thresholds.DEFAULT;
    table.append(9);
    Location file =
        switch (kind) {
          case "commit" -> table.commitFile(1);
          case "checkpoint" -> table.checkpoint();
          default -> table.checkpointInParquet(new Random(1), true);
        };
    table.append(1);
    SourceLog log = source().open(Optional.empty());

    storage.write(file, storage.read(file));

    assertThatThrownBy(() -> filesOf(log.snapshot(2, Detail.FILES)))
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.CONFLICT));
  }

  @Test
  void aChecksumRefutesACommitThatIsCutAtALineEndAndEverySnapshotOnIt() {
    table.writeChecksum();
    Position start = headPosition();
    table.append(2);
    table.writeChecksum();
    table.append(1);
    assertThat(replay(start).version()).isEqualTo(2);

    cutLastLine(table.commitFile(1));

    assertThatThrownBy(() -> replay(start)).hasMessageContaining("does not match its checksum");
    SourceLog log = open(start);
    for (long version : List.of(1L, 2L)) {
      assertThatThrownBy(() -> filesOf(log.snapshot(version, Detail.FILES)))
          .hasMessageContaining("version 1 has 1 file, and 00000000000000000001.crc says 2");
    }
  }

  @Test
  void aChecksumShowsACommitOfAnotherTable() {
    Position start = headPosition();
    table.append(1);
    TestTable other = TestTable.create(storage, Location.parse("s3://lake/other"));
    other.append(1);
    Location checksum = other.writeChecksum();
    storage.write(location.resolve("_delta_log/" + checksum.name()), storage.read(checksum));

    assertThatThrownBy(() -> replay(start)).hasMessageContaining("does not match its checksum");
    assertThatThrownBy(() -> filesOf(open(start).snapshot(1, Detail.FILES)))
        .hasMessageContaining("is of another table");
  }

  @Test
  void aCheckpointWithFewerFilesThanItsHintSaysIsPassedOver() {
    table.append(3);
    Location checkpoint = table.checkpoint();
    storage.write(
        location.resolve("_delta_log/_last_checkpoint"),
        "{\"version\":1,\"numOfAddFiles\":3}".getBytes(UTF_8));
    List<String> lines =
        new ArrayList<>(new String(storage.read(checkpoint), UTF_8).lines().toList());
    lines.remove(lines.stream().filter(line -> line.contains("\"add\"")).findFirst().orElseThrow());
    storage.write(checkpoint, String.join("\n", lines).getBytes(UTF_8));

    assertThat(filesOf(source().open(Optional.empty()).snapshot(1, Detail.FILES))).isEqualTo(3);

    table.cleanLogBefore(1);
    assertThatThrownBy(this::headPosition)
        .hasMessageContaining("holds less than _last_checkpoint says");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"add\":null,\"remove\":null,", "\"remove\":null,", "\"add\": null,"})
  void aTableActionCountsThoughItsLineSpellsOutANullFileAction(String nulls) {
    Position start = headPosition();
    table.append(1);
    String future = "{" + nulls + "\"protocol\":{\"minReaderVersion\":9,\"minWriterVersion\":9}}\n";
    storage.write(
        table.commitFile(1),
        (new String(storage.read(table.commitFile(1)), UTF_8) + future).getBytes(UTF_8));

    assertThatThrownBy(() -> replay(start)).hasMessageContaining("reader version 9");
    assertThatThrownBy(this::headPosition).hasMessageContaining("reader version 9");
  }

  private Source source() {
    return new DeltaProvider()
        .open(
            location, new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC(), thresholds));
  }

  private SourceLog open(Position synced) {
    return source().open(Optional.of(synced));
  }

  private Position headPosition() {
    SourceLog log = source().open(Optional.empty());
    return log.snapshot(log.head(), Detail.FILES).state().position();
  }

  private Position replay(Position from) {
    List<Position> positions = new ArrayList<>();
    open(from)
        .commitsAfter(from, Detail.FILES)
        .orElseThrow()
        .drain(
            commit -> {
              filesOf(commit);
              positions.add(commit.state().position());
            });
    return positions.get(positions.size() - 1);
  }

  private static int filesOf(Update update) {
    List<FileChange> changes = new ArrayList<>();
    update.changes().drain(changes::addAll);
    return changes.size();
  }

  private void cutLastLine(Location file) {
    String text = new String(storage.read(file), UTF_8).stripTrailing();
    storage.write(file, text.substring(0, text.lastIndexOf('\n') + 1).getBytes(UTF_8));
  }
}
