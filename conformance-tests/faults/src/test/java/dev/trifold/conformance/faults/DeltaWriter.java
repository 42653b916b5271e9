package dev.trifold.conformance.faults;

import dev.trifold.delta.TestTable;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes a Delta table, and keeps its own record of each version for targets to be judged by. */
final class DeltaWriter {
  private final Storage storage;
  private final TestTable table;
  private final Random random;
  private final List<String> firstColumns;
  private final List<String> addedColumns = new ArrayList<>();
  private final List<String> removed = new ArrayList<>();
  private final SortedMap<String, List<Long>> deletedRows = new TreeMap<>();
  private final Set<String> everyPath = new HashSet<>();
  private final List<Contents> versions = new ArrayList<>();
  private final List<Location> checkpoints = new ArrayList<>();
  private Optional<Random> spelling = Optional.empty();
  private long checkpointed = -1;
  private int cleanUps;
  private final Set<String> vacuumed = new HashSet<>();

  DeltaWriter(Storage storage, Location location, Random random) {
    this(storage, location, random, UUID.randomUUID());
  }

  DeltaWriter(Storage storage, Location location, Random random, UUID tableId) {
    this.storage = storage;
    this.random = random;
    boolean partitioned = random.nextBoolean();
    table = TestTable.withId(storage, location, partitioned, tableId);
    firstColumns = partitioned ? List.of("id", "city") : List.of("id");
    record();
  }

  Location location() {
    return table.location();
  }

  Location commitFile(long version) {
    return table.commitFile(version);
  }

  Contents head() {
    return versions.get(versions.size() - 1);
  }

  Contents at(long version) {
    return versions.get((int) version);
  }

  Set<String> everyPath() {
    return everyPath;
  }

  Set<String> vacuumed() {
    return vacuumed;
  }

  /** How often files of the log or removed data files were deleted. */
  int cleanUps() {
    return cleanUps;
  }

  /** Returns the version that the target holds, having checked that it holds exactly that. */
  long check(TargetRef target) {
    Contents seen = Contents.of(target, location(), everyPath);
    Contents written = versions.get((int) seen.version());
    if (!seen.equals(written)) {
      throw new AssertionError(target.name() + " shows " + seen + ", but Delta had " + written);
    }
    return seen.version();
  }

  /** Makes one commit of any kind, and names it. */
  String commitAnything(boolean withVectors) {
    int dice = random.nextInt(100);
    List<String> live = table.liveFiles();
    if (!live.isEmpty() && spelling.filter(chance -> chance.nextInt(8) == 0).isPresent()) {
      table.removeWithOtherVector(live.get(dice % live.size()));
      record();
      return "DELETE of another vector";
    }
    if (dice < 20 && !removed.isEmpty()) {
      table.restore(
          removed.remove(removed.size() - 1 - random.nextInt(Math.min(3, removed.size()))));
      record();
      return "RESTORE";
    }
    if (live.isEmpty() || (dice < 50 && live.size() < 5)) {
      return replace("WRITE", 1 + random.nextInt(2), List.of());
    }
    if (dice == 63 || dice == 64) {
      table.replaceTable();
      deletedRows.clear();
      removed.clear();
      record();
      return "REPLACE";
    }
    if (dice < 65) {
      return replace("DELETE", 0, List.of(live.get(random.nextInt(live.size()))));
    }
    if (dice < 75) {
      return replace("OPTIMIZE", 1, live.subList(random.nextInt(live.size()), live.size()));
    }
    if (dice < 80) {
      addColumn();
      return "ADD COLUMNS";
    }
    if (dice < 92 && withVectors) {
      deleteRow(live.get(random.nextInt(live.size())), random.nextInt(TestTable.ROWS_PER_FILE - 1));
      return "DELETE by a vector";
    }
    return deletedRows.isEmpty() ? update() : purge();
  }

  void append(int files) {
    replace("WRITE", files, List.of());
  }

  void appendSkewed(int files, int nameLength) {
    table.appendSkewed(files, nameLength);
    record();
  }

  /** From now on, writes as others than Spark do: their checkpoints, and removes that miss. */
  void useOtherSpellings(Random chance) {
    spelling = Optional.of(chance);
  }

  /** Adds one file and removes the oldest. */
  String update() {
    return replace("UPDATE", 1, table.liveFiles().stream().limit(1).toList());
  }

  /** Rewrites the files that have deletion vectors. */
  String purge() {
    return replace("OPTIMIZE", 1, List.copyOf(deletedRows.keySet()));
  }

  void overwrite() {
    replace("WRITE", 1, table.liveFiles());
  }

  /** Returns the deletion vector's file. */
  Location deleteRow(String path, int row) {
    Location vector = table.deleteRows(path, row);
    var rows = new TreeSet<>(deletedRows.getOrDefault(path, List.of()));
    rows.add((long) row);
    deletedRows.put(path, List.copyOf(rows));
    record();
    return vector;
  }

  /** Returns the checkpoint of the newest version. */
  Location checkpoint() {
    if (checkpointed < table.version()) {
      checkpointed = table.version();
      checkpoints.add(
          spelling
              .map(chance -> table.checkpointInParquet(chance, false))
              .orElseGet(table::checkpoint));
    }
    return checkpoints.get(checkpoints.size() - 1);
  }

  /** Writes a checkpoint, and deletes all of the log that is older. */
  void cleanLog() {
    checkpoint();
    table.cleanLogBefore(checkpointed);
    List<Location> older = checkpoints.subList(0, checkpoints.size() - 1);
    storage.delete(older);
    older.clear();
    cleanUps++;
  }

  /** Deletes every removed file, and makes no commit. */
  void vacuum() {
    vacuumed.addAll(everyPath);
    vacuumed.removeAll(table.liveFiles());
    storage.delete(vacuumed.stream().map(location()::resolve).toList());
    removed.clear();
    cleanUps++;
  }

  /** Starts or ends a run of versions that every target refuses. */
  void requireUnknownFeature(boolean required) {
    table.requireFeature(
        required
            ? new String[] {"deletionVectors", "fromTheFuture"}
            : new String[] {"deletionVectors"});
    record();
  }

  private void addColumn() {
    addedColumns.add("extra" + addedColumns.size());
    table.setExtraColumns(addedColumns.toArray(String[]::new));

    record();
  }

  private String replace(String operation, int newFiles, List<String> oldFiles) {
    table.replace(operation, newFiles, oldFiles);
    removed.addAll(oldFiles);
    oldFiles.forEach(deletedRows::remove);
    record();
    return operation;
  }

  private void record() {
    SortedMap<String, List<Long>> files = new TreeMap<>();
    table.liveFiles().forEach(path -> files.put(path, deletedRows.getOrDefault(path, List.of())));
    everyPath.addAll(files.keySet());
    versions.add(
        new Contents(
            table.version(),
            Stream.concat(firstColumns.stream(), addedColumns.stream()).sorted().toList(),
            files));
  }
}
