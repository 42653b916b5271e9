package dev.trifold.conformance.faults;

import dev.trifold.plugins.Format;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.SyncResult;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One seeded run for one target: a storm of commits and faulty syncs, and then the recovery. */
final class Simulation {
  private static final int SYNCS_TO_CLEAN_UP = 3;
  private static final int COMMITS_BETWEEN_THEM = 7;
  private static final int MAX_HUDI_INTENTS = 16;

  private final long seed;
  private final World world;
  private final Executor threads;
  private final List<Syncer> syncers = new ArrayList<>();

  /**
   * Prepares a run.
   *
   * @param store stands between the syncers and the storage, so that a test can break it
   */
  Simulation(long seed, Subject subject, UnaryOperator<Storage> store, Executor threads) {
    this.seed = seed;
    this.world = new World(seed, subject);
    this.threads = threads;
    for (int i = 0; i < world.scenario.syncers(); i++) {
      syncers.add(new Syncer("syncer " + i, world, store));
    }
  }

  /** Returns the trace, or throws an {@link AssertionError} that shows it. */
  List<Event> run() {
    try {
      storm();
    } finally {
      Collections.shuffle(syncers, world.random);
      syncers.forEach(Syncer::calmDown);
    }
    world.applyDelayed(Long.MAX_VALUE);
    requireNoViolation();
    List<StoredFile> afterTheStorm = storedFiles();
    if (world.withdraws) {
      withdrawAndErase();
    }
    catchUp();
    if (world.random.nextInt(4) == 0) {
      cleanUp(afterTheStorm);
    }
    return world.events;
  }

  private void storm() {
    int stepsAfterTheLastCommit = 6;
    while (world.violation().isEmpty() && stepsAfterTheLastCommit > 0) {
      world.nextStep();
      boolean writing = world.writer.head().version() < world.scenario.commits();
      stepsAfterTheLastCommit -= writing ? 0 : 1;
      List<Syncer> awake = syncers.stream().filter(syncer -> !syncer.isAsleep()).toList();
      if (writing && world.random.nextInt(5) < 2) {
        write();
      } else if (awake.isEmpty()) {
        syncers.get(0).takeTurn(threads);
      } else {
        awake.get(world.random.nextInt(awake.size())).takeTurn(threads);
      }
    }
  }

  private void write() {
    String operation = world.writer.commitAnything(world.scenario.vectors());
    world.note("writer", operation, world.writer.head().toString());
    int dice = world.random.nextInt(12);
    if (dice < 2 && world.scenario.cleansLog()) {
      world.writer.cleanLog();
      world.note("writer", "cleans the log", "");
    } else if (dice == 2) {
      world.writer.checkpoint();
    } else if (world.withdraws && dice < 6) {
      world.writer.vacuum();
      world.note("writer", "VACUUM", "");
    } else if (world.withdraws && dice < 10) {
      world.writer.requireUnknownFeature(dice < 8);
      world.note(
          "writer", dice < 8 ? "adds a feature" : "drops it", world.writer.head().toString());
    }
  }

  /** Whatever the storm left, one sync withdraws the target, and one brings it back erased. */
  private void withdrawAndErase() {
    world.writer.requireUnknownFeature(true);
    world.clock.advance(Duration.ofMinutes(2));
    syncOnce();
    require(
        world.readers.getAnError() || world.readers.check() < 0, "a refused target is still read");
    world.writer.requireUnknownFeature(false);
    catchUp();
    world.writer.vacuum();
    catchUp();
    // In-place Hudi holds nothing of a file but its path.
    if (world.format != Format.HUDI) {
      for (TargetAdmin.Kept kept : world.readers.target().admin().history()) {
        require(
            Collections.disjoint(
                world.writer.at(kept.version()).files().keySet(), world.writer.vacuumed()),
            "version " + kept.version() + " is kept, though it has a vacuumed file");
      }
    }
  }

  /** One plain sync must be enough. Hudi must refuse deletion vectors, until they are purged. */
  private void catchUp() {
    if (world.format == Format.HUDI && world.writer.head().hasDeletedRows()) {
      require(
          syncOnce().status() == SyncResult.Status.REFUSED, "Hudi did not refuse deletion vectors");
      world.writer.purge();
    }
    require(syncOnce().error().isEmpty(), "the target did not catch up");
    require(!world.readers.getAnError(), "the target is still withdrawn");
  }

  /** Once the table has moved on, no file from the storm is left but those that are for good. */
  private void cleanUp(List<StoredFile> afterTheStorm) {
    world.stopCheckingEachChange();
    // What a crash leaves of copies stays longer, since the next sync may want it.
    world.clock.advance(world.subject.copies() ? Duration.ofDays(8) : Duration.ofMinutes(10));
    for (int i = 0; i < SYNCS_TO_CLEAN_UP; i++) {
      for (int commit = 0; commit < COMMITS_BETWEEN_THEM; commit++) {
        world.writer.overwrite();
        // Iceberg cleans up by its count of metadata files, and a backlog makes only one.
        if (world.format == Format.ICEBERG) {
          catchUp();
        }
      }
      catchUp();
      // Delta's log is cut by the store's times, which a syncer's clock may trail.
      world.clock.advance(Duration.ofMinutes(world.format == Format.DELTA ? 2 : 0));
    }
    Set<String> left = new TreeSet<>();
    storedFiles().stream().filter(afterTheStorm::contains).forEach(file -> left.add(file.name()));
    left.removeAll(
        List.of(
            "version-hint.text",
            "_last_checkpoint",
            "hoodie.properties",
            OldestFile.NAME,
            ".hoodie_partition_metadata"));
    left.removeIf(
        name ->
            name.startsWith("set-hoodie.metadata.enable")
                || name.startsWith("the-partitions-have"));
    if (world.format == Format.HUDI_MIRROR) {
      // A part of the index stays in use for as long as no new file falls into it.
      StoredFile step =
          storedFiles().stream()
              .filter(file -> file.name().startsWith("trifold-step-"))
              .max(Comparator.comparing(StoredFile::name))
              .orElseThrow();
      String named = new String(world.storage.read(step.location()), StandardCharsets.ISO_8859_1);
      left.removeIf(name -> name.matches("\\d+\\.\\d+-\\p{XDigit}+") && named.contains(name));
    }
    // The intent of a Hudi commit that was interrupted stays, with a blank commit in its place.
    Set<String> held = new TreeSet<>();
    for (String name : List.copyOf(left)) {
      if (world.format == Format.HUDI && name.startsWith("trifold-intent-")) {
        held.add(name.split("-")[2] + ".replacecommit");
        left.remove(name);
      }
    }
    left.removeAll(held);
    require(
        left.isEmpty() && held.size() <= MAX_HUDI_INTENTS, "left behind: " + left + " and " + held);
  }

  private SyncResult syncOnce() {
    Optional<SyncResult> result = syncers.get(0).sync(false);
    requireNoViolation();
    return result.orElseThrow();
  }

  private List<StoredFile> storedFiles() {
    return Folders.filesBelow(world.storage, Folders.of(world.writer.location(), world.format));
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      world.violate(new AssertionError(otherwise));
    }
    requireNoViolation();
  }

  private void requireNoViolation() {
    world
        .violation()
        .ifPresent(
            cause -> {
              String trace =
                  world.events.stream().map(Event::toString).collect(Collectors.joining("\n"));
              throw new AssertionError(
                  "Seed "
                      + seed
                      + ", "
                      + world.subject
                      + ": "
                      + cause.getMessage()
                      + "\n"
                      + world.scenario
                      + "\n"
                      + trace,
                  cause);
            });
  }
}
