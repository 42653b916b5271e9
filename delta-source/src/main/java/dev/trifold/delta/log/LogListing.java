package dev.trifold.delta.log;

import dev.trifold.delta.action.LogErrors;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commits and checkpoints that a log had at one moment, from some version on. */
public final class LogListing {
  private static final int DIGITS = 20;
  private static final Pattern PART =
      Pattern.compile("\\.checkpoint\\.\\d{10}\\.(\\d{10})\\.parquet");
  private static final Pattern WHOLE =
      Pattern.compile("\\.checkpoint(\\.parquet|\\.[^.]+\\.(json|parquet))");
  private static final Pattern COMPACTED = Pattern.compile("\\.(0\\d{19})\\.compacted\\.json");

  /** A checkpoint with all of its parts. */
  public record Checkpoint(long version, List<StoredFile> parts) {}

  private record Compaction(long first, StoredFile file) {}

  private final long from;
  private final NavigableMap<Long, StoredFile> commits = new TreeMap<>();
  private final Map<Long, StoredFile> checksums = new HashMap<>();
  private final List<Checkpoint> checkpoints = new ArrayList<>();
  private final Map<Long, Compaction> compactionsByLast = new HashMap<>();

  LogListing(long from, List<StoredFile> files) {
    this.from = from;
    Map<String, List<StoredFile>> parts = new HashMap<>();
    for (StoredFile file : files) {
      long version = file.isFolder() ? -1 : versionOf(file.name());
      if (version >= 0) {
        add(version, file, parts);
      }
    }
  }

  public static Location folderOf(Location table) {
    return table.resolve("_delta_log");
  }

  /** Where a version's commit is, once it has been published. */
  public static Location commitOf(Location table, long version) {
    return folderOf(table).resolve(stemOf(version) + ".json");
  }

  public static String stemOf(long version) {
    String digits = Long.toString(version);
    return "0".repeat(DIGITS - digits.length()) + digits;
  }

  public boolean isEmpty() {
    return commits.isEmpty() && checkpoints.isEmpty();
  }

  public boolean isWhole() {
    return from == 0;
  }

  public long from() {
    return from;
  }

  public long head() {
    return Math.max(
        commits.isEmpty() ? -1 : commits.lastKey(),
        checkpoints.isEmpty() ? -1 : checkpoints.get(checkpoints.size() - 1).version());
  }

  public NavigableMap<Long, StoredFile> commits() {
    return commits;
  }

  /** The version's commit or, where only that is left, its checkpoint. */
  public StoredFile fileOf(long version) {
    StoredFile commit = commits.get(version);
    return commit != null
        ? commit
        : checkpointsAt(version)
            .findFirst()
            .orElseThrow(() -> LogErrors.inLog("commit " + version + " is missing"))
            .parts()
            .get(0);
  }

  Stream<Checkpoint> checkpointsAt(long version) {
    return checkpoints.stream().filter(checkpoint -> checkpoint.version() == version);
  }

  public Optional<StoredFile> checksumOf(long version) {
    return Optional.ofNullable(checksums.get(version));
  }

  /** The complete checkpoints, oldest first. */
  public List<Checkpoint> checkpoints() {
    return checkpoints;
  }

  /**
   * The files that hold the commits after one version through another, newest first. A compaction
   * file stands in where commits are gone. Empty if something is missing.
   */
  Optional<List<StoredFile>> commitsBetween(long after, long through) {
    List<StoredFile> files = new ArrayList<>();
    long version = through;
    while (version > after) {
      Compaction compaction = compactionsByLast.get(version);
      StoredFile commit = commits.get(version);
      if (compaction != null
          && compaction.first() > after
          && lacksAny(compaction.first(), version)) {
        files.add(compaction.file());
        version = compaction.first() - 1;
      } else if (commit != null) {
        files.add(commit);
        version--;
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(files);
  }

  public long newestMissingCommit(long through) {
    long version = through;
    while (commits.containsKey(version)) {
      version--;
    }
    return version;
  }

  /** Forgets all later versions. */
  void endAt(long version) {
    commits.tailMap(version, false).clear();
    checkpoints.removeIf(checkpoint -> checkpoint.version() > version);
  }

  boolean hasGap() {
    return !commits.isEmpty() && lacksAny(commits.firstKey(), commits.lastKey());
  }

  private boolean lacksAny(long first, long last) {
    return commits.subMap(first, true, last, true).size() <= last - first;
  }

  private void add(long version, StoredFile file, Map<String, List<StoredFile>> parts) {
    String suffix = file.name().substring(DIGITS);
    if (suffix.equals(".json")) {
      commits.put(version, file);
      return;
    }
    if (suffix.equals(".crc")) {
      checksums.put(version, file);
      return;
    }
    Matcher part = PART.matcher(suffix);
    Matcher compacted = COMPACTED.matcher(suffix);
    if (part.matches()) {
      List<StoredFile> found =
          parts.computeIfAbsent(version + "/" + part.group(1), key -> new ArrayList<>());
      found.add(file);
      if (found.size() == Long.parseLong(part.group(1))) {
        checkpoints.add(new Checkpoint(version, found));
      }
    } else if (WHOLE.matcher(suffix).matches()) {
      checkpoints.add(new Checkpoint(version, List.of(file)));
    } else if (compacted.matches() && versionOf(compacted.group(1) + ".") >= version) {
      compactionsByLast.putIfAbsent(
          Long.parseLong(compacted.group(1)), new Compaction(version, file));
    }
  }

  private static long versionOf(String name) {
    if (name.length() <= DIGITS || name.charAt(DIGITS) != '.' || !name.startsWith("00")) {
      return -1;
    }
    for (int i = 0; i < DIGITS; i++) {
      if (name.charAt(i) < '0' || name.charAt(i) > '9') {
        return -1;
      }
    }
    return Long.parseLong(name, 0, DIGITS, 10);
  }
}
