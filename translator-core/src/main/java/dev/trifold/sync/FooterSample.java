package dev.trifold.sync;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Picks added files whose footers stand for the rest: one of each write that the log tells apart.
 *
 * <p>Files are grouped in ever finer ways: by the style of their name and statistics, then by
 * commit and day, and then by the hour, minute, second and millisecond in which they were written.
 * Coarser groups are served first. Where a level has more groups than the cap, those with the
 * lowest hashes are taken, so memory is bounded and the choice does not depend on the order of the
 * files.
 */
final class FooterSample {
  private static final long[] PERIODS_MILLIS = {86_400_000, 3_600_000, 60_000, 1000, 1};

  /** The first file of each of the groups with the lowest hashes. */
  private final class Level {
    final NavigableMap<Long, DataFile> picked = new TreeMap<>();
    long lastGroup;
    long highestWanted = Long.MAX_VALUE;

    void offer(long group, DataFile file) {
      if (group != lastGroup && group < highestWanted) {
        picked.putIfAbsent(group, file);
        if (picked.size() > cap) {
          highestWanted = picked.pollLastEntry().getKey();
        }
      }
      lastGroup = group;
    }
  }

  private final int cap;
  private final List<Level> levels = new ArrayList<>();

  /**
   * Starts a sample.
   *
   * @param manyWrites whether files of one commit and day may still come from different writes
   */
  FooterSample(int cap, boolean manyWrites) {
    this.cap = cap;
    while (levels.size() <= (manyWrites ? PERIODS_MILLIS.length : 1)) {
      levels.add(new Level());
    }
  }

  void offer(DataFile file) {
    long style = Fingerprint.mix(styleOf(file));
    levels.get(0).offer(style, file);
    long commit = Fingerprint.mix(style + file.origin().commit());
    for (int i = 1; i < levels.size(); i++) {
      long period = file.origin().writtenMillis() / PERIODS_MILLIS[i - 1];
      levels.get(i).offer(Fingerprint.mix(commit + period), file);
    }
  }

  List<DataFile> files() {
    Map<Location, DataFile> files = new LinkedHashMap<>();
    for (Level level : levels) {
      for (DataFile file : level.picked.values()) {
        if (files.size() < cap) {
          files.putIfAbsent(file.location(), file);
        }
      }
    }
    return List.copyOf(files.values());
  }

  static boolean mayShareAWrite(DataFile one, DataFile other) {
    return styleOf(one) == styleOf(other)
        && Math.abs(one.origin().writtenMillis() - other.origin().writtenMillis())
            < PERIODS_MILLIS[1];
  }

  /** Writers differ in how they build a file's name, and in the columns that they describe. */
  private static long styleOf(DataFile file) {
    String path = file.location().path();
    long tail = 1;
    long style = 1;
    // Read backwards: all of the name from its first dot on counts, and before that its separators.
    for (int i = path.length() - 1; i >= 0; i--) {
      char c = path.charAt(i);
      if (c == '/') {
        break;
      }
      tail = 31 * tail + c;
      if (c == '.') {
        style = tail;
      } else if (c == '-' || c == '_') {
        style = 31 * style + c;
      }
    }
    List<ColumnStats> stats = file.stats();
    for (int i = 0, size = stats.size(); i < size; i++) {
      style = 31 * style + (stats.get(i).nulls() == null ? 0 : 1);
    }
    return style;
  }
}
