package dev.trifold.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every kind of source must do. A subclass writes a table of its format at {@link #table}. */
public abstract class SourceContract {
  protected final Storage storage = new MemoryStorage(Clock.systemUTC());
  protected final Location table = Location.parse("memory://lake/orders");
  private Source source;

  protected abstract SourceProvider provider();

  /** Makes an empty table with an identity of its own. */
  protected abstract void create();

  /** Commits new files, and gives them. */
  protected abstract List<Location> append(int files);

  protected abstract void remove(Location file);

  @BeforeEach
  void createTheTable() {
    create();
    source =
        provider().open(table, new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC()));
  }

  @Test
  void knowsItsOwnTablesAndNoOtherFolder() {
    storage.write(table.parent().resolve("notes/a.txt"), new byte[1]);

    assertThat(provider().isTable(storage, table)).isTrue();
    assertThat(provider().isTable(storage, table.parent().resolve("notes"))).isFalse();
    assertThat(provider().isTable(storage, table.parent())).isFalse();
  }

  @Test
  void aPollGivesAnotherHeadOnlyAfterAChange() {
    Source.Head first = source.poll(Optional.empty());
    assertThat(source.poll(Optional.of(first))).isEqualTo(first);
    assertThat(source.pollByName(first, true)).isEqualTo(first);

    append(1);

    assertThat(source.poll(Optional.of(first)).version()).isGreaterThan(first.version());
    assertThat(source.pollByName(first, false).version()).isGreaterThan(first.version());
  }

  @Test
  void theCommitsAfterAPositionFollowEachOtherAndLeadToTheSnapshot() {
    Set<Location> live = new HashSet<>(append(2));
    Position start = head().state().position();
    remove(append(3).get(1));
    remove(live.iterator().next());
    List<Long> versions = new ArrayList<>(List.of(start.version()));

    SourceLog log = source.open(Optional.of(start));
    assertThat(log.match(start)).isEqualTo(SourceLog.Match.SAME);
    log.commitsAfter(start, Detail.FILES)
        .orElseThrow()
        .drain(
            commit -> {
              assertThat(commit.follows()).isEqualTo(versions.get(versions.size() - 1));
              versions.add(commit.state().version());
              apply(commit, live);
            });

    assertThat(versions).hasSize(4).isSorted().endsWith(log.head());
    assertThat(head().follows()).isEqualTo(versions.get(2));
    assertThat(live).hasSize(3).isEqualTo(apply(head(), new HashSet<>()));
    assertThat(log.history(3)).map(SourceLog.Commit::version).isEqualTo(versions.subList(1, 4));
    assertThat(provider().commitsBetween(start.version(), log.head())).isBetween(1L, 3L);
    assertThat(log.countAfter(start.version())).isEqualTo(3);
    assertThat(provider().commitsBetween(log.head(), log.head())).isZero();
  }

  @Test
  void aLogStaysAtTheHeadThatItPinned() {
    List<Location> files = append(1);
    SourceLog log = source.open(Optional.empty());
    append(1);

    assertThat(apply(log.snapshot(log.head(), Detail.FILES), new HashSet<>()))
        .containsExactlyElementsOf(files);
  }

  @Test
  void aPositionGivesItsStateWithNoLog() {
    TableState state = head().state();
    storage.deleteTree(table);

    assertThat(source.stateAt(state.position())).isEqualTo(state);
  }

  @Test
  void tellsATableThatWasMadeAgain() {
    append(1);
    Position old = head().state().position();
    storage.deleteTree(table);
    create();
    append(1);
    append(1);

    assertThat(source.open(Optional.of(old)).match(old)).isEqualTo(SourceLog.Match.OTHER_TABLE);
  }

  @Test
  void knowsACommitByTheNameOfItsFile() {
    Location folder = table.resolve(provider().metadataFolder());
    List<StoredFile> before = storage.list(folder, "");
    append(1);

    assertThat(storage.list(folder, ""))
        .filteredOn(file -> !before.contains(file) && provider().isCommit(file.name()))
        .singleElement()
        .satisfies(
            file -> {
              assertThat(provider().tableOf(file.location())).hasValue(table);
              assertThat(provider().versionOf(file.name()))
                  .isIn(OptionalLong.empty(), OptionalLong.of(head().state().version()));
            });
    assertThat(provider().isCommit("part-0.parquet")).isFalse();
  }

  @Test
  void failsClearlyWhereThereIsNoTable() {
    storage.deleteTree(table);

    assertThatThrownBy(() -> source.poll(Optional.empty()))
        .isInstanceOfSatisfying(
            TrifoldException.class, e -> assertThat(e.code()).isEqualTo("table_missing"));
  }

  protected Update head() {
    SourceLog log = source.open(Optional.empty());
    return log.snapshot(log.head(), Detail.FILES);
  }

  protected static Set<Location> apply(Update update, Set<Location> live) {
    update
        .changes()
        .drain(
            batch ->
                batch.forEach(
                    change -> {
                      if (change instanceof FileChange.Added added) {
                        live.add(added.file().location());
                      } else {
                        live.remove(((FileChange.Removed) change).location());
                      }
                    }));
    return live;
  }
}
