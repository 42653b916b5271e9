package dev.trifold.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes that are killed, or race, on some kind of store. See docs/internals/faults.md. */
public abstract class ProcessContract {
  private static final int KILLED = 128 + 9;
  private static final int ROUNDS_PER_TABLE = 20;
  private static final int SPARE_ROUNDS = 5;
  private static final int SPARE_RACES = 10;
  private static final int BACKLOG = 8;
  private static final int NEW_FILES_FOR_EACH_FOLDER = 2;

  @TempDir Path folder;
  private final Random random = new Random(Long.getLong("faults.firstSeed", 0));
  private Launcher launcher;

  protected abstract Storage storage();

  protected abstract Location newTableLocation();

  protected abstract Map<String, String> environment();

  protected abstract int kills();

  protected abstract int races();

  WatchedTable newTable(Location location, Random chance) {
    return WatchedTable.ofDelta(storage(), location, chance);
  }

  @BeforeEach
  void prepareLauncher() throws Exception {
    launcher = new Launcher(folder).with(environment());
    // The first start may build, which must not be what is killed.
    launcher.trifold("--version").awaitSuccess();
  }

  @AfterEach
  void endProcesses() {
    launcher.close();
  }

  @Test
  void needsNoRepairAfterKillsAtRandomMoments() throws Exception {
    int whileWriting = 0;
    // A kill lands where it does, so more rounds follow if none met a write.
    for (int done = 0;
        done < kills() || (whileWriting == 0 && done < kills() + SPARE_ROUNDS * ROUNDS_PER_TABLE);
        done += ROUNDS_PER_TABLE) {
      whileWriting +=
          killRepeatedly(
              new Table(),
              done < kills() ? Math.min(ROUNDS_PER_TABLE, kills() - done) : SPARE_ROUNDS);
    }
    assertThat(whileWriting).as("kills that met a write").isPositive();
  }

  @Test
  void fourSyncsAtOnceAllSucceedAndDoubleNothing() throws Exception {
    int shared = 0;
    var table = new Table();
    for (int race = 1; race <= races() || (shared == 0 && race <= races() + SPARE_RACES); race++) {
      // The later two see more commits, so the first to finish may leave work for them.
      table.commit(BACKLOG + random.nextInt(BACKLOG));
      Set<String> held = table.namesOfOurs();
      List<Child> racers = new ArrayList<>(List.of(table.startSync(), table.startSync()));
      table.awaitNewFiles(racers.get(0), held, 1);
      table.commit(1 + random.nextInt(BACKLOG));
      List<StoredFile> before = Folders.sourceFiles(storage(), table.location);
      racers.addAll(List.of(table.startSync(), table.startSync()));
      int committers = 0;
      for (Child racer : racers) {
        committers += racer.awaitSuccess().contains("synced to") ? 1 : 0;
      }
      shared += committers > 1 ? 1 : 0;
      assertThat(table.check()).containsOnly(table.source.head());
      assertThat(Folders.sourceFiles(storage(), table.location)).isEqualTo(before);
      if (race % 5 == 0 || race >= races()) {
        table.verify();
        table = new Table();
      }
    }
    assertThat(shared).as("races in which several processes committed").isPositive();
  }

  /**
   * Each process starts on what the last one left. Returns how many died with their work begun and
   * not done.
   */
  private int killRepeatedly(Table table, int kills) throws Exception {
    int whileWriting = 0;
    long startUpMillis = 300;
    for (int killed = 0, attempts = 0; killed < kills; attempts++) {
      assertThat(attempts).as("syncs that ended before their kill").isLessThan(10 * kills + 20);
      long newest = Collections.max(table.check());
      table.commit(newest + BACKLOG - table.source.head());
      Set<String> before = table.namesOfOurs();
      long start = System.nanoTime();
      Child child = table.startSync();
      if (random.nextInt(8) == 0) {
        child.process().waitFor(random.nextLong(startUpMillis), TimeUnit.MILLISECONDS);
      } else {
        // Most of a short run is start-up, so most kills wait for some of the writes.
        table.awaitNewFiles(
            child,
            before,
            1
                + random.nextInt(
                    NEW_FILES_FOR_EACH_FOLDER
                        * table.source.foldersOfOurs().size()
                        * (newest < 0 ? 1 : BACKLOG)));
        startUpMillis = 1 + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      }
      child.process().destroyForcibly();
      if (child.awaitExit() == KILLED) {
        killed++;
        boolean behind = Collections.min(table.check()) < table.source.head();
        whileWriting += behind && !table.namesOfOurs().equals(before) ? 1 : 0;
      } else {
        child.awaitSuccess();
      }
      assertThat(child.printed()).doesNotContain("failed");
    }
    table.startSync().awaitSuccess();
    table.verify();
    return whileWriting;
  }

  private final class Table {
    final Location location = newTableLocation();
    final WatchedTable source = newTable(location, random);

    void commit(long commits) {
      for (int i = 0; i < commits; i++) {
        source.commit();
      }
    }

    Child startSync() throws IOException {
      return launcher.trifold(
          "sync",
          location.display(),
          "--to",
          source.targets().stream().map(Format::label).collect(Collectors.joining(",")),
          "--keep-snapshots",
          "3");
    }

    List<Long> check() {
      return source.check();
    }

    void verify() throws Exception {
      assertThat(check()).containsOnly(source.head());
      assertThat(launcher.trifold("verify", location.display()).awaitSuccess())
          .contains(
              source.targets().stream()
                  .map(
                      target ->
                          "(%s): ok, equal to %s version %d in"
                              .formatted(target.label(), source.title(), source.head()))
                  .toList());
    }

    Set<String> namesOfOurs() {
      return source.foldersOfOurs().stream()
          .flatMap(below -> storage().list(location.resolve(below), "").stream())
          .map(StoredFile::name)
          .collect(Collectors.toSet());
    }

    void awaitNewFiles(Child child, Set<String> before, int count) throws InterruptedException {
      Set<String> seen = new HashSet<>(before);
      long millisBetweenLooks = location.isLocal() ? 5 : 100;
      while (seen.size() < before.size() + count
          && !child.process().waitFor(millisBetweenLooks, TimeUnit.MILLISECONDS)) {
        seen.addAll(namesOfOurs());
      }
    }
  }
}
